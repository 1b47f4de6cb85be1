// Blending mixes poses of one skeleton, joint by joint and channel by channel: as a weighted
// average, as a layer over a base, or as a difference that is added. Rotations take the shorter way
// round and stay unit length. The output, `pose`, may be one of the inputs. Each function fails,
// leaving `pose` untouched, with kSkeletonMismatch if the poses belong to different skeletons, or
// with kInvalidArgument for a weight out of range or a mask of the wrong size.
#pragma once

#include <span>

#include "osteon/export.hpp"
#include "osteon/pose.hpp"

namespace osteon {

/// Multiplies a weight joint by joint: one factor in [0, 1] for each joint, then optionally one for
/// each channel. Channels that it leaves out get 0. An empty mask is 1 everywhere.
using Mask = std::span<const float>;

/// Sets the factor of `joint` and of every joint below it. Fails with kInvalidArgument if there is
/// no such joint, or with kBufferTooSmall.
OSTEON_API Status mask_subtree(const Skeleton& skeleton, JointIndex joint, float factor,
                               std::span<float> mask) noexcept;

struct WeightedPose {
  ConstPoseView pose{};
  float weight = 1;
  Mask mask{};
};

/// Writes the weighted average of one or more layers. Weights are relative and not negative. Where
/// they are all zero, the first layer counts.
OSTEON_API Status blend(std::span<const WeightedPose> layers, const PoseView& pose,
                        Simd simd = Simd::kBest) noexcept;

/// Moves `pose` toward a layer by a weight in [0, 1]. Where that, with the mask, is 0 or 1, the
/// result is exactly `pose` or exactly the layer.
OSTEON_API Status overlay(const WeightedPose& layer, const PoseView& pose,
                          Simd simd = Simd::kBest) noexcept;

/// As `overlay`, but moves each joint toward the layer's rotation in model space, so that an aim
/// does not sway with the joints outside the mask. Scale is taken not to turn a joint.
OSTEON_API Status overlay_in_model_space(const Skeleton& skeleton, const WeightedPose& layer,
                                         const PoseView& pose) noexcept;

/// Turns `pose` into an additive layer: what `add` needs to get from `reference` to it. That is
/// `inverse(reference) * pose` for rotations, a ratio for scales, and a difference for the rest.
OSTEON_API Status subtract(const ConstPoseView& reference, const PoseView& pose,
                           Simd simd = Simd::kBest) noexcept;

/// Applies an additive layer, rotations as `pose * delta`. The weight, any finite number,
/// multiplies each angle.
OSTEON_API Status add(const WeightedPose& delta, const PoseView& pose,
                      Simd simd = Simd::kBest) noexcept;

}  // namespace osteon
