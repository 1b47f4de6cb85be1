// Which of an asset's meshes to draw. A file may hide a mesh, a clip may hide and show it, and a
// mesh may be one of several levels of detail. A hidden mesh keeps its place and can still be
// skinned. `Character::is_visible` gives the same answer for a character's last pose.
#pragma once

#include <cstdint>
#include <span>

#include "osteon/asset.hpp"
#include "osteon/export.hpp"
#include "osteon/pose_op.hpp"

namespace osteon {

/// Whether a mesh shows in the pose that `ops` make, or with none, at rest. Where clips are mixed,
/// it shows if those that show its node have half the weight or more; additive layers have none.
///
/// Of a group of levels of detail, only `detail_level` shows, or the last level if the group has
/// fewer. It is false past the count of meshes.
[[nodiscard]] OSTEON_API bool is_visible(const Asset& asset, std::uint32_t mesh_index,
                                         std::span<const PoseOp> ops = {},
                                         std::uint32_t detail_level = 0) noexcept;

}  // namespace osteon
