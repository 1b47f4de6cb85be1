#include "osteon/rig_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "offline/rig/humanoid/body_slots.hpp"
#include "offline/rig/unfold.hpp"

namespace osteon {
namespace {

using JointChain = std::vector<JointIndex>;

void add_to(JointIndex& slot, JointIndex joint) { slot = joint; }
void add_to(JointChain& slot, JointIndex joint) { slot.push_back(joint); }
JointChain as_chain(JointIndex slot) { return slot == kNoJoint ? JointChain{} : JointChain{slot}; }
JointChain as_chain(const JointChain& slot) { return slot; }

Humanoid humanoid_in(const RigMap& map, JointIndex JointPair::* rig) {
  Humanoid body;
  for_each_slot(body, [&](BodyPart part, BodySide side, auto& slot) {
    for (const JointPair& pair : map.pairs) {
      if (pair.part == part && pair.side == side && pair.*rig != kNoJoint) {
        add_to(slot, pair.*rig);
      }
    }
  });
  return body;
}

struct Slot {
  BodyPart part;
  BodySide side;
  JointChain joints;
};

std::vector<Slot> find_slots(const RawCharacter& character, const char* which) {
  try {
    Humanoid body = find_humanoid(character);
    std::vector<Slot> slots;
    JointChain taken;
    for_each_slot(body, [&](BodyPart part, BodySide side, const auto& slot) {
      slots.push_back({part, side, as_chain(slot)});
      taken.insert(taken.end(), slots.back().joints.begin(), slots.back().joints.end());
    });
    std::ranges::sort(taken);
    if (const auto twice = std::ranges::adjacent_find(taken); twice != taken.end()) {
      throw Error(fmt::format("'{}' would be two body parts", character.joints[*twice].name));
    }
    return slots;
  } catch (const Error& error) {
    throw Error(
        fmt::format("the {} rig is not clearly a humanoid: {}; a map file can pair its joints",
                    which, error.what()));
  }
}

}  // namespace

Humanoid source_humanoid(const RigMap& map) { return humanoid_in(map, &JointPair::source); }
Humanoid target_humanoid(const RigMap& map) { return humanoid_in(map, &JointPair::target); }

RigMap find_rig_map(const RawCharacter& source, const RawCharacter& target) {
  const std::optional<RawCharacter> standing = unfolded(source);
  std::vector<Slot> from = find_slots(standing ? *standing : source, "source");
  std::vector<Slot> to = find_slots(target, "target");
  RigMap map;
  for (std::size_t slot = 0; slot < from.size(); ++slot) {
    const BodyPart part = from[slot].part;
    // A map file has a line for each hand and foot, even if neither rig has it.
    const std::size_t count =
        is_limb_end(part) ? 1 : std::max(from[slot].joints.size(), to[slot].joints.size());
    for (JointChain* chain : {&from[slot].joints, &to[slot].joints}) {
      // Spines agree at the chest, other chains at their base.
      chain->insert(part == BodyPart::kSpine ? chain->begin() : chain->end(), count - chain->size(),
                    kNoJoint);
    }
    for (std::size_t at = 0; at < count; ++at) {
      map.pairs.push_back({from[slot].joints[at], to[slot].joints[at], part, from[slot].side});
    }
  }
  return map;
}

}  // namespace osteon
