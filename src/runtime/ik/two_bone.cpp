// Checks two-bone IK, which kernels/ik/two_bone.hpp solves.
#include <array>

#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"

namespace osteon {
namespace {

std::array<JointIndex, 3> joints_of(const Limb& limb) noexcept {
  return {limb.upper, limb.middle, limb.end};
}

}  // namespace

Status ik::check(const Skeleton& skeleton, const TwoBoneIk& ik) noexcept {
  if (const Status status = check(skeleton, joints_of(ik.limb)); !status.ok()) {
    return status;
  }
  const bool valid = is_usable(ik.target) && (!ik.pole || is_usable(*ik.pole)) &&
                     is_usable(ik.limb.hinge_axis) && within(ik.softness, 0, 1) &&
                     within(ik.weight, 0, 1) && (!ik.end_rotation || is_usable(*ik.end_rotation));
  return valid ? Status{} : kOutOfRange;
}

Result<IkReach> solve_two_bone(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept {
  if (const Status status = ik::check(posed, ik); !status.ok()) {
    return status;
  }
  if (ik.weight > 0) {
    ik_kernels(posed.simd).two_bone(posed, ik);
  }
  return ik::measure_reach(posed, joints_of(ik.limb), ik.target);
}

}  // namespace osteon
