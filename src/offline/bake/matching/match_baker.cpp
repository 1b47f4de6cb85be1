#include "offline/bake/matching/match_baker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/bake/matching/match_index.hpp"
#include "offline/bake/parallel.hpp"
#include "offline/edit/locomotion/capture.hpp"
#include "offline/raw/graph/resolve.hpp"
#include "offline/raw/limits.hpp"

namespace osteon::matching {
namespace {

constexpr double kFrameSeconds = 1.0 / format::kMatchFrameRate;
constexpr double kShortestTake = 0.5;

struct Take {
  std::vector<std::vector<double>> features{};  // For each frame.
  std::vector<bool> is_searched{};
  bool is_cycle = false;
};

/// A take that stops in mid-stride is taken to go on, since its end is no halt.
RigidTransform root_even_after_end(const Stroll& stroll, bool is_cycle, double time) {
  constexpr double kTailSeconds = 0.2;
  const double end = stroll.clip.duration_seconds;
  if (time <= end) {
    return stroll.root_at(time);
  }
  const RigidTransform last = stroll.root_at(end);
  if (is_cycle) {
    return last * root_even_after_end(stroll, is_cycle, time - end);
  }
  const glm::dvec3 tail = last.translation - stroll.root_at(end - kTailSeconds).translation;
  return {last.translation + tail * ((time - end) / kTailSeconds), last.rotation};
}

/// The features of one frame. Only the time from `start` on is sound.
std::vector<double> features_at(const Walker& walker, const Stroll& stroll, bool is_cycle,
                                std::span<const Chain> joints, double start, double time) {
  const double end = stroll.clip.duration_seconds;
  time = std::clamp(time, start, end);
  const RigidTransform undo = stroll.root_at(time).inverse();
  std::vector<double> features(format::kFirstHips);
  for (std::size_t point = 0; point < format::kPathPoints; ++point) {
    const double then = time + static_cast<double>(point + 1) / format::kPathPoints;
    const RigidTransform ahead = undo * root_even_after_end(stroll, is_cycle, then);
    const glm::dvec2 position = walker.on_ground(ahead.translation);
    const glm::dvec2 facing = walker.on_ground(ahead.rotation * walker.forward);
    for (int axis = 0; axis < 2; ++axis) {
      features[2 * point + static_cast<std::size_t>(axis)] = position[axis];
      features[format::kFirstFacing + 2 * point + static_cast<std::size_t>(axis)] = facing[axis];
    }
  }
  const auto add = [&](const glm::dvec3& v) {
    features.insert(features.end(), {glm::dot(v, walker.side), glm::dot(v, walker.forward),
                                     glm::dot(v, walker.up)});
  };
  const double before = std::max(time - kFrameSeconds / 2, start);
  const double after = std::min(time + kFrameSeconds / 2, end);
  const auto velocity = [&](const Chain& joint) {
    return undo.rotation * (stroll.position_at(joint, after) - stroll.position_at(joint, before)) /
           (after - before);
  };
  add(velocity(joints[0]));
  for (const Chain& joint : joints.subspan(1)) {
    add(joint.at(time).position());
  }
  for (const Chain& joint : joints.subspan(1)) {
    add(velocity(joint));
  }
  return features;
}

/// `joints` are the hips and then those that are matched. It has no frames if it cannot be used.
Take study(const Walker& walker, const RawClip& clip, std::span<const JointIndex> joints) {
  const Stroll stroll{clip};
  const double end = clip.duration_seconds;
  const std::vector<double> jumps = walker.find_jumps(clip);
  const double start = sound_start(jumps);
  Take take{.is_cycle = walker.is_cycle(clip)};
  if (end - start < kShortestTake && !take.is_cycle) {
    return take;
  }
  std::vector<Chain> chains;
  for (const JointIndex joint : joints) {
    chains.emplace_back(walker.character, clip, joint);
  }
  // A jump needs time to fade. A long take can spare the whole second that its path is guessed for.
  const double last_landing = take.is_cycle ? end : end - std::clamp(end / 8, 0.3, 1.0);
  for (std::size_t frame = 0; static_cast<double>(frame) * kFrameSeconds <= end; ++frame) {
    const double time = static_cast<double>(frame) * kFrameSeconds;
    const auto next_jump = std::ranges::upper_bound(jumps, time - kFrameSeconds);
    take.features.push_back(features_at(walker, stroll, take.is_cycle, chains, start, time));
    take.is_searched.push_back(time >= start && time <= last_landing &&
                               (next_jump == jumps.end() || *next_jump > time + 1));
  }
  return std::ranges::count(take.is_searched, true) > 0 ? take : Take{};
}

/// Centres each feature, and divides each group by the mean of its standard deviations.
std::vector<format::FeatureScale> find_scales(std::span<const Take> takes, std::size_t joint_count,
                                              const format::MatchSettings& settings, double metre) {
  const std::size_t count = format::kFirstJoint + 6 * joint_count;
  std::vector<double> sums(count);
  std::vector<double> squares(count);
  double frames = 0;
  for (const Take& take : takes) {
    for (std::size_t frame = 0; frame < take.features.size(); ++frame) {
      for (std::size_t index = 0; take.is_searched[frame] && index < count; ++index) {
        sums[index] += take.features[frame][index];
        squares[index] += take.features[frame][index] * take.features[frame][index];
      }
      frames += take.is_searched[frame] ? 1 : 0;
    }
  }
  std::vector<format::FeatureScale> scales;
  // A library with hardly any spread, such as one that never turns, must not magnify its noise.
  const auto add_group = [&](std::size_t size, float weight, double least_spread) {
    double spread = 0;
    for (std::size_t index = scales.size(); index < scales.size() + size; ++index) {
      sums[index] /= frames;
      spread += std::sqrt(std::max(squares[index] / frames - sums[index] * sums[index], 0.0));
    }
    spread = std::max(spread / static_cast<double>(size), least_spread);
    for (std::size_t left = size; left > 0; --left) {
      scales.push_back(
          {from_glm(sums[scales.size()]), from_glm(format::kFeatureSteps * weight / spread)});
    }
  };
  add_group(2 * format::kPathPoints, settings.path_weight, 0.2 * metre);
  add_group(2 * format::kPathPoints, settings.facing_weight, 0.2);
  add_group(3, settings.hips_weight, 0.2 * metre);
  for (std::size_t joint = 0; joint < joint_count; ++joint) {
    add_group(3, settings.position_weight, 0.04 * metre);
  }
  for (std::size_t joint = 0; joint < joint_count; ++joint) {
    add_group(3, settings.velocity_weight, 0.2 * metre);
  }
  return scales;
}

/// What a library lacks for a character to stand and to go. Empty if nothing.
std::string_view find_lack(std::span<const Take> takes, double metre) {
  constexpr std::size_t kInASecond = 2 * (format::kPathPoints - 1);
  bool stands = false;
  bool travels = false;
  for (const Take& take : takes) {
    for (const std::vector<double>& frame : take.features) {
      const double way = std::hypot(frame[kInASecond], frame[kInASecond + 1]) / metre;
      stands = stands || way < 0.05;
      travels = travels || way > 0.25;
    }
  }
  if (!travels) {
    return "none of its clips travels; give those that play in place a pace (--pace-clip)";
  }
  return stands ? "" : "none of its clips stands still, so the character never will; add an idle";
}

Library gather(const RawCharacter& character, const ResolvedGraph& graph, std::uint32_t node,
               const BakeOptions& options) {
  const auto settings = graph.settings_of<format::MatchSettings>(node);
  const Walker walker(character);
  std::vector<JointIndex> joints = {walker.hips};
  for (const std::uint32_t joint : graph.list(settings.joints)) {
    joints.push_back(static_cast<JointIndex>(joint));
  }
  if (joints.size() == 1) {
    if (!walker.legs) {
      throw Error("it finds no feet to match; list some joints as its \"joints\"");
    }
    joints.insert(joints.end(), {walker.legs->feet[0].ankle, walker.legs->feet[1].ankle});
  }
  const std::span<const std::uint32_t> clips = graph.list(settings.clips);
  std::vector<Take> takes(clips.size());
  for_each_index(options.executor, clips.size(), [&](std::size_t index) {
    takes[index] = study(walker, character.clips[clips[index]], joints);
  });
  Library library{node, from_glm(walker.metre),
                  find_scales(takes, joints.size() - 1, settings, walker.metre)};
  const std::span<const std::uint32_t> tagged = graph.list(settings.tags);
  for (std::size_t index = 0; index < takes.size(); ++index) {
    const RawClip& clip = character.clips[clips[index]];
    if (takes[index].features.empty()) {
      if (options.on_warning) {
        options.on_warning(fmt::format(
            "clip '{}' cannot be matched: {}", clip.name,
            clip.duration_seconds < kShortestTake + 0.1
                ? "it is too short, and needs over half a second"
                : "its joints jump from place to place, and never move smoothly for a second"));
      }
      continue;
    }
    const std::uint32_t tags = format::tag_bits(
        tagged,
        [&](std::uint32_t /*parameter*/, std::uint32_t own) { return own == clips[index]; });
    library.takes.push_back({clips[index], static_cast<std::uint32_t>(library.frames.size()),
                             takes[index].is_cycle ? 1U : 0U});
    for (std::size_t frame = 0; frame < takes[index].features.size(); ++frame) {
      IndexedFrame& own = library.frames.emplace_back();
      std::ranges::transform(
          library.scales, takes[index].features[frame], own.features.begin(),
          [](const auto& scale, double value) { return quantize(scale, from_glm(value)); });
      own.tags = takes[index].is_searched[frame] ? std::optional(tags) : std::nullopt;
    }
  }
  if (library.takes.empty()) {
    throw Error("none of its clips moves smoothly for long enough to be matched");
  }
  if (const std::string_view lack = find_lack(takes, walker.metre);
      !lack.empty() && options.on_warning) {
    options.on_warning(fmt::format("state '{}': {}", graph.node_names[node], lack));
  }
  return library;
}

}  // namespace

void bake_databases(const RawCharacter& character, const BakeOptions& options,
                    std::vector<BakedSection>& sections) {
  const ResolvedGraph graph = resolve_graph(character.graph, character);
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
    try {
      if (graph.nodes[node].kind == format::NodeKind::kMatch) {
        sections.push_back({.type = format::SectionType::kMatch,
                            .bytes = write_database(gather(character, graph, node, options)),
                            .required = false});
      }
    } catch (const Error& error) {
      throw Error(fmt::format("state '{}': {}", graph.node_names[node], error.what()));
    }
  }
}

}  // namespace osteon::matching
