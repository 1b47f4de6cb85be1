#pragma once

#include <cstdint>
#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// The influences that skin fastest, on the CPU and the GPU.
inline constexpr std::uint32_t kFastInfluences = 4;

/// Keeps the first `width` slots of each vertex, if it has more.
OSTEON_API void narrow_influences(std::uint32_t width, RawMesh& mesh);

/// In `meshes`, which follow the joints of `rig`, gives each vertex only its four heaviest bones if
/// no clip of `rig`, and no turn of those bones' joints, would then move it further than
/// `tolerance`. Returns the farthest that a vertex may move.
double drop_light_influences(double tolerance, const RawCharacter& rig, std::span<RawMesh> meshes);

}  // namespace osteon
