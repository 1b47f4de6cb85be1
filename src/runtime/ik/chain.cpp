// Damped least squares: it spreads a bend over the chain, and moves smoothly with the target.
#include <array>

#include "runtime/ik/edit.hpp"

namespace osteon {
namespace ik {
namespace {

bool is_valid(const JointLimit& limit) noexcept {
  return is_usable(limit.axis) && length(limit.axis) > 1e-6F &&
         within(limit.swing_radians, 0, kPi) && within(limit.min_radians, -kPi, kPi) &&
         within(limit.max_radians, limit.min_radians, kPi);
}

bool is_hinge(const JointLimit& limit) noexcept { return limit.swing_radians == 0; }

Quat middle_of(const JointLimit& limit) noexcept {
  return from_axis_angle(normalize(limit.axis), (limit.min_radians + limit.max_radians) / 2);
}

/// The nearest rotation that the link's limit allows.
Quat limited(const PosedSkeleton& posed, const ChainLink& link, const Quat& rotation) noexcept {
  const JointLimit& limit = link.limit;
  const float range = (limit.max_radians - limit.min_radians) / 2;
  if (limit.swing_radians == kPi && range == kPi) {
    return normalize(rotation);
  }
  const Quat rest = posed.skeleton.rest_transforms()[link.joint].rotation;
  const Quat change = conjugate(rest) * rotation;
  const Vec3 axis = normalize(limit.axis);
  const Vec3 along = axis * dot(axis, {change.x, change.y, change.z});
  const Quat twist = normalize({along.x, along.y, along.z, change.w});
  const Quat middle = middle_of(limit);
  return normalize(rest * limit_angle(change * conjugate(twist), limit.swing_radians) * middle *
                   limit_angle(conjugate(middle) * twist, range));
}

/// Bends the chain a little if the target is nearer than its end, then swings it at the target.
/// A straight chain has no slope to follow, and would otherwise buckle to either side.
void start(const PosedSkeleton& posed, const ChainIk& chain,
           std::span<const JointIndex> joints) noexcept {
  const Vec3 top = position(posed, joints.front());
  const float span = length(position(posed, chain.end) - top);
  const float excess = span > 0 ? saturate(1 - length(chain.target - top) / span) : 0;
  const float straightness =
      span > 0 ? saturate(10 * span / chain_length(posed, joints) - 8.5F) : 0;
  const float bend = std::sqrt(excess) * straightness;
  const float radians_each = bend / static_cast<float>(chain.links.size());
  const std::span<const Transform> rest = posed.skeleton.rest_transforms();
  for (std::size_t index = 0; index < chain.links.size(); ++index) {
    const ChainLink& link = chain.links[index];
    Quat rotation = posed.pose.get(link.joint).rotation;
    if (index > 0) {
      rotation =
          is_hinge(link.limit)
              ? nlerp(rotation, rest[link.joint].rotation * middle_of(link.limit), bend)
              : rotation * from_axis_angle(perpendicular(rest[joints[index + 1]].translation),
                                           radians_each);
    }
    set_rotation(posed, link.joint, limited(posed, link, rotation));
  }
  update_path(posed, joints.front(), chain.end);
  const Quat swing =
      turn_between(posed, joints.front(), position(posed, chain.end) - top, chain.target - top);
  set_rotation(
      posed, joints.front(),
      limited(posed, chain.links.front(), swing * posed.pose.get(joints.front()).rotation));
  update_path(posed, joints.front(), chain.end);
}

/// A joint's axes of rotation in its pivot space, and the end's velocity for a turn about each.
struct JointJacobian {
  Quat rotation;
  std::array<Vec3, 3> axes, velocities;
};

JointJacobian jacobian_of(const PosedSkeleton& posed, const ChainLink& link, bool is_top,
                          const Vec3& end) noexcept {
  const Mat3x4 to_model = pivot_space(posed, link.joint);
  const Vec3 arm = transform_vector(inverse(to_model), end - position(posed, link.joint));
  JointJacobian jacobian{
      posed.pose.get(link.joint).rotation, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}};
  if (is_hinge(link.limit)) {
    jacobian.axes = {rotate(jacobian.rotation, normalize(link.limit.axis))};
  }
  // Against its cone, a top joint that twisted could slip round to either side, and jump between
  // them.
  if (is_top && !is_hinge(link.limit) && link.limit.swing_radians < kPi) {
    const Vec3 bone = rotate(jacobian.rotation, normalize(link.limit.axis));
    jacobian.axes = {perpendicular(bone), cross(bone, perpendicular(bone))};
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    jacobian.velocities[axis] = transform_vector(to_model, cross(jacobian.axes[axis], arm));
  }
  return jacobian;
}

/// The pull on the end that closes most of `error`; more damping closes less.
Vec3 pull_for(std::span<const JointJacobian> jacobians, const Vec3& error, float damping) noexcept {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  for (const JointJacobian& jacobian : jacobians) {
    for (const Vec3& velocity : jacobian.velocities) {
      const Vec3 scaled = velocity * (1 / damping);
      x += scaled * velocity.x;
      y += scaled * velocity.y;
      z += scaled * velocity.z;
    }
  }
  return transform_vector(inverse(from_columns(x, y, z, {})), error * (1 / damping));
}

Quat pulled(const JointJacobian& jacobian, const Vec3& pull) noexcept {
  Vec3 half;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    half += jacobian.axes[axis] * (dot(jacobian.velocities[axis], pull) / 2);
  }
  return normalize({half.x, half.y, half.z, 1}) * jacobian.rotation;
}

/// The axis of the turn from `b` to `a`, times the sine of half its angle.
Vec3 difference(const Quat& a, const Quat& b) noexcept {
  const Quat change = a * conjugate(b);
  return Vec3{change.x, change.y, change.z} * (change.w < 0 ? -1.0F : 1.0F);
}

/// Takes out of a Jacobian the part of its motion under `pull` that the joint's limit would stop.
void discount_limit(const PosedSkeleton& posed, const ChainLink& link, const Vec3& pull,
                    JointJacobian& jacobian) noexcept {
  const Quat wanted = pulled(jacobian, pull);
  const Vec3 stopped = difference(wanted, limited(posed, link, wanted));
  const Vec3 direction = normalize(stopped);
  const float asked = dot(difference(wanted, jacobian.rotation), direction);
  if (length(stopped) < 1e-6F || asked <= 0) {
    return;
  }
  Vec3 lost;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lost += jacobian.velocities[axis] * dot(jacobian.axes[axis], direction);
  }
  lost *= saturate(length(stopped) / asked);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    jacobian.velocities[axis] -= lost * dot(jacobian.axes[axis], direction);
  }
}

