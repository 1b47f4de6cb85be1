// Finds the cut and miscounted files that Assimp would read in part without a word.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "osteon/error.hpp"

namespace osteon::assimp {

/// Returns the number of frames. Throws if there are fewer than declared, and warns if more.
std::size_t check_bvh(std::string_view text, const WarningHandler& warn);

/// Throws if an .md5mesh or .md5anim file ends early. Returns it with CRLF line ends: after a bare
/// LF, Assimp skips header lines such as the frame rate.
std::string prepare_md5(std::string_view text);

}  // namespace osteon::assimp
