// One character's IK kernels, which check nothing.
#pragma once

#include "osteon/ik.hpp"

namespace osteon {

struct IkKernels {
  void (*update_subtree)(const PosedSkeleton& posed, JointIndex top) noexcept;
  void (*two_bone)(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept;
  void (*look_at)(const PosedSkeleton& posed, const LookAtIk& ik) noexcept;
};

/// `simd` is supported.
const IkKernels& ik_kernels(Simd simd) noexcept;

}  // namespace osteon
