#include "runtime/ik/edit.hpp"

#include <array>

#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {
namespace ik {

bool is_usable(const Transform& transform) noexcept {
  return is_usable(transform.translation) && is_usable(transform.scale) &&
         within(dot(transform.rotation, transform.rotation), 0.99F, 1.01F);
}

Status check(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept {
  const Status status = check_posed(posed.skeleton, posed.pose, posed.model);
  return status.ok() ? check(posed.skeleton, joints) : status;
}

Status check(const Skeleton& skeleton, std::span<const JointIndex> joints) noexcept {
  const format::Skeleton& data = Access::data(skeleton);
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index] >= data.parents.count) {
      return kNoSuchJoint;
    }
    if (index > 0 && !is_below(data.parents.span(), joints[index], joints[index - 1])) {
      return {Code::kInvalidArgument, "each joint of a chain must be below the one before it"};
    }
  }
  return {};
}

void set_rotation(const PosedSkeleton& posed, JointIndex joint, const Quat& rotation) noexcept {
  Transform local = posed.pose.get(joint);
  local.rotation = rotation;
  posed.pose.set(joint, local);
}

void add_turn(const PosedSkeleton& posed, JointIndex joint, const Quat& extra) noexcept {
  Transform local = posed.pose.get(joint);
  local.rotation = normalize(extra * local.rotation);
  posed.pose.set(joint, local);
}

void orient(const PosedSkeleton& posed, JointIndex joint, const Mat3x4& wanted) noexcept {
  const Mat3x4 to_pivot = inverse(pivot_space(posed, joint));
  const Mat3x4 from = to_pivot * posed.model[joint];
  const Mat3x4 to = to_pivot * wanted;
  const Quat swing = rotation_between(column(from, 1), column(to, 1));
  const Quat twist =
      rotation_about(normalize(column(to, 1)), rotate(swing, column(from, 2)), column(to, 2));
  add_turn(posed, joint, twist * swing);
}

Quat turn_between(const PosedSkeleton& posed, JointIndex joint, const Vec3& from,
                  const Vec3& to) noexcept {
  const Mat3x4 to_pivot = inverse(pivot_space(posed, joint));
  return rotation_between(transform_vector(to_pivot, from), transform_vector(to_pivot, to));
}

void update_path(const PosedSkeleton& posed, JointIndex top, JointIndex bottom) noexcept {
  const std::span<const JointIndex> parents = Access::data(posed.skeleton).parents.span();
  update_joint(posed, top);
  while (top != bottom) {
    JointIndex next = bottom;
    while (parents[next] != top) {
      next = parents[next];
    }
    top = next;
    update_joint(posed, top);
  }
}

void update_subtree(const PosedSkeleton& posed, JointIndex top) noexcept {
  // Parents come first, but a subtree need not be contiguous, so a bit marks each joint that moved.
  const std::span<const JointIndex> parents = Access::data(posed.skeleton).parents.span();
  std::array<std::uint64_t, (kNoJoint + 1) / 64> moved;
  std::fill_n(moved.begin(), (parents.size() + 63) / 64, 0);
  for (std::size_t joint = top; joint < parents.size(); ++joint) {
    const JointIndex parent = parents[joint];
    if (joint == top || (parent != kNoJoint && (moved[parent / 64] >> (parent % 64) & 1U) != 0)) {
      moved[joint / 64] |= std::uint64_t{1} << (joint % 64);
      update_joint(posed, static_cast<JointIndex>(joint));
    }
  }
}

void fade_and_update(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                     std::span<const Quat> before, float weight) noexcept {
  for (std::size_t index = 0; weight < 1 && index < joints.size(); ++index) {
    set_rotation(posed, joints[index],
                 nlerp(before[index], posed.pose.get(joints[index]).rotation, weight));
  }
  update_subtree(posed, joints.front());
}

float chain_length(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept {
  float total = 0;
  for (std::size_t index = 1; index < joints.size(); ++index) {
    total += length(position(posed, joints[index]) - position(posed, joints[index - 1]));
  }
  return total;
}

IkReach measure_reach(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                      const Vec3& target) noexcept {
  const float distance = length(target - position(posed, joints.back()));
  const float rounding = 1e-6F * length(target);
  return {distance, distance <= 1e-4F * chain_length(posed, joints) + rounding};
}

}  // namespace ik

Status update_below(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const Status status = ik::check(posed, {&joint, 1});
  if (status.ok()) {
    ik::update_subtree(posed, joint);
  }
  return status;
}

}  // namespace osteon
