#include "osteon/blend.hpp"

#include <cmath>

#include "runtime/core/access.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {
namespace {

/// Runs a kernel that changes `pose` by one layer, if `checked` and all else is right.
Status apply(Kernels::Mix Kernels::* mix, const WeightedPose& layer, Status checked,
             const PoseView& pose, Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (!Access::matches(layer.pose, pose)) {
    return kOtherSkeleton;
  }
  if (checked.ok()) {
    (kernels->*mix)(Access::shape(pose), Access::values(pose),
                    {Access::values(layer.pose), layer.weight, layer.mask}, Access::values(pose));
  }
  return checked;
}

}  // namespace

Status mask_subtree(const Skeleton& skeleton, JointIndex joint, float factor,
                    std::span<float> mask) noexcept {
  const std::span<const JointIndex> parents = skeleton.parents();
  if (joint >= parents.size()) {
    return kNoSuchJoint;
  }
  if (mask.size() < parents.size()) {
    return {Code::kBufferTooSmall, "a mask needs a factor for each joint"};
  }
  for (std::size_t candidate = joint; candidate < parents.size(); ++candidate) {
    if (candidate == joint || is_below(parents, candidate, joint)) {
      mask[candidate] = factor;
    }
  }
  return {};
}

Status blend(std::span<const WeightedPose> layers, const PoseView& pose, Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  const layout::Shape shape = Access::shape(pose);
  float total = 0;
  for (const WeightedPose& layer : layers) {
    if (!Access::matches(layer.pose, pose)) {
      return kOtherSkeleton;
    }
    total += layer.weight;
    if (layer.weight < 0 || !std::isfinite(total)) {
      return {Code::kInvalidArgument, "a layer's weight is negative or not finite"};
    }
    if (const Status status = check_mask(layer.mask.size(), shape); !status.ok()) {
      return status;
    }
  }
  if (layers.empty()) {
    return {Code::kInvalidArgument, "there is no layer to blend"};
  }
  if (total == 0 || layers.size() == 1) {
    return pose.copy_from(layers[0].pose);
  }
  if (layers.size() == 2 && layers[0].mask.empty() && layers[1].mask.empty()) {
    kernels->overlay(shape, Access::values(layers[0].pose),
                     {Access::values(layers[1].pose), layers[1].weight / total, {}},
                     Access::values(pose));
  } else {
    kernels->average(shape, layers, total, Access::values(pose));
  }
  return {};
}

Status overlay(const WeightedPose& layer, const PoseView& pose, Simd simd) noexcept {
  return apply(&Kernels::overlay, layer,
               check_overlay(layer.weight, layer.mask.size(), Access::shape(pose)), pose, simd);
}

Status subtract(const ConstPoseView& reference, const PoseView& pose, Simd simd) noexcept {
  return apply(&Kernels::subtract, {reference}, {}, pose, simd);
}

Status add(const WeightedPose& delta, const PoseView& pose, Simd simd) noexcept {
  return apply(&Kernels::add, delta,
               check_add(delta.weight, delta.mask.size(), Access::shape(pose)), pose, simd);
}

}  // namespace osteon
