#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench::with_ozz {
namespace {

namespace math = ozz::math;
using math::SimdFloat4;

/// So many vertices are skinned and then normalised, while they are in the nearest cache.
constexpr std::size_t kChunk = 128;

void normalize_directions(GameVertex* vertices, std::size_t count) {
  for (std::size_t index = 0; index < count; index += 2) {
    GameVertex& a = vertices[index];
    GameVertex& b = vertices[std::min(index + 1, count - 1)];
    float* const places[] = {&a.normal.x, &a.tangent.x, &b.normal.x, &b.tangent.x};
    SimdFloat4 vectors[4];
    for (int each = 0; each < 4; ++each) {
      vectors[each] = math::simd_float4::LoadPtrU(places[each]);
    }
    SimdFloat4 axes[3];
    math::Transpose4x3(vectors, axes);
    const SimdFloat4 scales =
        math::RSqrtEstNR(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
    // A normal's fourth float is the tangent's first, which the next store puts right.
    math::StorePtrU(vectors[0] * math::SplatX(scales), places[0]);
    math::Store3PtrU(vectors[1] * math::SplatY(scales), places[1]);
    math::StorePtrU(vectors[2] * math::SplatZ(scales), places[2]);
    math::Store3PtrU(vectors[3] * math::SplatW(scales), places[3]);
  }
}

void skin_range(const Part& part, std::size_t first, std::size_t count,
                ozz::span<const Float4x4> palette, std::size_t stride, std::byte* output) {
  const std::size_t floats = count * stride / sizeof(float);
  const float* in = &part.floats[first * stride / sizeof(float)];
  auto* out = reinterpret_cast<float*>(output);
  const std::size_t weights = part.influences - 1;
  ozz::geometry::SkinningJob job;
  job.vertex_count = static_cast<int>(count);
  job.influences_count = static_cast<int>(part.influences);
  job.joint_matrices = palette;
  job.joint_indices = {&part.bones[first * part.influences], count * part.influences};
  job.joint_indices_stride = part.influences * sizeof(std::uint16_t);
  job.joint_weights = {part.weights.data() + first * weights, count * weights};
  job.joint_weights_stride = weights * sizeof(float);
  job.in_positions = {in, floats};
  job.in_normals = {in + 3, floats - 3};
  job.out_positions = {out, floats};
  job.out_normals = {out + 3, floats - 3};
  job.in_positions_stride = job.in_normals_stride = job.in_tangents_stride = stride;
  job.out_positions_stride = job.out_normals_stride = job.out_tangents_stride = stride;
  if (stride == sizeof(GameVertex)) {
    job.in_tangents = {in + 6, floats - 6};
    job.out_tangents = {out + 6, floats - 6};
  }
  require(job.Run(), "skin");
}

struct SkinOne {
  SkinOne(const Rig& rig, const Task& task)
      : skinned(rig.scene, task), palette(rig.offsets.size()) {
    Matrices model = rig.new_model();
    rig.fill_model(rig.sampled(0, rig.scene.still.seconds[0]), model);
    rig.fill_palette(model, palette.data());
  }

  void frame() { skinned.skin(make_span(palette), 0); }

  Outputs outputs(std::size_t /*character*/) { return {.vertices = skinned.vertices(0)}; }

  Skinned skinned;
  Matrices palette;
};

void append_parts(const Asset& asset, std::uint32_t mesh_index, std::size_t stride,
                  std::size_t first_place, std::vector<Part>& all) {
  const Mesh mesh = asset.mesh(mesh_index);
  std::vector<Part> parts(mesh.max_influences());
  std::vector<Influence> influences(parts.size());
  for (std::uint32_t index = 0; index < mesh.vertex_count(); ++index) {
    mesh.influences(index, influences);
    const std::size_t count =
        influences.size() - std::ranges::count(influences, 0, &Influence::weight);
    Part& part = parts[count - 1];
    part.influences = count;
    const GameVertex vertex = bind_vertex(mesh, index);
    part.floats.resize(part.floats.size() + stride / sizeof(float));
    std::memcpy(&part.floats[part.floats.size() - stride / sizeof(float)], &vertex, stride);
    part.asset_places.push_back(first_place + index);
    for (std::size_t slot = 0; slot < count; ++slot) {
      part.bones.push_back(static_cast<std::uint16_t>(influences[slot].bone));
      if (slot + 1 < count) {
        part.weights.push_back(influences[slot].weight);
      }
    }
  }
  std::size_t first = 0;
  for (Part& part : parts) {
    if (part.influences > 0) {
      part.mesh = mesh_index;
      part.first = std::exchange(first, first + part.asset_places.size());
      all.push_back(std::move(part));
    }
  }
}

}  // namespace

std::vector<Part> split_meshes(const Asset& asset, std::size_t stride) {
  std::vector<Part> parts;
  std::size_t place = 0;
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    append_parts(asset, mesh, stride, place, parts);
    place += asset.mesh(mesh).vertex_count();
  }
  return parts;
}

Skinned::Skinned(const Scene& scene, const Task& task)
    : buffer(scene.asset_for(task), task.characters, task.has_game_vertices()),
      parts(split_meshes(scene.asset_for(task), buffer.stride())),
      vertex_count(scene.vertex_count) {
  if (!buffer.is_game()) {
    return;
  }
  // ozz writes neither the tangent's sign nor the UV.
  for (const Part& part : parts) {
    for (std::size_t index = 0; index < part.asset_places.size(); ++index) {
      const auto& vertex = reinterpret_cast<const GameVertex*>(part.floats.data())[index];
      buffer.fill(part.mesh, part.first + index,
                  {.tangent = {0, 0, 0, vertex.tangent.w}, .uv = vertex.uv});
    }
  }
}

void Skinned::skin(ozz::span<const Float4x4> palette, std::size_t character) {
  for (const Part& part : parts) {
    const std::size_t size = part.asset_places.size();
    const std::size_t step = buffer.is_game() ? kChunk : size;
    for (std::size_t first = 0; first < size; first += step) {
      const std::size_t count = std::min(step, size - first);
      std::byte* output = buffer.at(character, part.mesh, part.first + first);
      skin_range(part, first, count, palette, buffer.stride(), output);
      if (buffer.is_game()) {
        normalize_directions(reinterpret_cast<GameVertex*>(output), count);
      }
    }
  }
}

std::vector<GameVertex> Skinned::vertices(std::size_t character) {
  std::vector<GameVertex> ordered(vertex_count);
  for (const Part& part : parts) {
    for (std::size_t index = 0; index < part.asset_places.size(); ++index) {
      ordered[part.asset_places[index]] = buffer.get(character, part.mesh, part.first + index);
    }
  }
  return ordered;
}

std::unique_ptr<Work> start_skin(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<SkinOne>>(rig, task);
}

}  // namespace osteon::bench::with_ozz