void step(const PosedSkeleton& posed, const ChainIk& chain,
          std::span<JointJacobian> jacobians) noexcept {
  const Vec3 end = position(posed, chain.end);
  const Vec3 error = chain.target - end;
  float arms = 0;
  for (std::size_t index = 0; index < jacobians.size(); ++index) {
    jacobians[index] = jacobian_of(posed, chain.links[index], index == 0, end);
    arms += length(end - position(posed, chain.links[index].joint));
  }
  // Damping that grows with the error keeps a chain that cannot reach from shaking.
  const float damping = arms * (length(error) / 2 + 1e-4F * arms);
  if (!std::isnormal(damping)) {
    return;
  }
  // A joint that its limit stops does less than its share, so the others are asked again.
  const Vec3 first_pull = pull_for(jacobians, error, damping);
  for (std::size_t index = 0; index < jacobians.size(); ++index) {
    discount_limit(posed, chain.links[index], first_pull, jacobians[index]);
  }
  const Vec3 pull = pull_for(jacobians, error, damping);
  for (std::size_t index = 0; index < jacobians.size(); ++index) {
    set_rotation(posed, chain.links[index].joint,
                 limited(posed, chain.links[index], pulled(jacobians[index], pull)));
  }
  update_path(posed, chain.links.front().joint, chain.end);
}

}  // namespace
}  // namespace ik

Result<IkReach> solve_chain(const PosedSkeleton& posed, const ChainIk& ik) noexcept {
  const std::size_t count = ik.links.size();
  if (count == 0 || count > kMaxIkJoints) {
    return ik::kBadChainSize;
  }
  std::array<JointIndex, kMaxIkJoints + 1> storage{};
  std::array<Quat, kMaxIkJoints> before;
  bool valid = ik::is_usable(ik.target) && ik::within(ik.weight, 0, 1);
  for (std::size_t index = 0; index < count; ++index) {
    storage[index] = ik.links[index].joint;
    before[index] = posed.pose.get(storage[index]).rotation;
    valid = valid && ik::is_valid(ik.links[index].limit);
  }
  storage[count] = ik.end;
  const std::span<const JointIndex> joints(storage.data(), count + 1);
  if (const Status status = valid ? ik::check(posed, joints) : ik::kOutOfRange; !status.ok()) {
    return status;
  }
  if (ik.weight > 0) {
    std::array<ik::JointJacobian, kMaxIkJoints> jacobians;
    ik::start(posed, ik, joints);
    for (int round = 0;
         round < ik.max_iterations && !ik::measure_reach(posed, joints, ik.target).reached;
         ++round) {
      ik::step(posed, ik, {jacobians.data(), count});
    }
    ik::fade_and_update(posed, joints.first(count), before, ik.weight);
  }
  return ik::measure_reach(posed, joints, ik.target);
}

}  // namespace osteon
