#include "offline/bake/clip/curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "offline/raw/limits.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {
namespace {

glm::dvec4 widen(double value) { return {value, 0, 0, 0}; }
glm::dvec4 widen(const glm::dvec3& value) { return {value, 0}; }
glm::dvec4 widen(const glm::dquat& value) { return {value.x, value.y, value.z, value.w}; }

double largest_part(const Vec3& v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// Upper estimates, over the rest pose and a clip, for one joint.
struct Extent {
  double offset = 0;        // From its parent, in the parent's space.
  double scale = 0;         // Its own.
  double parent_scale = 1;  // From its parent's space to model space.
  double reach = 0;         // To the farthest probe that it moves, in its own space.
};

std::vector<Extent> find_extents(const RawCharacter& character, const Probes& probes,
                                 const RawClip& clip) {
  std::vector<Extent> extents;
  extents.reserve(character.joints.size());
  for (const RawJoint& joint : character.joints) {
    extents.push_back(
        {glm::length(to_glm(joint.rest.translation)), largest_part(joint.rest.scale)});
  }
  for (const RawJointTracks& tracks : clip.joints) {
    Extent& extent = extents[tracks.joint];
    for (const Vec3& translation : tracks.translation.values) {
      extent.offset = std::max(extent.offset, glm::length(to_glm(translation)));
    }
    for (const Vec3& scale : tracks.scale.values) {
      extent.scale = std::max(extent.scale, largest_part(scale));
    }
  }
  for (std::size_t joint = 0; joint < extents.size(); ++joint) {
    Extent& extent = extents[joint];
    extent.scale = std::max(extent.scale, largest_part(from_glm(probes.least_scales[joint])));
    if (const JointIndex parent = character.joints[joint].parent; parent != kNoJoint) {
      extent.parent_scale = extents[parent].parent_scale * extents[parent].scale;
    }
    extent.reach = std::max(probes.shell_radius / (extent.parent_scale * extent.scale),
                            probes.joints[joint].reach());
  }
  for (std::size_t joint = extents.size(); joint-- > 0;) {
    if (const JointIndex parent = character.joints[joint].parent; parent != kNoJoint) {
      const Extent& child = extents[joint];
      extents[parent].reach =
          std::max(extents[parent].reach, child.offset + child.scale * child.reach);
    }
  }
  return extents;
}

Curve channel_curve(const RawChannelTrack& track, std::size_t first_channel, double morph_leverage,
                    double max_error) {
  // A channel that moves no vertex is still kept to this share of its range.
  constexpr double kPrecision = 2e-4;
  const auto [low, high] = std::ranges::minmax(track.value.values);
  const double range = high > low ? static_cast<double>(high) - low : 1;
  const std::size_t group = track.channel - track.channel % layout::kChannelGroupFloats;
  return {.track = &track.value,
          .first_float = first_channel + track.channel,
          .group_row = (first_channel + group) / layout::kRowFloats,
          .leverage = std::max(morph_leverage, max_error / (kPrecision * range))};
}

template <class T>
RawTrack<T> resample(const RawTrack<T>& track, const std::vector<float>& times) {
  if (track.times.size() < 2) {
    return track;
  }
  RawTrack<T> result{.times = times};
  for (const float time : times) {
    result.values.push_back(from_glm(evaluate(track, time)));
  }
  return result;
}

}  // namespace

int Curve::width() const {
  constexpr int kWidths[] = {1, 3, 4};
  return kWidths[track.index()];
}

Interpolation Curve::interpolation() const {
  return std::visit([](const auto* keys) { return keys->interpolation; }, track);
}

std::span<const float> Curve::times() const {
  return std::visit([](const auto* keys) { return std::span<const float>(keys->times); }, track);
}

bool Curve::vanishes() const {
  if (!is_scale) {
    return false;
  }
  const std::vector<Vec3>& keys = std::get<const RawTrack<Vec3>*>(track)->values;
  return std::ranges::any_of(std::array{&Vec3::x, &Vec3::y, &Vec3::z}, [&](float Vec3::* part) {
    const auto zeros = std::ranges::count(keys, 0.0F, part);
    return zeros > 0 && zeros < std::ssize(keys);
  });
}

glm::dvec4 Curve::at(double time, Side side) const {
  return std::visit([=](const auto* keys) { return widen(evaluate(*keys, time, side)); }, track);
}

glm::dvec4 Curve::near(const glm::dvec4& value, const glm::dvec4& other) const {
  return is_rotation() && glm::dot(value, other) < 0 ? -value : value;
}

double Curve::distance(const glm::dvec4& a, const glm::dvec4& b) const {
  return glm::distance(near(a, b), b);
}

glm::dvec4 Curve::interpolate(const glm::dvec4& from, const glm::dvec4& to, double fraction) const {
  const glm::dvec4 chord = near(to, from) - from;
  if (!is_rotation()) {
    return from + chord * fraction;
  }
  // The series of SlerpPace, in runtime/kernels/key_interval.hpp.
  const double length = glm::dot(chord, chord);
  const double u = fraction - 0.5;
  const double pace = u * (u * u - 0.25) * length * (1.0 / 3 + (u * u + 0.25) * length * 2 / 15);
  return glm::normalize(from + chord * (fraction + pace));
}

std::vector<Curve> find_curves(const RawCharacter& character, const Probes& probes,
                               const RawClip& clip, double max_error) {
  const std::vector<Extent> extents = find_extents(character, probes, clip);
  std::vector<Curve> curves;
  for (const RawJointTracks& tracks : clip.joints) {
    const auto add = [&](const auto& track, std::size_t row, double leverage) {
      if (!track.times.empty()) {
        const std::size_t first = layout::joint_float(tracks.joint, row);
        curves.push_back({&track, tracks.joint, first, first / layout::kRowFloats, leverage,
                          row == layout::kScale});
      }
    };
    const Extent& extent = extents[tracks.joint];
    const double reach = extent.parent_scale * extent.reach;
    // A quaternion moves by half the angle.
    add(tracks.rotation, layout::kRotation, 2 * extent.scale * reach);
    add(tracks.translation, layout::kTranslation, extent.parent_scale);
    add(tracks.scale, layout::kScale, reach);
  }
  for (const RawChannelTrack& track : clip.channels) {
    if (!track.value.times.empty()) {
      // Errors of morph targets add up.
      const double leverage =
          2 * static_cast<double>(clip.channels.size()) * probes.morph_reach[track.channel];
      curves.push_back(channel_curve(track, layout::first_channel(character.joints.size()),
                                     leverage, max_error));
    }
  }
  std::ranges::sort(
      curves, {}, [](const Curve& curve) { return std::pair(curve.group_row, curve.first_float); });
  return curves;
}

double find_reach(const RawCharacter& character, const Probes& probes, const RawClip& clip) {
  const std::vector<Extent> extents = find_extents(character, probes, clip);
  double reach = 0;
  for (std::size_t joint = 0; joint < extents.size(); ++joint) {
    if (character.joints[joint].parent == kNoJoint) {
      reach = std::max(reach, extents[joint].offset + extents[joint].scale * extents[joint].reach);
    }
  }
  return reach;
}

RawClip resample(const RawClip& clip, double rate_hz) {
  // A duration that is a whole number of frames but for rounding gets no sliver at its end.
  const double intervals = std::max(1.0, std::ceil(clip.duration_seconds * rate_hz - 1e-2));
  std::size_t keyed = clip.channels.size();
  for (const RawJointTracks& tracks : clip.joints) {
    for (const auto* times :
         {&tracks.translation.times, &tracks.rotation.times, &tracks.scale.times}) {
      keyed += times->size() > 1 ? 1 : 0;
    }
  }
  check_key_count((intervals + 1) * static_cast<double>(keyed));
  if (keyed == 0) {
    return clip;
  }
  RawClip result{.name = clip.name,
                 .duration_seconds = clip.duration_seconds,
                 .events = clip.events,
                 .foot_markers = clip.foot_markers,
                 .root_motion = clip.root_motion};
  std::vector<float> times(static_cast<std::size_t>(intervals) + 1, clip.duration_seconds);
  for (std::size_t frame = 0; frame + 1 < times.size(); ++frame) {
    times[frame] = static_cast<float>(static_cast<double>(frame) / rate_hz);
  }
  for (const RawJointTracks& tracks : clip.joints) {
    result.joints.push_back({tracks.joint, resample(tracks.translation, times),
                             resample(tracks.rotation, times), resample(tracks.scale, times)});
  }
  for (const RawChannelTrack& track : clip.channels) {
    result.channels.push_back({track.channel, resample(track.value, times)});
  }
  return result;
}

}  // namespace osteon
