#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "offline/import/gltf/parts.hpp"
#include "offline/import/nodes.hpp"
#include "offline/raw/maths.hpp"

namespace osteon::gltf {
namespace {

template <class T>
std::size_t bytes_of(const std::vector<T>& values) {
  return values.size() * sizeof(T);
}

std::size_t bytes_of(const RawMesh& mesh) {
  std::size_t bytes = sizeof mesh + mesh.name.size() + mesh.geometry_name.size() +
                      bytes_of(mesh.positions) + bytes_of(mesh.normals) + bytes_of(mesh.tangents) +
                      bytes_of(mesh.indices) + bytes_of(mesh.influences) +
                      bytes_of(mesh.morph_targets);
  bytes += mesh.positions.size() *
           (mesh.uv_sets.size() * sizeof(Vec2) + mesh.color_sets.size() * sizeof(Vec4));
  for (const RawMorphTarget& target : mesh.morph_targets) {
    bytes += target.name.size() + bytes_of(target.vertices) + bytes_of(target.position_deltas) +
             bytes_of(target.normal_deltas) + bytes_of(target.tangent_deltas);
  }
  return bytes;
}

std::vector<RawBone> read_skin(Json skin, const std::vector<Node>& nodes, Document& document) {
  const Json joints = skin.required("joints");
  document.spend(joints.size(), sizeof(RawBone));
  std::vector<RawBone> bones;
  for (const Json joint : joints.elements()) {
    bones.push_back({.joint = nodes[joint.index(nodes.size())].joint});
  }
  if (bones.empty()) {
    joints.fail("is empty");
  }
  if (const Json index = skin["inverseBindMatrices"]) {
    const auto matrices = Accessor(index, document).read<ColumnMajor>();
    if (matrices.size() < bones.size()) {
      index.fail(fmt::format("has {} matrices for {} joints", matrices.size(), bones.size()));
    }
    for (std::size_t i = 0; i < bones.size(); ++i) {
      bones[i].offset = to_affine(matrices[i]);
    }
  }
  return bones;
}

Mat3x4 compose(const Vec3& translation, const Quat& rotation, const Vec3& scale) {
  const glm::dmat4 moved = glm::translate(glm::dmat4(1), to_glm(translation));
  return from_glm(glm::scale(moved * glm::mat4_cast(to_glm(rotation)), to_glm(scale)));
}

/// Where a node draws its rigid mesh, in its own space: once, or as EXT_mesh_gpu_instancing says.
std::vector<Mat3x4> read_placements(Json node, Document& document) {
  const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  const std::vector<std::string_view> names = attributes.keys();
  const std::size_t count =
      names.empty() ? 1 : Accessor(attributes.required(names[0]), document).count();
  document.spend(count, sizeof(Transform) + sizeof(Mat3x4));
  const auto read = [&]<class T>(std::string_view name, T fallback) {
    const Json index = attributes[name];
    auto values = index ? Accessor(index, document).read<T>() : std::vector<T>(count, fallback);
    if (values.size() != count || count == 0) {
      attributes.fail("does not give one value for each instance");
    }
    return values;
  };
  const std::vector<Vec3> translations = read("TRANSLATION", Vec3{});
  const std::vector<Quat> rotations = read("ROTATION", Quat{});
  const std::vector<Vec3> scales = read("SCALE", Vec3{1, 1, 1});
  std::vector<Mat3x4> placements(count);
  for (std::size_t i = 0; i < count; ++i) {
    placements[i] = compose(translations[i], normalized(rotations[i]), scales[i]);
  }
  return placements;
}

void add_skinned(RawMesh mesh, const std::vector<RawBone>& bones, Json skin, Document& document,
                 RawCharacter& character) {
  for (const Influence& influence : mesh.influences) {
    if (influence.bone >= bones.size()) {
      skin.fail(fmt::format("has {} joints, but a vertex of mesh '{}' follows joint {}",
                            bones.size(), mesh.name, influence.bone));
    }
  }
  document.spend(bytes_of(bones));
  mesh.bones = bones;
  character.meshes.push_back(std::move(mesh));
}

void add_rigid(RawMesh mesh, JointIndex joint, const std::vector<Mat3x4>& placements,
               Document& document, RawCharacter& character) {
  mesh.influences_per_vertex = 0;
  mesh.influences = std::vector<Influence>();
  document.spend(placements.size() - 1, bytes_of(mesh));
  for (std::size_t i = 0; i + 1 < placements.size(); ++i) {
    character.meshes.emplace_back(mesh).bones = {{joint, placements[i]}};
  }
  mesh.bones = {{joint, placements.back()}};
  character.meshes.push_back(std::move(mesh));
}

void add_instance(std::vector<RawMesh> primitives, const Node& node, const std::vector<Node>& nodes,
                  Document& document, RawCharacter& character) {
  const Json skin = document.follow("skins", node.json["skin"]);
  const std::vector<RawBone> bones =
      skin ? read_skin(skin, nodes, document) : std::vector<RawBone>();
  const std::vector<Mat3x4> placements = read_placements(node.json, document);
  const std::string_view geometry = document.follow("meshes", node.json["mesh"])["name"].text();
  const std::string_view object = node.json["name"].text();
  const std::string_view name = object.empty() ? geometry : object;
  for (RawMesh& mesh : primitives) {
    mesh.name = document.copy(name);
    mesh.node = node.joint;
    mesh.geometry_name = document.copy(geometry);
    ChannelIndex channel = node.first_channel;
    for (RawMorphTarget& target : mesh.morph_targets) {
      target.name = document.copy(character.channels[channel].name);
      target.channel = channel++;
    }
    if (skin && !mesh.influences.empty()) {
      add_skinned(std::move(mesh), bones, skin, document, character);
      continue;
    }
    if (skin) {
      document.warn(fmt::format("mesh '{}' has a skin but no weights; it follows its node", name));
    }
    add_rigid(std::move(mesh), node.joint, placements, document, character);
  }
}

std::vector<RawMesh> read_primitives(Json mesh, Document& document) {
  std::vector<RawMesh> primitives;
  for (const Json primitive : mesh.required("primitives").elements()) {
    if (RawMesh triangles = read_primitive(primitive, document); !triangles.indices.empty()) {
      primitives.push_back(std::move(triangles));
    }
  }
  return primitives;
}

}  // namespace

void read_meshes(const std::vector<Node>& nodes, Document& document, RawCharacter& character) {
  const Json meshes = document["meshes"];
  std::map<std::uint32_t, std::vector<const Node*>> users;
  for (const Node& node : nodes) {
    if (const Json mesh = node.json["mesh"]; mesh && node.is_shown) {
      users[mesh.index(meshes.size())].push_back(&node);
    }
  }
  for (const auto& [mesh, instances] : users) {
    std::vector<RawMesh> primitives = read_primitives(meshes.at(mesh), document);
    for (const RawMesh& primitive : primitives) {
      document.spend(instances.size() - 1, bytes_of(primitive));
    }
    for (std::size_t i = 0; i + 1 < instances.size(); ++i) {
      add_instance(primitives, *instances[i], nodes, document, character);
    }
    add_instance(std::move(primitives), *instances.back(), nodes, document, character);
  }
  std::vector<MeshDetail> levels(character.joints.size());
  for (const Node& node : nodes) {
    if (node.joint != kNoJoint) {
      levels[node.joint] = node.detail;
    }
  }
  inherit_detail(levels, character);
}

}  // namespace osteon::gltf
