#include <algorithm>
#include <limits>

#include "osteon/playback.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

/// How many events lie before `time`, or if `inclusive` no later than it.
std::uint32_t count_until(const format::Array<format::Event>& events, double time,
                          bool inclusive) noexcept {
  const auto* end = std::partition_point(events.begin(), events.end(), [&](const auto& event) {
    return inclusive ? event.time_seconds <= time : event.time_seconds < time;
  });
  return static_cast<std::uint32_t>(end - events.begin());
}

}  // namespace

EventCursor::EventCursor(const Clip& clip, const TimeSpan& span) noexcept
    : clip_(clip), span_(span) {
  if (clip.event_count() == 0 || clip.duration_seconds() == 0) {
    span_.wraps = 0;  // Otherwise `next` would search every wrap for nothing.
  }
  pass_ = find_pass(0);
}

EventCursor::Pass EventCursor::find_pass(std::uint64_t wraps) const noexcept {
  const bool turns = span_.loop == Loop::kPingPong;
  const bool backward = span_.backward != (turns && wraps % 2 == 1);
  const double duration = clip_.duration_seconds();
  const double near_end = backward ? duration : 0;
  const double from = wraps == 0 ? span_.from_seconds : near_end;
  const double to = wraps == span_.wraps ? span_.to_seconds : duration - near_end;
  // A turn sets out from the end that the last pass has just crossed; a jump lands on the other.
  const bool crosses_from = wraps == 0 ? span_.began : !turns;

  const auto& events = Access::data(clip_).events;
  const std::uint32_t first = count_until(events, backward ? to : from, !backward && !crosses_from);
  const std::uint32_t end = count_until(events, backward ? from : to, !backward || crosses_from);
  return {first, end > first ? end - first : 0, backward};
}

std::optional<Event> EventCursor::next() noexcept {
  while (pass_.count == 0) {
    if (wraps_ == span_.wraps) {
      return std::nullopt;
    }
    pass_ = find_pass(++wraps_);
  }
  --pass_.count;
  Event event = clip_.event(pass_.backward ? pass_.first + pass_.count : pass_.first++);
  if (pass_.backward && event.edge != Edge::kNone) {
    event.edge = event.edge == Edge::kBegin ? Edge::kEnd : Edge::kBegin;
  }
  return event;
}

std::uint64_t EventCursor::remaining() const noexcept {
  if (wraps_ == span_.wraps) {
    return pass_.count;
  }
  const std::uint64_t whole_passes = span_.wraps - wraps_ - 1;
  constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();
  if (whole_passes >= kMost / clip_.event_count() - 2) {
    return kMost;
  }
  // Whole passes come in two kinds, by turns.
  return pass_.count + (whole_passes + 1) / 2 * find_pass(wraps_ + 1).count +
         whole_passes / 2 * find_pass(wraps_ + 2).count + find_pass(span_.wraps).count;
}

}  // namespace osteon
