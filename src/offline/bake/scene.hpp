// The sections of runtime/format/scene_format.hpp.
#pragma once

#include <span>
#include <vector>

#include "offline/bake/sections.hpp"

namespace osteon {

/// Appends those that the character needs. `meshes` are those that the file will hold.
void bake_scene(const RawCharacter& character, std::span<const RawMesh> meshes,
                double units_per_metre, std::vector<BakedSection>& sections);

}  // namespace osteon
