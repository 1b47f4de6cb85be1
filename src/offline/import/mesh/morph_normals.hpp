#pragma once

#include <cstdint>
#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// Gives normal deltas to each morph target that has none, so that the mesh's unit normals turn as
/// the triangles around them do. A target may gain vertices, since it turns its neighbours too.
/// Vertices with one entry in `groups`, which is the first of them, are shaded as one.
void generate_morph_normals(std::span<const std::uint32_t> groups, RawMesh& mesh);

/// The same, where vertices with one position and normal are shaded as one.
void generate_morph_normals(RawMesh& mesh);

}  // namespace osteon
