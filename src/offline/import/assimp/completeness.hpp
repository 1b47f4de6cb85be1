// Finds the cut and miscounted files that Assimp would read in part without a word.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "osteon/error.hpp"

namespace osteon::assimp {

/// Throws if an .md5mesh or .md5anim file ends early or has an impossible count or parent. Returns
/// it with CRLF line ends: after a bare LF, Assimp skips header lines such as the frame rate.
std::string prepare_md5(std::string_view text);

/// Throws if a text .x file ends inside an object, where Assimp would leak all that it has read.
void check_directx_ends(std::string_view file);

}  // namespace osteon::assimp
