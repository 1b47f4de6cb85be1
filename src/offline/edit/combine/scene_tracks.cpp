#include "offline/edit/combine/scene_tracks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "offline/raw/names.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/names.hpp"

namespace osteon {
namespace {

/// A track's share in a channel.
struct Term {
  const RawTrack<float>* track = nullptr;
  double weight = 0;
  bool is_binary = false;
};

RawTrack<float> sum(double rest, std::span<const Term> terms) {
  std::set<float> times;
  for (const Term& term : terms) {
    times.insert(term.track->times.begin(), term.track->times.end());
  }
  RawTrack<float> result;
  for (const float time : times) {
    for (const Side side : {Side::kBefore, Side::kAfter}) {
      double value = rest;
      for (const auto& [track, weight, is_binary] : terms) {
        const double level = std::clamp(evaluate(*track, time, side), 0.0, 1.0);
        value += weight * (is_binary ? std::ceil(level - 0.5) : level);
      }
      if (side == Side::kBefore || result.values.back() != from_glm(value)) {
        result.times.push_back(time);
        result.values.push_back(from_glm(value));
      }
    }
  }
  return result;
}

}  // namespace

std::optional<RawCharacter> with_expressions_of(const RawCharacter& target,
                                                const RawCharacter& source) {
  if (!source.meshes.empty()) {
    return std::nullopt;
  }
  const std::vector<ChannelIndex> namesakes = match_channels(source, target);
  std::vector<const RawExpression*> expressions(source.channels.size());
  for (std::size_t channel = 0; channel < expressions.size(); ++channel) {
    const auto found =
        std::ranges::find(target.expressions, source.channels[channel].name, &RawExpression::name);
    // A channel with a morph target's very name is that target's, unless the file is an avatar's.
    const bool is_avatar = std::ranges::count(source.expressions, source.channels[channel].name,
                                              &RawExpression::name) > 0;
    if (found != target.expressions.end() && (is_avatar || namesakes[channel] == kNoChannel)) {
      expressions[channel] = &*found;
    }
  }
  const auto keys_any = [&](const RawClip& clip) {
    return std::ranges::any_of(clip.channels,
                               [&](auto& track) { return expressions[track.channel] != nullptr; });
  };
  if (std::ranges::none_of(source.clips, keys_any)) {
    return std::nullopt;
  }
  // The target's channels come first, so that each pairs with itself.
  RawCharacter result = source;
  result.expressions.clear();
  result.channels.insert(result.channels.begin(), target.channels.begin(), target.channels.end());
  for (std::size_t index = 0; index < result.clips.size(); ++index) {
    std::map<std::size_t, RawTrack<float>> tracks;
    std::map<std::size_t, std::vector<Term>> terms;
    for (const auto& [channel, track] : source.clips[index].channels) {
      if (const RawExpression* expression = expressions[channel]; !expression) {
        const ChannelIndex namesake = namesakes[channel];
        tracks[namesake != kNoChannel ? namesake : target.channels.size() + channel] = track;
      } else if (!track.times.empty()) {
        for (const ExpressionPart& part : expression->parts) {
          terms[part.channel].push_back({&track, part.weight, expression->is_binary});
        }
      }
    }
    for (const auto& [channel, own] : terms) {
      tracks[channel] = sum(target.channels[channel].rest, own);
    }
    result.clips[index].channels.clear();
    for (auto& [channel, track] : tracks) {
      result.clips[index].channels.push_back(
          {static_cast<ChannelIndex>(channel), std::move(track)});
    }
  }
  return result;
}

void carry_visibility(const RawCharacter& source, const RawCharacter& target,
                      const WarningHandler& on_warning, std::span<RawClip> clips) {
  std::vector<JointIndex> twins = match_joints(source.joints, target.joints);
  // An exporter may have given a mesh a node of its own.
  for (const RawMesh& mesh : source.meshes) {
    const auto twin = std::ranges::find(target.meshes, mesh.name, &RawMesh::name);
    if (mesh.node != kNoJoint && twins[mesh.node] == kNoJoint && twin != target.meshes.end()) {
      twins[mesh.node] = twin->node;
    }
  }
  for (std::size_t index = 0; index < clips.size(); ++index) {
    std::vector<std::string_view> unmatched;
    for (const auto& [joint, track] : source.clips[index].visibility) {
      std::vector<RawVisibilityTrack>& own = clips[index].visibility;
      if (twins[joint] == kNoJoint) {
        unmatched.push_back(source.joints[joint].name);
      } else if (std::ranges::count(own, twins[joint], &RawVisibilityTrack::joint) == 0) {
        own.push_back({twins[joint], track});
      }
    }
    if (on_warning && !unmatched.empty()) {
      on_warning(fmt::format("clip '{}' hides or shows nodes that the model lacks: {}",
                             clips[index].name, quoted_list(unmatched)));
    }
  }
}

}  // namespace osteon
