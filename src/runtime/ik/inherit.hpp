// The inherit modes, one joint at a time. kernels/hierarchy.cpp does a whole pose at once.
#pragma once

#include "osteon/ik.hpp"

namespace osteon::ik {

/// `scale`, times the scales that the joint's inherit mode brings down along its own axes.
Vec3 inherited_scale(const Skeleton& skeleton, const ConstPoseView& pose, JointIndex joint,
                     Vec3 scale = {1, 1, 1}) noexcept;

/// The axes in which a joint's rotation acts; the translation means nothing. All that is below the
/// joint turns rigidly there, whatever scale or mirroring is above.
Mat3x4 pivot_space(const PosedSkeleton& posed, JointIndex joint) noexcept;

/// Recomputes the joint's matrix from the pose. Those of its ancestors are up to date.
void update_joint(const PosedSkeleton& posed, JointIndex joint) noexcept;

}  // namespace osteon::ik
