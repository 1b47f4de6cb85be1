#include "runtime/pose/model_overlay.hpp"

#include <algorithm>

#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/pose/checks.hpp"
#include "runtime/pose/pose_floats.hpp"

namespace osteon {
namespace {

float weight_of(const PoseLayer& layer, std::size_t index) noexcept {
  const float weight = layer.weight * factor_of(layer, index);
  return weight > 0 ? std::min(weight, 1.0F) : 0;
}

/// The turn from `joint` of `pose` to the layer's, in the joint's own frame.
Quat turn_to_layer(std::span<const JointIndex> parents, const float* pose, const PoseLayer& layer,
                   JointIndex joint) noexcept {
  Quat own;
  Quat wanted;
  // A joint at full weight already agrees with the layer, so nothing above it matters.
  for (; joint != kNoJoint && weight_of(layer, joint) < 1; joint = parents[joint]) {
    own = rotation_of(pose, joint) * own;
    wanted = rotation_of(layer.pose, joint) * wanted;
  }
  return conjugate(own) * wanted;
}

}  // namespace

void model_overlay(std::span<const JointIndex> parents, layout::Shape shape, const float* base,
                   const PoseLayer& layer, float* out) noexcept {
  if (base != out) {
    std::copy_n(base, layout::value_count(shape.joints, shape.channels), out);
  }
  layout::set_stamp(shape, 0, out);
  const auto lerp = [&](std::size_t at, float weight) {
    out[at] = out[at] * (1 - weight) + layer.pose[at] * weight;
  };
  JointIndex previous = kNoJoint;  // Its turn is kept, so that a limb is climbed only once.
  Quat turn;
  for (std::size_t joint = 0; joint < shape.joints; ++joint) {
    const float weight = weight_of(layer, joint);
    if (weight == 0) {
      continue;
    }
    if (parents[joint] != previous) {
      turn = turn_to_layer(parents, out, layer, parents[joint]);
    }
    const Quat wanted = turn * rotation_of(layer.pose, joint);
    const Quat rotation = nlerp(rotation_of(out, joint), wanted, weight);
    set_rotation(rotation, joint, out);
    turn = conjugate(rotation) * wanted;
    previous = static_cast<JointIndex>(joint);
    for (std::size_t row = layout::kTranslation; row < layout::kBlockRows; ++row) {
      lerp(layout::joint_float(joint, row), weight);
    }
  }
  for (std::size_t channel = 0; channel < shape.channels; ++channel) {
    lerp(layout::first_channel(shape.joints) + channel, weight_of(layer, shape.joints + channel));
  }
}

Status overlay_in_model_space(const Skeleton& skeleton, const WeightedPose& layer,
                              const PoseView& pose) noexcept {
  if (!is_pose_of(skeleton, pose) || !is_pose_of(skeleton, layer.pose)) {
    return kOtherSkeleton;
  }
  const Status status = check_overlay(layer.weight, layer.mask.size(), Access::shape(pose));
  float* values = Access::values(pose);
  if (status.ok() && Access::values(layer.pose) != values) {
    model_overlay(skeleton.parents(), Access::shape(pose), values,
                  {Access::values(layer.pose), layer.weight, layer.mask}, values);
  }
  return status;
}

}  // namespace osteon
