#pragma once

#include "import/fbx/parts.hpp"

namespace osteon::fbx {

/// Makes a joint of each Model, depth first.
Hierarchy read_hierarchy(const Graph& graph, RawCharacter& character);

/// Gives `Inherit::kNormal`, which plays faster, to each joint that moves the same with it at rest
/// and in every clip.
void simplify_inheritance(RawCharacter& character);

}  // namespace osteon::fbx
