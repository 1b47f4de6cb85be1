// Moves tracks through time, and collects their events and root motion.
#include <algorithm>
#include <cmath>
#include <limits>

#include "animator/blend_space.hpp"
#include "animator/core.hpp"
#include "animator/event_clock.hpp"
#include "runtime/core/access.hpp"
#include "runtime/playback/root_track.hpp"

namespace osteon::animation {
namespace {

/// Past every exit time. A state of no length is there at once.
constexpr double kAllPlayed = kMaxPosition;

void add_played(double seconds, double length_seconds, Track& track) noexcept {
  track.played = length_seconds > 0
                     ? std::min(track.played + std::abs(seconds) / length_seconds, kAllPlayed)
                     : kAllPlayed;
}

void add_saturating(std::uint64_t amount, std::uint64_t& total) noexcept {
  total += std::min(amount, std::numeric_limits<std::uint64_t>::max() - total);
}

/// Most steps cross none, and this is far cheaper than an EventCursor.
bool may_cross_an_event(const format::Clip& clip, const TimeSpan& span) noexcept {
  const auto [low, high] = std::minmax(span.from_seconds, span.to_seconds);
  for (const format::Event& event : clip.events) {
    if (span.wraps > 0 || event.time_seconds >= low) {
      return span.wraps > 0 || event.time_seconds <= high;
    }
  }
  return false;
}

/// Advances the fades, and drops the tracks that one has finished covering.
void step_fades(double seconds, LayerState& layer) noexcept {
  std::size_t first = 0;
  for (std::size_t index = 1; index < layer.track_count; ++index) {
    double& left = layer.track_slots[index].fade_left_seconds;
    left = std::max(left - seconds, 0.0);
    first = left == 0 ? index : first;
  }
  if (first > 0) {
    std::copy(layer.tracks().begin() + first, layer.tracks().end(), layer.track_slots.begin());
    layer.track_count -= first;
  }
  if (layer.inertia_seconds > 0) {
    const double elapsed = layer.inertia_elapsed_seconds + seconds;
    const bool shows = layer.track_count > 1 || layer.track_slots[0].coverage > 0;
    const bool lasts = shows && elapsed < layer.inertia_seconds;
    layer.inertia_elapsed_seconds = lasts ? static_cast<float>(elapsed) : 0;
    layer.inertia_seconds = lasts ? layer.inertia_seconds : 0;
  }
}

}  // namespace

void MotionMix::include(const RootMotion& other, float other_weight) noexcept {
  const bool alone = weight == 0 || other == motion;
  weight += other_weight;
  motion = alone ? other : root_track::mix(motion, other, other_weight / weight);
}

void Core::choose_parts(Track& track) const noexcept {
  const format::GraphState& space = graph->states[track.state];
  const format::BlendMix mix = format::mix_of(*graph, space, parameters);
  track.part_count = mix.count;
  for (std::size_t part = 0; part < mix.count; ++part) {
    track.part_slots[part].clip = graph->points[space.points.first + mix.points[part]].clip;
    track.part_slots[part].weight = mix.weights[part];
  }
}

Pacings Core::pacings_of(const Track& track) const noexcept {
  const bool use_markers = track.is_blend() && graph->states[track.state].sync == Sync::kMarkers;
  Pacings pacings;
  for (std::size_t part = 0; part < track.part_count; ++part) {
    pacings[part] = Pacing(Access::data(clip(track.part_slots[part].clip)), track, use_markers);
  }
  return pacings;
}

double Core::length_seconds(const Track& track) const noexcept {
  return cycle_seconds(track, pacings_of(track));
}

double Core::speed_of(const LayerState& layer, const Track& track) const noexcept {
  const double speed = double{layer.speed} * track.speed;
  if (track.state == kNoIndex) {
    return speed;
  }
  const format::GraphState& own = graph->states[track.state];
  return speed * own.speed *
         (own.speed_parameter == kNoIndex ? 1 : parameters[own.speed_parameter]);
}

OSTEON_OUT_OF_LINE void Core::update_part_times(Track& track) const noexcept {
  const Pacings pacings = pacings_of(track);
  for (std::size_t part = 0; part < track.part_count; ++part) {
    track.part_slots[part].time_seconds = static_cast<float>(
        track.is_blend() ? pacings[part].time_at(track.position, track.clock_seconds).seconds
                         : track.position);
  }
}

void Core::seek(double seconds, Track& track) const noexcept {
  const double length = length_seconds(track);
  const double lengths = length > 0 ? std::clamp(seconds / length, 0.0, 1.0) : 0;
  track.position = track.source == Source::kSynced ? lengths : std::clamp(seconds, 0.0, length);
  track.clock_seconds = lengths * length;
  track.played = lengths;
  track.returning = 0;
  track.started = 0;
  update_part_times(track);
}

bool Core::heavier_part_has(const Track& track, std::size_t part,
                            std::string_view name) const noexcept {
  const float weight = track.part_slots[part].weight;
  for (std::size_t other = 0; other < track.part_count; ++other) {
    const Part& rival = track.part_slots[other];
    if (rival.weight < weight || (rival.weight == weight && other >= part)) {
      continue;
    }
    const Clip heavier = clip(rival.clip);
    for (std::uint32_t event = 0; event < heavier.event_count(); ++event) {
      if (heavier.event(event).name == name) {
        return true;
      }
    }
  }
  return false;
}

void Core::insert(const AnimatorEvent& event, float progress, std::size_t first) noexcept {
  std::size_t slot = event_count++;
  for (; slot > first && event_progress_[slot - 1] > progress; --slot) {
    events[slot] = events[slot - 1];
    event_progress_[slot] = event_progress_[slot - 1];
  }
  events[slot] = event;
  event_progress_[slot] = progress;
}

void Core::report(const Track& track, std::size_t part, const Clip& played, const TimeSpan& span,
                  const TrackOutput& output) noexcept {
  const format::Clip& data = Access::data(played);
  const float share = output.share * track.part_slots[part].weight;
  if (share > 0 && output.layer.motion_weight > 0) {
    output.motion.include(root_track::over(data, span), share);
  }
  const float weight = share * output.layer.event_weight;
  if (weight != 0 && may_cross_an_event(data, span)) {
    report_events(track, part, span, weight, output.layer.layer, output.first_event);
  }
}

OSTEON_OUT_OF_LINE void Core::report_events(const Track& track, std::size_t part, TimeSpan span,
                                            float weight, std::uint32_t layer,
                                            std::size_t first_event) noexcept {
  const Clip played = clip(track.part_slots[part].clip);
  // A huge step crosses more events than can be visited, so the rest are only counted.
  constexpr std::size_t kMaxOverflow = 4096;
  EventCursor cursor(played, span);
  EventClock clock(span, played.duration_seconds());
  for (std::size_t visits = 0; visits < events.size() + kMaxOverflow; ++visits) {
    const std::optional<Event> event = cursor.next();
    if (!event) {
      return;
    }
    const bool fits = event_count < events.size();
    const float progress = fits ? clock.progress(*event) : 1;
    if (track.source == Source::kSynced && heavier_part_has(track, part, event->name)) {
      continue;
    }
    if (fits) {
      insert({*event, weight, layer}, progress, first_event);
    } else {
      add_saturating(1, dropped_events);
    }
  }
  add_saturating(cursor.remaining(), dropped_events);
}

void Core::step_clip(double seconds, Track& track, const TrackOutput& output) noexcept {
  const Clip played = clip(track.part_slots[0].clip);
  const double duration = Access::data(played).duration_seconds;
  Playhead head{track.position, track.returning != 0, track.started != 0};
  const TimeSpan span = head.advance(seconds, duration, track.loop);
  track.position = head.time_seconds;
  track.returning = head.returning ? 1 : 0;
  track.started = head.started ? 1 : 0;
  track.part_slots[0].time_seconds = static_cast<float>(head.time_seconds);
  add_played(seconds, duration, track);
  report(track, 0, played, span, output);
}

void Core::step_blend(double seconds, Track& track, const TrackOutput& output) noexcept {
  const Pacings pacings = pacings_of(track);
  const double from = track.position;
  const double clock_from = track.clock_seconds;
  track.position = position_after(track, pacings, seconds);
  track.clock_seconds = std::clamp(clock_from + seconds, -kMaxPosition, kMaxPosition);
  for (std::size_t part = 0; part < track.part_count; ++part) {
    const Pacing& pacing = pacings[part];
    const ClipTime to = pacing.time_at(track.position, track.clock_seconds);
    track.part_slots[part].time_seconds = static_cast<float>(to.seconds);
    TimeSpan span = pacing.span(pacing.time_at(from, clock_from), to, seconds < 0);
    span.began = track.started == 0 && seconds != 0;
    report(track, part, Access::make<Clip>(pacing.clip()), span, output);
  }
  track.started = seconds != 0 ? 1 : track.started;
  add_played(seconds, cycle_seconds(track, pacings), track);
  // Only an absurd step gets this far, where a frame would be lost in rounding.
  constexpr double kFar = 1e10;
  if (std::max(std::abs(track.position), std::abs(track.clock_seconds)) > kFar) {
    track.clock_seconds = std::fmod(track.clock_seconds, kFar);
    track.position = std::fmod(track.position, kFar);
    update_part_times(track);
  }
}

void Core::step(double seconds, LayerState& layer, LayerOutput* output) noexcept {
  static constexpr LayerOutput kSilent;
  if (layer.is_idle()) {
    return;
  }
  // Fades are straight, so the weights halfway are their means.
  const Shares shares = shares_after(layer.tracks(), seconds / 2);
  MotionMix mix;
  const std::size_t first_event = event_count;
  for (std::size_t index = 0; index < layer.track_count; ++index) {
    Track& track = layer.track_slots[index];
    const TrackOutput track_output{output ? *output : kSilent, shares.of_track[index], mix,
                                   first_event};
    const double played = seconds * speed_of(layer, track);
    if (track.source == Source::kClip) {
      step_clip(played, track, track_output);
    } else if (track.is_blend()) {
      step_blend(played, track, track_output);
    }
  }
  step_fades(seconds, layer);
  if (output != nullptr && output->motion_weight > 0) {
    const float weight = output->motion_weight * shares.total;
    output->covered_seconds += weight * seconds;
    if (mix.motion != RootMotion{}) {
      const RootMotion moved = weight < 1 ? blend({}, mix.motion, weight) : mix.motion;
      output->motion = output->motion == RootMotion{} ? moved : compose(output->motion, moved);
    }
  }
}

}  // namespace osteon::animation
