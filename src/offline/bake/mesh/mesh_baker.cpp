#include "offline/bake/mesh/mesh_baker.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "offline/bake/blob.hpp"
#include "offline/bake/mesh/block_order.hpp"
#include "offline/bake/mesh/mesh_runs.hpp"
#include "offline/bake/mesh/vertex_weights.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {
namespace {

using format::kBlockSize;
using format::Row;
using Order = std::span<const std::uint32_t>;
using MeshBlob = Blob<format::Mesh>;

constexpr std::size_t kRowAlignment = sizeof(Row);

std::uint32_t count_of(const auto& values) { return static_cast<std::uint32_t>(values.size()); }

std::array<float, 3> components(const Vec3& v) { return {v.x, v.y, v.z}; }
std::array<float, 4> components(const Vec4& v) { return {v.x, v.y, v.z, v.w}; }

void set_column(Row* rows, std::size_t place, const auto& value) {
  for (const float component : components(value)) {
    (rows++)->lanes[place % kBlockSize] = component;
  }
}

template <class T>
std::vector<Row> to_rows(const std::vector<T>& values, Order order) {
  constexpr std::size_t kWidth = sizeof(T) / sizeof(float);
  std::vector<Row> rows(format::blocks_for(count_of(values)) * kWidth);
  for (std::size_t place = 0; place < values.size(); ++place) {
    set_column(&rows[place / kBlockSize * kWidth], place, values[order[place]]);
  }
  return rows;
}

template <class T>
std::vector<T> reordered_sets(const std::vector<std::vector<T>>& sets, Order order) {
  std::vector<T> values;
  values.reserve(sets.size() * order.size());
  for (const std::vector<T>& set : sets) {
    for (const std::uint32_t vertex : order) {
      values.push_back(set.empty() ? T{} : set[vertex]);
    }
  }
  return values;
}

std::uint32_t attribute_count(const RawMesh& mesh) {
  if (mesh.positions.empty() || !mesh.tangents.empty()) {
    return 3;  // A mesh with no vertex can give whatever is asked of it.
  }
  return mesh.normals.empty() ? 1 : 2;
}

/// What a target adds to one vertex's position, normal and tangent.
struct Delta {
  std::uint32_t target = 0;
  std::uint32_t vertex = 0;
  std::array<Vec3, 3> values{};
  std::uint16_t attribute_count = 0;  ///< The values after these are zero.
};

/// The deltas that are not zero, target by target.
std::vector<Delta> deltas_of(const RawMesh& mesh) {
  std::vector<Delta> deltas;
  for (std::uint32_t index = 0; index < mesh.morph_targets.size(); ++index) {
    const RawMorphTarget& target = mesh.morph_targets[index];
    const std::array lists = {&target.position_deltas, &target.normal_deltas,
                              &target.tangent_deltas};
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      Delta delta = {.target = index, .vertex = target.vertices[i]};
      for (std::uint32_t attribute = 0; attribute < attribute_count(mesh); ++attribute) {
        if (!lists[attribute]->empty() && (*lists[attribute])[i] != Vec3{}) {
          delta.values[attribute] = (*lists[attribute])[i];
          delta.attribute_count = static_cast<std::uint16_t>(attribute + 1);
        }
      }
      if (delta.attribute_count > 0) {
        deltas.push_back(delta);
      }
    }
  }
  return deltas;
}

/// Appends the rows of `deltas`, which belong to one target and one run and are sorted by place.
format::Patch make_patch(std::span<const Delta> deltas, const format::Run& run, Order place_of,
                         std::vector<Row>& rows) {
  format::Patch patch = {
      .target = deltas[0].target,
      .first_delta = count_of(rows),
      .blocks = 0,
      .attribute_count = std::ranges::max(deltas, {}, &Delta::attribute_count).attribute_count};
  const std::size_t width = 3U * patch.attribute_count;
  for (const Delta& delta : deltas) {
    const std::uint32_t place = place_of[delta.vertex];
    const auto bit = static_cast<std::uint16_t>(1U << (place / kBlockSize - run.first_block));
    if ((patch.blocks & bit) == 0) {
      patch.blocks |= bit;
      rows.resize(rows.size() + width);
    }
    for (std::size_t attribute = 0; attribute < patch.attribute_count; ++attribute) {
      set_column(&rows[rows.size() - width + 3 * attribute], place, delta.values[attribute]);
    }
  }
  return patch;
}

/// Also points each of `runs` at its patches.
void put_patches(std::vector<Delta> deltas, Order place_of, std::vector<format::Run>& runs,
                 MeshBlob& blob) {
  const auto place = [&](const Delta& delta) { return place_of[delta.vertex]; };
  std::ranges::sort(deltas, {}, place);
  std::vector<format::Patch> patches;
  std::vector<Row> rows;
  auto next = deltas.begin();
  for (format::Run& run : runs) {
    const auto run_end = std::find_if(next, deltas.end(), [&](const Delta& delta) {
      return place(delta) / kBlockSize >= run.first_block + run.block_count;
    });
    std::ranges::sort(next, run_end, {},
                      [&](const Delta& delta) { return std::pair(delta.target, place(delta)); });
    run.first_patch = count_of(patches);
    while (next != run_end) {
      const auto end = std::ranges::upper_bound(next, run_end, next->target, {}, &Delta::target);
      const auto count = static_cast<std::size_t>(end - next);
      patches.push_back(make_patch({&*next, count}, run, place_of, rows));
      next = end;
    }
    run.patch_count = count_of(patches) - run.first_patch;
  }
  blob.put(blob.header.patches, patches);
  blob.put(blob.header.deltas, rows, kRowAlignment);
}

