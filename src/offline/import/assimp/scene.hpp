// The steps that turn an Assimp scene into a RawCharacter, in the order they run.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "offline/import/reader.hpp"
#include "osteon/edit.hpp"

namespace osteon::assimp {

/// Starts the name of a node that was added for Assimp's sake, and does not become a joint.
inline constexpr std::string_view kHiddenNodePrefix = "osteon-hidden-";

class ColladaArchive;

/// A morph target as a whole mesh.
struct Shape {
  std::string name;
  std::span<const aiVector3D> positions;
  std::span<const aiVector3D> normals;
  float rest_weight = 0;
  bool relative = false;  ///< Whether the positions are deltas already.
};

struct Node {
  const aiNode* source = nullptr;
  JointIndex joint = 0;
  /// The extra parent joint that holds part of a sheared matrix, if there is one.
  JointIndex shear_joint = kNoJoint;
  /// The channel of each of its meshes' morph targets.
  std::vector<ChannelIndex> channels{};
};

/// One file on its way in.
struct Job {
  const ModelFile& file;
  std::string_view format;
  const aiScene& scene;
  const ColladaArchive* archive = nullptr;  ///< Where images are looked for first, if anywhere.

  RawCharacter character{};
  Basis basis{};  ///< From the file's axes and unit, which `character` still has, to osteon's.
  std::vector<Node> nodes{};
  std::map<std::string, std::vector<std::size_t>, std::less<>> nodes_by_name{};
  /// Morph targets that Assimp did not attach to their meshes.
  std::map<const aiMesh*, std::vector<Shape>> shapes{};

  /// Indices into `nodes`, parents first.
  [[nodiscard]] std::span<const std::size_t> nodes_named(std::string_view name) const {
    const auto found = nodes_by_name.find(name);
    return found != nodes_by_name.end() ? found->second : std::span<const std::size_t>();
  }
};

void read_hierarchy(Job& job);
void read_materials(Job& job);
void read_meshes(Job& job);
void read_clips(Job& job);

/// Whether the axes are further from square than rounding in a text file explains.
bool is_visibly_sheared(const Mat3x4& matrix);

/// Adds the tracks of a node's whole local transform.
void add_tracks(const Node& node, RawJointTracks tracks, RawClip& clip);

/// Views one of Assimp's arrays, which are null when absent.
template <class T>
std::span<const T> items(const T* first, unsigned int count) {
  return {first, first ? count : 0};
}

inline Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

inline Mat3x4 to_mat3x4(const aiMatrix4x4& m) {
  return {{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
}

}  // namespace osteon::assimp
