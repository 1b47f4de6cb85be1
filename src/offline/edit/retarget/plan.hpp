// The constants that carry any pose of one rig to another, for clips and for the runtime alike.
#pragma once

#include <vector>

#include "offline/edit/retarget/rigs.hpp"
#include "offline/rig/posable_rig.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

/// Stands for the turn `plan.world * the source joint's turn * after`.
struct Driver {
  JointIndex source = kNoJoint;
  glm::dquat after{1, 0, 0, 0};
};

/// How one joint of the target moves.
struct JointPlan {
  /// Its turn is `first`'s, slerped by `share` towards `second`'s if that has a source. Without a
  /// `first.source` it is the carrier's turn times `rest_turn`.
  Driver first{};
  Driver second{};
  double share = 0;

  /// The target joint that it moves with: its position is the carrier's, plus the carrier's turn
  /// times `offset`. Mostly its parent, and then its local translation stays at rest.
  JointIndex carrier = kNoJoint;
  glm::dvec3 offset{0};
  glm::dquat rest_turn{1, 0, 0, 0};
  /// Its local translation is `to_local * (inverse(parent's turn) * (position - parent's))`.
  glm::dmat3 to_local{1};
};

/// Positions the target's hips, which have no carrier. With p for position and q for turn:
/// `p = shift + scale * (world * (source p + source q * source_pivot)) - q * target_pivot`.
struct HipsPlan {
  JointIndex source = kNoJoint;
  JointIndex target = kNoJoint;
  glm::dvec3 source_pivot{0};  ///< Midway between the thighs.
  glm::dvec3 target_pivot{0};
  glm::dvec3 shift{0};
  double scale = 1;  ///< The ratio of the legs' lengths.
};

struct RetargetPlan {
  glm::dquat world{1, 0, 0, 0};  ///< From the source's up axis and facing to the target's.
  HipsPlan hips{};
  std::vector<JointPlan> joints{};         ///< One for each joint of the target.
  std::vector<JointIndex> order{};         ///< All of the target's joints, each after its carrier.
  std::vector<glm::dvec3> source_flips{};  ///< One a joint; all 1 unless an ancestor mirrors.
  std::vector<glm::dvec3> target_flips{};
};

/// Where a rest pose does not stand flat on the ground, the rig's clips show how it would.
/// Throws an Error if the map gives a rig legs of no length.
RetargetPlan plan_retargeting(const RetargetRigs& rigs);

}  // namespace osteon
