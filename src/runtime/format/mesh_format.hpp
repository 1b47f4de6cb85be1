// The MESH section. docs/internals/mesh-format.md describes the same bytes.
#pragma once

#include <cstdint>

#include "osteon/math.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

/// The vertices in a block.
inline constexpr std::uint32_t kBlockSize = 8;
/// The most blocks in a run that has patches.
inline constexpr std::uint32_t kMaxMorphedBlocks = 16;

constexpr std::uint32_t blocks_for(std::uint32_t vertex_count) noexcept {
  return vertex_count / kBlockSize + (vertex_count % kBlockSize == 0 ? 0 : 1);
}

/// One number for each vertex of a block.
struct Row {
  float lanes[kBlockSize];
};

enum class RunKind : std::uint32_t {
  kRigid,      ///< One bone and no weights.
  kShared,     ///< `slot_count` bones for the run, and a row of weights a slot and block.
  kScattered,  ///< A row of bones and a row of weights a slot and block.
};

/// Consecutive blocks that are skinned alike. A short last block is a run of its own.
struct Run {
  RunKind kind;
  std::uint32_t slot_count;
  std::uint32_t first_block;
  std::uint32_t block_count;
  std::uint32_t first_bone;
  std::uint32_t first_weight;
  std::uint32_t first_patch;
  std::uint32_t patch_count;

  [[nodiscard]] std::uint64_t weight_count() const noexcept {
    return kind == RunKind::kRigid ? 0 : std::uint64_t{slot_count} * block_count;
  }
  [[nodiscard]] std::uint64_t bone_count() const noexcept {
    return kind == RunKind::kScattered ? weight_count() * kBlockSize : slot_count;
  }
};

/// What one morph target adds to one run.
struct Patch {
  std::uint32_t target;
  std::uint32_t first_delta;
  std::uint16_t blocks;           ///< Bit i is set if the run's block i has deltas.
  std::uint16_t attribute_count;  ///< Of position, normal and tangent: three rows each, a block.
};

/// A box around the vertices that a bone weights, before morphing.
struct BoneBox {
  std::uint32_t bone;
  std::uint32_t margin_count;  ///< Its margins follow those of the box before it.
  Box box;
};

/// A box around zero and the position deltas that a morph target gives to one bone's vertices.
struct Margin {
  std::uint32_t target;
  Box box;
};

struct Mesh {
  Text name;
  std::uint32_t vertex_count;
  std::uint32_t material;
  std::uint32_t attribute_count;  ///< Of position, normal and tangent.
  std::uint32_t max_influences;
  std::uint32_t palette_size;   ///< Above every bone that the mesh names.
  std::uint32_t channel_count;  ///< Above every channel that the mesh names.
  std::uint32_t uv_set_count;
  std::uint32_t color_set_count;

  Array<Run> runs;
  Array<std::uint32_t> bones;
  Array<Row> weights;
  Array<Row> positions;  ///< Three rows a block.
  Array<Row> normals;    ///< Three rows a block, or none.
  Array<Row> tangents;   ///< Four rows a block, or none.

  Names target_names;
  Array<ChannelIndex> target_channels;
  Array<Patch> patches;
  Array<Row> deltas;

  Array<BoneBox> bone_boxes;
  Array<Margin> margins;

  Array<std::uint32_t> indices;
  Array<std::uint32_t> source_vertices;
  Array<Vec2> uvs;     ///< Set after set.
  Array<Vec4> colors;  ///< Set after set.
};

/// Once this passes, nothing that reads `mesh` can leave its section. The counts are the asset's.
Status check(const Mesh& mesh, const Bounds& bounds, std::uint32_t bone_count,
             std::uint32_t channel_count, std::uint32_t material_count) noexcept;

}  // namespace osteon::format
