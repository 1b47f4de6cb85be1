#pragma once

#include <cstdint>
#include <vector>

#include "offline/bake/mesh/vertex_weights.hpp"

namespace osteon {

/// A permutation of the vertices in which each block of eight has few bones between them, and
/// blocks with the same bones are neighbours. Among vertices with the same bones, those that
/// `morphed` marks stay together, and the source order is otherwise kept.
std::vector<std::uint32_t> block_order(const VertexWeights& weights,
                                       const std::vector<bool>& morphed);

}  // namespace osteon
