#pragma once

#include <cstddef>

#include "osteon/raw.hpp"

namespace osteon {

/// Gives tangents to a valid mesh with unit normals, by glTF's convention: the tangent points right
/// in the image and the bitangent up. They are those of MikkTSpace, so a vertex is split on the
/// seam of a mirrored texture, and where triangles meet at it without sharing an edge.
void generate_tangents(std::size_t uv_set, RawMesh& mesh);

}  // namespace osteon
