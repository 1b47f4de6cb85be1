// Turns the travel and the legs about the up axis, while the chest faces as it did.
#include <numbers>

#include "animator/nodes/legs.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

/// The thighs take the rest of the turn.
constexpr float kPelvisShare = 0.5F;

float radians_for(const Instance& self, const format::GraphNode& node) noexcept {
  const auto& own = self.graph->settings_of<format::OrientationWarpSettings>(node);
  return std::clamp(self.values[own.angle], -own.max_degrees, own.max_degrees) *
         warp_weight(self, own.legs.weight) * (std::numbers::pi_v<float> / 180);
}

/// About a model-space axis through the joint.
void turn_joint(const PosedSkeleton& posed, JointIndex joint, const Vec3& axis,
                float radians) noexcept {
  const JointIndex parent = posed.skeleton.parents()[joint];
  const Mat3x4 to_parent = parent == kNoJoint ? Mat3x4{} : inverse(posed.model[parent]);
  const Vec3 own_axis = normalize(transform_vector(to_parent, axis));
  Transform local = posed.pose.get(joint);
  local.rotation = normalize(
      from_axis_angle(own_axis, determinant(to_parent) < 0 ? -radians : radians) * local.rotation);
  posed.pose.set(joint, local);
  static_cast<void>(update_below(posed, joint));
}

}  // namespace

void OrientationWarpNode::steer(const format::GraphNode& node, Instance& self) noexcept {
  const Quat turn = from_axis_angle(unit_vector(self.skeleton.space().up), radians_for(self, node));
  self.motion.translation = rotate(turn, self.motion.translation);
}

void OrientationWarpNode::solve(const Solving& solving) noexcept {
  const std::optional<LegPair> legs = LegPair::of(solving);
  const float radians = radians_for(solving.self, solving.node);
  if (!legs || radians == 0) {
    return;
  }
  const Quat turn = from_axis_angle(legs->up(), radians);
  const std::array targets{rotate(turn, legs->toe(0)), rotate(turn, legs->toe(1))};
  turn_joint(solving.posed, legs->pelvis(), legs->up(), radians * kPelvisShare);
  for (std::size_t side = 0; side < 2; ++side) {
    turn_joint(solving.posed, legs->thigh(side), legs->up(), radians * (1 - kPelvisShare));
  }
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> spine =
      solving.joints(solving.settings<format::OrientationWarpSettings>().spine, room);
  const auto count = std::ssize(spine) - std::count(spine.begin(), spine.end(), kNoJoint);
  for (const JointIndex joint : spine) {
    if (joint != kNoJoint) {
      turn_joint(solving.posed, joint, legs->up(),
                 -radians * kPelvisShare / static_cast<float>(count));
    }
  }
  legs->move_toes({targets[0] - legs->toe(0), targets[1] - legs->toe(1)});
}

}  // namespace osteon::animation
