#include "offline/bake/clip/playback_writer.hpp"

#include <algorithm>
#include <map>

#include "offline/raw/root_track.hpp"

namespace osteon {
namespace {

void write_events(const RawClip& clip, Blob<format::Clip>& blob) {
  std::multimap<float, const RawEvent*> by_time;
  for (const RawEvent& event : clip.events) {
    by_time.emplace(event.time_seconds, &event);
  }
  std::vector<format::Event> events;
  events.reserve(by_time.size());
  std::string letters;
  for (const auto& [time, event] : by_time) {
    events.push_back({time, static_cast<std::uint32_t>(letters.size()),
                      static_cast<std::uint32_t>(event->name.size()),
                      static_cast<std::uint32_t>(event->payload.size())});
    letters += event->name + event->payload;
  }
  blob.put(blob.header.events, events);
  blob.put(blob.header.event_text, letters);
}

std::vector<format::RootKey> find_root_keys(const RawClip& clip) {
  std::vector<float> times;
  add_key_times(clip.root_motion, times);
  // Where the source is linear, as an extracted track is, this adds next to no key.
  const std::vector<RigidKey> fitted =
      fit_keys([&clip](double time, Side side) { return evaluate(clip.root_motion, time, side); },
               times, clip.duration_seconds, kFaithful);
  std::vector<format::RootKey> keys;
  keys.reserve(fitted.size());
  for (const auto& [time, transform] : fitted) {
    keys.push_back({time, {from_glm(transform.translation), from_glm(transform.rotation)}});
  }
  return keys;
}

}  // namespace

void write_playback(const RawClip& clip, Blob<format::Clip>& blob) {
  if (!clip.events.empty()) {
    write_events(clip, blob);
  }
  if (!clip.foot_markers.empty()) {
    std::vector<FootMarker> markers = clip.foot_markers;
    std::ranges::sort(markers, {}, [](auto& m) { return std::pair(m.time_seconds, m.foot); });
    blob.put(blob.header.foot_markers, markers);
  }
  if (!clip.root_motion.empty()) {
    blob.put(blob.header.root_keys, find_root_keys(clip));
  }
}

}  // namespace osteon
