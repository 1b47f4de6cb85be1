#include "offline/import/frames.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace osteon {
namespace {

constexpr std::size_t kFewestFrames = 5;
/// Keys that are further apart may be an animator's, unless the file states that rate.
constexpr double kLowestRateHz = 20;
constexpr double kJitter = 0.05;

template <class T>
void straighten(RawTrack<T>& track) {
  if (track.interpolation != Interpolation::kCubic) {
    return;
  }
  const std::vector<double> times(track.times.begin(), track.times.end());
  const double frame = frame_seconds(times, 0);
  const auto skips = [&](double a, double b) { return b - a > 1.5 * frame; };
  if (frame > 0 && std::ranges::adjacent_find(times, skips) == times.end()) {
    track = {.times = std::move(track.times), .values = std::move(track.values)};
  }
}

}  // namespace

double frame_seconds(std::span<const double> times, double stated_rate_hz) {
  if (times.size() < kFewestFrames) {
    return 0;
  }
  std::vector<double> gaps(times.size() - 1);
  std::ranges::transform(times.subspan(1), times, gaps.begin(), std::minus());
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  const double gap = *middle;
  const auto regular = std::ranges::count_if(
      gaps, [&](double each) { return std::abs(each - gap) < kJitter * gap; });
  const double stated_frames = gap * stated_rate_hz;
  const double whole = std::round(stated_frames);
  const bool is_on_frames = whole >= 1 && std::abs(stated_frames - whole) < kJitter;
  const bool is_dense = gap * kLowestRateHz < 1 + kJitter || (is_on_frames && whole == 1);
  if (!is_dense || 2 * regular < std::ssize(gaps)) {
    return 0;
  }
  return is_on_frames ? gap / whole : gap;
}

void straighten_frames(RawClip& clip) {
  for (RawJointTracks& tracks : clip.joints) {
    straighten(tracks.translation);
    straighten(tracks.rotation);
    straighten(tracks.scale);
  }
  for (RawChannelTrack& track : clip.channels) {
    straighten(track.value);
  }
}

}  // namespace osteon
