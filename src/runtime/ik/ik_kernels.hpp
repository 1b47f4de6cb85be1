// The IK kernels of one instruction set, which check nothing. They are not in Kernels, so that a
// static link leaves them out of a program without IK.
#pragma once

#include <cstddef>
#include <span>

#include "osteon/ik.hpp"

namespace osteon {

/// A pose, and the TwoBoneIk or LookAtIk to solve on it.
struct IkLane {
  float* pose;
  const void* settings;
};

struct IkKernels {
  /// Edits poses alone. All the settings name the same joints.
  using Lanes = void (*)(const Skeleton& skeleton, std::span<const IkLane> lanes) noexcept;

  /// Recomputes the matrices from joint `first` to the last of `parents`, as Inherit::kNormal does.
  void (*update_joints)(std::span<const JointIndex> parents, std::size_t first, const float* pose,
                        Mat3x4* model) noexcept;
  void (*two_bone)(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept;
  void (*look_at)(const PosedSkeleton& posed, const LookAtIk& ik) noexcept;
  Lanes two_bone_lanes;
  Lanes look_at_lanes;
};

/// `simd` is supported.
const IkKernels& ik_kernels(Simd simd) noexcept;

}  // namespace osteon
