#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "offline/edit/combine/binding.hpp"
#include "offline/edit/combine/restate.hpp"
#include "offline/edit/combine/scene_tracks.hpp"
#include "offline/edit/retarget/retargeter.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/loose_clips.hpp"
#include "offline/raw/names.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/rig/names.hpp"
#include "offline/rig/unfold.hpp"
#include "osteon/combine.hpp"

namespace osteon {
namespace {

/// The rate at which the motion of a node that the model lacks is folded into the joint below it.
constexpr double kFoldingRateHz = 120;

/// `track` through an affine map. Without keys it holds the source's rest value, unless the target
/// rests there too.
template <class T, class Map>
RawTrack<T> map_track(RawTrack<T> track, const T& source_rest, const T& target_rest,
                      const Map& map) {
  if (track.times.empty()) {
    const auto value = map(to_glm(source_rest));
    const bool is_same = glm::length(value - to_glm(target_rest)) <= 1e-6 * glm::length(value);
    return is_same ? RawTrack<T>{} : RawTrack<T>{.times = {0}, .values = {from_glm(value)}};
  }
  map_keys(map, track);
  return track;
}

RawJointTracks reframe(const Reframing& change, const RawJointTracks& tracks, const Transform& from,
                       const Transform& to) {
  return {.translation = map_track(tracks.translation, from.translation, to.translation,
                                   [&](const glm::dvec3& v) { return change.before.point(v); }),
          .rotation = map_track(tracks.rotation, from.rotation, to.rotation,
                                [&](const glm::dquat& q) { return change.rotation(q); }),
          .scale = map_track(tracks.scale, from.scale, to.scale,
                             [&](const glm::dvec3& v) { return change.scale(v); })};
}

/// The same travel in the space that `world` leads to.
RawRootMotion reframe(const Similarity& world, const RawRootMotion& motion) {
  if (motion.empty()) {
    return {};
  }
  const auto path = [&](double time, Side side) {
    return world.carry(evaluate(motion, time, side));
  };
  std::vector<float> times;
  add_key_times(motion, times);
  RawRootMotion result;
  store_keys(fit_keys(path, times, std::max(std::ranges::max(times), 0.0F), kFaithful), result);
  return result;
}

/// Samples `joint` together with the moving nodes above it; `part` holds just their tracks.
RawJointTracks fold(const RawClip& part, JointIndex joint, const BoundJoint& bound,
                    SourcePose pose) {
  const double steps = std::ceil(part.duration_seconds * kFoldingRateHz);
  check_key_count(3 * steps);
  std::set<float> times{part.duration_seconds};
  for (int step = 0; step < steps; ++step) {
    times.insert(from_glm(step / kFoldingRateHz));
  }
  for (const RawJointTracks& tracks : part.joints) {
    for (const auto* keys :
         {&tracks.translation.times, &tracks.rotation.times, &tracks.scale.times}) {
      times.insert(keys->begin(), keys->end());
    }
  }
  RawJointTracks result;
  const auto add_key = [](float time, const auto& value, auto& track) {
    if (track.times.empty() || track.times.back() != time || track.values.back() != value) {
      track.times.push_back(time);
      track.values.push_back(value);
    }
  };
  for (const float time : times) {
    for (const Side side : {Side::kBefore, Side::kAfter}) {
      apply_clip(part, time, side, pose);
      const SourceTransform local = bound.reframing(pose)(pose.joints[joint]);
      add_key(time, from_glm(local.translation), result.translation);
      add_key(time, from_glm(local.rotation), result.rotation);
      add_key(time, from_glm(local.scale), result.scale);
    }
  }
  return result;
}

RawClip without_tracks(const RawClip& clip, const Similarity& world) {
  return {.name = clip.name,
          .duration_seconds = clip.duration_seconds,
          .events = clip.events,
          .foot_markers = clip.foot_markers,
          .root_motion = reframe(world, clip.root_motion)};
}

std::vector<RawChannelTrack> carry_channels(const RawClip& clip, const RawCharacter& source,
                                            const RawCharacter& target,
                                            std::vector<const RawChannelTrack*>& unmatched) {
  const std::vector<ChannelIndex> drivers = match_channels(target, source);
  std::vector<RawChannelTrack> result;
  for (const RawChannelTrack& track : clip.channels) {
    const std::size_t before = result.size();
    for (std::size_t channel = 0; channel < drivers.size(); ++channel) {
      if (drivers[channel] == track.channel) {
        result.push_back({static_cast<ChannelIndex>(channel), track.value});
      }
    }
    if (result.size() == before) {
      unmatched.push_back(&track);
    }
  }
  return result;
}

/// Carries clips between two files of one rig.
class ClipCarrier {
 public:
  ClipCarrier(const RawCharacter& source, const Binding& binding, const RawCharacter& target)
      : source_(source), binding_(binding), target_(target) {}

