#include "offline/rig/names.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "osteon/combine.hpp"

namespace osteon {
namespace {

std::string_view whole(std::string_view name) { return name; }

std::string_view without_namespace(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  // Exporters that allow no colon leave "mixamorig_Hips" or "mixamorig1Hips".
  constexpr std::string_view kMixamo = "mixamorig";
  if (name.starts_with(kMixamo)) {
    name.remove_prefix(
        std::min(name.find_first_not_of("0123456789_", kMixamo.size()), name.size()));
  }
  return name;
}

using Spelling = std::string_view (*)(std::string_view);
using Namesakes = std::map<std::string_view, std::vector<std::size_t>>;

template <class T>
Namesakes group_by_name(std::span<const T> items, Spelling spelling) {
  Namesakes groups;
  for (std::size_t index = 0; index < items.size(); ++index) {
    groups[spelling(items[index].name)].push_back(index);
  }
  return groups;
}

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

std::vector<JointIndex> match_joints(std::span<const RawJoint> source,
                                     std::span<const RawJoint> target) {
  std::vector<JointIndex> twins(source.size(), kNoJoint);
  std::vector<bool> taken(target.size());
  for (const Spelling spelling : {whole, without_namespace}) {
    Namesakes offered = group_by_name(target, spelling);
    for (const auto& [name, joints] : group_by_name(source, spelling)) {
      const auto& others = offered[name];
      if (!name.empty() && joints.size() == 1 && others.size() == 1) {
        twins[joints[0]] = static_cast<JointIndex>(others[0]);
        taken[others[0]] = true;
      }
    }
  }
  std::multimap<std::pair<JointIndex, std::string_view>, JointIndex> unpaired;
  for (std::size_t joint = 0; joint < target.size(); ++joint) {
    if (!taken[joint]) {
      unpaired.emplace(std::pair(target[joint].parent, std::string_view(target[joint].name)),
                       joint);
    }
  }
  for (std::size_t joint = 0; joint < source.size(); ++joint) {
    const JointIndex parent = source[joint].parent;
    if (twins[joint] != kNoJoint || (parent != kNoJoint && twins[parent] == kNoJoint)) {
      continue;
    }
    const std::pair key(parent == kNoJoint ? kNoJoint : twins[parent],
                        std::string_view(source[joint].name));
    if (const auto first = unpaired.lower_bound(key);
        first != unpaired.end() && first->first == key) {
      twins[joint] = unpaired.extract(first).mapped();
    }
  }
  return twins;
}

std::vector<ChannelIndex> match_channels(std::span<const RawChannel> wanted,
                                         std::span<const RawChannel> offered) {
  std::vector<ChannelIndex> twins(wanted.size(), kNoChannel);
  // Whole names come last, and so win.
  for (const Spelling spelling : {without_namespace, whole}) {
    Namesakes groups = group_by_name(offered, spelling);
    for (const auto& [name, channels] : group_by_name(wanted, spelling)) {
      const auto& others = groups[name];
      for (std::size_t nth = 0; nth < channels.size() && !others.empty(); ++nth) {
        twins[channels[nth]] = static_cast<ChannelIndex>(others[std::min(nth, others.size() - 1)]);
      }
    }
  }
  return twins;
}

std::string quoted_list(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "'" : ", '") + name + "'";
  }
  return text;
}

void name_clips(std::span<const ClipOrigin> origins, std::span<RawClip> clips) {
  std::vector<const ClipOrigin*> origin_of;
  for (const ClipOrigin& origin : origins) {
    origin_of.insert(origin_of.end(), origin.clip_count, &origin);
  }
  if (origin_of.size() != clips.size()) {
    throw Error("the origins' clip counts do not add up to the clips");
  }
  std::set<std::string> taken;
  std::vector<bool> keeps_name(clips.size());
  for (const auto& [name, group] : group_by_name<RawClip>(clips, whole)) {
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
