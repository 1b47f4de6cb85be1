#include "animator/phase.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::animation {
namespace {

/// Without SSE4, std::floor is a call.
std::int64_t floor_of(double value) noexcept {
  value = std::clamp(value, -4 * kMaxPosition, 4 * kMaxPosition);
  const auto whole = static_cast<std::int64_t>(value);
  return static_cast<double>(whole) > value ? whole - 1 : whole;
}

bool is_odd(double lap) noexcept { return static_cast<std::int64_t>(lap) % 2 != 0; }

bool take_turns(std::span<const FootMarker> markers) noexcept {
  if (markers.size() == 2) {
    return markers[0].foot != markers[1].foot;
  }
  for (std::size_t index = 1; index < markers.size(); ++index) {
    if (markers[index].foot == markers[index - 1].foot) {
      return false;
    }
  }
  return markers.size() % 2 == 0;
}

/// Each half cycle lasts the weighted mean of the clips' own, so a clip alone keeps its rhythm.
double phase_after(const Pacings& pacings, double position, double seconds) noexcept {
  const double cycle = pacings.cycle_seconds;
  if (!(cycle > 0)) {
    return position;
  }
  const int direction = seconds < 0 ? -1 : 1;
  double left = std::abs(seconds);
  double halves = 2 * position;
  if (left > cycle) {
    const auto cycles = static_cast<double>(floor_of(left / cycle));
    halves += 2 * cycles * direction;
    left = std::clamp(left - cycles * cycle, 0.0, cycle);
  }
  constexpr int kMaxHalves = 16;
  std::int64_t half = floor_of(halves);
  for (int count = 0; count < kMaxHalves; ++count, half += direction) {
    double length = 0;
    for (std::size_t part = 0; part < pacings.count; ++part) {
      length += pacings.weights[part] * pacings.parts[part].half_seconds(half);
    }
    const auto end = static_cast<double>(direction > 0 ? half + 1 : half);
    const double to_end = std::abs(end - halves) * length;
    if (left < to_end) {
      return (halves + direction * left / length) / 2;
    }
    left -= to_end;
    halves = end;
  }
  return halves / 2 + direction * left / cycle;
}

}  // namespace

Pacing::Pacing(const format::Clip& clip, Loop loop, Sync sync) noexcept
    : clip_(&clip), marker_count_(0), loop_(loop), synced_(sync != Sync::kOff), runs_free_(false) {
  if (sync == Sync::kMarkers && loop_ == Loop::kRepeat && take_turns(clip.foot_markers.span())) {
    marker_count_ = clip.foot_markers.count;
    runs_free_ = marker_count_ == 0;
  }
}

Pacing::Step Pacing::step(std::int64_t half) const noexcept {
  const auto count = static_cast<std::int64_t>(marker_count_);
  const std::int64_t plant = half + (clip_->foot_markers[0].foot == Foot::kLeft ? 0 : 1);
  // Most clips have one cycle, and a shift is far cheaper than a division.
  const std::int64_t lap = count == 2 ? plant >> 1 : (plant - (plant < 0 ? count - 1 : 0)) / count;
  const auto index = static_cast<std::size_t>(plant - lap * count);
  const double start = clip_->foot_markers[index].time_seconds;
  const double end = index + 1 < marker_count_
                         ? clip_->foot_markers[index + 1].time_seconds
                         : clip_->foot_markers[0].time_seconds + duration_seconds();
  return {{static_cast<double>(lap), start}, end - start};
}

double Pacing::cycle_seconds() const noexcept {
  return marker_count_ <= 2 ? duration_seconds()
                            : 2 * duration_seconds() / static_cast<double>(marker_count_);
}

double Pacing::half_seconds(std::int64_t half) const noexcept {
  return marker_count_ == 0 ? duration_seconds() / 2 : step(half).seconds;
}

ClipTime Pacing::time_at(double position, double clock_seconds) const noexcept {
  if (duration_seconds() == 0) {
    return {};
  }
  if (marker_count_ > 0) {
    const std::int64_t half = floor_of(2 * position);
    const auto [start, length] = step(half);
    const double seconds = start.seconds + (2 * position - static_cast<double>(half)) * length;
    return seconds < duration_seconds() ? ClipTime{start.lap, seconds}
                                        : ClipTime{start.lap + 1, seconds - duration_seconds()};
  }
  double laps = position;
  if (runs_free_ || !synced_) {
    laps = (runs_free_ ? clock_seconds : position) / duration_seconds();
  }
  const double lap = loop_ == Loop::kOnce ? 0 : static_cast<double>(floor_of(laps));
  const double seconds = std::clamp(laps - lap, 0.0, 1.0) * duration_seconds();
  return {lap, loop_ == Loop::kPingPong && is_odd(lap) ? duration_seconds() - seconds : seconds};
}

TimeSpan Pacing::span(const ClipTime& from, const ClipTime& to, bool backward) const noexcept {
  return {.from_seconds = from.seconds,
          .to_seconds = to.seconds,
          .wraps = static_cast<std::uint64_t>(std::abs(to.lap - from.lap)),
          .loop = loop_,
          .backward = backward != (loop_ == Loop::kPingPong && is_odd(from.lap))};
}

double Pacing::phase_at(double seconds) const noexcept {
  for (std::int64_t half = -2; half <= marker_count_; ++half) {
    const auto [start, length] = step(half);
    const double into = seconds - start.lap * duration_seconds() - start.seconds;
    if (into >= 0 && into < length) {
      return (static_cast<double>(half & 1) + into / length) / 2;
    }
  }
  return 0;
}

Pacings::Pacings(const Mix& mix, Loop loop, Sync sync) noexcept : count(mix.part_count) {
  double in_step = 0;
  bool any_free = false;
  for (std::size_t part = 0; part < count; ++part) {
    parts[part] = Pacing(*mix.part_slots[part].clip.data, loop, sync);
    weights[part] = mix.part_slots[part].weight;
    any_free = any_free || parts[part].runs_free();
    in_step += parts[part].runs_free() ? 0 : weights[part];
  }
  for (std::size_t part = 0; any_free && in_step > 0 && part < count; ++part) {
    weights[part] = parts[part].runs_free() ? 0 : weights[part] / in_step;
  }
  for (std::size_t part = 0; part < count; ++part) {
    cycle_seconds += weights[part] * parts[part].cycle_seconds();
  }
}

double Pacings::position_after(double position, double seconds, Loop loop,
                               bool is_synced) const noexcept {
  const double next = is_synced ? phase_after(*this, position, seconds) : position + seconds;
  if (loop != Loop::kOnce) {
    return std::clamp(next, -kMaxPosition, kMaxPosition);
  }
  double longest = 0;
  for (std::size_t part = 0; part < count; ++part) {
    longest = std::max(longest, parts[part].duration_seconds());
  }
  return std::clamp(next, 0.0, is_synced ? 1 : std::min(longest, kMaxPosition));
}

}  // namespace osteon::animation
