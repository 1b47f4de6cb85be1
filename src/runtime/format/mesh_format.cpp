#include "runtime/format/mesh_format.hpp"

#include <algorithm>
#include <bit>

#include "osteon/material.hpp"

namespace osteon::format {
namespace {

template <class T>
bool all_below(const Array<T>& values, std::uint32_t limit) {
  return std::all_of(values.begin(), values.end(), [=](T value) { return value < limit; });
}

bool holds_arrays(const Mesh& mesh, const Bounds& bounds) {
  const auto holds = [&](const auto&... arrays) { return (bounds.holds(arrays) && ...); };
  const auto holds_rows = [&](const auto&... rows) {
    return (bounds.holds(rows, kAlignment) && ...);
  };
  return holds(mesh.name, mesh.runs, mesh.bones, mesh.target_channels, mesh.patches,
               mesh.bone_boxes, mesh.margins, mesh.indices, mesh.source_vertices, mesh.uvs,
               mesh.colors) &&
         holds_rows(mesh.weights, mesh.positions, mesh.normals, mesh.tangents, mesh.deltas) &&
         mesh.target_names.is_valid(bounds, mesh.target_channels.count);
}

bool has_valid_attributes(const Mesh& mesh) {
  const std::uint64_t vertices = mesh.vertex_count;
  const std::uint64_t blocks = blocks_for(mesh.vertex_count);
  return mesh.attribute_count >= 1 && mesh.attribute_count <= 3 &&
         mesh.positions.count == 3 * blocks &&
         mesh.normals.count == (mesh.attribute_count >= 2 ? 3 * blocks : 0) &&
         mesh.tangents.count == (mesh.attribute_count == 3 ? 4 * blocks : 0) &&
         mesh.source_vertices.count == vertices && mesh.uvs.count == vertices * mesh.uv_set_count &&
         mesh.colors.count == vertices * mesh.color_set_count &&
         (vertices > 0 || (mesh.uv_set_count == 0 && mesh.color_set_count == 0));
}

/// Runs must cover their arrays end to end, which also bounds skinning's time by the file's size.
bool has_valid_runs(const Mesh& mesh) {
  std::uint64_t blocks = 0;
  std::uint64_t bones = 0;
  std::uint64_t weights = 0;
  std::uint64_t patches = 0;
  std::uint32_t most_slots = 0;
  for (const Run& run : mesh.runs) {
    const bool has_shape = run.kind <= RunKind::kScattered && run.block_count > 0 &&
                           run.slot_count > 0 && run.weight_count() <= mesh.weights.count &&
                           (run.kind != RunKind::kRigid || run.slot_count == 1) &&
                           (run.patch_count == 0 || run.block_count <= kMaxMorphedBlocks);
    if (!has_shape || run.first_block != blocks || run.first_bone != bones ||
        run.first_weight != weights || run.first_patch != patches) {
      return false;
    }
    blocks += run.block_count;
    bones += run.bone_count();
    weights += run.weight_count();
    patches += run.patch_count;
    most_slots = std::max(most_slots, run.slot_count);
  }
  return blocks == blocks_for(mesh.vertex_count) && bones == mesh.bones.count &&
         weights == mesh.weights.count && patches == mesh.patches.count &&
         mesh.max_influences <= most_slots &&
         (mesh.vertex_count % kBlockSize == 0 || mesh.runs.span().back().block_count == 1);
}

bool has_valid_patches(const Mesh& mesh) {
  std::uint64_t deltas = 0;
  for (const Run& run : mesh.runs) {
    for (const Patch& patch : mesh.patches.span().subspan(run.first_patch, run.patch_count)) {
      if (patch.target >= mesh.target_channels.count || patch.first_delta != deltas ||
          (patch.blocks >> run.block_count) != 0 || patch.attribute_count == 0 ||
          patch.attribute_count > mesh.attribute_count) {
        return false;
      }
      deltas += 3U * patch.attribute_count * static_cast<unsigned>(std::popcount(patch.blocks));
    }
  }
  return deltas == mesh.deltas.count;
}

bool has_valid_boxes(const Mesh& mesh) {
  std::uint64_t margins = 0;
  for (const BoneBox& box : mesh.bone_boxes) {
    if (box.bone >= mesh.palette_size) {
      return false;
    }
    margins += box.margin_count;
  }
  return margins == mesh.margins.count &&
         std::all_of(mesh.margins.begin(), mesh.margins.end(), [&](const Margin& margin) {
           return margin.target < mesh.target_channels.count;
         });
}

}  // namespace

Status check(const Mesh& mesh, const Bounds& bounds, std::uint32_t bone_count,
             std::uint32_t channel_count, std::uint32_t material_count) noexcept {
  if (!holds_arrays(mesh, bounds)) {
    return corrupt("a mesh's data lies outside its section");
  }
  if (!has_valid_attributes(mesh)) {
    return corrupt("a mesh's attributes do not match its vertex count");
  }
  if (mesh.indices.count % 3 != 0 || !all_below(mesh.indices, mesh.vertex_count) ||
      !all_below(mesh.source_vertices, mesh.vertex_count)) {
    return corrupt("a mesh's indices are invalid");
  }
  if (mesh.material != kNoMaterial && mesh.material >= material_count) {
    return corrupt("a mesh names a material that does not exist");
  }
  if (mesh.palette_size > bone_count || !all_below(mesh.bones, mesh.palette_size)) {
    return corrupt("a mesh names a bone that does not exist");
  }
  if (mesh.channel_count > channel_count || !all_below(mesh.target_channels, mesh.channel_count)) {
    return corrupt("a morph target names a channel that does not exist");
  }
  if (!has_valid_runs(mesh)) {
    return corrupt("a mesh's vertex blocks are invalid");
  }
  if (!has_valid_patches(mesh)) {
    return corrupt("a mesh's morph deltas are invalid");
  }
  if (!has_valid_boxes(mesh)) {
    return corrupt("a mesh's bounding boxes are invalid");
  }
  return {};
}

}  // namespace osteon::format
