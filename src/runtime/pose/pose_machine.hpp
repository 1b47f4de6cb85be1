// Checks and runs lists of pose operations for one skeleton.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/pose_op.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {

class PoseMachine {
 public:
  /// `scratch` has `evaluate_scratch_bytes`.
  PoseMachine(const Skeleton& skeleton, const Kernels& kernels, float* scratch) noexcept;

  /// Whether `run` may be given `ops` and `result`.
  Status check(std::span<const PoseOp> ops, const float* result) const noexcept;
  void run(std::span<const PoseOp> ops, float* result) const noexcept;

 private:
  [[nodiscard]] bool is_own(const format::Clip& clip) const noexcept;
  [[nodiscard]] bool fits_by_name(const format::Clip& clip, std::size_t offset) const noexcept;
  void sample_by_name(const PoseOp& op, float* pose) const noexcept;
  Status check_operands(const PoseOp& op, const float* result) const noexcept;

  Skeleton skeleton_;
  const Kernels* kernels_;
  float* scratch_;
  std::uint64_t skeleton_id_;
  layout::Shape shape_;
  std::size_t pose_floats_;
};

}  // namespace osteon
