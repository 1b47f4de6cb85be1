#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "offline/import/assimp/scene.hpp"

namespace osteon::assimp {
namespace {

constexpr double kDefaultTicksPerSecond = 25;

Vec3 key_value(const aiVectorKey& key) { return to_vec3(key.mValue); }

Quat key_value(const aiQuatKey& key) {
  aiQuaternion q = key.mValue;
  q.Normalize();
  return {q.x, q.y, q.z, q.w};
}

/// Leaves out and counts the keys that stray from the order of those around them.
template <class Key>
auto read_track(const Key* first, unsigned int count, double ticks_per_second,
                std::size_t& strays) {
  const std::span<const Key> keys = items(first, count);
  RawTrack<decltype(key_value(Key()))> track;
  double last = -std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Key& key = keys[index];
    const double next = keys[std::min(index + 1, keys.size() - 1)].mTime;
    if (key.mTime < last || (key.mTime > next && next >= last)) {
      ++strays;
      continue;
    }
    last = key.mTime;
    track.times.push_back(static_cast<float>(key.mTime / ticks_per_second));
    track.values.push_back(key_value(key));
  }
  return track;
}

/// Assimp takes a DirectX matrix key for a rotation, and one that is none gives no unit quaternion.
bool has_misread_matrix(const aiNodeAnim& channel) {
  return std::ranges::any_of(
      items(channel.mRotationKeys, channel.mNumRotationKeys), [](const aiQuatKey& key) {
        const aiQuaternion& q = key.mValue;
        return std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 0.05F;
      });
}

void warn_unbound(const Job& job, const RawClip& clip, std::string_view name) {
  job.file.warn(
      fmt::format("clip '{}': the keys for '{}' match nothing and are left out", clip.name, name));
}

void read_joint_tracks(const aiAnimation& source, double rate, const Job& job, RawClip& clip) {
  // Nodes that share a name take that name's channels in turn.
  std::map<std::string_view, std::size_t> taken;
  std::size_t strays = 0;
  for (const aiNodeAnim* channel : items(source.mChannels, source.mNumChannels)) {
    const std::string_view name = channel->mNodeName.C_Str();
    const std::span<const std::size_t> nodes = job.nodes_named(name);
    const std::size_t turn = taken[name]++;
    if (turn >= nodes.size()) {
      warn_unbound(job, clip, name);
      continue;
    }
    if (job.format == ".x" && has_misread_matrix(*channel)) {
      job.file.warn(
          fmt::format("clip '{}': Assimp misreads the mirrored or sheared keys of '{}'; export it "
                      "as glTF or FBX",
                      clip.name, name));
    }
    add_tracks(
        job.nodes[nodes[turn]],
        {.translation = read_track(channel->mPositionKeys, channel->mNumPositionKeys, rate, strays),
         .rotation = read_track(channel->mRotationKeys, channel->mNumRotationKeys, rate, strays),
         .scale = read_track(channel->mScalingKeys, channel->mNumScalingKeys, rate, strays)},
        clip);
  }
  if (strays > 0) {
    job.file.warn(fmt::format("clip '{}': keys that are out of order are left out ({} of them)",
                              clip.name, strays));
  }
}

void read_morph_tracks(const aiAnimation& source, double rate, const Job& job, RawClip& clip) {
  std::map<ChannelIndex, RawTrack<float>> tracks;
  for (const aiMeshMorphAnim* morph :
       items(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
    // FBX channels are named "node*0".
    const std::string_view name = morph->mName.C_Str();
    const std::span<const std::size_t> nodes = job.nodes_named(name.substr(0, name.rfind('*')));
    const auto owner = std::ranges::find_if(
        nodes, [&](std::size_t node) { return !job.nodes[node].channels.empty(); });
    if (owner == nodes.end()) {
      warn_unbound(job, clip, name);
      continue;
    }
    const std::vector<ChannelIndex>& channels = job.nodes[*owner].channels;
    // A key lists only the targets that are keyed at its time.
    for (const aiMeshMorphKey& key : items(morph->mKeys, morph->mNumKeys)) {
      for (unsigned int entry = 0; entry < key.mNumValuesAndWeights; ++entry) {
        if (key.mValues[entry] < channels.size()) {
          RawTrack<float>& track = tracks[channels[key.mValues[entry]]];
          track.times.push_back(static_cast<float>(key.mTime / rate));
          track.values.push_back(static_cast<float>(key.mWeights[entry]));
        }
      }
    }
  }
  for (auto& [channel, track] : tracks) {
    clip.channels.push_back({channel, std::move(track)});
  }
}

/// Several of Assimp's readers give a wrong duration, or none, so the keys decide.
float last_key_seconds(const RawClip& clip) {
  float last = 0;
  const auto include = [&](const auto& track) {
    last = std::max(last, track.times.empty() ? 0 : track.times.back());
  };
  for (const RawJointTracks& tracks : clip.joints) {
    include(tracks.translation);
    include(tracks.rotation);
    include(tracks.scale);
  }
  for (const RawChannelTrack& track : clip.channels) {
    include(track.value);
  }
  return last;
}

RawClip read_clip(const aiAnimation& source, const Job& job) {
  // Assimp calls every BVH clip "Motion"; an unnamed clip takes the file's name later.
  RawClip clip{.name = job.format == ".bvh" ? "" : source.mName.C_Str()};
  double rate = source.mTicksPerSecond;
  if (!std::isfinite(rate) || rate <= 0) {
    rate = kDefaultTicksPerSecond;
    job.file.warn(fmt::format("a clip states no tick rate; assuming {} ticks a second", rate));
  }
  read_joint_tracks(source, rate, job, clip);
  read_morph_tracks(source, rate, job, clip);
  const bool has_take = job.format == ".fbx" && source.mDuration > 0;
  clip.duration_seconds =
      has_take ? static_cast<float>(source.mDuration / rate) : last_key_seconds(clip);
  return clip;
}

}  // namespace

void add_tracks(const Node& node, RawJointTracks tracks, RawClip& clip) {
  if (node.shear_joint != kNoJoint) {
    const Transform identity;
    clip.joints.push_back({.joint = node.shear_joint,
                           .translation = {.times = {0}, .values = {identity.translation}},
                           .rotation = {.times = {0}, .values = {identity.rotation}},
                           .scale = {.times = {0}, .values = {identity.scale}}});
  }
  tracks.joint = node.joint;
  clip.joints.push_back(std::move(tracks));
}

void read_clips(Job& job) {
  for (const aiAnimation* source : items(job.scene.mAnimations, job.scene.mNumAnimations)) {
    RawClip clip = read_clip(*source, job);
    const bool has_keys = std::ranges::any_of(clip.joints, [](const RawJointTracks& tracks) {
      return !tracks.translation.times.empty() || !tracks.rotation.times.empty() ||
             !tracks.scale.times.empty();
    });
    if (has_keys || !clip.channels.empty()) {
      job.character.clips.push_back(std::move(clip));
    }
  }
}

}  // namespace osteon::assimp
