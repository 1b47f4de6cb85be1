// Applies a plan to one pose, with the refinements that need the source's positions.
#pragma once

#include "offline/edit/retarget/plan.hpp"
#include "offline/rig/posable_rig.hpp"

namespace osteon {

/// Refers to the plan and the rig, which must outlive it.
class Poser {
 public:
  /// A joint along a forearm, which takes a share of the hand's twist.
  struct Twist {
    JointIndex forearm = kNoJoint;
    JointIndex hand = kNoJoint;
    glm::dvec3 axis{0};  // In the forearm's turn.
    double share = 0;
  };

  Poser(const RetargetPlan& plan, const PosableRig& target, const RigMap& map);

  [[nodiscard]] ModelPose pose(const ModelPose& source) const;
  /// Moves all other joints to suit the hips' position and the driven joints' turns.
  void settle(ModelPose& pose) const;
  [[nodiscard]] RigidTransform local(const ModelPose& pose, JointIndex joint) const;
  /// Its share is 0 for any other joint.
  [[nodiscard]] const Twist& twist(JointIndex joint) const { return twists_[joint]; }

 private:
  /// A limb's bone, which points as the source's does even if that one's joints slide.
  struct Aim {
    JointIndex source = kNoJoint;
    JointIndex source_end = kNoJoint;
    JointIndex target = kNoJoint;
    glm::dvec3 axis{0};  // In the target joint's turn.
  };

  void find_twists(const HumanoidSide& side);
  [[nodiscard]] glm::dquat twisted(const ModelPose& pose, JointIndex joint) const;

  const RetargetPlan& plan_;
  const PosableRig& target_;
  std::vector<Aim> aims_;
  std::vector<Twist> twists_;  // One a joint.
};

}  // namespace osteon
