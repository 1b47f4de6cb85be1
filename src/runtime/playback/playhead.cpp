#include <algorithm>
#include <cmath>

#include "osteon/playback.hpp"

namespace osteon {
namespace {

/// Beyond this, a double no longer counts whole wraps.
constexpr double kMaxWraps = 0x1p53;

/// Removes the rounding error of a sum, so that ten steps of 0.1 reach 1. Every common frame time
/// and every short decimal is a whole number of these ticks.
double snap(double seconds) noexcept {
  constexpr double kTicksPerSecond = 705'600'000;
  constexpr double kLongest = 1e6;
  const double size = std::abs(seconds);
  if (!(size < kLongest)) {
    return seconds;
  }
  const auto ticks = static_cast<std::int64_t>(size * kTicksPerSecond + 0.25);
  const double nearest = static_cast<double>(ticks) / kTicksPerSecond;
  return std::abs(nearest - size) <= 1e-15 * size ? std::copysign(nearest, seconds) : seconds;
}

}  // namespace

TimeSpan Playhead::advance(double step_seconds, double duration_seconds, Loop loop) noexcept {
  const double duration = duration_seconds > 0 ? duration_seconds : 0;
  const double from = time_seconds > 0 ? std::min(time_seconds, duration) : 0;
  TimeSpan span{.from_seconds = from, .to_seconds = from, .loop = loop};
  if (step_seconds == 0 || !std::isfinite(step_seconds)) {
    return span;
  }
  const double step = loop == Loop::kPingPong && returning ? -step_seconds : step_seconds;
  span.backward = step < 0;
  span.began = !started;
  started = true;

  double to = snap(from + step);
  const double overshoot = span.backward ? -to : to - duration;
  if (loop != Loop::kOnce && duration > 0 && overshoot >= 0) {
    const double rest = std::fmod(overshoot, duration);  // Exact, so the same on every machine.
    const double laps = std::floor((overshoot - rest) / duration + 0.5);
    span.wraps = 1 + static_cast<std::uint64_t>(laps < kMaxWraps ? laps : kMaxWraps);
    const bool turned = loop == Loop::kPingPong && span.wraps % 2 == 1;
    returning = returning != turned;
    to = span.backward != turned ? duration - rest : rest;
  }
  time_seconds = span.to_seconds = std::clamp(to, 0.0, duration);
  return span;
}

}  // namespace osteon
