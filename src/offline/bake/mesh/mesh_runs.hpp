#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/mesh/vertex_weights.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {

struct MeshRuns {
  std::vector<format::Run> runs;  ///< With no patches yet.
  std::vector<std::uint32_t> bones;
  std::vector<format::Row> weights;
};

/// Cuts the vertices, taken in `order`, into blocks, and joins the blocks that are skinned alike.
/// Blocks with a vertex that `morphed` marks get runs of their own, short enough for patches.
MeshRuns build_runs(const VertexWeights& weights, std::span<const std::uint32_t> order,
                    const std::vector<bool>& morphed);

}  // namespace osteon
