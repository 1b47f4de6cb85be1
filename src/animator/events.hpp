// How a node reports the events and the root motion of the time that it crossed.
#pragma once

#include <algorithm>

#include "animator/instance.hpp"
#include "runtime/playback/root_track.hpp"

namespace osteon::animation {

/// A weighted mean of root motions.
struct MotionMix {
  void include(Part& part, const TimeSpan& span, float share) noexcept {
    const ClipRef& clip = part.clip;
    const root_track::RootKeys& keys = clip.data->root_keys;
    const std::optional travel = keys.count > 0
                                     ? root_track::straight_travel(keys, span, part.root_key)
                                     : root_track::Vec3d{};
    weight += share;
    if (travel && !is_turning) {
      sum = sum + *travel * share;
    } else {
      include_any(root_motion(clip.clip(), span), share);
    }
  }

  [[nodiscard]] Vec3 translation() const noexcept {
    return weight > 0 ? narrow(sum * (1 / weight)) : Vec3{};
  }
  void include_any(const RootMotion& motion, float share) noexcept;

  root_track::Vec3d sum{};
  double weight = 0;
  Quat rotation{};
  bool is_turning = false;
};

/// Where one track's part of a step goes.
struct TrackOutput {
  Instance& self;
  Layer& layer;
  std::size_t track;
  float event_weight;
  float motion_share;
  MotionMix& motion;
  std::size_t first_event;  ///< Of this part of the step.
};

/// Lets a node withhold events. Those of windows are not its to withhold.
struct EventFilter {
  bool (*admits)(const void* context, std::string_view name) = nullptr;
  const void* context = nullptr;
};

void report_events(const Part& part, const TimeSpan& span, const EventFilter& filter,
                   const TrackOutput& output) noexcept;

/// Adds an event after those from `first` on that are less far through the step. If the log is
/// full it is dropped, but the end of a window drops another.
void log_event(const AnimatorEvent& event, float progress, std::size_t first,
               Instance& self) noexcept;

/// For an edge of the newest track's `leading_part`. `has_come_to_it` unless the step began on it.
void cross_edge(const Event& edge, bool has_come_to_it, float progress,
                const TrackOutput& output) noexcept;

/// Most steps cross none, and this is far cheaper than an EventCursor.
inline bool may_cross_an_event(const format::Clip& clip, const TimeSpan& span) noexcept {
  const auto [low, high] = std::minmax(span.from_seconds, span.to_seconds);
  for (const format::Event& event : clip.events) {
    if (span.wraps > 0 || event.time_seconds >= low) {
      return span.wraps > 0 || event.time_seconds <= high;
    }
  }
  return false;
}

inline void report(Part& part, const TimeSpan& span, const EventFilter& filter,
                   const TrackOutput& output) noexcept {
  if (const float share = output.motion_share * part.weight; share > 0) {
    output.motion.include(part, span, share);
  }
  if (output.event_weight * part.weight != 0 && may_cross_an_event(*part.clip.data, span)) {
    report_events(part, span, filter, output);
  }
}

}  // namespace osteon::animation
