// What a joint's name says about it, in any of the common conventions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/rig_map.hpp"

namespace osteon {

struct NameMeaning {
  BodyPart part = BodyPart::kNone;
  BodySide side = BodySide::kCentre;
  /// The part if the rig names that nowhere else: some call the thigh "leg", others the shin.
  BodyPart second_guess = BodyPart::kNone;
  bool is_helper = false;   ///< A control, twist joint, socket or end marker; it has no part.
  bool is_control = false;  ///< An IK target or pole, which need not be where its limb is.
  bool is_deformer = false;
  bool is_end = false;  ///< It may only mark where the bone above it ends.
  /// Weaker than `part`, and true of helpers too.
  bool mentions_hand = false;
  bool mentions_foot = false;
  bool mentions_leg = false;
};

NameMeaning meaning_of(std::string_view joint_name);

/// For each name, the index of the only other that differs just in its side, or else its own.
std::vector<std::size_t> twins_by_name(std::span<const std::string_view> names);

/// Exchanges the words "left" and "right", keeping their case.
void swap_sides(std::string& text);

}  // namespace osteon
