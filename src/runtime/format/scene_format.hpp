// The SCEN, VISI, WIND, CNTC and AVAT sections: what a source says besides joints, clips and
// meshes. None is part of the skeleton's id.
#pragma once

#include <cstdint>

#include "osteon/asset.hpp"
#include "osteon/expression.hpp"
#include "osteon/mesh.hpp"
#include "osteon/skeleton.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

/// The flags of a joint.
inline constexpr std::uint8_t kHidden = 1;
inline constexpr std::uint8_t kIgnoresHiddenParent = 2;
/// It and all below it only show meshes.
inline constexpr std::uint8_t kMeshNode = 4;
/// A mesh node that a clip of the file moves, or that lies above one.
inline constexpr std::uint8_t kMoved = 8;
/// A clip of the file hides or shows it.
inline constexpr std::uint8_t kToggled = 16;
/// An ankle. Only a file with foot markers or a graph says.
inline constexpr std::uint8_t kFoot = 32;

struct MeshPlace {
  JointIndex node;  ///< May be kNoJoint.
  MeshDetail detail;
  std::uint8_t is_last_level;
  std::uint8_t is_hidden;
};

struct Scene {
  double units_per_metre;
  Axis up;
  Handedness handedness;
  std::uint8_t reserved[6];
  Array<std::uint8_t> joint_flags;
  Array<JointIndex> mesh_nodes;  ///< The joints with kMeshNode.
  Array<MeshPlace> meshes;
  Names channel_owners;
  Array<std::uint8_t> keyed_channels;  ///< For each channel, whether a clip of the file keys it.
};

/// When a clip shows a node.
struct VisibilityTrack {
  std::uint32_t clip;
  JointIndex joint;
  std::uint16_t starts_visible;
  std::uint32_t first_toggle;
  std::uint32_t toggle_count;
};

struct Visibility {
  Array<VisibilityTrack> tracks;  ///< In order of their clips.
  Array<float> toggles;           ///< Times, from each of which on the node is the other way.
};

inline constexpr std::size_t kMaxWindows = 16;

/// Two of a clip's events that are the edges of a window.
struct Window {
  std::uint32_t clip, begin, end;
};

struct Windows {
  Array<Window> windows;  ///< In order of their clips, and at most kMaxWindows of each.
};

/// A time in which a toe stands still, once the clip's root motion is applied.
struct Contact {
  std::uint32_t clip;
  Foot foot;
  float begin_seconds, end_seconds;
};

struct Contacts {
  Array<Contact> contacts;  ///< In order of clip, then foot, then time.
};

struct StoredExpression {
  std::uint32_t first_part;
  std::uint32_t part_count;
  std::uint32_t is_binary;
};

/// As RawConstraint. Clips have it in their keys already; it is kept for those that come later.
struct Constraint {
  JointIndex joint;
  JointIndex source;
  std::uint32_t kind;
  Vec3 axis;
  float weight;
};

struct Avatar {
  Names roles;  ///< One for each joint.
  Names expression_names;
  Array<StoredExpression> expressions;
  Array<ExpressionPart> parts;
  Array<Constraint> constraints;
};

Status check(const Scene& scene, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t channel_count, std::uint32_t mesh_count) noexcept;
Status check(const Visibility& visibility, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t clip_count) noexcept;
Status check(const Windows& section, const Bounds& bounds, const Asset* asset) noexcept;
Status check(const Contacts& section, const Bounds& bounds, std::uint32_t clip_count) noexcept;
Status check(const Avatar& avatar, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t channel_count) noexcept;

}  // namespace osteon::format
