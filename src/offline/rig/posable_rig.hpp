// Poses a rig as model-space positions and turns, which is all that retargeting looks at.
//
// A joint's "turn" is its rotation in model space: its parent's turn times
// `flipped(local rotation, flips[joint])`. Scale plays no other part.
#pragma once

#include <span>
#include <vector>

#include "offline/raw/root_track.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {

/// A local rotation as it acts below a mirroring scale, or back again. `flips` holds 1 or -1.
inline glm::dquat flipped(const glm::dquat& rotation, const glm::dvec3& flips) {
  return {rotation.w, rotation.x * flips.x, rotation.y * flips.y, rotation.z * flips.z};
}

/// Each joint's position and turn in model space.
using ModelPose = std::vector<RigidTransform>;

/// Refers to its character, which must outlive it.
struct PosableRig {
  explicit PosableRig(const RawCharacter& raw);

  [[nodiscard]] ModelPose model_pose(const SourcePose& pose) const;
  [[nodiscard]] ModelPose model_pose(const RawClip& clip, double time,
                                     Side side = Side::kAfter) const;
  [[nodiscard]] JointIndex size() const { return static_cast<JointIndex>(rest.size()); }
  [[nodiscard]] JointIndex parent(JointIndex joint) const { return character.joints[joint].parent; }
  /// Whether `joint` is `ancestor` or lies below it.
  [[nodiscard]] bool is_within(JointIndex joint, JointIndex ancestor) const;

  const RawCharacter& character;
  SourcePose rest_locals;
  std::vector<glm::dvec3> flips{};
  ModelPose rest{};
};

/// From one joint to another: unit length, or zero.
glm::dvec3 direction(const ModelPose& pose, JointIndex from, JointIndex to);
double distance(const ModelPose& pose, JointIndex from, JointIndex to);

/// At rest, from `joint` to the vertices that mostly follow it or a joint below it. Rigid meshes
/// count only if no skin does, since they are props otherwise.
std::vector<glm::dvec3> skin_offsets(const PosableRig& rig, JointIndex joint);

/// The least rotation between two directions of any length; none if either is zero.
OSTEON_API glm::dquat swing(const glm::dvec3& from, const glm::dvec3& to);

}  // namespace osteon
