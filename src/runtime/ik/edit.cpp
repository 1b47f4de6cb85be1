#include "runtime/ik/edit.hpp"

#include <array>

#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/ik/ik_kernels.hpp"
#include "runtime/pose/pose_floats.hpp"

namespace osteon {
namespace ik {

void set_rotation(const PosedSkeleton& posed, JointIndex joint, const Quat& rotation) noexcept {
  osteon::set_rotation(rotation, joint, Access::values(posed.pose));
  layout::set_stamp(Access::shape(posed.pose), 0, Access::values(posed.pose));
}

void add_turn(const PosedSkeleton& posed, JointIndex joint, const Quat& extra) noexcept {
  set_rotation(posed, joint, normalize(extra * rotation_of(Access::values(posed.pose), joint)));
}

Quat turn_between(const PosedSkeleton& posed, JointIndex joint, const Vec3& from,
                  const Vec3& to) noexcept {
  const Mat3x4 to_pivot = inverse(pivot_space(posed, joint));
  return rotation_between(transform_vector(to_pivot, from), transform_vector(to_pivot, to));
}

void update_path(const PosedSkeleton& posed, JointIndex top, JointIndex bottom) noexcept {
  const std::span<const JointIndex> parents = Access::data(posed.skeleton).parents.span();
  update_joint(posed, top);
  while (top != bottom) {
    JointIndex next = bottom;
    while (parents[next] != top) {
      next = parents[next];
    }
    top = next;
    update_joint(posed, top);
  }
}

void update_subtree(const PosedSkeleton& posed, JointIndex top) noexcept {
  ik_kernels(posed.simd).update_subtree(posed, top);
}

void fade_and_update(const PosedSkeleton& posed, std::span<const JointIndex> joints,
                     std::span<const Quat> before, float weight) noexcept {
  for (std::size_t index = 0; weight < 1 && index < joints.size(); ++index) {
    set_rotation(posed, joints[index],
                 nlerp(before[index], posed.pose.get(joints[index]).rotation, weight));
  }
  update_subtree(posed, joints.front());
}

float chain_length(const PosedSkeleton& posed, std::span<const JointIndex> joints) noexcept {
  float total = 0;
  for (std::size_t index = 1; index < joints.size(); ++index) {
    total += length(position(posed, joints[index]) - position(posed, joints[index - 1]));
  }
  return total;
}

}  // namespace ik

Status update_below(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const Status status = ik::check(posed, std::span(&joint, 1));
  if (status.ok()) {
    ik::update_subtree(posed, joint);
  }
  return status;
}

}  // namespace osteon
