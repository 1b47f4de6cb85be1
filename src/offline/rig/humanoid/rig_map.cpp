#include "osteon/rig_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/rig/humanoid/body_slots.hpp"
#include "offline/rig/humanoid/body_tree.hpp"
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

std::vector<Slot> slots_of(Humanoid body) {
  std::vector<Slot> slots;
  for_each_slot(body, [&](BodyPart part, BodySide side, const auto& slot) {
    slots.push_back({part, side, as_chain(slot)});
  });
  return slots;
}

/// 1 if both feet clearly point the way that the body's sides say it faces, -1 if both clearly
/// point the other way, and otherwise 0.
int facing_of_feet(const BodyTree& tree, const Humanoid& body, const glm::dvec3& left) {
  int votes = 0;
  for (const HumanoidSide* side : {&body.left, &body.right}) {
    if (side->foot == kNoJoint) {
      return 0;
    }
    const JointIndex front = side->toes != kNoJoint ? side->toes : side->foot;
    const glm::dvec3 foot = tree[front].skin_centre - tree[side->foot].position;
    // Seen along the shin and along the whole leg, so that neither a stride nor a hock misleads.
    for (const JointIndex top : {side->shin, side->thigh}) {
      const glm::dvec3 up = direction_of(tree.offset(side->foot, top));
      const double ahead = glm::dot(foot, glm::cross(left, up));
      if (std::abs(ahead) > 0.1 * tree.distance(side->shin, side->foot)) {
        votes += ahead > 0 ? 1 : -1;
      }
    }
  }
  return votes / 4;
}

/// As `facing_of_feet`. Without feet, a face counts, but only if it looks along +Z as most do.
int facing_of(const RawCharacter& character, const Humanoid& body) {
  const BodyTree tree(character);
  const glm::dvec3 left = direction_of(tree.offset(body.right.thigh, body.left.thigh));
  const glm::dvec3 face = direction_of(tree[body.head].skin_centre - tree[body.head].position);
  if (body.left.foot == kNoJoint && face.z > 0.2 && std::abs(left.x) > 0.9) {
    return left.x > 0 ? 1 : -1;
  }
  return facing_of_feet(tree, body, left);
}

Humanoid require_humanoid(const RawCharacter& character, const char* which) {
  try {
    Humanoid body = find_humanoid(character);
    JointChain taken;
    for (const Slot& slot : slots_of(body)) {
      taken.insert(taken.end(), slot.joints.begin(), slot.joints.end());
    }
    std::ranges::sort(taken);
    if (const auto twice = std::ranges::adjacent_find(taken); twice != taken.end()) {
      throw Error(fmt::format("'{}' would be two body parts", character.joints[*twice].name));
    }
    return body;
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
  const RawCharacter& rig = standing ? *standing : source;
  Humanoid own = require_humanoid(rig, "source");
  Humanoid other = require_humanoid(target, "target");
  // A rig whose sides are named as seen from the front would walk backwards.
  if (const int facing = facing_of(rig, own); facing * facing_of(target, other) < 0) {
    Humanoid& mirrored = facing < 0 ? own : other;
    std::swap(mirrored.left, mirrored.right);
  }
  std::vector<Slot> from = slots_of(own);
  std::vector<Slot> to = slots_of(other);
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
