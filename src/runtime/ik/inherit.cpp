#include "runtime/ik/inherit.hpp"

#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"

namespace osteon::ik {

Vec3 inherited_scale(const Skeleton& skeleton, const ConstPoseView& pose, JointIndex joint,
                     Vec3 scale) noexcept {
  const format::Skeleton& data = Access::data(skeleton);
  for (; data.parents[joint] != kNoJoint && data.inherit_modes[joint] != Inherit::kNormal;
       joint = data.parents[joint]) {
    if (data.inherit_modes[joint] == Inherit::kPerAxis) {
      scale = scale * pose.get(data.parents[joint]).scale;
    }
  }
  return scale;
}

Mat3x4 pivot_space(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  // Up to the nearest joint that inherits normally, only rotations bend the axes.
  Quat between;
  JointIndex top = joint;
  while (data.inherit_modes[top] != Inherit::kNormal && data.parents[top] != kNoJoint) {
    top = data.parents[top];
    between = posed.pose.get(top).rotation * between;
  }
  Mat3x4 space = data.parents[top] == kNoJoint ? Mat3x4{} : posed.model[data.parents[top]];
  if (top != joint) {
    space = space * to_matrix({.rotation = between});
  }
  return space;
}

void update_joint(const PosedSkeleton& posed, JointIndex joint) noexcept {
  const format::Skeleton& data = Access::data(posed.skeleton);
  const JointIndex parent = data.parents[joint];
  const Transform local = posed.pose.get(joint);
  if (parent == kNoJoint) {
    posed.model[joint] = to_matrix(local);
  } else if (data.inherit_modes[joint] == Inherit::kNormal) {
    posed.model[joint] = posed.model[parent] * to_matrix(local);
  } else {
    const Vec3 scale = inherited_scale(posed.skeleton, posed.pose, joint, local.scale);
    const Mat3x4 axes = pivot_space(posed, joint) * to_matrix({{}, local.rotation, scale});
    posed.model[joint] = from_columns(column(axes, 0), column(axes, 1), column(axes, 2),
                                      transform_point(posed.model[parent], local.translation));
  }
}

}  // namespace osteon::ik
