// Decides whether two files hold one rig, and how to carry transforms from one to the other.
#pragma once

#include <string>
#include <vector>

#include "offline/raw/root_track.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {

/// Scales evenly, then rotates, then translates.
struct Similarity {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  double scale = 1;

  [[nodiscard]] glm::dvec3 direction(const glm::dvec3& v) const { return rotation * v * scale; }
  [[nodiscard]] glm::dvec3 point(const glm::dvec3& v) const { return direction(v) + translation; }
  [[nodiscard]] Similarity operator*(const Similarity& inner) const {
    return {point(inner.translation), rotation * inner.rotation, scale * inner.scale};
  }
  [[nodiscard]] Similarity inverse() const {
    const glm::dquat back = glm::conjugate(rotation);
    return {back * -translation / scale, back, 1 / scale};
  }
  /// The same motion, in the space that this leads to.
  [[nodiscard]] RigidTransform carry(const RigidTransform& motion) const {
    const Similarity moved = *this * Similarity{motion.translation, motion.rotation} * inverse();
    return {moved.translation, moved.rotation};
  }
};

/// Takes the mean of an uneven scale, and 1 for a scale of nothing.
Similarity to_similarity(const SourceTransform& transform);

/// A change of the spaces on both sides of a local transform: `before * local * after`.
struct Reframing {
  Similarity before{};
  Similarity after{};  ///< Never translates.

  [[nodiscard]] glm::dquat rotation(const glm::dquat& local) const {
    return before.rotation * local * after.rotation;
  }
  /// Exact for an even scale, or if `after` only swaps axes.
  [[nodiscard]] glm::dvec3 scale(const glm::dvec3& local) const;
  [[nodiscard]] SourceTransform operator()(const SourceTransform& local) const {
    return {before.point(local.translation), rotation(local.rotation), scale(local.scale)};
  }
};

struct BoundJoint {
  JointIndex twin = kNoJoint;
  /// The source's joints without a twin between this one and its bound ancestor, outermost first.
  std::vector<JointIndex> skipped{};
  /// Into the space of the twin's parent, from the space that `skipped` starts in.
  Similarity into_parent{};
  /// From the twin's space into this joint's.
  Similarity axes{};

  /// What makes the joint's local transform its twin's, while the source is in `pose`.
  [[nodiscard]] Reframing reframing(const SourcePose& pose) const;
};

struct Displaced {
  JointIndex joint = kNoJoint;
  double share = 0;  ///< How far from its twin's place, as a share of the rig's size.
};

/// In every pose, a twin's model matrix is `world` * the source joint's * its `axes`.
struct Binding {
  std::vector<BoundJoint> joints;  ///< One for each joint of the source.
  Similarity world{};
  /// For each joint of the target, the mode that suits the clips of both.
  std::vector<Inherit> inherit_modes{};
  /// Whether any twin is more than a scene, armature or root node.
  bool reaches_body = false;
  /// Empty if the two are one rig. Otherwise it says how they differ, and the rest is unusable.
  std::string disagreement{};
  /// If all that differs is where a few of the source's joints sit, these. The rest is then usable.
  std::vector<Displaced> displaced{};
};

/// The mesh nodes of `source` that `target` has elsewhere. Where an artist put a prop says nothing
/// about the skeleton.
std::vector<bool> moved_props(std::span<const RawJoint> source, std::span<const RawJoint> target);

/// Binds the part of the source's hierarchy that holds the `needed` joints.
Binding bind_rig(const RawCharacter& source, const std::vector<bool>& needed,
                 const RawCharacter& target);

/// Says so if the binding changes the unit.
void report_unit(const Binding& binding, const WarningHandler& on_warning);

}  // namespace osteon
