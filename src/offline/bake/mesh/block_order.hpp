#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "offline/bake/mesh/vertex_weights.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {

/// For each vertex, the morph targets that move it, in increasing order.
using VertexTargets = std::vector<std::vector<std::uint32_t>>;

/// The vertices in the longest run that morph targets move.
inline constexpr std::size_t kPoolSize =
    std::size_t{format::kMaxMorphedBlocks} * format::kBlockSize;

struct BlockOrder {
  std::vector<std::uint32_t> vertices;
  /// That many pools come first. Each is to be one run, whatever its bones.
  std::size_t pool_count = 0;
};

/// A permutation of the vertices in which each block of eight has few bones between them, and
/// blocks with the same bones are neighbours. Among vertices with the same bones, those with the
/// same targets stay together, and the source order is otherwise kept.
///
/// Where many targets move a vertex and few vertices have its bones, as on a face, morphing is most
/// of the work and short runs would slow it. Such vertices are pooled, by their targets alone.
BlockOrder block_order(const VertexWeights& weights, const VertexTargets& targets);

}  // namespace osteon