void put_targets(const RawMesh& mesh, MeshBlob& blob) {
  std::vector<ChannelIndex> channels;
  for (const RawMorphTarget& target : mesh.morph_targets) {
    channels.push_back(target.channel);
    blob.header.channel_count = std::max(blob.header.channel_count, target.channel + 1U);
  }
  blob.put(blob.header.target_channels, channels);
  blob.put_names(blob.header.target_names, mesh.morph_targets);
}

void grow(Box& box, const Vec3& p) {
  box.min = {std::min(box.min.x, p.x), std::min(box.min.y, p.y), std::min(box.min.z, p.z)};
  box.max = {std::max(box.max.x, p.x), std::max(box.max.y, p.y), std::max(box.max.z, p.z)};
}

void put_boxes(const RawMesh& mesh, const VertexWeights& weights, std::span<const Delta> deltas,
               MeshBlob& blob) {
  struct Boxes {
    Box positions;
    std::map<std::uint32_t, Box> deltas_of_target{};
  };
  std::map<std::uint32_t, Boxes> boxes_of_bone;
  for (std::uint32_t vertex = 0; vertex < weights.vertex_count(); ++vertex) {
    const Vec3& position = mesh.positions[vertex];
    for (const Influence& influence : weights.of(vertex)) {
      const auto entry = boxes_of_bone.try_emplace(influence.bone, Boxes{{position, position}});
      grow(entry.first->second.positions, position);
    }
  }
  for (const Delta& delta : deltas) {
    for (const Influence& influence : weights.of(delta.vertex)) {
      grow(boxes_of_bone[influence.bone].deltas_of_target[delta.target], delta.values[0]);
    }
  }

  std::vector<format::BoneBox> bone_boxes;
  std::vector<format::Margin> margins;
  for (const auto& [bone, boxes] : boxes_of_bone) {
    bone_boxes.push_back({bone, count_of(boxes.deltas_of_target), boxes.positions});
    for (const auto& [target, box] : boxes.deltas_of_target) {
      margins.push_back({target, box});
    }
  }
  blob.header.palette_size = bone_boxes.empty() ? 0 : bone_boxes.back().bone + 1;
  blob.put(blob.header.bone_boxes, bone_boxes);
  blob.put(blob.header.margins, margins);
}

/// What only a renderer reads.
void put_surface(const RawMesh& mesh, Order order, Order place_of, MeshBlob& blob) {
  format::Mesh& header = blob.header;
  header.material = mesh.material;
  header.uv_set_count = order.empty() ? 0 : count_of(mesh.uv_sets);
  header.color_set_count = order.empty() ? 0 : count_of(mesh.color_sets);
  std::vector<std::uint32_t> indices = mesh.indices;
  for (std::uint32_t& index : indices) {
    index = place_of[index];
  }
  blob.put(header.indices, indices);
  blob.put(header.source_vertices, order);
  blob.put(header.uvs, reordered_sets(mesh.uv_sets, order));
  blob.put(header.colors, reordered_sets(mesh.color_sets, order));
  blob.put(header.name, mesh.name);
}

}  // namespace

std::vector<std::byte> bake_mesh(const RawMesh& mesh,
                                 std::span<const std::uint32_t> palette_index_of_bone,
                                 bool keep_vertex_order) {
  const VertexWeights weights(mesh, palette_index_of_bone);
  std::vector<Delta> deltas = deltas_of(mesh);
  VertexTargets targets(weights.vertex_count());
  for (const Delta& delta : deltas) {
    targets[delta.vertex].push_back(delta.target);
  }

  BlockOrder blocks;
  if (keep_vertex_order) {
    blocks.vertices.resize(weights.vertex_count());
    std::iota(blocks.vertices.begin(), blocks.vertices.end(), 0U);
  } else {
    blocks = block_order(weights, targets);
  }
  const Order order = blocks.vertices;
  std::vector<std::uint32_t> place_of(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    place_of[order[place]] = place;
  }
  MeshRuns runs = build_runs(weights, blocks, targets);

  MeshBlob blob;
  format::Mesh& header = blob.header;
  header.vertex_count = weights.vertex_count();
  header.attribute_count = attribute_count(mesh);
  header.max_influences = weights.max_influences(order);
  put_targets(mesh, blob);
  put_boxes(mesh, weights, deltas, blob);
  put_patches(std::move(deltas), place_of, runs.runs, blob);
  blob.put(header.runs, runs.runs);
  blob.put(header.bones, runs.bones);
  blob.put(header.weights, runs.weights, kRowAlignment);
  blob.put(header.positions, to_rows(mesh.positions, order), kRowAlignment);
  blob.put(header.normals, to_rows(mesh.normals, order), kRowAlignment);
  blob.put(header.tangents, to_rows(mesh.tangents, order), kRowAlignment);
  put_surface(mesh, order, place_of, blob);
  return std::move(blob).finish();
}

}  // namespace osteon
