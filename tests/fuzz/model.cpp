// Imports any bytes that osteon would give to the reader of OSTEON_FUZZ_FORMAT.
#include <cstdint>

#include "offline/import/format.hpp"
#include "osteon/import.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::filesystem::path path = "model" OSTEON_FUZZ_FORMAT;
  const auto bytes = std::as_bytes(std::span(data, size));
  osteon::RawCharacter character;
  try {
    if (osteon::identify_format({.path = path, .bytes = bytes, .warn = {}}) != OSTEON_FUZZ_FORMAT) {
      return -1;
    }
    character = osteon::import_model({path, bytes});
  } catch (const osteon::Error&) {
    return 0;  // A refusal is a right answer. Any other exception is a finding.
  }
  osteon::validate(character);
  return 0;
}
