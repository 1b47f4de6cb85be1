// IK as pose operations.
#include "runtime/crowd/batch.hpp"
#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"
#include "runtime/kernels/optional.hpp"
#include "runtime/pose/ik_op.hpp"

namespace osteon {

// NOLINTNEXTLINE(misc-use-internal-linkage): kernels/ik_batch.cpp defines those of the build.
OSTEON_DECLARE_KERNEL(void solve_ik_batch(const Batch& batch, std::size_t first_lane) noexcept)

namespace {

template <class Settings>
Status check_op(const Skeleton& skeleton, const void* settings) noexcept {
  return ik::check(skeleton, *static_cast<const Settings*>(settings));
}

template <class Settings, auto kKernel>
void solve_op(const PosedSkeleton& posed, const void* settings) noexcept {
  if (const auto& ik = *static_cast<const Settings*>(settings); ik.weight > 0) {
    (ik_kernels(posed.simd).*kKernel)(posed, ik);
  }
}

void solve_batch_ops(const Batch& batch, std::size_t first_lane) noexcept {
  OSTEON_PICK_KERNEL(batch.simd, solve_ik_batch)(batch, first_lane);
}

constexpr IkOp kTwoBoneOp{IkOp::Solver::kTwoBone, check_op<TwoBoneIk>,
                          solve_op<TwoBoneIk, &IkKernels::two_bone>, solve_batch_ops};
constexpr IkOp kLookAtOp{IkOp::Solver::kLookAt, check_op<LookAtIk>,
                         solve_op<LookAtIk, &IkKernels::look_at>, solve_batch_ops};

}  // namespace

PoseOp PoseOp::two_bone(const TwoBoneIk& ik) noexcept { return kTwoBoneOp.with(&ik); }

PoseOp PoseOp::look_at(const LookAtIk& ik) noexcept { return kLookAtOp.with(&ik); }

}  // namespace osteon
