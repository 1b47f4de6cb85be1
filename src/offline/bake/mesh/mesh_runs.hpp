#pragma once

#include <cstdint>
#include <vector>

#include "offline/bake/mesh/block_order.hpp"
#include "offline/bake/mesh/vertex_weights.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {

struct MeshRuns {
  std::vector<format::Run> runs;  ///< With no patches yet.
  std::vector<std::uint32_t> bones;
  std::vector<format::Row> weights;
};

/// Cuts the vertices, taken in `order`, into blocks, and joins the blocks that are skinned alike.
/// Blocks with a vertex that a target moves get runs of their own, short enough for patches.
MeshRuns build_runs(const VertexWeights& weights, const BlockOrder& order,
                    const VertexTargets& targets);

}  // namespace osteon
