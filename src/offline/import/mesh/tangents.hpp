#pragma once

#include <cstddef>

#include "osteon/raw.hpp"

namespace osteon {

/// Gives tangents to a valid mesh with unit normals, by glTF's convention: the tangent points right
/// in the image and the bitangent up. Vertices on the seam of a mirrored texture are split.
void generate_tangents(std::size_t uv_set, RawMesh& mesh);

}  // namespace osteon
