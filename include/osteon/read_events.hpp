#pragma once

#include <filesystem>

#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Adds events to the clips of `character`, from JSON that lists them by clip:
///
///     {"attack": [{"name": "hit", "time": 0.4, "payload": "sword"}]}
///
/// Throws an Error that gives the file, the line, the cause and a hint, and then adds nothing.
OSTEON_API void read_events(const std::filesystem::path& path, RawCharacter& character);

}  // namespace osteon
