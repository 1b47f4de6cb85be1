#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "osteon/combine.hpp"

namespace osteon {
namespace {

/// Whether the name is one that a tool gives to every clip, with or without a number.
bool is_meaningless(std::string_view name) {
  constexpr std::string_view kDefaults[] = {
      "",     "mixamocom", "take",   "animation",      "anim",       "animstack",   "action",
      "clip", "scene",     "motion", "armatureaction", "unrealtake", "defaulttake", "default"};
  std::string letters;
  for (const unsigned char letter : name.substr(name.find_last_of('|') + 1)) {
    if (letter >= 0x80 || std::isalpha(letter) != 0) {
      letters += static_cast<char>(std::tolower(letter));
    }
  }
  const bool is_number = letters.empty() && !name.empty();
  return name.find("mixamo.com") != std::string_view::npos ||
         (!is_number && std::ranges::count(kDefaults, letters) > 0);
}

}  // namespace

void name_clips(std::span<const ClipOrigin> origins, std::span<RawClip> clips) {
  std::vector<const ClipOrigin*> origin_of;
  for (const ClipOrigin& origin : origins) {
    origin_of.insert(origin_of.end(), origin.clip_count, &origin);
  }
  if (origin_of.size() != clips.size()) {
    throw Error("the origins' clip counts do not add up to the clips");
  }
  std::map<std::string_view, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < clips.size(); ++index) {
    groups[clips[index].name].push_back(index);
  }
  std::set<std::string> taken;
  std::vector<bool> keeps_name(clips.size());
  for (const auto& [name, group] : groups) {
    if (!is_meaningless(name) && (group.size() == 1 || origin_of[group[0]] == origins.data())) {
      keeps_name[group[0]] = true;
      taken.emplace(name);
    }
  }
  for (std::size_t index = 0; index < clips.size(); ++index) {
    if (keeps_name[index]) {
      continue;
    }
    std::string& name = clips[index].name;
    std::string stem = origin_of[index]->name;
    if (origin_of[index]->clip_count > 1 && !name.empty()) {
      stem += '/' + name;
    }
    name = stem;
    for (int number = 2; !taken.insert(name).second; ++number) {
      name = stem + '-' + std::to_string(number);
    }
  }
}

}  // namespace osteon
