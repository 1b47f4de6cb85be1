// One character's IK.
#include "runtime/ik/ik_kernels.hpp"
#include "runtime/kernels/ik/look_at.hpp"
#include "runtime/kernels/ik/posed_rig.hpp"
#include "runtime/kernels/ik/two_bone.hpp"
#include "runtime/kernels/model_matrices.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

void update_subtree(const PosedSkeleton& posed, JointIndex top) noexcept {
  const format::Skeleton& skeleton = Access::data(posed.skeleton);
  const std::span<const JointIndex> parents = skeleton.parents.span();
  for_each_run(parents, top, [&](std::size_t first, std::size_t end) HWY_ATTR {
    if (skeleton.inherits_normally != 0) {
      inherit_normally(parents.first(end), first, Access::values(posed.pose), posed.model.data());
      return;
    }
    for (std::size_t joint = first; joint < end; ++joint) {
      ik::update_joint(posed, static_cast<JointIndex>(joint));
    }
  });
}

template <class Settings>
void solve_posed(const PosedSkeleton& posed, const Settings& ik) noexcept {
  layout::set_stamp(Access::shape(posed.pose), 0, Access::values(posed.pose));
  if (const PosedRig<Settings> rig{posed, ik}; all(has_even_pivots(rig, ik))) {
    solve<EvenPivot<Point>>(rig, ik);
  } else {
    solve<Pivot<Point>>(rig, ik);
  }
}

}  // namespace

extern const IkKernels kIkKernels;
const IkKernels kIkKernels = {update_subtree, solve_posed<TwoBoneIk>, solve_posed<LookAtIk>};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
