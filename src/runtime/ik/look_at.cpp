// Checks look-at IK, which kernels/ik/look_at.hpp solves.
#include <array>

#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"

namespace osteon {

Status ik::check(const Skeleton& skeleton, const LookAtIk& ik) noexcept {
  const std::size_t count = ik.links.size();
  if (count == 0 || count > kMaxIkJoints) {
    return kBadChainSize;
  }
  std::array<JointIndex, kMaxIkJoints> joints;
  bool valid = is_usable(ik.target) && is_usable(ik.forward) && is_usable(ik.eye) &&
               is_usable(ik.up) && within(ik.weight, 0, 1);
  for (std::size_t index = 0; index < count; ++index) {
    const LookAtLink& link = ik.links[index];
    joints[index] = link.joint;
    valid = valid && within(link.share, 0, 1) && link.max_radians >= 0;
  }
  return valid ? check(skeleton, std::span(joints).first(count)) : kOutOfRange;
}

Status solve_look_at(const PosedSkeleton& posed, const LookAtIk& ik) noexcept {
  const Status status = ik::check(posed, ik);
  if (status.ok() && ik.weight > 0) {
    ik_kernels(posed.simd).look_at(posed, ik);
  }
  return status;
}

}  // namespace osteon
