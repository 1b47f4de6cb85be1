#include "osteon/import.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "offline/import/graph/document.hpp"
#include "offline/raw/hint.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/names.hpp"

namespace osteon {
namespace {

using authored::Value;
using Kind = Value::Kind;

float read_time(const Value& time, const RawClip& clip) {
  if (time.kind == Kind::kText && time.string_value == "end") {
    return clip.duration_seconds;
  }
  time.expect(time.kind == Kind::kNumber, "a number of seconds, or \"end\"");
  // A duration such as 2/3 s is written rounded.
  constexpr float kRoundingSeconds = 1e-3F;
  const float seconds = time.number();
  if (seconds < 0 || seconds > clip.duration_seconds + kRoundingSeconds) {
    time.fail(
        fmt::format("clip '{}' lasts {:g} s, so it has no time {:g}; give seconds, not frames",
                    clip.name, clip.duration_seconds, seconds));
  }
  return std::min(seconds, clip.duration_seconds);
}

std::string read_payload(const Value& payload) {
  payload.expect(payload.kind == Kind::kText || payload.kind == Kind::kNumber, "text or a number");
  return payload.string_value;
}

RawEvent read_event(const Value& event, const RawClip& clip) {
  constexpr std::string_view kShape = R"(a list of events such as {"name": "hit", "time": 0.4})";
  event.expect(event.kind == Kind::kObject, kShape);
  event.allow_keys({"name", "time", "from", "to", "payload"});
  const Value* name = event.find("name");
  const Value* to = event.find("to");
  const Value* time = event.find(to != nullptr ? "from" : "time");
  const Value* payload = event.find("payload");
  if (name == nullptr || time == nullptr ||
      event.find(to != nullptr ? "time" : "from") != nullptr) {
    event.fail(R"(an event needs a "name" and a "time", or for a window "from" and "to")");
  }
  RawEvent raw{name->text(), read_time(*time, clip),
               payload != nullptr ? read_payload(*payload) : ""};
  if (to != nullptr) {
    raw.end_seconds = read_time(*to, clip);
    to->expect(*raw.end_seconds >= raw.time_seconds, R"(no earlier than "from")");
  }
  return raw;
}

RawTrack<float> read_curve(const Value& curve, const RawClip& clip) {
  constexpr std::string_view kShape = "a number, or a list of keys such as [[0, 1], [0.4, 0]]";
  if (curve.kind == Kind::kNumber) {
    return {.times = {0}, .values = {curve.number()}};
  }
  curve.expect(curve.kind == Kind::kArray && !curve.children.empty(), kShape);
  RawTrack<float> track;
  for (const Value& key : curve.children) {
    key.expect(key.kind == Kind::kArray && key.children.size() == 2, kShape);
    const float time = read_time(key.children[0], clip);
    key.expect(track.times.empty() || time >= track.times.back(), "in order of time");
    track.times.push_back(time);
    track.values.push_back(key.children[1].number());
  }
  return track;
}

/// Calls `visit(value, index)` for each member of the file, with the clip that it names.
void for_each_clip(const InputFile& file, const std::vector<RawClip>& clips, const auto& visit) {
  const std::string text = read_text(file);
  const std::vector<std::string_view> names = names_of(clips);
  naming_file(file.path, [&] {
    const Value root = authored::parse(text);
    for (const Value& member : root.members()) {
      const auto found = std::ranges::find(names, member.key);
      if (found == names.end()) {
        member.fail(unknown_name("clip", member.key, names));
      }
      visit(member, static_cast<std::size_t>(found - names.begin()));
    }
  });
}

}  // namespace

void read_events(const InputFile& file, RawCharacter& character) {
  std::vector<std::pair<std::size_t, RawEvent>> events;
  for_each_clip(file, character.clips, [&](const Value& list, std::size_t clip) {
    for (const Value& event : list.one_or_many()) {
      events.emplace_back(clip, read_event(event, character.clips[clip]));
    }
  });
  for (auto& [clip, event] : events) {
    character.clips[clip].events.push_back(std::move(event));
  }
}

void read_curves(const InputFile& file, RawCharacter& character) {
  std::vector<RawChannel> channels = character.channels;
  std::vector<std::pair<std::size_t, RawChannelTrack>> tracks;
  for_each_clip(file, character.clips, [&](const Value& curves, std::size_t clip) {
    for (const Value& curve : curves.members()) {
      if (std::ranges::count(channels, curve.key, &RawChannel::name) == 0) {
        curve.expect(channels.size() < kMaxChannels, "within the limit on channels");
        channels.push_back({curve.key});
      }
      // Several meshes may have a morph target of one name.
      for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        if (channels[channel].name == curve.key) {
          tracks.push_back(
              {clip,
               {static_cast<ChannelIndex>(channel), read_curve(curve, character.clips[clip])}});
        }
      }
    }
  });
  character.channels = std::move(channels);
  for (auto& [clip, track] : tracks) {
    std::vector<RawChannelTrack>& own = character.clips[clip].channels;
    std::erase_if(own, [channel = track.channel](auto& old) { return old.channel == channel; });
    own.push_back(std::move(track));
  }
}

}  // namespace osteon
