#include "animator/events.hpp"

#include <limits>

#include "animator/event_clock.hpp"

namespace osteon::animation {
namespace {

void add_saturating(std::uint64_t amount, std::uint64_t& total) noexcept {
  total += std::min(amount, std::numeric_limits<std::uint64_t>::max() - total);
}

/// Drops the latest event that ends no window, if there is one.
void make_room(Instance& self) noexcept {
  Log<AnimatorEvent>& log = self.events;
  for (std::uint32_t index = log.count; index-- > 0;) {
    if (log.items[index].event.edge != Edge::kEnd) {
      std::copy(log.items + index + 1, log.items + log.count, log.items + index);
      std::copy(self.event_progress + index + 1, self.event_progress + log.count,
                self.event_progress + index);
      --log.count;
      return;
    }
  }
}

}  // namespace

OSTEON_OUT_OF_LINE void MotionMix::include_any(const RootMotion& motion, float share) noexcept {
  sum = sum + root_track::widen(motion.translation) * share;
  is_turning = is_turning || root_track::turns(motion);
  if (is_turning) {
    rotation = share == weight
                   ? motion.rotation
                   : blend({{}, rotation}, motion, static_cast<float>(share / weight)).rotation;
  }
}

OSTEON_OUT_OF_LINE void log_event(const AnimatorEvent& event, float progress, std::size_t first,
                                  Instance& self) noexcept {
  Log<AnimatorEvent>& log = self.events;
  if (log.count == log.capacity) {
    add_saturating(1, self.dropped_events);
    if (event.event.edge == Edge::kEnd) {
      make_room(self);
    }
  }
  if (log.count == log.capacity) {
    return;
  }
  std::size_t slot = log.count++;
  for (; slot > first && self.event_progress[slot - 1] > progress; --slot) {
    log.items[slot] = log.items[slot - 1];
    self.event_progress[slot] = self.event_progress[slot - 1];
  }
  log.items[slot] = event;
  self.event_progress[slot] = progress;
}

OSTEON_OUT_OF_LINE void report_events(const Part& part, const TimeSpan& span,
                                      const EventFilter& filter,
                                      const TrackOutput& output) noexcept {
  Instance& self = output.self;
  Layer& layer = output.layer;
  const Mix& mix = layer.mixes[output.track];
  const bool is_leaving = output.track != layer.top();
  // A huge step crosses more events than can be visited, so the rest are only counted.
  constexpr std::size_t kMaxOverflow = 4096;
  EventCursor cursor(part.clip.clip(), span);
  EventClock clock(span, part.clip.data->duration_seconds);
  for (std::size_t visits = 0; visits < self.events.capacity + kMaxOverflow; ++visits) {
    const std::optional<Event> event = cursor.next();
    if (!event) {
      return;
    }
    const float progress = self.events.count < self.events.capacity ? clock.progress(*event) : 1;
    const bool is_edge = event->edge != Edge::kNone;
    if (is_edge && !is_leaving && &part == leading_part(mix)) {
      cross_edge(*event, span.wraps > 0 || span.from_seconds != event->time_seconds, progress,
                 output);
    }
    const bool counts = !is_edge && (layer.moves_feet || event->name != "footstep") &&
                        (filter.admits == nullptr || filter.admits(filter.context, event->name));
    if (counts) {
      log_event({*event, output.event_weight * part.weight, layer.index, part.clip.name(),
                 self.name_of(mix.node), is_leaving},
                progress, output.first_event, self);
    }
  }
  add_saturating(cursor.remaining(), self.dropped_events);
}

}  // namespace osteon::animation
