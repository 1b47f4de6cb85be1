// The steps that fill a RawCharacter from a Document.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "offline/import/gltf/accessor.hpp"
#include "offline/import/gltf/document.hpp"
#include "osteon/raw.hpp"

namespace osteon::gltf {

inline constexpr std::string_view kAppearanceWarning =
    "it may look different: the extension {} is not fully supported";

/// What became of a glTF node.
struct Node {
  Json json{};
  bool is_shown = false;        ///< Whether it is in the default scene.
  JointIndex joint = kNoJoint;  ///< kNoJoint if neither the scene nor a skin needs it.
  /// The joint that takes its keys: `joint`, or the parent that a sheared matrix adds.
  JointIndex keyed_joint = kNoJoint;
  ChannelIndex first_channel = 0;  ///< Its morph weights are consecutive channels.
  std::size_t channel_count = 0;
  MeshDetail detail{};
  bool is_root_motion = false;  ///< The node that osteon's exporter adds for that. It has no joint.
};

using ColumnMajor = std::array<float, 16>;
Mat3x4 to_affine(const ColumnMajor& matrix);
/// Leaves a zero quaternion as it is.
Quat normalized(const Quat& rotation);

/// What osteon's exporter wrote in an object's `extras`, which may be of any type.
Json own_extras(Json object);

/// Adds the joints and channels. The result has the file's order.
std::vector<Node> read_scene(Document& document, RawCharacter& character);
void read_meshes(const std::vector<Node>& nodes, Document& document, RawCharacter& character);
void read_animations(const std::vector<Node>& nodes, Document& document, RawCharacter& character);
void read_materials(Document& document, RawCharacter& character);
/// Reads roles, constraints, expressions and springs, and turns a VRM 0 model to face +Z.
void read_vrm(const std::vector<Node>& nodes, Document& document, RawCharacter& character);
/// The part of that which reads springs and colliders, in the file's own axes.
void read_vrm_springs(const std::vector<Node>& nodes, Document& document, RawCharacter& character);

/// A mesh with no name and no bones, and only the vertices that its triangles use. It has no
/// indices if the primitive has no triangles.
RawMesh read_primitive(Json primitive, Document& document);

/// A target with no name and no channel. `rows` are the mesh's vertices among the primitive's.
RawMorphTarget read_morph_target(Json target, std::uint32_t vertex_count, Rows rows,
                                 const RawMesh& mesh, Document& document);

}  // namespace osteon::gltf
