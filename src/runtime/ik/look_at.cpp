#include <array>

#include "runtime/ik/edit.hpp"
#include "runtime/pose/ik_op.hpp"

namespace osteon {
namespace ik {
namespace {

/// 1, falling to 0 over the last 45 degrees before two unit vectors are opposite.
float unless_opposite(const Vec3& a, const Vec3& b) noexcept {
  return saturate((length(a) * length(b) + dot(a, b)) / (1 - std::numbers::sqrt2_v<float> / 2));
}

/// The turn, in the joint's pivot space, that would put the target on the line of sight.
Quat full_turn(const PosedSkeleton& posed, JointIndex joint, const LookAtIk& look,
               const Vec3& forward, const Vec3& model_up) noexcept {
  const Mat3x4& head = posed.model[look.links.back().joint];
  const Mat3x4 to_pivot = inverse(pivot_space(posed, joint));
  const Vec3 eye =
      transform_vector(to_pivot, transform_point(head, look.eye) - position(posed, joint));
  const Vec3 target = transform_vector(to_pivot, look.target - position(posed, joint));
  const Vec3 sight = normalize(transform_vector(to_pivot, transform_vector(head, forward)));
  const Vec3 up = normalize(transform_vector(to_pivot, model_up));

  // The point on the line of sight that is as far from the joint as the target is.
  const Vec3 aside = reject(eye, sight);
  const float along = std::sqrt(std::max(0.0F, dot(target, target) - dot(aside, aside)));
  const Vec3 from = normalize(aside + sight * along);
  const Vec3 to = normalize(target);
  const Quat yaw =
      nlerp({}, rotation_about(up, from, to), unless_opposite(reject(from, up), reject(to, up)));
  return rotation_between(rotate(yaw, from), to) * yaw;
}

}  // namespace
}  // namespace ik

static Status check_look_at(const Skeleton& skeleton, const void* settings) noexcept {
  const auto& ik = *static_cast<const LookAtIk*>(settings);
  const std::size_t count = ik.links.size();
  if (count == 0 || count > kMaxIkJoints) {
    return ik::kBadChainSize;
  }
  std::array<JointIndex, kMaxIkJoints> joints{};
  bool valid = ik::is_usable(ik.target) && ik::is_usable(ik.forward) && ik::is_usable(ik.eye) &&
               ik::is_usable(ik.up) && ik::within(ik.weight, 0, 1);
  for (std::size_t index = 0; index < count; ++index) {
    const LookAtLink& link = ik.links[index];
    joints[index] = link.joint;
    valid = valid && ik::within(link.share, 0, 1) && link.max_radians >= 0;
  }
  return valid ? ik::check(skeleton, {joints.data(), count}) : ik::kOutOfRange;
}

PoseOp PoseOp::look_at(const LookAtIk& ik) noexcept {
  static constexpr IkOp kOp{
      check_look_at, [](const PosedSkeleton& posed, const void* settings) noexcept {
        static_cast<void>(solve_look_at(posed, *static_cast<const LookAtIk*>(settings)));
      }};
  return kOp.with(&ik);
}

Status solve_look_at(const PosedSkeleton& posed, const LookAtIk& ik) noexcept {
  if (const Status status = check_look_at(posed.skeleton, &ik); !status.ok()) {
    return status;
  }
  if (const Status status = ik::check(posed, {}); !status.ok() || ik.weight == 0) {
    return status;
  }
  const std::size_t count = ik.links.size();
  const Space space = posed.skeleton.space();
  const Vec3 forward = ik.forward != Vec3{} ? ik.forward : unit_vector(space.forward());
  const Vec3 up = ik.up != Vec3{} ? ik.up : unit_vector(space.up);
  std::array<JointIndex, kMaxIkJoints> joints{};
  for (std::size_t index = 0; index < count; ++index) {
    joints[index] = ik.links[index].joint;
  }

  const JointIndex head = joints[count - 1];
  const float weight =
      ik.weight * ik::unless_opposite(normalize(transform_vector(posed.model[head], forward)),
                                      normalize(ik.target - ik::position(posed, head)));
  std::array<Quat, kMaxIkJoints> before;
  for (std::size_t index = 0; index < count; ++index) {
    const LookAtLink& link = ik.links[index];
    before[index] = posed.pose.get(link.joint).rotation;
    const Quat share = nlerp({}, ik::full_turn(posed, link.joint, ik, forward, up), link.share);
    ik::add_turn(posed, link.joint, limit_angle(share, std::min(link.max_radians, ik::kPi)));
    ik::update_path(posed, link.joint, head);
  }
  ik::fade_and_update(posed, {joints.data(), count}, before, weight);
  return {};
}

}  // namespace osteon
