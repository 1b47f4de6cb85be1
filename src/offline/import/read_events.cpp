#include "osteon/import.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "offline/import/graph/document.hpp"
#include "offline/raw/hint.hpp"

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
  return payload.kind == Kind::kText ? payload.string_value
                                     : fmt::format("{}", payload.number_value);
}

RawEvent read_event(const Value& event, const RawClip& clip) {
  constexpr std::string_view kShape = R"(a list of events such as {"name": "hit", "time": 0.4})";
  event.expect(event.kind == Kind::kObject, kShape);
  event.allow_keys({"name", "time", "payload"});
  const Value* name = event.find("name");
  const Value* time = event.find("time");
  const Value* payload = event.find("payload");
  if (name == nullptr || time == nullptr) {
    event.fail(R"(an event needs a "name" and a "time")");
  }
  return {name->text(), read_time(*time, clip), payload != nullptr ? read_payload(*payload) : ""};
}

/// The new events of each clip.
std::vector<std::vector<RawEvent>> read_lists(const Value& root,
                                              const std::vector<RawClip>& clips) {
  std::vector<std::string_view> names(clips.size());
  std::ranges::transform(clips, names.begin(), &RawClip::name);
  std::vector<std::vector<RawEvent>> lists(clips.size());
  for (const Value& list : root.members()) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, list.key) - names.begin());
    if (index == clips.size()) {
      list.fail(unknown_name("clip", list.key, names));
    }
    for (const Value& event : list.one_or_many()) {
      lists[index].push_back(read_event(event, clips[index]));
    }
  }
  return lists;
}

}  // namespace

void read_events(const InputFile& file, RawCharacter& character) {
  const std::string text = read_text(file);
  const auto lists =
      naming_file(file.path, [&] { return read_lists(authored::parse(text), character.clips); });
  for (std::size_t clip = 0; clip < lists.size(); ++clip) {
    std::ranges::copy(lists[clip], std::back_inserter(character.clips[clip].events));
  }
}

}  // namespace osteon
