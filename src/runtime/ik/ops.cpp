// IK as pose operations. Poses whose next operations match are solved together.
#include <algorithm>

#include "runtime/crowd/batch.hpp"
#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"
#include "runtime/pose/ik_op.hpp"

namespace osteon {
namespace {

template <class Settings>
Status check_op(const Skeleton& skeleton, const void* settings) noexcept {
  return ik::check(skeleton, *static_cast<const Settings*>(settings));
}

void run_ops(const Skeleton& skeleton, Simd simd, std::span<IkWork> work) noexcept;

template <class Settings>
constexpr IkOp kOp{check_op<Settings>, run_ops};

bool has_same_joints(const TwoBoneIk& a, const TwoBoneIk& b) noexcept {
  return a.limb.upper == b.limb.upper && a.limb.middle == b.limb.middle && a.limb.end == b.limb.end;
}

bool has_same_joints(const LookAtIk& a, const LookAtIk& b) noexcept {
  return std::equal(a.links.begin(), a.links.end(), b.links.begin(), b.links.end(),
                    [](const LookAtLink& x, const LookAtLink& y) { return x.joint == y.joint; });
}

/// Takes the next operation from each pose where it is like `lead`, and solves them.
template <class Settings>
void run_alike(const Skeleton& skeleton, IkKernels::Lanes kernel, const PoseOp& lead,
               std::span<IkWork> work) noexcept {
  const auto settings_of = [](const PoseOp& op) {
    return static_cast<const Settings*>(IkOp::settings_of(op));
  };
  IkLane lanes[kBatchSize];
  std::size_t count = 0;
  for (IkWork& each : work) {
    if (each.ops.empty() || &IkOp::of(each.ops.front()) != &kOp<Settings>) {
      continue;
    }
    if (const Settings* own = settings_of(each.ops.front());
        has_same_joints(*own, *settings_of(lead))) {
      each.ops = each.ops.subspan(1);
      if (own->weight > 0) {
        lanes[count++] = {each.pose, own};
      }
    }
  }
  kernel(skeleton, {lanes, count});
}

void run_ops(const Skeleton& skeleton, Simd simd, std::span<IkWork> work) noexcept {
  const IkKernels& kernels = ik_kernels(simd);
  for (;;) {
    // The longest list leads, so that a shorter one which ends the same way can join it.
    const std::span<const PoseOp> longest =
        std::max_element(work.begin(), work.end(), [](const IkWork& a, const IkWork& b) {
          return a.ops.size() < b.ops.size();
        })->ops;
    if (longest.empty()) {
      return;
    }
    if (&IkOp::of(longest.front()) == &kOp<TwoBoneIk>) {
      run_alike<TwoBoneIk>(skeleton, kernels.two_bone_lanes, longest.front(), work);
    } else {
      run_alike<LookAtIk>(skeleton, kernels.look_at_lanes, longest.front(), work);
    }
  }
}

}  // namespace

PoseOp PoseOp::two_bone(const TwoBoneIk& ik) noexcept { return kOp<TwoBoneIk>.with(&ik); }

PoseOp PoseOp::look_at(const LookAtIk& ik) noexcept { return kOp<LookAtIk>.with(&ik); }

}  // namespace osteon
