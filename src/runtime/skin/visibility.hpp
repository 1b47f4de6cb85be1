// What a Character and the C interface's pose remember of the meshes' visibility.
#pragma once

#include <cstdint>
#include <span>

#include "osteon/visibility.hpp"

namespace osteon {

/// Sets each mesh's flag for `ops`, whatever its level of detail. `is_keyed` says whether clips had
/// a say in the flags, so that they cost next to nothing while none has.
OSTEON_API void update_shown(const Asset& asset, std::span<const PoseOp> ops, bool& is_keyed,
                             std::span<bool> shown) noexcept;

/// Whether a mesh is the one of its group to draw. It is false past the count.
OSTEON_API bool is_at_level(const Asset& asset, std::uint32_t mesh_index,
                            std::uint32_t detail_level) noexcept;

}  // namespace osteon
