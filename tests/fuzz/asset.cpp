// Opens any bytes as an .osteon file with a right checksum, and uses all that opens.
#include "osteon/asset.hpp"

#include <cstdlib>
#include <cstring>
#include <vector>

#include "fuzz/playing.hpp"
#include "osteon/character.hpp"
#include "runtime/format/format.hpp"

namespace osteon {
namespace {

using fuzz::touch;

void read_mesh(const Mesh& mesh, const Asset& asset) {
  touch(mesh.name());
  touch(mesh.source_vertices());
  for (std::uint32_t set = 0; set < mesh.uv_set_count(); ++set) {
    touch(mesh.uvs(set));
  }
  for (std::uint32_t set = 0; set < mesh.color_set_count(); ++set) {
    touch(mesh.colors(set));
  }
  for (const std::uint32_t vertex : mesh.indices()) {
    Influence influences[8];
    mesh.influences(vertex, influences);
    if (vertex >= mesh.vertex_count() || influences[0].bone >= asset.skin().joints.size()) {
      std::abort();
    }
    const Vertex read[] = {mesh.vertex(vertex), mesh.morph_delta(0, vertex)};
    touch(read);
  }
  for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
    touch(mesh.morph_target(target).name);
  }
}

void read_views(const Asset& asset) {
  for (std::uint32_t joint = 0; joint < asset.skeleton().joint_count(); ++joint) {
    touch(asset.skeleton().joint_name(static_cast<JointIndex>(joint)));
  }
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    read_mesh(asset.mesh(index), asset);
  }
  for (std::uint32_t index = 0; index < asset.material_count(); ++index) {
    touch(asset.material(index).name);
  }
  for (std::uint32_t index = 0; index < asset.image_count(); ++index) {
    touch(asset.image(index).bytes);
    touch(asset.image(index).mime_type);
  }
}

void skin_meshes(const Asset& asset, const Character& character, Simd simd) {
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    const Mesh mesh = asset.mesh(index);
    std::vector<Vec3> positions(mesh.vertex_count());
    std::vector<Vec3> normals(positions.size());
    std::vector<Vec4> tangents(positions.size());
    const SkinOutput output{positions, mesh.has_normals() ? normals : Strided<Vec3>(),
                            mesh.has_tangents() ? tangents : Strided<Vec4>()};
    static_cast<void>(skin(mesh, character.palette(), character.pose().channels(), output, simd));
  }
}

void play(const Asset& asset, Character& character, Simd simd) {
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    const Clip clip = asset.clip(index);
    float times[4] = {-1, -1, clip.duration_seconds() * 0.37F, clip.duration_seconds()};
    static_cast<void>(clip.key_times(std::span(times).first(2)));
    for (const float time : times) {
      static_cast<void>(sample(clip, time, character.pose(), simd));
    }
  }
  character.update_matrices();
  skin_meshes(asset, character, simd);
  static_cast<void>(character.bounds());
}

void use(std::span<std::byte> file) {
  if (file.size() >= sizeof(format::Header)) {
    const std::uint64_t size = file.size();
    std::memcpy(&file[offsetof(format::Header, size)], &size, sizeof size);
    format::seal(file);
  }
  if (const Result<Asset> asset = Asset::open(file); asset.ok()) {
    read_views(asset.value());
    if (Result<Animator> animator = Animator::create(asset.value()); animator.ok()) {
      fuzz::exercise(animator.value());
    }
    Result<Character> character = Character::create(asset.value());
    for (const Simd simd : {Simd::kScalar, Simd::kSse4, Simd::kBest}) {
      play(asset.value(), character.value(), simd);
    }
  }
}

}  // namespace
}  // namespace osteon

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // A copy of the exact size shows a read even one byte too far.
  static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= osteon::format::kAlignment);
  std::vector<std::uint8_t> file(data, data + size);
  osteon::use(std::as_writable_bytes(std::span(file)));
  return 0;
}
