#pragma once

#include "offline/import/fbx/parts.hpp"

namespace osteon::fbx {

/// Makes a joint of each Model, depth first.
Hierarchy read_hierarchy(const ObjectGraph& graph, RawCharacter& character);

}  // namespace osteon::fbx
