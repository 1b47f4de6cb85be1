#include <fmt/compile.h>
#include <utf8.h>

#include <algorithm>

#include "osteon/exporters.hpp"

namespace osteon {
namespace {

class ObjWriter {
 public:
  void add_mesh(const Mesh& mesh, const PosedMesh& posed) {
    if (posed.positions.size() != mesh.vertex_count() ||
        (!posed.normals.empty() && posed.normals.size() != mesh.vertex_count())) {
      throw Error(
          fmt::format("mesh '{}' needs {} posed vertices", mesh.name(), mesh.vertex_count()));
    }
    const std::span<const Vec2> uvs = mesh.uvs(0);
    add_object(mesh.name());
    add_vectors("v", posed.positions);
    for (const Vec2& uv : uvs) {
      // OBJ's origin is the image's bottom left corner.
      fmt::format_to(out(), FMT_COMPILE("vt {} {}\n"), uv.x, 1 - uv.y);
    }
    add_vectors("vn", posed.normals);
    add_faces(mesh.indices(), !uvs.empty(), !posed.normals.empty());
    first_position_ += posed.positions.size();
    first_uv_ += uvs.size();
    first_normal_ += posed.normals.size();
  }

  void add_bones(std::span<const JointIndex> parents, std::span<const Mat3x4> model) {
    add_object("skeleton");
    for (const Mat3x4& matrix : model) {
      add_vectors("v", {{matrix.translation()}});
    }
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
      if (parents[joint] != kNoJoint) {
        fmt::format_to(out(), "l {} {}\n", first_position_ + parents[joint],
                       first_position_ + joint);
      }
    }
    first_position_ += model.size();
  }

  [[nodiscard]] std::vector<std::byte> bytes() const {
    const auto all = std::as_bytes(std::span(text_.data(), text_.size()));
    return {all.begin(), all.end()};
  }

 private:
  fmt::appender out() { return fmt::appender(text_); }

  void add_object(std::string_view name) {
    // A space or control would end the name, '#' start a comment and a backslash join two lines.
    std::u32string word = utf8::utf8to32(utf8::replace_invalid(name.empty() ? "unnamed" : name));
    std::ranges::replace_if(
        word,
        [](char32_t c) { return c <= ' ' || (c >= 0x7f && c < 0xa0) || c == '#' || c == '\\'; },
        '_');
    fmt::format_to(out(), "o {}\n", utf8::utf32to8(word));
  }

  void add_vectors(std::string_view keyword, std::span<const Vec3> vectors) {
    for (const Vec3& v : vectors) {
      fmt::format_to(out(), FMT_COMPILE("{} {} {} {}\n"), keyword, v.x, v.y, v.z);
    }
  }

  void add_faces(std::span<const std::uint32_t> indices, bool has_uvs, bool has_normals) {
    for (std::size_t first = 0; first < indices.size(); first += 3) {
      text_.push_back('f');
      for (const std::uint32_t index : indices.subspan(first, 3)) {
        fmt::format_to(out(), FMT_COMPILE(" {}"), first_position_ + index);
        if (has_uvs) {
          fmt::format_to(out(), FMT_COMPILE("/{}"), first_uv_ + index);
        }
        if (has_normals) {
          fmt::format_to(out(), FMT_COMPILE("{}{}"), has_uvs ? "/" : "//", first_normal_ + index);
        }
      }
      text_.push_back('\n');
    }
  }

  fmt::memory_buffer text_;
  // OBJ counts each kind of value from 1, through the whole file.
  std::size_t first_position_ = 1;
  std::size_t first_uv_ = 1;
  std::size_t first_normal_ = 1;
};

}  // namespace

std::vector<PosedMesh> skin_meshes(const Asset& asset, const Character& character) {
  if (character.model_matrices().size() != asset.skeleton().joint_count() ||
      character.palette().size() != asset.bone_count()) {
    throw Error("the character to skin is that of another asset");
  }
  std::vector<PosedMesh> meshes(asset.mesh_count());
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    const Mesh mesh = asset.mesh(index);
    auto& [positions, normals] = meshes[index];
    positions.resize(mesh.vertex_count());
    normals.resize(mesh.has_normals() ? mesh.vertex_count() : 0);
    throw_if_failed(character.skin(index, {positions, normals}));
  }
  return meshes;
}

std::vector<std::byte> export_obj(const Asset& asset, const Character& character,
                                  std::span<const PosedMesh> meshes) {
  if (meshes.size() != asset.mesh_count() ||
      character.model_matrices().size() != asset.skeleton().joint_count()) {
    throw Error("the pose or the meshes to export are those of another asset");
  }
  ObjWriter obj;
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    if (character.is_visible(index)) {
      obj.add_mesh(asset.mesh(index), meshes[index]);
    }
  }
  if (meshes.empty()) {
    obj.add_bones(asset.skeleton().parents(), character.model_matrices());
  }
  return obj.bytes();
}

}  // namespace osteon
