// What a joint's name says about it, in any of the common conventions.
#pragma once

#include <string_view>

#include "osteon/rig_map.hpp"

namespace osteon {

struct NameMeaning {
  BodyPart part = BodyPart::kNone;
  BodySide side = BodySide::kCentre;
  /// The part if the rig names that nowhere else: some call the thigh "leg", others the shin.
  BodyPart second_guess = BodyPart::kNone;
  bool is_helper = false;  ///< A control, twist joint, socket or end marker; it has no part.
  bool is_deformer = false;
};

NameMeaning meaning_of(std::string_view joint_name);

}  // namespace osteon
