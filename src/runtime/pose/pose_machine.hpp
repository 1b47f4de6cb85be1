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
  /// Each level of the stack has a slot to write to. A caller's pose is read where it lies.
  [[nodiscard]] float* slot(std::size_t level, float* result) const noexcept {
    return level == 0 ? result : scratch_ + (level - 1) * pose_floats_;
  }
  float* copy(const float* from, float* to) const noexcept;
  [[nodiscard]] bool is_own(const format::Clip& clip) const noexcept;
  [[nodiscard]] bool fits_by_name(const format::Clip& clip, std::size_t offset) const noexcept;
  void sample_by_name(const PoseOp& op, float* pose) const noexcept;
  Status check_retargeting(const Retargeting& from) const noexcept;
  /// Room for a matrix a joint.
  [[nodiscard]] float* model_scratch() const noexcept;
  /// An IK operation leaves the matrices in `model_scratch` up to date for the next.
  void run_rare(const PoseOp& op, bool follows_ik, const float** stack, std::size_t& depth,
                float* result) const noexcept;
  Status check_operands(const PoseOp& op, const float* result) const noexcept;

  Skeleton skeleton_;
  const Kernels* kernels_;
  float* scratch_;
  std::uint64_t skeleton_id_;
  layout::Shape shape_;
  std::size_t pose_floats_;
};

}  // namespace osteon
