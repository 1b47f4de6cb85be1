// An IK operation brings its solver along, so a program that makes none links none.
#pragma once

#include <cstdint>

#include "osteon/pose_op.hpp"

namespace osteon {

/// One kind of IK operation. `settings` is the caller's struct, such as a TwoBoneIk.
struct IkOp {
  Status (*check)(const Skeleton& skeleton, const void* settings) noexcept;
  void (*solve)(const PosedSkeleton& posed, const void* settings) noexcept;

  [[nodiscard]] PoseOp with(const void* settings) const noexcept {
    return {PoseOp::Kind::kIk, settings, reinterpret_cast<std::uintptr_t>(this), 0};
  }
  static const IkOp& of(const PoseOp& op) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<const IkOp*>(static_cast<std::uintptr_t>(op.shape_));
  }
};

}  // namespace osteon
