#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "offline/import/gltf/parts.hpp"

namespace osteon::gltf {
namespace {

struct Target {
  const Node* node = nullptr;
  std::string_view path;
};

// KHR_animation_pointer spells the same targets as "/nodes/3/rotation".
Target find_target(Json target, const std::vector<Node>& nodes) {
  const Json pointer = target.extension("KHR_animation_pointer")["pointer"];
  if (!pointer) {
    const Json node = target["node"];
    return {node ? &nodes[node.index(nodes.size())] : nullptr, target.required("path").text()};
  }
  constexpr std::string_view kPrefix = "/nodes/";
  const std::string_view text = pointer.text();
  if (!text.starts_with(kPrefix)) {
    return {nullptr, text};
  }
  std::size_t node = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + kPrefix.size(), end, node);
  if (error != std::errc() || node >= nodes.size() || stop == end || *stop != '/') {
    pointer.fail("does not point into a node that exists");
  }
  return {&nodes[node], std::string_view(stop + 1, end)};
}

/// The channel that a pointer such as "/nodes/3/weights/1" ends in.
std::optional<ChannelIndex> one_weight(std::string_view path, const Node& node) {
  constexpr std::string_view kPrefix = "weights/";
  if (!path.starts_with(kPrefix)) {
    return std::nullopt;
  }
  std::size_t index = node.channel_count;
  const char* const end = path.data() + path.size();
  const bool is_whole = std::from_chars(path.data() + kPrefix.size(), end, index).ptr == end;
  return is_whole && index < node.channel_count
             ? std::optional(static_cast<ChannelIndex>(node.first_channel + index))
             : std::nullopt;
}

Interpolation read_interpolation(Json json) {
  const std::string_view name = json.text("LINEAR");
  if (name == "STEP") {
    return Interpolation::kStep;
  }
  if (name == "CUBICSPLINE") {
    return Interpolation::kCubic;
  }
  if (name != "LINEAR") {
    json.fail("is not STEP, LINEAR or CUBICSPLINE");
  }
  return Interpolation::kLinear;
}

std::vector<float> read_times(Json sampler, Document& document) {
  const Json input = sampler.required("input");
  std::vector<float> times = Accessor(input, document).read<float>();
  float previous = std::numeric_limits<float>::lowest();
  for (const float time : times) {
    if (!std::isfinite(time)) {
      input.fail("has a key time that is not finite");
    }
    if (time < previous) {
      input.fail("has key times that go backwards");
    }
    previous = time;
  }
  return times;
}

/// Splits a sampler's output into `width` tracks. A key holds each track's value in turn; a cubic
/// key holds the in-tangents, then the values, then the out-tangents.
template <class T>
std::vector<RawTrack<T>> read_tracks(Json sampler, const std::vector<float>& times,
                                     std::size_t width, Document& document) {
  const Interpolation interpolation = read_interpolation(sampler["interpolation"]);
  const bool is_cubic = interpolation == Interpolation::kCubic;
  const std::size_t key_size = (is_cubic ? 3 : 1) * width;
  const Json index = sampler.required("output");
  const Accessor accessor(index, document);
  if (accessor.count() != times.size() * key_size) {
    index.fail(fmt::format("has {} values where {} keys need {}", accessor.count(), times.size(),
                           times.size() * key_size));
  }
  std::vector<T> output = accessor.read<T>();
  const auto column = [&](std::size_t offset) {
    std::vector<T> values(times.size());
    for (std::size_t key = 0; key < values.size(); ++key) {
      values[key] = output[key * key_size + offset];
    }
    return values;
  };
  document.spend(width, sizeof(RawTrack<T>) + times.size() * sizeof(float));
  std::vector<RawTrack<T>> tracks(width);
  if (key_size == 1) {
    tracks[0] = {interpolation, times, std::move(output)};
    return tracks;
  }
  for (std::size_t i = 0; i < width; ++i) {
    tracks[i] = {interpolation, times, column(is_cubic ? width + i : i)};
    if (is_cubic) {
      tracks[i].in_tangents = column(i);
      tracks[i].out_tangents = column(2 * width + i);
    }
  }
  return tracks;
}

void read_own_extras(Json extras, RawClip& clip) {
  const auto time_of = [&](Json moment) {
    return std::clamp(moment.required("time").number(), 0.0F, clip.duration_seconds);
  };
  for (const Json event : extras["events"].elements()) {
    clip.events.push_back(
        {std::string(event["name"].text()), time_of(event), std::string(event["payload"].text())});
    if (const float end = event["to"].number(-1); end >= 0) {
      clip.events.back().end_seconds = std::clamp(end, time_of(event), clip.duration_seconds);
    }
  }
  for (const Json marker : extras["foot_markers"].elements()) {
    clip.foot_markers.push_back(
        {time_of(marker), marker["foot"].text() == "right" ? Foot::kRight : Foot::kLeft});
  }
}

class ClipReader {
 public:
  ClipReader(const std::vector<Node>& nodes, Document& document)
      : nodes_(nodes), document_(document) {}

