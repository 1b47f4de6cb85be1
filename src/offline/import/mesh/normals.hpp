#pragma once

#include <cstdint>

#include "osteon/raw.hpp"

namespace osteon {

enum class Shading : std::uint8_t {
  kFlat,
  kSmooth,  ///< Across texture seams too, but sharp corners such as a cube's stay sharp.
};

/// Gives normals to a valid mesh that has none, and normal deltas to its morph targets.
/// May append vertices.
void generate_normals(Shading shading, RawMesh& mesh);

/// Makes a valid mesh's normals unit length. A zero one is taken from the triangles around it.
void repair_normals(RawMesh& mesh);

}  // namespace osteon
