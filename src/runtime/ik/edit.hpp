// What the solvers share: checking arguments, turning joints and bringing matrices up to date.
#pragma once

#include <algorithm>
#include <numbers>
#include <span>

#include "osteon/ik.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/ik/inherit.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon::ik {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr Status kOutOfRange{Code::kInvalidArgument,
                                    "a solver's setting is out of range or not finite"};
inline constexpr Status kBadChainSize{Code::kInvalidArgument,
                                      "a solver has too few joints, or more than kMaxIkJoints"};

inline float saturate(float value) noexcept { return std::clamp(value, 0.0F, 1.0F); }
/// False for NaN too.
inline bool within(float value, float low, float high) noexcept {
  return value >= low && value <= high;
}
/// Whether lengths can be squared without overflow.
inline bool is_usable(const Vec3& v) noexcept { return dot(v, v) < 1e30F; }
inline bool is_usable(const Quat& q) noexcept { return within(dot(q, q), 0.99F, 1.01F); }
inline bool is_usable(const Transform& transform) noexcept {
  return is_usable(transform.translation) && is_usable(transform.rotation) &&
         is_usable(transform.scale);
}

/// Checks that each of `joints` is below the one before.
inline Status check(const Skeleton& skeleton, std::span<const JointIndex> joints) noexcept {
  const std::span<const JointIndex> parents = Access::data(skeleton).parents.span();
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index] >= parents.size()) {
      return kNoSuchJoint;
    }
    if (index > 0 && !is_below(parents, joints[index], joints[index - 1])) {
      return {Code::kInvalidArgument, "each joint of a chain must be below the one before it"};
    }
  }
  return {};
}
Status check(const Skeleton& skeleton, const TwoBoneIk& ik) noexcept;
Status check(const Skeleton& skeleton, const LookAtIk& ik) noexcept;

/// Checks the kernels and the buffers, and then any of those.
template <class Request>
Status check(const PosedSkeleton& posed, const Request& request) noexcept {
  if (posed.simd != Simd::kBest && !is_supported(posed.simd)) {
    return kUnsupportedSimd;
  }
  const Status status = check_posed(posed.skeleton, posed.pose, posed.model);
  return status.ok() ? check(posed.skeleton, request) : status;
}

inline Vec3 position(const PosedSkeleton& posed, JointIndex joint) noexcept {
  return posed.model[joint].translation();
}

// These two change the pose and leave the matrices alone.
void set_rotation(const PosedSkeleton& posed, JointIndex joint, const Quat& rotation) noexcept;
/// Adds a turn that is given in the joint's pivot space.
void add_turn(const PosedSkeleton& posed, JointIndex joint, const Quat& extra) noexcept;

/// The turn, in the joint's pivot space, from one model-space direction to another.
Quat turn_between(const PosedSkeleton& posed, JointIndex joint, const Vec3& from,
                  const Vec3& to) noexcept;

/// Recomputes the matrices from `top` down to `bottom`, both included, and no side branches.
void update_path(const PosedSkeleton& posed, JointIndex top, JointIndex bottom) noexcept;
void update_subtree(const PosedSkeleton& posed, JointIndex top) noexcept;

/// Blends a chain's rotations with those from `before` the solver, then updates all below its top.
void fade_and_update(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                     std::span<const Quat> before, float weight) noexcept;

/// The model-space length of the bones between successive joints.
float chain_length(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept;
inline IkReach measure_reach(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                             const Vec3& target) noexcept {
  const Vec3 end = position(posed, joints.back());
  const float gap = distance(target, end);
  // The bones are at least as long as the way from top to end, which is quicker to measure.
  return {gap, gap <= 1e-4F * distance(end, position(posed, joints.front())) ||
                   gap <= 1e-4F * chain_length(posed, joints) + 1e-6F * length(target)};
}

}  // namespace osteon::ik
