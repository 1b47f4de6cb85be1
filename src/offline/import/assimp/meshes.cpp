#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/mesh/vertices.hpp"
#include "offline/raw/maths.hpp"

namespace osteon::assimp {
namespace {

template <class From, class Convert>
auto convert_all(const From* values, const aiMesh& mesh, const Convert& convert) {
  std::vector<decltype(convert(*values))> result;
  for (const From& value : items(values, mesh.mNumVertices)) {
    result.push_back(convert(value));
  }
  return result;
}

/// Assimp marks a direction that it does not know as NaN.
Vec3 to_direction(aiVector3D v) {
  return std::isfinite(v.SquareLength()) ? to_vec3(v.NormalizeSafe()) : Vec3{};
}

/// The file's own tangents, or none unless every vertex has a usable one.
std::vector<Vec4> read_tangents(const aiMesh& source) {
  std::vector<Vec4> tangents;
  if (!source.HasNormals() || !source.HasTangentsAndBitangents()) {
    return tangents;
  }
  for (unsigned int vertex = 0; vertex < source.mNumVertices; ++vertex) {
    const float side =
        (source.mNormals[vertex] ^ source.mTangents[vertex]) * source.mBitangents[vertex];
    if (!std::isnormal(side)) {
      return {};
    }
    const Vec3 axis = to_direction(source.mTangents[vertex]);
    tangents.push_back({axis.x, axis.y, axis.z, std::copysign(1.0F, side)});
  }
  return tangents;
}

void read_attributes(const aiMesh& source, RawMesh& mesh) {
  mesh.positions = convert_all(source.mVertices, source, to_vec3);
  mesh.normals = convert_all(source.mNormals, source, to_direction);
  mesh.tangents = read_tangents(source);
  for (const aiVector3D* uvs : source.mTextureCoords) {
    if (uvs) {
      mesh.uv_sets.push_back(
          convert_all(uvs, source, [](const aiVector3D& uv) { return Vec2{uv.x, 1 - uv.y}; }));
    }
  }
  for (const aiColor4D* colors : source.mColors) {
    if (colors) {
      mesh.color_sets.push_back(
          convert_all(colors, source, [](const aiColor4D& c) { return Vec4{c.r, c.g, c.b, c.a}; }));
    }
  }
}

void read_triangles(const aiMesh& source, const WarningHandler& warn, RawMesh& mesh) {
  for (const aiFace& face : items(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3) {
      mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
    }
  }
  if (!mesh.indices.empty() && mesh.indices.size() / 3 < source.mNumFaces) {
    warn(fmt::format("mesh '{}': its points and lines are left out", mesh.name));
  }
}

RawBone find_bone(const aiBone& bone, const Node& owner, const Job& job) {
  const std::span<const std::size_t> nodes = job.nodes_named(bone.mName.C_Str());
  if (nodes.empty()) {
    job.file.warn(fmt::format("bone '{}' is not in the hierarchy; its vertices follow '{}'",
                              bone.mName.C_Str(), owner.source->mName.C_Str()));
    return {.joint = owner.joint};
  }
  // A mesh's node often shares its name with a bone.
  const auto bare = std::ranges::find_if(
      nodes, [&](std::size_t node) { return job.nodes[node].source->mNumMeshes == 0; });
  return {job.nodes[bare != nodes.end() ? *bare : nodes[0]].joint, to_mat3x4(bone.mOffsetMatrix)};
}

void read_skin(const aiMesh& source, const Node& owner, const Job& job, RawMesh& mesh) {
  std::vector<std::vector<Influence>> by_vertex(mesh.positions.size());
  std::size_t width = 0;
  for (const aiBone* bone : items(source.mBones, source.mNumBones)) {
    bool used = false;
    for (const aiVertexWeight& weight : items(bone->mWeights, bone->mNumWeights)) {
      if (weight.mWeight == 0) {
        continue;
      }
      if (weight.mVertexId >= by_vertex.size()) {
        throw Error(fmt::format("mesh '{}': a weight's vertex index is out of range", mesh.name));
      }
      std::vector<Influence>& influences = by_vertex[weight.mVertexId];
      influences.push_back({static_cast<std::uint32_t>(mesh.bones.size()), weight.mWeight});
      width = std::max(width, influences.size());
      used = true;
    }
    if (used) {
      mesh.bones.push_back(find_bone(*bone, owner, job));
    }
  }
  if (mesh.bones.empty()) {
    mesh.bones.push_back({.joint = owner.joint});
  }
  mesh.influences_per_vertex = static_cast<std::uint32_t>(width);
  for (std::vector<Influence>& influences : by_vertex) {
    influences.resize(width);
    mesh.influences.insert(mesh.influences.end(), influences.begin(), influences.end());
  }
}

std::vector<Shape> shapes_of(const aiMesh& source, const Job& job) {
  if (const auto found = job.shapes.find(&source); found != job.shapes.end()) {
    return found->second;
  }
  std::vector<Shape> shapes;
  for (const aiAnimMesh* shape : items(source.mAnimMeshes, source.mNumAnimMeshes)) {
    shapes.push_back({shape->mName.C_Str(), items(shape->mVertices, shape->mNumVertices),
                      items(shape->mNormals, shape->mNumVertices)});
  }
  return shapes;
}

RawMorphTarget read_deltas(const aiMesh& base, const Shape& shape) {
  RawMorphTarget target{.name = shape.name};
  if (shape.positions.size() != base.mNumVertices) {
    throw Error(fmt::format("morph target '{}' does not have the vertices of mesh '{}'",
                            target.name, base.mName.C_Str()));
  }
  // A relative shape's normals are not those of the morphed surface.
  const bool has_normals = base.HasNormals() && !shape.normals.empty() && !shape.relative;
  for (unsigned int vertex = 0; vertex < base.mNumVertices; ++vertex) {
    const aiVector3D origin = shape.relative ? aiVector3D() : base.mVertices[vertex];
    const Vec3 move = to_vec3(shape.positions[vertex] - origin);
    const glm::dvec3 turn = has_normals ? to_glm(to_direction(shape.normals[vertex])) -
                                              to_glm(to_direction(base.mNormals[vertex]))
                                        : glm::dvec3(0);
    if (move != Vec3{} || glm::length(turn) > 1e-6) {
      target.vertices.push_back(vertex);
      target.position_deltas.push_back(move);
      if (has_normals) {
        target.normal_deltas.push_back(from_glm(turn));
      }
    }
  }
  return target;
}

/// Assimp splits a mesh by material, and the parts share their channels.
void read_morph_targets(const aiMesh& source, Node& owner, Job& job, RawMesh& mesh) {
  std::vector<RawChannel>& channels = job.character.channels;
  for (const Shape& shape : shapes_of(source, job)) {
    RawMorphTarget target = read_deltas(source, shape);
    const std::size_t index = mesh.morph_targets.size();
    if (index < owner.channels.size() && channels[owner.channels[index]].name == target.name) {
      target.channel = owner.channels[index];
    } else {
      target.channel = static_cast<ChannelIndex>(channels.size());
      channels.push_back({shape.name, shape.rest_weight});
      owner.channels.push_back(target.channel);
    }
    mesh.morph_targets.push_back(std::move(target));
  }
}

RawMesh read_mesh(const aiMesh& source, Node& owner, Job& job) {
  // In the other formats, Assimp makes up the names of the meshes' nodes.
  const bool has_object = job.format == ".dae" || source.mName.length == 0;
  RawMesh mesh{.name = (has_object ? owner.source->mName : source.mName).C_Str(),
               .geometry_name = source.mName.C_Str(),
               .node = owner.joint};
  if (source.mMaterialIndex < job.character.materials.size()) {
    mesh.material = source.mMaterialIndex;
  }
  read_attributes(source, mesh);
  read_triangles(source, job.file.warn, mesh);
  read_skin(source, owner, job, mesh);
  read_morph_targets(source, owner, job, mesh);
  weld_vertices(mesh);
  return mesh;
}

}  // namespace

void read_meshes(Job& job) {
  const auto meshes = items(job.scene.mMeshes, job.scene.mNumMeshes);
  for (Node& node : job.nodes) {
    for (const unsigned int index : items(node.source->mMeshes, node.source->mNumMeshes)) {
      if (index >= meshes.size()) {
        throw Error(
            fmt::format("node '{}' has a mesh that is missing", node.source->mName.C_Str()));
      }
      job.character.meshes.push_back(read_mesh(*meshes[index], node, job));
    }
  }
}

}  // namespace osteon::assimp
