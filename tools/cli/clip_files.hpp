#pragma once

#include <filesystem>

#include "osteon/raw.hpp"

namespace osteon::cli {

/// Adds the clips of `source`, which was read from `path`, to `character`.
///
/// Throws an Error unless there is a clip, and `character` has every channel and joint that the
/// clips move. A joint must have the same name, ancestors and rest pose.
void append_clips(RawCharacter source, const std::filesystem::path& path, RawCharacter& character);

}  // namespace osteon::cli
