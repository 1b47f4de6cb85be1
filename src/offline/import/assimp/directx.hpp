// Assimp refuses a DirectX file that holds clips and no frame, so such a file is lent one.
#pragma once

#include <string>
#include <string_view>

#include "offline/import/assimp/scene.hpp"

namespace osteon::assimp {

/// The file with a hidden frame at its end, in its own encoding: text or binary, packed or not.
std::string with_hidden_frame(std::string_view content);

/// Gives a scene that has no nodes a joint for each name that its clips move.
void add_loose_joints(Job& job);

}  // namespace osteon::assimp
