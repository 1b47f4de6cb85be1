// A character in editable form: plain structs and vectors that hold its joints, clips, meshes and
// materials, uncompressed. An importer returns a RawCharacter, or a tool fills one in from its own
// data, and `bake` turns it into the bytes that the runtime plays. The parts refer to each other by
// index, and nothing keeps those indices right during an edit, so call `validate` after one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "osteon/collider.hpp"
#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/expression.hpp"
#include "osteon/material.hpp"
#include "osteon/math.hpp"
#include "osteon/mesh.hpp"
#include "osteon/playback.hpp"
#include "osteon/raw_graph.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"

namespace osteon {

struct RawJoint {
  std::string name{};
  JointIndex parent = kNoJoint;  ///< A parent comes before its children.
  Transform rest{};              ///< Relative to the parent.
  Inherit inherit = Inherit::kNormal;
  /// The body part that the file says it is, such as "leftUpperArm". If any joint has one,
  /// `find_humanoid` reads these in place of the names.
  std::string role{};
  /// It and all below it only show meshes, so clips still play when it is added or renamed.
  bool is_mesh_node = false;
  bool hidden = false;  ///< Hides its meshes and those below it, unless a clip shows it.
  bool ignores_hidden_parent = false;
};

struct RawChannel {
  std::string name{};
  float rest = 0;
  /// The mesh whose morph target it drives, which tells channels of one name apart. May be empty.
  std::string owner{};
};

enum class Interpolation : std::uint8_t {
  kStep,    ///< A key holds until the next key's time.
  kLinear,  ///< Rotations take the shorter arc, by slerp.
  kCubic,   ///< Hermite, component by component; rotations are then normalised.
};

/// Keys over time. With no keys, the value stays at rest; outside the keys, it holds the nearest.
/// Two keys at one time make a jump, and from that time on the later key counts.
template <class T>
struct RawTrack {
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times{};  ///< Seconds, never decreasing.
  std::vector<T> values{};
  std::vector<T> in_tangents{};  ///< For kCubic only: one a key, as change per second.
  std::vector<T> out_tangents{};
};

struct RawJointTracks {
  JointIndex joint = 0;
  RawTrack<Vec3> translation{};
  RawTrack<Quat> rotation{};
  RawTrack<Vec3> scale{};
};

struct RawChannelTrack {
  ChannelIndex channel = 0;
  RawTrack<float> value{};
};

/// Where the value is not zero, the node shows. Its interpolation is kStep.
struct RawVisibilityTrack {
  JointIndex joint = 0;
  RawTrack<float> value{};
};

struct RawEvent {
  std::string name{};
  float time_seconds = 0;  ///< From 0 to the clip's duration.
  std::string payload{};   ///< Any text; it means what the game says.
  /// Makes it a window, which lasts until then. A clip may have 16.
  std::optional<float> end_seconds{};
};

/// Where the character stands over time, in model space. The pose is relative to that place.
struct RawRootMotion {
  RawTrack<Vec3> translation{};
  RawTrack<Quat> rotation{};

  [[nodiscard]] bool empty() const { return translation.times.empty() && rotation.times.empty(); }
};

/// Plays from 0 to its duration; keys may lie outside. It lists a joint or channel at most once.
struct RawClip {
  std::string name{};
  float duration_seconds = 0;
  std::vector<RawJointTracks> joints{};
  std::vector<RawChannelTrack> channels{};
  std::vector<RawEvent> events{};          ///< In any order; those at one time keep theirs.
  std::vector<FootMarker> foot_markers{};  ///< In any order, from 0 to the duration.
  RawRootMotion root_motion{};
  std::vector<RawVisibilityTrack> visibility{};
};

/// A joint that a mesh follows. `offset` takes the mesh's vertices into that joint's space.
struct RawBone {
  JointIndex joint = 0;
  Mat3x4 offset{};
};

/// Deltas that are added to some vertices, times a channel's value, before skinning.
struct RawMorphTarget {
  std::string name{};
  ChannelIndex channel = 0;
  std::vector<std::uint32_t> vertices{};  ///< Strictly increasing.
  std::vector<Vec3> position_deltas{};    ///< One for each of `vertices`.
  std::vector<Vec3> normal_deltas{};      ///< Likewise, or none.
  std::vector<Vec3> tangent_deltas{};     ///< Likewise, or none.
};

/// One instance of triangles with one material. Attributes have one value a vertex, or none.
struct RawMesh {
  std::string name{};
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Vec4> tangents{};                 ///< `w` is 1 or -1. Tangents need normals.
  std::vector<std::vector<Vec2>> uv_sets{};     ///< The origin is the image's top left corner.
  std::vector<std::vector<Vec4>> color_sets{};  ///< Linear RGBA.
  std::vector<std::uint32_t> indices{};         ///< Three a triangle, counter-clockwise.
  std::uint32_t material = kNoMaterial;

