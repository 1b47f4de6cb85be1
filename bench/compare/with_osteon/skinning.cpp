#include "compare/with_osteon/jobs.hpp"

namespace osteon::bench::with_osteon {
namespace {

struct SkinOne {
  SkinOne(const Rig& rig, const Task& task)
      : simd(rig.simd), skinned(rig.scene, task), palette(skinned.asset.bone_count()) {
    const Pose pose = rig.sampled(0, rig.scene.still.seconds[0]);
    throw_if_failed(build_palette(skinned.asset.skin(), rig.model_of(pose), palette));
  }

  void frame() {
    for (const CrowdMesh& mesh : skinned.meshes) {
      throw_if_failed(skin(skinned.asset.mesh(mesh.mesh_index), palette, {}, mesh.vertices, simd));
    }
  }

  Outputs outputs(std::size_t /*character*/) { return {.vertices = skinned.vertices(0)}; }

  Simd simd;
  Skinned skinned;
  std::vector<Mat3x4> palette;
};

}  // namespace

Skinned::Skinned(const Scene& scene, const Task& task)
    : asset(scene.asset_for(task)), buffer(asset, task.characters, task.has_game_vertices()) {
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    std::byte* first = buffer.at(0, mesh);
    const std::size_t count = buffer.count_from(mesh);
    SkinOutput output{.positions = {first, count, buffer.stride()},
                      .normals = {first + offsetof(GameVertex, normal), count, buffer.stride()},
                      .streaming = task.streaming};
    if (task.vertices == Vertices::kPlain) {
      output.normal_mode = NormalMode::kFast;
    }
    if (buffer.is_game()) {
      output.tangents = {first + offsetof(GameVertex, tangent), count, buffer.stride()};
    }
    if (task.vertices == Vertices::kWholeGame) {
      output.uvs = {first + offsetof(GameVertex, uv), count, buffer.stride()};
    } else if (buffer.is_game()) {
      const std::span<const Vec2> uvs = asset.mesh(mesh).uvs(0);
      for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
        buffer.fill(mesh, vertex, {.uv = uvs[vertex]});
      }
    }
    meshes.push_back({mesh, output, buffer.per_character()});
  }
}

std::vector<GameVertex> Skinned::vertices(std::size_t character) {
  std::vector<GameVertex> all;
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    for (std::uint32_t vertex = 0; vertex < asset.mesh(mesh).vertex_count(); ++vertex) {
      all.push_back(buffer.get(character, mesh, vertex));
    }
  }
  return all;
}

std::unique_ptr<Work> start_skin(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<SkinOne>>(rig, task);
}

}  // namespace osteon::bench::with_osteon
