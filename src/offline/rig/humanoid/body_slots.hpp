// The one list of a Humanoid's parts, for all code that goes through them.
#pragma once

#include <cstddef>

#include "osteon/rig_map.hpp"

namespace osteon {

inline bool is_finger(BodyPart part) {
  return part >= BodyPart::kThumb && part <= BodyPart::kLittle;
}

inline bool is_limb_end(BodyPart part) {
  return part == BodyPart::kHand || part == BodyPart::kFoot;
}

/// Calls `visit(part, side, slot)`, where the slot is a JointIndex or a vector of them.
template <class Visit>
void for_each_slot(Humanoid& body, Visit visit) {
  using enum BodyPart;
  visit(kHips, BodySide::kCentre, body.hips);
  visit(kSpine, BodySide::kCentre, body.spine);
  visit(kNeck, BodySide::kCentre, body.neck);
  visit(kHead, BodySide::kCentre, body.head);
  for (const BodySide side : {BodySide::kLeft, BodySide::kRight}) {
    HumanoidSide& half = side == BodySide::kLeft ? body.left : body.right;
    visit(kShoulder, side, half.shoulder);
    visit(kUpperArm, side, half.upper_arm);
    visit(kForearm, side, half.forearm);
    visit(kHand, side, half.hand);
    for (std::size_t finger = 0; finger < half.fingers.size(); ++finger) {
      visit(static_cast<BodyPart>(static_cast<std::size_t>(kThumb) + finger), side,
            half.fingers[finger]);
    }
    visit(kThigh, side, half.thigh);
    visit(kShin, side, half.shin);
    visit(kFoot, side, half.foot);
    visit(kToes, side, half.toes);
  }
}

}  // namespace osteon
