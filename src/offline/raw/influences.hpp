#pragma once

#include <cstddef>
#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// A vertex's influences, also in a rigid mesh that lists none. Weights are not normalised.
inline std::span<const Influence> influences_of(const RawMesh& mesh, std::size_t vertex) {
  static constexpr Influence kRigid[] = {{0, 1}};
  const std::size_t width = mesh.influences_per_vertex;
  return width == 0 ? kRigid : std::span(mesh.influences).subspan(vertex * width, width);
}

}  // namespace osteon
