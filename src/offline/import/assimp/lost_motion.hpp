#pragma once

#include <string_view>

namespace osteon::assimp {

/// Throws an Error if the file holds bones or clips that Assimp passes over in silence.
void refuse_lost_motion(std::string_view name, std::string_view content);

}  // namespace osteon::assimp
