#include "osteon/mesh.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "runtime/format/mesh_format.hpp"

namespace osteon {
namespace {

using format::kBlockSize;

/// One vertex of three consecutive rows.
Vec3 column(const format::Row* rows, std::uint32_t vertex) {
  const std::uint32_t lane = vertex % kBlockSize;
  return {rows[0].lanes[lane], rows[1].lanes[lane], rows[2].lanes[lane]};
}

const format::Run& run_of(const format::Mesh& mesh, std::uint32_t vertex) {
  const auto is_before = [](std::uint32_t block, const format::Run& run) {
    return block < run.first_block;
  };
  return *(std::upper_bound(mesh.runs.begin(), mesh.runs.end(), vertex / kBlockSize, is_before) -
           1);
}

Influence influence_in_slot(const format::Mesh& mesh, const format::Run& run, std::uint32_t vertex,
                            std::uint32_t slot) {
  if (run.kind == format::RunKind::kRigid) {
    return {mesh.bones[run.first_bone], 1};
  }
  const std::uint32_t lane = vertex % kBlockSize;
  const std::uint32_t row = (vertex / kBlockSize - run.first_block) * run.slot_count + slot;
  const std::uint32_t bone = run.kind == format::RunKind::kShared ? slot : row * kBlockSize + lane;
  return {mesh.bones[run.first_bone + bone], mesh.weights[run.first_weight + row].lanes[lane]};
}

template <class T>
std::span<const T> set_of(const format::Array<T>& sets, std::uint32_t set,
                          std::size_t vertex_count) {
  return sets.span().subspan(set * vertex_count, vertex_count);
}

}  // namespace

std::string_view Mesh::name() const noexcept { return format::view(data_->name); }
std::uint32_t Mesh::vertex_count() const noexcept { return data_->vertex_count; }
std::span<const std::uint32_t> Mesh::indices() const noexcept { return data_->indices.span(); }
std::uint32_t Mesh::material() const noexcept { return data_->material; }
bool Mesh::has_normals() const noexcept { return data_->attribute_count >= 2; }
bool Mesh::has_tangents() const noexcept { return data_->attribute_count == 3; }
std::uint32_t Mesh::uv_set_count() const noexcept { return data_->uv_set_count; }
std::uint32_t Mesh::color_set_count() const noexcept { return data_->color_set_count; }
std::uint32_t Mesh::max_influences() const noexcept { return data_->max_influences; }
std::uint32_t Mesh::morph_target_count() const noexcept { return data_->target_channels.count; }

std::span<const std::uint32_t> Mesh::source_vertices() const noexcept {
  return data_->source_vertices.span();
}

std::span<const Vec2> Mesh::uvs(std::uint32_t set) const noexcept {
  return set < uv_set_count() ? set_of(data_->uvs, set, vertex_count()) : std::span<const Vec2>();
}

std::span<const Vec4> Mesh::colors(std::uint32_t set) const noexcept {
  return set < color_set_count() ? set_of(data_->colors, set, vertex_count())
                                 : std::span<const Vec4>();
}

Vertex Mesh::vertex(std::uint32_t index) const noexcept {
  if (index >= vertex_count()) {
    return {};
  }
  const std::size_t block = index / kBlockSize;
  Vertex result{.position = column(&data_->positions[3 * block], index)};
  if (has_normals()) {
    result.normal = column(&data_->normals[3 * block], index);
  }
  if (has_tangents()) {
    const format::Row* rows = &data_->tangents[4 * block];
    const auto [x, y, z] = column(rows, index);
    result.tangent = {x, y, z, rows[3].lanes[index % kBlockSize]};
  }
  return result;
}

void Mesh::influences(std::uint32_t vertex, std::span<Influence> out) const noexcept {
  std::fill(out.begin(), out.end(), Influence{});
  if (vertex >= vertex_count()) {
    return;
  }
  const format::Run& run = run_of(*data_, vertex);
  std::size_t count = 0;
  for (std::uint32_t slot = 0; slot < run.slot_count; ++slot) {
    const Influence influence = influence_in_slot(*data_, run, vertex, slot);
    count += influence.weight > 0 ? 1 : 0;
    const auto lighter = std::find_if(out.begin(), out.end(), [&](const Influence& kept) {
      return kept.weight < influence.weight;
    });
    if (lighter != out.end()) {
      std::copy_backward(lighter, out.end() - 1, out.end());
      *lighter = influence;
    }
  }
  if (count > out.size()) {
    float sum = 0;
    for (const Influence& kept : out) {
      sum += kept.weight;
    }
    for (Influence& kept : out) {
      kept.weight /= sum;
    }
  }
}

MorphTarget Mesh::morph_target(std::uint32_t target) const noexcept {
  if (target >= morph_target_count()) {
    return {};
  }
  return {data_->target_names[target], data_->target_channels[target]};
}

Vertex Mesh::morph_delta(std::uint32_t target, std::uint32_t vertex) const noexcept {
  if (vertex >= vertex_count()) {
    return {};
  }
  const format::Run& run = run_of(*data_, vertex);
  const auto patches = data_->patches.span().subspan(run.first_patch, run.patch_count);
  const auto patch = std::find_if(patches.begin(), patches.end(),
                                  [=](const format::Patch& p) { return p.target == target; });
  if (patch == patches.end()) {
    return {};
  }
  const std::uint32_t bit = 1U << (vertex / kBlockSize - run.first_block);
  if ((patch->blocks & bit) == 0) {
    return {};
  }
  const auto blocks_before = static_cast<std::size_t>(std::popcount(patch->blocks & (bit - 1)));
  const format::Row* rows =
      &data_->deltas[patch->first_delta + blocks_before * 3 * patch->attribute_count];
  Vertex delta{.position = column(rows, vertex)};
  if (patch->attribute_count >= 2) {
    delta.normal = column(rows + 3, vertex);
  }
  if (patch->attribute_count == 3) {
    const auto [x, y, z] = column(rows + 6, vertex);
    delta.tangent = {x, y, z, 0};
  }
  return delta;
}

}  // namespace osteon
