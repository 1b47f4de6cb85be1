#include "offline/bake/clip/playback_writer.hpp"

#include <algorithm>

namespace osteon {
namespace {

void write_events(const RawClip& clip, Blob<format::Clip>& blob) {
  std::vector<format::Event> events;
  std::string letters;
  for (const auto& [time, event] : stored_events(clip)) {
    events.push_back({time, static_cast<std::uint32_t>(letters.size()),
                      static_cast<std::uint32_t>(event->name.size()),
                      static_cast<std::uint32_t>(event->payload.size())});
    letters += event->name + event->payload;
  }
  blob.put(blob.header.events, events);
  blob.put(blob.header.event_text, letters);
}

}  // namespace

std::multimap<float, const RawEvent*> stored_events(const RawClip& clip) {
  std::multimap<float, const RawEvent*> by_time;
  // Where one window follows another, the first ends before the second begins.
  for (const RawEvent& event : clip.events) {
    if (event.end_seconds > event.time_seconds) {
      by_time.emplace(*event.end_seconds, &event);
    }
  }
  for (const RawEvent& event : clip.events) {
    by_time.emplace(event.time_seconds, &event);
    if (event.end_seconds == event.time_seconds) {
      by_time.emplace(event.time_seconds, &event);
    }
  }
  return by_time;
}

void write_playback(const RawClip& clip, std::span<const format::RootKey> root_keys,
                    Blob<format::Clip>& blob) {
  if (!clip.events.empty()) {
    write_events(clip, blob);
  }
  if (!clip.foot_markers.empty()) {
    std::vector<FootMarker> markers = clip.foot_markers;
    std::ranges::sort(markers, {}, [](auto& m) { return std::pair(m.time_seconds, m.foot); });
    blob.put(blob.header.foot_markers, markers);
  }
  if (!root_keys.empty()) {
    blob.put(blob.header.root_keys, root_keys);
  }
}

}  // namespace osteon
