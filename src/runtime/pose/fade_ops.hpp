// The pose operations that only an animator's fades need.
#pragma once

#include "osteon/pose_op.hpp"

namespace osteon {

struct FadeOps {
  /// The overlay that follows turns each joint the way round that is nearest to `difference`, a
  /// result of `subtract`. The shorter way changes sides as two poses pass half a turn apart.
  static PoseOp guide(const ConstPoseView& difference) noexcept {
    PoseOp op = PoseOp::load(difference);
    op.kind_ = PoseOp::Kind::kGuide;
    return op;
  }

  /// As `add`, for a pose whose scales are differences. No ratio leads away from a scale of zero.
  static PoseOp offset(float weight) noexcept {
    return {PoseOp::Kind::kOffset, nullptr, 0, weight};
  }
};

}  // namespace osteon
