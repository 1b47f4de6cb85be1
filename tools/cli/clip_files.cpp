#include "clip_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace osteon::cli {
namespace {

/// Allows for the rounding in two exports of one rig, and no more.
constexpr float kRestTolerance = 1e-4F;

bool is_close(const Vec3& a, const Vec3& b) {
  const float distance = std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  return distance <= kRestTolerance * std::max(1.0F, std::hypot(a.x, a.y, a.z));
}

bool is_close(const Quat& a, const Quat& b) {
  const float sign = std::copysign(1.0F, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
  return is_close(Vec3{a.x, a.y, a.z}, Vec3{sign * b.x, sign * b.y, sign * b.z}) &&
         std::abs(a.w - sign * b.w) <= kRestTolerance;
}

bool rests_alike(const RawJoint& a, const RawJoint& b) {
  return a.inherit == b.inherit && is_close(a.rest.translation, b.rest.translation) &&
         is_close(a.rest.rotation, b.rest.rotation) && is_close(a.rest.scale, b.rest.scale);
}

/// Removes and returns the first index under `key`, so that repeated names pair up in order.
template <class Key>
std::uint16_t take_first(const Key& key, std::uint16_t none,
                         std::multimap<Key, std::uint16_t>& unpaired) {
  const auto first = unpaired.lower_bound(key);
  return first != unpaired.end() && first->first == key ? unpaired.extract(first).mapped() : none;
}

/// For each joint of `source`, its twin in `target`, or kNoJoint.
std::vector<JointIndex> pair_joints(const std::vector<RawJoint>& source,
                                    const std::vector<RawJoint>& target) {
  using ParentAndName = std::pair<JointIndex, std::string_view>;
  std::multimap<ParentAndName, JointIndex> unpaired;
  for (std::size_t joint = 0; joint < target.size(); ++joint) {
    unpaired.emplace(ParentAndName{target[joint].parent, target[joint].name}, joint);
  }
  std::vector<JointIndex> twins;
  for (const RawJoint& joint : source) {
    const bool is_root = joint.parent == kNoJoint;
    const JointIndex parent = is_root ? kNoJoint : twins[joint.parent];
    const JointIndex twin = is_root || parent != kNoJoint
                                ? take_first(ParentAndName{parent, joint.name}, kNoJoint, unpaired)
                                : kNoJoint;
    twins.push_back(twin != kNoJoint && rests_alike(joint, target[twin]) ? twin : kNoJoint);
  }
  return twins;
}

/// For each channel of `source`, its twin in `target`, or kNoChannel.
std::vector<ChannelIndex> pair_channels(const std::vector<RawChannel>& source,
                                        const std::vector<RawChannel>& target) {
  std::multimap<std::string_view, ChannelIndex> unpaired;
  for (std::size_t channel = 0; channel < target.size(); ++channel) {
    unpaired.emplace(target[channel].name, channel);
  }
  std::vector<ChannelIndex> twins;
  twins.reserve(source.size());
  for (const RawChannel& channel : source) {
    twins.push_back(take_first(std::string_view(channel.name), kNoChannel, unpaired));
  }
  return twins;
}

}  // namespace

void append_clips(RawCharacter source, const std::filesystem::path& path, RawCharacter& character) {
  if (source.clips.empty()) {
    throw Error(path.string() + ": the file has no clips");
  }
  const std::vector<JointIndex> joints = pair_joints(source.joints, character.joints);
  const std::vector<ChannelIndex> channels = pair_channels(source.channels, character.channels);
  for (RawClip& clip : source.clips) {
    for (RawJointTracks& tracks : clip.joints) {
      if (joints[tracks.joint] == kNoJoint) {
        throw Error(fmt::format(
            "{}: clip '{}' is for another skeleton: the model has no joint '{}' with the same "
            "ancestors and rest pose",
            path.string(), clip.name, source.joints[tracks.joint].name));
      }
      tracks.joint = joints[tracks.joint];
    }
    for (RawChannelTrack& track : clip.channels) {
      if (channels[track.channel] == kNoChannel) {
        throw Error(fmt::format("{}: clip '{}' moves the channel '{}', which the model lacks",
                                path.string(), clip.name, source.channels[track.channel].name));
      }
      track.channel = channels[track.channel];
    }
    character.clips.push_back(std::move(clip));
  }
}

}  // namespace osteon::cli
