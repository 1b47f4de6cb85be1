# Writes OUTPUT, a C++ file that defines embedded_character() as the bytes of INPUT.
# They are a string literal, which compiles many times faster than a list of numbers.

file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${OUTPUT} "#include \"embedded_character.hpp\"

std::span<const std::byte> osteon::cli::embedded_character() {
  static const char bytes[] = \"${escaped}\";
  return std::as_bytes(std::span(bytes, sizeof(bytes) - 1));
}
")
