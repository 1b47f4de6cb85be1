// Many stylised rigs end an arm with its forearm, or a leg with its shin.
#pragma once

#include <vector>

#include "osteon/rig_map.hpp"

namespace osteon {

/// A new joint for a hand or foot that a rig lacks, fixed where the bone above it ends.
struct LimbEnd {
  BodyPart part = BodyPart::kNone;
  BodySide side = BodySide::kCentre;
  RawJoint joint{};
};

/// `body` must have both bones of each limb.
std::vector<LimbEnd> missing_limb_ends(const RawCharacter& rig, const Humanoid& body);

}  // namespace osteon
