#include "offline/bake/mesh/mesh_runs.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

namespace osteon {
namespace {

using format::kBlockSize;
using format::RunKind;

/// What blocks must have in common to share a run.
struct Shape {
  RunKind kind = RunKind::kRigid;
  std::uint32_t slot_count = 0;
  BoneSet bones;  ///< Empty for kScattered.
  bool is_morphed = false;
  bool is_short = false;
  friend bool operator==(const Shape&, const Shape&) = default;
};

Shape shape_of(std::span<const std::uint32_t> block, const VertexWeights& weights,
               const VertexTargets& targets) {
  Shape shape = {
      .bones = weights.bones_of(block),
      .is_morphed =
          std::ranges::any_of(block, [&](std::uint32_t v) { return !targets[v].empty(); }),
      .is_short = block.size() < kBlockSize,
  };
  // A scattered slot takes about as long as two shared ones, and the transposition as two more.
  if (const std::uint32_t most = weights.max_influences(block); shape.bones.size() > 2 * most + 2) {
    shape.kind = RunKind::kScattered;
    shape.slot_count = most;
    shape.bones.clear();
  } else {
    shape.kind = shape.bones.size() == 1 ? RunKind::kRigid : RunKind::kShared;
    shape.slot_count = static_cast<std::uint32_t>(shape.bones.size());
  }
  return shape;
}

template <class T>
std::span<T> append(std::vector<T>& values, std::size_t count, const T& value) {
  values.resize(values.size() + count, value);
  return std::span(values).last(count);
}

void add_shared_block(std::span<const std::uint32_t> block, const VertexWeights& weights,
                      const BoneSet& bones, MeshRuns& out) {
  const auto rows = append(out.weights, bones.size(), {});
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    for (const auto [bone, weight] : weights.of(block[lane])) {
      const auto slot = std::ranges::lower_bound(bones, bone) - bones.begin();
      rows[static_cast<std::size_t>(slot)].lanes[lane] = weight;
    }
  }
}

void add_scattered_block(std::span<const std::uint32_t> block, const VertexWeights& weights,
                         std::size_t slot_count, MeshRuns& out) {
  const auto rows = append(out.weights, slot_count, {});
  const auto bones = append(out.bones, slot_count * kBlockSize, weights.of(block[0])[0].bone);
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    const auto influences = weights.of(block[lane]);
    for (std::size_t slot = 0; slot < influences.size(); ++slot) {
      bones[slot * kBlockSize + lane] = influences[slot].bone;
      rows[slot].lanes[lane] = influences[slot].weight;
    }
  }
}

}  // namespace

MeshRuns build_runs(const VertexWeights& weights, const BlockOrder& order,
                    const VertexTargets& targets) {
  const std::span<const std::uint32_t> vertices = order.vertices;
  MeshRuns out;
  Shape shape;
  Shape run_shape;
  for (std::size_t first = 0; first < vertices.size(); first += kBlockSize) {
    const auto block =
        vertices.subspan(first, std::min<std::size_t>(kBlockSize, vertices.size() - first));
    if (first >= order.pool_count * kPoolSize) {
      shape = shape_of(block, weights, targets);
    } else if (first % kPoolSize == 0) {
      shape = shape_of(vertices.subspan(first, kPoolSize), weights, targets);
    }
    if (shape != run_shape ||
        (shape.is_morphed && out.runs.back().block_count == format::kMaxMorphedBlocks)) {
      run_shape = shape;
      out.runs.push_back({.kind = shape.kind,
                          .slot_count = shape.slot_count,
                          .first_block = static_cast<std::uint32_t>(first / kBlockSize),
                          .block_count = 0,
                          .first_bone = static_cast<std::uint32_t>(out.bones.size()),
                          .first_weight = static_cast<std::uint32_t>(out.weights.size()),
                          .first_patch = 0,
                          .patch_count = 0});
      out.bones.insert(out.bones.end(), shape.bones.begin(), shape.bones.end());
    }
    ++out.runs.back().block_count;
    if (shape.kind == RunKind::kShared) {
      add_shared_block(block, weights, shape.bones, out);
    } else if (shape.kind == RunKind::kScattered) {
      add_scattered_block(block, weights, shape.slot_count, out);
    }
  }
  return out;
}

}  // namespace osteon
