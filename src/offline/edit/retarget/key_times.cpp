#include "offline/edit/retarget/key_times.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "offline/raw/limits.hpp"

namespace osteon {
namespace {

constexpr double kLeastRateHz = 23.9;
constexpr double kMostRateHz = 250;
constexpr double kOffGridRateHz = 60;
constexpr double kFrameSlack = 0.02;

struct Keys {
  std::set<float> times;
  std::set<float> jumps;

  template <class T>
  void add(const RawTrack<T>& track, float duration) {
    for (std::size_t key = 1; key < track.times.size(); ++key) {
      const float time = track.times[key];
      if (time <= 0 || time > duration || track.values[key] == track.values[key - 1]) {
        continue;
      }
      times.insert(time);
      if (track.interpolation == Interpolation::kStep || time == track.times[key - 1]) {
        jumps.insert(time);
      }
    }
  }
};

/// The slowest rate with a frame at each of `times`, if any is in the range that films use.
double frame_rate(const std::set<float>& times) {
  const auto fits = [&](double rate) {
    return std::ranges::all_of(
        times, [&](float time) { return std::abs(std::remainder(time * rate, 1)) < kFrameSlack; });
  };
  for (const double rate : {30.0, 24.0, 25.0, 48.0, 50.0, 60.0, 100.0, 120.0}) {
    if (fits(rate)) {
      return rate;
    }
  }
  const double own = static_cast<double>(times.size()) / *times.rbegin();
  return own < kMostRateHz && fits(own) ? own * std::ceil(kLeastRateHz / own) : kOffGridRateHz;
}

}  // namespace

std::vector<KeyTime> retargeting_times(const RawClip& clip) {
  const float duration = clip.duration_seconds;
  Keys keys;
  for (const RawJointTracks& tracks : clip.joints) {
    keys.add(tracks.translation, duration);
    keys.add(tracks.rotation, duration);
  }
  const double rate = frame_rate(keys.times);
  check_key_count(duration * rate * static_cast<double>(clip.joints.size() + 1));
  std::set<float> times = keys.jumps;
  times.insert({0, duration});
  for (int frame = 1; frame < duration * rate - kFrameSlack; ++frame) {
    // The source's own time, where it has one, keeps a key from doubling a jump.
    const auto own = keys.times.lower_bound(from_glm((frame - kFrameSlack) / rate));
    const bool has_own = own != keys.times.end() && *own * rate < frame + kFrameSlack;
    times.insert(has_own ? *own : from_glm(frame / rate));
  }
  std::vector<KeyTime> result;
  result.reserve(times.size() + keys.jumps.size());
  for (const float time : times) {
    if (keys.jumps.contains(time)) {
      result.push_back({time, Side::kBefore});
    }
    result.push_back({time, Side::kAfter});
  }
  return result;
}

}  // namespace osteon
