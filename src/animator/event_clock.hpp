#pragma once

#include <cstdint>

#include "osteon/playback.hpp"

namespace osteon::animation {

/// Tells how far through a span each of its events lies, so that several clips' can be merged.
class EventClock {
 public:
  EventClock(const TimeSpan& span, double duration_seconds) noexcept
      : span_(span), duration_(duration_seconds) {}

  /// From 0 to 1. Takes every event of the span, in order.
  float progress(const Event& event) noexcept {
    // An event that comes again at the same time has been round the clip.
    const bool again = event.time_seconds == first_here_.time_seconds &&
                       event.name.data() == first_here_.name.data();
    while (wraps_ < span_.wraps &&
           (distance(wraps_, event.time_seconds) < reached_ ||
            (again && distance(wraps_, event.time_seconds) == reached_) ||
            (!span_.began && distance(wraps_, event.time_seconds) == 0 && wraps_ == 0))) {
      ++wraps_;
    }
    const double here = distance(wraps_, event.time_seconds);
    if (here != reached_ || first_here_.name.data() == nullptr) {
      first_here_ = event;
    }
    reached_ = here;
    const double whole = distance(span_.wraps, span_.to_seconds);
    return whole > 0 ? static_cast<float>(here / whole) : 0;
  }

 private:
  /// The seconds played from the span's start to a time in the pass after `wraps` wraps.
  [[nodiscard]] double distance(std::uint64_t wraps, double seconds) const noexcept {
    const bool turned = span_.loop == Loop::kPingPong && wraps % 2 == 1;
    const double start = span_.backward ? duration_ - span_.from_seconds : span_.from_seconds;
    const double along = span_.backward != turned ? duration_ - seconds : seconds;
    return static_cast<double>(wraps) * duration_ + along - start;
  }

  TimeSpan span_;
  double duration_;
  std::uint64_t wraps_ = 0;
  double reached_ = 0;
  Event first_here_;
};

}  // namespace osteon::animation
