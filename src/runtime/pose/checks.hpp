// The checks of joints, poses, weights and masks that several functions share.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "osteon/status.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {

inline constexpr Status kNoSuchJoint = {Code::kInvalidArgument,
                                        "there is no joint with that index"};
inline constexpr Status kOtherSkeleton = {Code::kSkeletonMismatch,
                                          "a pose belongs to another skeleton"};

/// Whether `top` is an ancestor of `joint`. Both are joints of the skeleton.
inline bool is_below(std::span<const JointIndex> parents, std::size_t joint,
                     JointIndex top) noexcept {
  do {
    joint = parents[joint];
  } while (joint != kNoJoint && joint > top);
  return joint == top;
}

inline bool is_pose_of(const Skeleton& skeleton, const ConstPoseView& pose) noexcept {
  const format::Skeleton& data = Access::data(skeleton);
  return Access::matches(pose, data.id, data.parents.count, data.rest_channels.count);
}

/// Checks a pose and the model matrices that go with it.
inline Status check_posed(const Skeleton& skeleton, const ConstPoseView& pose,
                          std::span<const Mat3x4> model) noexcept {
  if (!is_pose_of(skeleton, pose)) {
    return kOtherSkeleton;
  }
  if (model.size() < pose.joint_count()) {
    return {Code::kBufferTooSmall, "there are fewer model matrices than joints"};
  }
  return {};
}

inline Status check_mask(std::size_t size, layout::Shape shape) noexcept {
  if (size != 0 && size != shape.joints && size != shape.joints + shape.channels) {
    return {Code::kInvalidArgument,
            "a mask needs a factor for each joint, or for each joint and each channel"};
  }
  return {};
}

inline Status check_overlay(float weight, std::size_t mask_size, layout::Shape shape) noexcept {
  if (weight >= 0 && weight <= 1) {
    return check_mask(mask_size, shape);
  }
  return {Code::kInvalidArgument, "an overlay's weight is not between 0 and 1"};
}

inline Status check_add(float weight, std::size_t mask_size, layout::Shape shape) noexcept {
  if (!std::isfinite(weight)) {
    return {Code::kInvalidArgument, "an additive layer's weight is not finite"};
  }
  return check_mask(mask_size, shape);
}

}  // namespace osteon