  void read(Json animation, RawCharacter& character) && {
    RawClip clip{.name = std::string(animation["name"].text())};
    const Json samplers = animation["samplers"];
    bool has_keys = false;
    for (const Json channel : animation["channels"].elements()) {
      const Json sampler = samplers.at(channel.required("sampler").index(samplers.size()));
      const std::vector<float> times = read_times(sampler, document_);
      if (!times.empty()) {
        has_keys = true;
        clip.duration_seconds = std::max(clip.duration_seconds, times.back());
        read_channel(find_target(channel.required("target"), nodes_), sampler, times);
      }
    }
    if (!has_keys) {
      document_.warn(fmt::format("clip '{}' has no keys and is left out", clip.name));
      return;
    }
    for (auto& [joint, tracks] : joints_) {
      tracks.joint = joint;
      clip.joints.push_back(std::move(tracks));
    }
    for (auto& [channel, track] : channels_) {
      clip.channels.push_back({channel, std::move(track)});
    }
    for (auto& [joint, track] : visibility_) {
      clip.visibility.push_back({joint, {Interpolation::kStep, track.times, track.values}});
    }
    clip.root_motion = std::move(root_motion_);
    read_own_extras(own_extras(animation), clip);
    character.clips.push_back(std::move(clip));
  }

 private:
  void read_channel(const Target& target, Json sampler, const std::vector<float>& times) {
    const auto [node, path] = target;
    if (node && node->joint == kNoJoint) {
      if (node->is_root_motion && path == "translation") {
        read_track(sampler, times, root_motion_.translation);
      } else if (node->is_root_motion && path == "rotation") {
        read_track(sampler, times, root_motion_.rotation);
      }
      return;
    }
    if (node && path == "translation") {
      read_track(sampler, times, joints_[node->keyed_joint].translation);
    } else if (node && path == "scale") {
      read_track(sampler, times, joints_[node->keyed_joint].scale);
    } else if (node && path == "rotation") {
      RawTrack<Quat>& track = joints_[node->keyed_joint].rotation;
      read_track(sampler, times, track);
      // Scaling a cubic key would bend its curve.
      if (track.interpolation != Interpolation::kCubic) {
        std::ranges::transform(track.values, track.values.begin(), normalized);
      }
    } else if (node && path == "weights" && node->channel_count > 0) {
      ChannelIndex channel = node->first_channel;
      for (auto& track : read_tracks<float>(sampler, times, node->channel_count, document_)) {
        assign(std::move(track), channels_[channel++]);
      }
    } else if (node && path == "extensions/KHR_node_visibility/visible") {
      read_track(sampler, times, visibility_[node->joint]);
    } else if (const auto weight = node ? one_weight(path, *node) : std::nullopt) {
      read_track(sampler, times, channels_[*weight]);
    } else {
      document_.warn(
          fmt::format("animation of '{}' is left out: it moves no joint or morph target", path));
    }
  }

  template <class T>
  void read_track(Json sampler, const std::vector<float>& times, RawTrack<T>& track) {
    assign(std::move(read_tracks<T>(sampler, times, 1, document_)[0]), track);
  }

  template <class T>
  void assign(RawTrack<T> track, RawTrack<T>& slot) {
    if (!slot.times.empty()) {
      document_.warn("a clip animates one property twice; the later keys are kept");
    }
    slot = std::move(track);
  }

  const std::vector<Node>& nodes_;
  Document& document_;
  std::map<JointIndex, RawJointTracks> joints_;
  std::map<ChannelIndex, RawTrack<float>> channels_;
  std::map<JointIndex, RawTrack<float>> visibility_;
  RawRootMotion root_motion_;
};

}  // namespace

void read_animations(const std::vector<Node>& nodes, Document& document, RawCharacter& character) {
  for (const Json animation : document["animations"].elements()) {
    ClipReader(nodes, document).read(animation, character);
  }
}

}  // namespace osteon::gltf
