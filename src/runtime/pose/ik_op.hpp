// An IK operation brings its solver along, so a program that makes none links none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/pose_op.hpp"

namespace osteon {

struct Batch;

/// One kind of IK operation. `settings` is the caller's struct, such as a TwoBoneIk.
struct IkOp {
  enum class Solver : std::uint8_t { kTwoBone, kLookAt };

  Solver solver;
  Status (*check)(const Skeleton& skeleton, const void* settings) noexcept;
  void (*solve)(const PosedSkeleton& posed, const void* settings) noexcept;
  /// For `Batch::solve_ik`. It is the same for every kind.
  void (*solve_batch)(const Batch& batch, std::size_t first_lane) noexcept;

  [[nodiscard]] PoseOp with(const void* settings) const noexcept {
    return {PoseOp::Kind::kIk, settings, reinterpret_cast<std::uintptr_t>(this), 0};
  }
  static const IkOp& of(const PoseOp& op) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<const IkOp*>(static_cast<std::uintptr_t>(op.shape_));
  }
  static const void* settings_of(const PoseOp& op) noexcept { return op.data_; }

  /// Where the IK operations that end a checked list begin.
  static std::size_t tail_of(std::span<const PoseOp> ops) noexcept {
    std::size_t first = ops.size();
    while (ops[first - 1].kind_ == PoseOp::Kind::kIk) {
      --first;
    }
    return first;
  }
};

}  // namespace osteon
