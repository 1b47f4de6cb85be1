#include "runtime/ik/edit.hpp"

#include <array>

#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"

namespace osteon {
namespace ik {
namespace {

/// The joint's own scale, times what its inherit mode brings down along its axes.
Vec3 axis_scale(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  Vec3 product{1, 1, 1};
  for (Inherit below = Inherit::kPerAxis; below != Inherit::kNormal && joint != kNoJoint;
       joint = data.parents[joint]) {
    if (below == Inherit::kPerAxis) {
      const Vec3 scale = posed.pose.get(joint).scale;
      product = {product.x * scale.x, product.y * scale.y, product.z * scale.z};
    }
    below = data.inherit_modes[joint];
  }
  return product;
}

void update_joint(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  const JointIndex parent = data.parents[joint];
  const Transform local = posed.pose.get(joint);
  if (parent == kNoJoint) {
    posed.model[joint] = to_matrix(local);
  } else if (data.inherit_modes[joint] == Inherit::kNormal) {
    posed.model[joint] = posed.model[parent] * to_matrix(local);
  } else {
    const Mat3x4 axes =
        pivot_space(posed, joint) * to_matrix({{}, local.rotation, axis_scale(posed, joint)});
    posed.model[joint] = from_columns(column(axes, 0), column(axes, 1), column(axes, 2),
                                      transform_point(posed.model[parent], local.translation));
  }
}

bool is_below(std::span<const JointIndex> parents, JointIndex joint, JointIndex top) noexcept {
  do {
    joint = parents[joint];
  } while (joint != kNoJoint && joint > top);
  return joint == top;
}

}  // namespace

bool is_usable(const Transform& transform) noexcept {
  return is_usable(transform.translation) && is_usable(transform.scale) &&
         within(dot(transform.rotation, transform.rotation), 0.99F, 1.01F);
}

Status check(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  if (!Access::matches(posed.pose, data.id, data.parents.count, data.rest_channels.count)) {
    return {Code::kSkeletonMismatch, "the pose belongs to another skeleton"};
  }
  if (posed.model.size() < data.parents.count) {
    return {Code::kBufferTooSmall, "there are fewer model matrices than joints"};
  }
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index] >= data.parents.count) {
      return {Code::kInvalidArgument, "the skeleton has no such joint"};
    }
    if (index > 0 && !is_below(data.parents.span(), joints[index], joints[index - 1])) {
      return {Code::kInvalidArgument, "each joint of a chain must be below the one before it"};
    }
  }
  return {};
}

Mat3x4 pivot_space(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  // Up to the nearest joint that inherits normally, only rotations bend the axes.
  Quat between;
  JointIndex top = joint;
  while (data.inherit_modes[top] != Inherit::kNormal && data.parents[top] != kNoJoint) {
    top = data.parents[top];
    between = posed.pose.get(top).rotation * between;
  }
  Mat3x4 space = data.parents[top] == kNoJoint ? Mat3x4{} : posed.model[data.parents[top]];
  if (top != joint) {
    space = space * to_matrix({.rotation = between});
  }
  return space;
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
      turn_about(normalize_or(column(to, 1), {}), rotate(swing, column(from, 2)), column(to, 2));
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