  /// At least one. A rigid mesh has exactly one, and needs no influences.
  std::vector<RawBone> bones{};
  std::uint32_t influences_per_vertex = 0;
  /// `influences_per_vertex` entries a vertex, indexing `bones`; spare ones weigh 0. Weights are
  /// relative: each vertex's are divided by their sum, which must be positive.
  std::vector<Influence> influences{};

  std::vector<RawMorphTarget> morph_targets{};
  SkinMethod method = SkinMethod::kLinear;
  /// `name` is that of the object. This is what the file calls its geometry, and is not baked.
  std::string geometry_name{};
  JointIndex node = kNoJoint;  ///< Its object, if it has one. It shows while that does.
  bool hidden = false;         ///< Whatever its node does.
  MeshDetail detail{};
};

struct RawMaterial {
  std::string name{};
  Surface surface{};
};

struct RawImage {
  std::string name{};
  std::string mime_type{};
  std::vector<std::byte> bytes{};  ///< The encoded file; empty if it was missing.
};

/// Turns a joint by what another does, as VRM's constraints do. `bake` writes it into every clip.
struct RawConstraint {
  enum class Kind : std::uint8_t {
    kRotation,  ///< It turns from its rest as the source does, each in its own axes.
    kRoll,      ///< It takes only the source's turn about `axis`.
    kAim,       ///< Its `axis` points at the source.
  };
  Kind kind = Kind::kRotation;
  JointIndex joint = 0;
  JointIndex source = 0;
  Vec3 axis{1, 0, 0};  ///< In the joint's space.
  float weight = 1;    ///< From 0, at rest, to 1.
};

/// See expression.hpp. In `add_clips`, a source's channel of this name drives the parts.
struct RawExpression {
  std::string name{};
  std::vector<ExpressionPart> parts{};
  bool is_binary = false;
};

/// A joint that swings about its animated direction. spring.hpp explains the settings.
struct RawSpringBone {
  JointIndex joint = 0;
  Vec3 tip{};  ///< The end of its bone, in the joint's space.
  Vec3 gravity{};
  float frequency_hz = 3;
  float damping = 0.5F;
  float drag = 0.5F;
  float radius = 0;
};

/// Some of the character's own spring bones, such as a VRM file has. An Animator plays them.
struct RawSpring {
  std::vector<RawSpringBone> bones{};      ///< Each swings from where those before have put it.
  std::vector<std::uint32_t> colliders{};  ///< Of the character's; at most kMaxSpringColliders.
  JointIndex center = kNoJoint;            ///< They do not feel this joint's motion.
};

struct RawCharacter {
  std::vector<RawJoint> joints{};
  std::vector<RawChannel> channels{};
  std::vector<RawClip> clips{};
  std::vector<RawMesh> meshes{};
  std::vector<RawMaterial> materials{};
  std::vector<RawImage> images{};
  RawGraph graph{};
  std::vector<RawConstraint> constraints{};  ///< Each acts on the result of those before it.
  std::vector<RawExpression> expressions{};
  Space space{};  ///< What the baked file records. See `Basis::result`.
  /// The meshes only measure the clips' error, as with `BakeOptions::clips_only`.
  bool clips_only = false;
  std::vector<RawSpring> springs{};  ///< With at most 4,096 bones in all.
  std::vector<Collider> colliders{};
};

/// Throws an Error that says where, if `character` breaks a rule of this header, has no joint, or
/// holds an index out of range or a number that is not finite.
OSTEON_API void validate(const RawCharacter& character);

}  // namespace osteon
