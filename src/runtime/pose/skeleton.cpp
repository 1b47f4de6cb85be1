#include "osteon/skeleton.hpp"

#include "runtime/core/names.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/format/scene_format.hpp"

namespace osteon {

std::uint32_t Skeleton::joint_count() const noexcept { return data_->parents.count; }

std::string_view Skeleton::joint_name(JointIndex joint) const noexcept {
  return data_->joint_names[joint];
}

JointIndex Skeleton::find_joint(std::string_view name) const noexcept {
  const std::size_t joint = find_name(data_->joint_names, joint_count(), name);
  return joint < joint_count() ? static_cast<JointIndex>(joint) : kNoJoint;
}

std::span<const JointIndex> Skeleton::parents() const noexcept { return data_->parents.span(); }

std::span<const Inherit> Skeleton::inherit_modes() const noexcept {
  return data_->inherit_modes.span();
}

std::span<const Transform> Skeleton::rest_transforms() const noexcept {
  return data_->rest_transforms.span();
}

std::uint32_t Skeleton::channel_count() const noexcept { return data_->rest_channels.count; }

std::string_view Skeleton::channel_name(ChannelIndex channel) const noexcept {
  return data_->channel_names[channel];
}

ChannelIndex Skeleton::find_channel(std::string_view name) const noexcept {
  const std::size_t channel = find_name(data_->channel_names, channel_count(), name);
  return channel < channel_count() ? static_cast<ChannelIndex>(channel) : kNoChannel;
}

std::span<const float> Skeleton::rest_channels() const noexcept {
  return data_->rest_channels.span();
}

std::uint64_t Skeleton::id() const noexcept { return data_->id; }

Space Skeleton::space() const noexcept {
  return scene_ != nullptr ? Space{scene_->up, scene_->handedness, scene_->units_per_metre}
                           : Space{};
}

}  // namespace osteon
