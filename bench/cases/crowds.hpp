#pragma once

#include <filesystem>
#include <string_view>

namespace osteon::bench {

/// Prints how the time to pose a crowd changes with threads, its size, the size of the clip library
/// and levels of detail. `clip_names` is "A,B", or empty for the first and last clips.
/// Throws an Error if a clip is missing, or threads change the result.
void print_crowd_scaling(const std::filesystem::path& model, std::string_view clip_names);

}  // namespace osteon::bench