  RawClip carry(const RawClip& clip, const WarningHandler& on_warning) const {
    RawClip result = without_tracks(clip, binding_.world);
    std::vector<std::string_view> unmatched;
    carry_joints(clip, result, unmatched);
    const std::size_t unmatched_joints = unmatched.size();
    std::vector<const RawChannelTrack*> channels;
    result.channels = carry_channels(clip, source_, target_, channels);
    for (const RawChannelTrack* track : channels) {
      unmatched.push_back(source_.channels[track->channel].name);
    }
    if (unmatched.empty()) {
      return result;
    }
    // A root's name alone is no match, unless the clip is about nothing else.
    const bool moves_body = binding_.reaches_body && unmatched_joints < clip.joints.size();
    if (!moves_body && result.channels.empty()) {
      throw Error(fmt::format("clip '{}' matches nothing in the model; it moves {}", clip.name,
                              quoted_list(unmatched)));
    }
    if (on_warning) {
      on_warning(
          fmt::format("clip '{}': these tracks match nothing in the model and are left out: {}",
                      clip.name, quoted_list(unmatched)));
    }
    return result;
  }

 private:
  void carry_joints(const RawClip& clip, RawClip& result,
                    std::vector<std::string_view>& unmatched) const {
    const RawJointTracks none;
    std::vector<const RawJointTracks*> tracks_of(source_.joints.size(), &none);
    for (const RawJointTracks& tracks : clip.joints) {
      tracks_of[tracks.joint] = &tracks;
    }
    SourcePose start = rest_pose(source_);
    apply_clip(clip, 0, Side::kAfter, start);
    std::vector<bool> is_used(source_.joints.size());
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(source_.joints.size()); ++joint) {
      const BoundJoint& bound = binding_.joints[joint];
      if (bound.twin == kNoJoint) {
        continue;
      }
      is_used[joint] = true;
      RawClip part{.duration_seconds = clip.duration_seconds};
      for (const JointIndex skipped : bound.skipped) {
        is_used[skipped] = true;
        const RawJointTracks& above = *tracks_of[skipped];
        if (varies(above.translation) || varies(above.rotation) || varies(above.scale)) {
          part.joints.push_back(above);
        }
      }
      RawJointTracks tracks;
      if (part.joints.empty()) {
        tracks = reframe(bound.reframing(start), *tracks_of[joint], source_.joints[joint].rest,
                         target_.joints[bound.twin].rest);
      } else {
        part.joints.push_back(*tracks_of[joint]);
        tracks = fold(part, joint, bound, start);
      }
      tracks.joint = bound.twin;
      result.joints.push_back(std::move(tracks));
    }
    for (const RawJointTracks& tracks : clip.joints) {
      if (!is_used[tracks.joint]) {
        unmatched.push_back(source_.joints[tracks.joint].name);
      }
    }
  }

