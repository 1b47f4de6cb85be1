# Writes OUTPUT, a C++ file that defines embedded_character.hpp from the files CHARACTER and GRAPH.
# The bytes are string literals, which compile many times faster than lists of numbers.

function(embed name input)
  file(READ ${input} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  file(APPEND ${OUTPUT} "
std::span<const std::byte> osteon::cli::${name}() {
  static const char bytes[] = \"${escaped}\";
  return std::as_bytes(std::span(bytes, sizeof(bytes) - 1));
}
")
endfunction()

file(WRITE ${OUTPUT} "#include \"common/embedded_character.hpp\"\n")
embed(embedded_character ${CHARACTER})
embed(embedded_graph ${GRAPH})
