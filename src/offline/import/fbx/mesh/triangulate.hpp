#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/raw/maths.hpp"

namespace osteon::fbx {

/// Appends `outline.size() - 2` triangles that cover a polygon of three or more points and wind
/// its way, as indices into `outline` plus `first`. The time is linear in the size, but for a sort:
/// a polygon too intricate for that is finished without regard to its shape, and the result is then
/// false.
bool triangulate(std::span<const glm::dvec3> outline, std::uint32_t first,
                 std::vector<std::uint32_t>& indices);

}  // namespace osteon::fbx