  const RawCharacter& source_;
  const Binding& binding_;
  const RawCharacter& target_;
};

/// The joints whose pose the clips give: those that they key, and if that is only the top of the
/// rig, the body that rests below it.
std::vector<bool> posed_joints(const RawCharacter& source, const std::vector<bool>& keyed) {
  const std::vector<RawJoint>& joints = source.joints;
  const auto last = std::find(keyed.rbegin(), keyed.rend(), true);
  if (last == keyed.rend()) {
    return keyed;
  }
  const auto lowest = static_cast<JointIndex>(keyed.rend() - last - 1);
  std::vector<bool> posed(joints.size());
  for (JointIndex joint = lowest; joint != kNoJoint; joint = joints[joint].parent) {
    posed[joint] = keyed[joint];
  }
  if (posed != keyed) {
    return keyed;
  }
  std::vector<bool> is_below(joints.size());
  for (std::size_t joint = lowest; joint < joints.size(); ++joint) {
    const JointIndex parent = joints[joint].parent;
    is_below[joint] = parent == lowest || (parent != kNoJoint && is_below[parent]);
    // A lone node under the root holds a mesh, a camera or a light.
    if (is_below[joint] && parent != lowest) {
      posed[joint] = posed[parent] = true;
    }
  }
  return 2 * std::count(is_below.begin(), is_below.end(), true) > std::ssize(joints) ? posed
                                                                                     : keyed;
}

/// Whether a joint that sits elsewhere changes the body's proportions, as no helper or eyebrow
/// does.
bool changes_proportions(const RawCharacter& source, const RigMap& map,
                         std::span<const Displaced> displaced) {
  constexpr double kSlightShare = 0.01;
  const JointIndex hips = source_humanoid(map).hips;
  return std::ranges::any_of(map.pairs, [&](const JointPair& pair) {
    for (JointIndex joint = pair.source; joint != kNoJoint && joint != hips;
         joint = source.joints[joint].parent) {
      if (const auto found = std::ranges::find(displaced, joint, &Displaced::joint);
          found != displaced.end() && found->share > kSlightShare) {
        return true;
      }
    }
    return false;
  });
}

/// The map by which the clips must be retargeted, or none if binding by name serves.
std::optional<RigMap> choose_map(const RawCharacter& source, const std::vector<bool>& keyed,
                                 const std::vector<bool>& posed, const Binding& binding,
                                 const RawCharacter& target) {
  const auto is_lost = [&](JointIndex joint) {
    return joint != kNoJoint && posed[joint] && binding.joints[joint].twin == kNoJoint;
  };
  const bool agrees = binding.disagreement.empty() || !binding.displaced.empty();
  bool loses_pose = false;
  bool loses_tracks = false;
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(keyed.size()); ++joint) {
    loses_pose = loses_pose || is_lost(joint);
    loses_tracks = loses_tracks || (is_lost(joint) && keyed[joint]);
  }
  if (binding.disagreement.empty() && !loses_pose) {
    return std::nullopt;
  }
  RigMap map;
  try {
    map = find_rig_map(source, target);
  } catch (const Error& error) {
    if (agrees && (!loses_tracks || binding.reaches_body || !source.channels.empty())) {
      return std::nullopt;
    }
    const std::string cause =
        agrees ? fmt::format("clip '{}' matches nothing in the model", source.clips[0].name)
               : "its clips are for another skeleton: " + binding.disagreement;
    throw Error(fmt::format("{}; {}", cause, error.what()));
  }
  // Two rigs that share few names have little to disagree about.
  const bool loses_parts = std::ranges::any_of(map.pairs, [&](const JointPair& pair) {
    return pair.target != kNoJoint && is_lost(pair.source);
  });
  return agrees && !loses_parts && !changes_proportions(source, map, binding.displaced)
             ? std::nullopt
             : std::optional(map);
}

/// Whether `map` takes a rig to itself, so that binding by name does the same and loses nothing.
bool is_identity(const RigMap& map, const RawCharacter& source, const RawCharacter& target) {
  const auto is_same = [](const RawJoint& a, const RawJoint& b) {
    return a.name == b.name && a.parent == b.parent && a.rest == b.rest && a.inherit == b.inherit;
  };
  return std::ranges::equal(source.joints, target.joints, is_same) &&
         target_humanoid(map).hips != kNoJoint &&
         std::ranges::all_of(map.pairs, [](auto& pair) { return pair.source == pair.target; });
}

void report_displaced(const RawCharacter& source, const Binding& binding,
                      const WarningHandler& on_warning) {
  std::vector<std::string_view> names(binding.displaced.size());
  std::ranges::transform(binding.displaced, names.begin(), [&](const Displaced& each) {
    return std::string_view(source.joints[each.joint].name);
  });
  if (on_warning && !names.empty()) {
    on_warning("its clips hold these joints elsewhere than the model does: " + quoted_list(names));
  }
}

