// Imports any bytes that osteon would give to the reader of OSTEON_FUZZ_FORMAT.
#include <cstdint>

#include "offline/import/format.hpp"
#include "osteon/import.hpp"
#include "support/scratch.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const osteon::test::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "model" OSTEON_FUZZ_FORMAT;
  try {
    const auto bytes = std::as_bytes(std::span(data, size));
    if (osteon::identify_format({.path = path, .bytes = bytes, .warn = {}}) != OSTEON_FUZZ_FORMAT) {
      return -1;
    }
    // Some file systems write a replaced file to disk at once, but not a new one.
    std::filesystem::remove(path);
    osteon::import_model(
        folder.write(path.filename(), {reinterpret_cast<const char*>(data), size}));
  } catch (const osteon::Error&) {
    return 0;  // A refusal is a right answer. Any other exception is a finding.
  }
  return 0;
}
