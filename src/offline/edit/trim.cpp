#include <fmt/format.h>

#include <algorithm>

#include "osteon/edit.hpp"

namespace osteon {
namespace {

/// Keeps one key beyond each end, so that the curve between them does not change.
template <class T>
void trim_track(double start, double end, RawTrack<T>& track) {
  const auto& times = track.times;
  const auto first = std::max<std::ptrdiff_t>(
      std::upper_bound(times.begin(), times.end(), start) - times.begin() - 1, 0);
  const auto last = std::upper_bound(times.begin(), times.end(), end) - times.begin() + 1;
  const auto keep = [=](auto& keys) {
    if (!keys.empty()) {
      keys.erase(keys.begin() + std::min(last, std::ssize(keys)), keys.end());
      keys.erase(keys.begin(), keys.begin() + first);
    }
  };
  keep(track.times);
  keep(track.values);
  keep(track.in_tangents);
  keep(track.out_tangents);
  for (float& time : track.times) {
    time = static_cast<float>(time - start);
  }
}

template <class T>
void trim_moments(double start, double end, std::vector<T>& moments) {
  std::erase_if(moments,
                [=](const T& at) { return at.time_seconds < start || at.time_seconds > end; });
  for (T& moment : moments) {
    moment.time_seconds = static_cast<float>(moment.time_seconds - start);
  }
}

}  // namespace

void trim_clip(double start_seconds, double end_seconds, RawClip& clip) {
  // Rounded as key times are, so that a cut at a key falls on it.
  const double start = static_cast<float>(start_seconds);
  const double end = std::min(static_cast<float>(end_seconds), clip.duration_seconds);
  if (const bool is_inside = start >= 0 && start <= end; !is_inside) {
    throw Error(fmt::format("clip '{}' lasts {:g} s, so it has no part from {:g} s to {:g} s",
                            clip.name, clip.duration_seconds, start_seconds, end_seconds));
  }
  for (RawJointTracks& tracks : clip.joints) {
    trim_track(start, end, tracks.translation);
    trim_track(start, end, tracks.rotation);
    trim_track(start, end, tracks.scale);
  }
  for (RawChannelTrack& track : clip.channels) {
    trim_track(start, end, track.value);
  }
  for (RawVisibilityTrack& track : clip.visibility) {
    trim_track(start, end, track.value);
  }
  trim_track(start, end, clip.root_motion.translation);
  trim_track(start, end, clip.root_motion.rotation);
  for (RawEvent& event : clip.events) {
    if (event.end_seconds && *event.end_seconds >= start) {
      event.time_seconds = std::max(event.time_seconds, static_cast<float>(start));
      event.end_seconds = static_cast<float>(std::min<double>(*event.end_seconds, end) - start);
    }
  }
  trim_moments(start, end, clip.events);
  trim_moments(start, end, clip.foot_markers);
  clip.duration_seconds = static_cast<float>(end - start);
}

}  // namespace osteon
