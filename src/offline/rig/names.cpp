#include "offline/rig/names.hpp"

#include <algorithm>
#include <map>

#include "offline/raw/names.hpp"
#include "runtime/core/names.hpp"

namespace osteon {
namespace {

std::string_view whole(std::string_view name) noexcept { return name; }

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

}  // namespace

JointIndex require_joint(const RawCharacter& character, std::string_view name) {
  return static_cast<JointIndex>(require_name("joint", name, names_of(character.joints)));
}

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
      unpaired.emplace(std::pair(target[joint].parent, without_namespace(target[joint].name)),
                       joint);
    }
  }
  for (std::size_t joint = 0; joint < source.size(); ++joint) {
    const JointIndex parent = source[joint].parent;
    const JointIndex above = parent == kNoJoint ? kNoJoint : twins[parent];
    const bool is_in_place = twins[joint] != kNoJoint && target[twins[joint]].parent == above;
    if (is_in_place || (parent != kNoJoint && above == kNoJoint)) {
      continue;
    }
    // Under the right parent, a namesake beats a mesh node elsewhere that has the very name.
    const auto [first, end] = unpaired.equal_range({above, without_namespace(source[joint].name)});
    const auto same = std::find_if(first, end, [&](const auto& each) {
      return target[each.second].name == source[joint].name;
    });
    if (same != end || (first != end && (parent != kNoJoint || twins[joint] == kNoJoint))) {
      twins[joint] = unpaired.extract(same != end ? same : first).mapped();
    }
  }
  return twins;
}

std::vector<std::uint8_t> keyed_channels(const RawCharacter& character) {
  std::vector<std::uint8_t> keyed(character.channels.size());
  for (const RawClip& clip : character.clips) {
    for (const RawChannelTrack& track : clip.channels) {
      keyed[track.channel] |= track.value.times.empty() ? 0 : 1;
    }
  }
  return keyed;
}

std::vector<ChannelIndex> match_channels(const RawCharacter& wanted, const RawCharacter& offered) {
  const std::vector<std::uint8_t> keyed = keyed_channels(offered);
  std::vector<std::size_t> sizes(keyed.size());
  for (const RawMesh& mesh : offered.meshes) {
    for (const RawMorphTarget& target : mesh.morph_targets) {
      sizes[target.channel] += target.vertices.size();
    }
  }
  const auto standing = [&](std::size_t channel) {
    return std::pair(keyed[channel], sizes[channel]);
  };
  std::vector<ChannelIndex> twins(wanted.channels.size(), kNoChannel);
  // Whole names come last, and so win.
  for (const Spelling spelling : {without_namespace, whole}) {
    const Namesakes groups = group_by_name(std::span(offered.channels), spelling);
    for (const auto& [name, channels] : group_by_name(std::span(wanted.channels), spelling)) {
      const auto group = groups.find(name);
      if (group == groups.end()) {
        continue;
      }
      std::vector<std::size_t> spare = group->second;
      std::vector<std::size_t> unpaired;
      for (const std::size_t channel : channels) {
        const auto twin = std::ranges::find(
            spare, without_namespace(wanted.channels[channel].owner),
            [&](std::size_t each) { return without_namespace(offered.channels[each].owner); });
        if (twin == spare.end()) {
          unpaired.push_back(channel);
        } else {
          twins[channel] = static_cast<ChannelIndex>(*twin);
          spare.erase(twin);
        }
      }
      const std::size_t leader =
          std::ranges::max(spare.empty() ? group->second : spare, {}, standing);
      for (std::size_t nth = 0; nth < unpaired.size(); ++nth) {
        twins[unpaired[nth]] =
            static_cast<ChannelIndex>(spare.size() == unpaired.size() ? spare[nth] : leader);
      }
    }
  }
  return twins;
}

}  // namespace osteon
