#include "animator/nodes/nodes.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {

void TwoBoneNode::solve(const Solving& solving) noexcept {
  const auto& own = solving.settings<format::TwoBoneSettings>();
  std::optional<Goal> goal = solving.goal;
  if (const JointIndex target = solving.joint(own.target); !goal && target != kNoJoint) {
    const Mat3x4& grip = solving.posed.model[target];
    goal = Goal{grip.translation(), to_rotation(grip)};
  }
  if (!goal) {
    return;
  }
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> joints = solving.joints(own.joints, room);
  static_cast<void>(solve_two_bone(solving.posed, {.limb = {joints[0], joints[1], joints[2]},
                                                   .target = goal->position,
                                                   .softness = own.softness,
                                                   .weight = solving.weight(own.weight),
                                                   .end_rotation = goal->rotation}));
}

}  // namespace osteon::animation
