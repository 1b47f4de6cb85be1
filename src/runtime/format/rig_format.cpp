#include "runtime/format/rig_format.hpp"

#include <algorithm>

namespace osteon::format {

Status check(const Skeleton& skeleton, const Bounds& bounds) noexcept {
  const std::uint32_t joints = skeleton.parents.count;
  const std::uint32_t channels = skeleton.rest_channels.count;
  if (!bounds.holds_all(skeleton.parents, skeleton.inherit_modes, skeleton.rest_transforms,
                        skeleton.rest_channels) ||
      !skeleton.joint_names.is_valid(bounds, joints) ||
      !skeleton.channel_names.is_valid(bounds, channels)) {
    return corrupt("the skeleton's data lies outside its section");
  }
  if (joints == 0 || joints >= kNoJoint || channels >= kNoChannel ||
      skeleton.inherit_modes.count != joints || skeleton.rest_transforms.count != joints) {
    return corrupt("the skeleton's counts disagree");
  }
  const Inherit last_mode =
      skeleton.inherits_normally != 0 ? Inherit::kNormal : Inherit::kIgnoreParentScale;
  for (std::uint32_t joint = 0; joint < joints; ++joint) {
    // One forward pass computes model space only if every parent precedes its children.
    if (skeleton.parents[joint] != kNoJoint && skeleton.parents[joint] >= joint) {
      return corrupt("a joint is stored before its parent");
    }
    if (skeleton.inherit_modes[joint] > last_mode) {
      return corrupt("a joint's inherit mode is unknown");
    }
  }
  return {};
}

Status check(const Skin& skin, const Bounds& bounds, std::uint32_t joint_count) noexcept {
  if (!bounds.holds_all(skin.joints, skin.offsets) || skin.joints.count != skin.offsets.count) {
    return corrupt("the skin's data lies outside its section");
  }
  if (std::any_of(skin.joints.begin(), skin.joints.end(),
                  [=](JointIndex joint) { return joint >= joint_count; })) {
    return corrupt("a bone follows a joint that does not exist");
  }
  return {};
}

Status check(const SkinMethods& section, const Bounds& bounds, std::uint32_t mesh_count) noexcept {
  const auto is_method = [](SkinMethod method) { return method <= SkinMethod::kDualQuaternion; };
  if (!bounds.holds(section.methods) || section.methods.count != mesh_count ||
      !std::all_of(section.methods.begin(), section.methods.end(), is_method)) {
    return corrupt("the meshes' skinning methods are invalid");
  }
  return {};
}

}  // namespace osteon::format