void report_losses(const RawClip& clip, const Losses& losses,
                   std::span<const std::string_view> channels, const WarningHandler& on_warning) {
  std::vector<std::string> phrases;
  const auto add = [&](std::string_view what, std::span<const std::string_view> names) {
    if (!names.empty()) {
      phrases.push_back(fmt::format("the {} of {}", what, quoted_list(names)));
    }
  };
  add("motion", losses.motions);
  add("translation", losses.translations);
  add("scale", losses.scales);
  add("morph weight", channels);
  if (on_warning && !phrases.empty()) {
    on_warning(
        fmt::format("clip '{}': retargeting leaves out {}", clip.name, fmt::join(phrases, "; ")));
  }
}

std::vector<RawClip> clips_for_another_rig(const RawCharacter& source, const RawCharacter& target,
                                           const Retargeter& retargeter,
                                           const WarningHandler& on_warning) {
  std::vector<RawClip> clips;
  clips.reserve(source.clips.size());
  for (const RawClip& clip : source.clips) {
    RawClip& result = clips.emplace_back(without_tracks(clip, retargeter.world()));
    std::vector<const RawChannelTrack*> unmatched;
    result.joints = retargeter.tracks(clip);
    result.channels = carry_channels(clip, source, target, unmatched);
    std::vector<std::string_view> channels;
    for (const RawChannelTrack* track : unmatched) {
      if (varies(track->value)) {
        channels.push_back(source.channels[track->channel].name);
      }
    }
    report_losses(clip, retargeter.losses(clip), channels, on_warning);
  }
  return clips;
}

}  // namespace

void add_clips(const RawCharacter& source, RawCharacter& character,
               const WarningHandler& on_warning, const RetargetOptions& retargeting) {
  if (source.clips.empty()) {
    throw Error("the file has no clips");
  }
  if (has_loose_clips(source)) {
    if (retargeting.map) {
      throw Error("its clips cannot be retargeted, since it has no skeleton");
    }
    std::ranges::move(attach_loose_clips(source, character, on_warning),
                      std::back_inserter(character.clips));
    return;
  }
  if (const std::optional<RawCharacter> restated = with_mirror_axes_of(character, source)) {
    add_clips(*restated, character, on_warning, retargeting);
    return;
  }
  if (const std::optional<RawCharacter> mixed = with_expressions_of(character, source)) {
    add_clips(*mixed, character, on_warning, retargeting);
    return;
  }
  std::vector<bool> keyed(source.joints.size());
  for (const RawClip& clip : source.clips) {
    for (const RawJointTracks& tracks : clip.joints) {
      keyed[tracks.joint] = true;
    }
  }
  const std::vector<bool> posed = posed_joints(source, keyed);
  const std::optional<RawCharacter> whole = with_keyed_bones(source);
  const RawCharacter& body = whole ? *whole : source;
  const Binding binding = bind_rig(body, posed, character);
  const std::optional<RigMap> map =
      retargeting.map ? retargeting.map : choose_map(source, keyed, posed, binding, character);
  if (map && retargeting.on_map) {
    retargeting.on_map(*map);
  }
  std::vector<RawClip> clips;
  if (!map || (binding.disagreement.empty() && is_identity(*map, source, character))) {
    report_unit(binding, on_warning);
    report_displaced(source, binding, on_warning);
    const ClipCarrier carrier(body, binding, character);
    clips.reserve(source.clips.size());
    for (const RawClip& clip : source.clips) {
      clips.push_back(carrier.carry(clip, on_warning));
    }
    for (std::size_t joint = 0; joint < character.joints.size(); ++joint) {
      character.joints[joint].inherit = binding.inherit_modes[joint];
    }
  } else {
    const Retargeter retargeter(source, character, *map, retargeting.correct_feet);
    clips = clips_for_another_rig(source, character, retargeter, on_warning);
  }
  carry_visibility(source, character, on_warning, clips);
  std::ranges::move(clips, std::back_inserter(character.clips));
}

}  // namespace osteon
