#include "offline/edit/retarget/rigs.hpp"

#include <algorithm>

#include "offline/rig/humanoid/limb_ends.hpp"
#include "offline/rig/unfold.hpp"

namespace osteon {
namespace {

bool is_humanoid(const Humanoid& body) {
  const auto has_limbs = [](const HumanoidSide& side) {
    const std::array joints{side.upper_arm, side.forearm, side.thigh, side.shin};
    return std::ranges::count(joints, kNoJoint) == 0;
  };
  return body.hips != kNoJoint && body.head != kNoJoint && has_limbs(body.left) &&
         has_limbs(body.right);
}

void check_map(const RigMap& map, const RawCharacter& source, const RawCharacter& target) {
  std::vector<bool> is_listed(target.joints.size());
  bool has_parts = false;
  for (const JointPair& pair : map.pairs) {
    if ((pair.source != kNoJoint &&
         static_cast<std::size_t>(pair.source) >= source.joints.size()) ||
        (pair.target != kNoJoint && static_cast<std::size_t>(pair.target) >= is_listed.size())) {
      throw Error("the rig map holds a joint that its rig lacks");
    }
    if (pair.target != kNoJoint) {
      if (is_listed[pair.target]) {
        throw Error("the rig map drives joint '" + target.joints[pair.target].name + "' twice");
      }
      is_listed[pair.target] = true;
    }
    has_parts = has_parts || pair.part != BodyPart::kNone;
  }
  if (std::ranges::none_of(map.pairs, is_whole)) {
    throw Error("the rig map pairs no joints");
  }
  if (has_parts && !(is_humanoid(source_humanoid(map)) && is_humanoid(target_humanoid(map)))) {
    throw Error("a rig map with body parts needs hips, head, arms and legs in both rigs");
  }
}

/// Adds the hands and feet that `body` lacks to `copy`, which is made if need be, and to `map`.
void add_limb_ends(const RawCharacter& rig, const Humanoid& body, JointIndex JointPair::* column,
                   std::optional<RawCharacter>& copy, RigMap& map) {
  for (const LimbEnd& end : missing_limb_ends(copy ? *copy : rig, body)) {
    if (!copy) {
      copy = rig;
    }
    map.pairs.push_back({.part = end.part, .side = end.side});
    map.pairs.back().*column = static_cast<JointIndex>(copy->joints.size());
    copy->joints.push_back(end.joint);
  }
}

}  // namespace

RetargetRigs::RetargetRigs(const RawCharacter& source, const RawCharacter& target, RigMap map)
    : source_(source), target_(target), map_(std::move(map)) {
  check_map(map_, source, target);
  if (target_humanoid(map_).hips == kNoJoint) {
    new_source_ = with_keyed_bones(source);  // A tail may well rest in a line.
    return;
  }
  new_source_ = unfolded(source);
  add_limb_ends(source, source_humanoid(map_), &JointPair::source, new_source_, map_);
  add_limb_ends(target, target_humanoid(map_), &JointPair::target, new_target_, map_);
}

}  // namespace osteon
