// What the solvers share: checking arguments, turning joints and bringing matrices up to date.
#pragma once

#include <algorithm>
#include <numbers>
#include <span>

#include "osteon/ik.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/ik/inherit.hpp"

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
bool is_usable(const Transform& transform) noexcept;

/// Checks that each of `joints` is below the one before.
Status check(const Skeleton& skeleton, std::span<const JointIndex> joints) noexcept;
/// Checks the buffers too.
Status check(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept;

inline Vec3 position(const PosedSkeleton& posed, JointIndex joint) noexcept {
  return posed.model[joint].translation();
}

// These three change the pose and leave the matrices alone.
void set_rotation(const PosedSkeleton& posed, JointIndex joint, const Quat& rotation) noexcept;
/// Adds a turn that is given in the joint's pivot space.
void add_turn(const PosedSkeleton& posed, JointIndex joint, const Quat& extra) noexcept;
/// Turns the joint so that its axes lie along those of `wanted`.
void orient(const PosedSkeleton& posed, JointIndex joint, const Mat3x4& wanted) noexcept;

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
IkReach measure_reach(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                      const Vec3& target) noexcept;

/// Two-bone IK at full weight, on checked arguments. The caller updates the matrices.
void bend_limb(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept;

}  // namespace osteon::ik
