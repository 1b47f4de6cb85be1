// A rig map says which joint of one rig drives which joint of another, so that clips made for the
// first can be retargeted to the second. For two humanoids osteon finds the map by itself, even if
// their joints are only numbered; for other creatures you write it, in the text form that
// docs/guide/retargeting.md describes. A map holds joint indices, so it fits only the two rigs that
// it was made for.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

/// One side's arm and leg. Shoulder, hand, fingers, foot and toes may be absent. Each joint lies at
/// the start of its bone, but need not be below the one before it: a foot may hang from a control.
struct HumanoidSide {
  JointIndex shoulder = kNoJoint;
  JointIndex upper_arm = kNoJoint;
  JointIndex forearm = kNoJoint;
  JointIndex hand = kNoJoint;
  std::array<std::vector<JointIndex>, 5> fingers{};  ///< Thumb first; each from base to tip.
  JointIndex thigh = kNoJoint;
  JointIndex shin = kNoJoint;
  JointIndex foot = kNoJoint;
  JointIndex toes = kNoJoint;
};

/// The body parts of one rig. No joint has two parts.
struct Humanoid {
  JointIndex hips = kNoJoint;
  std::vector<JointIndex> spine{};  ///< From above the hips up to the chest; may be empty.
  std::vector<JointIndex> neck{};   ///< Upwards, without the head; may be empty.
  JointIndex head = kNoJoint;
  HumanoidSide left{};  ///< The character's own left.
  HumanoidSide right{};
};

enum class BodyPart : std::uint8_t {
  kNone,
  kHips,
  kSpine,
  kNeck,
  kHead,
  kShoulder,
  kUpperArm,
  kForearm,
  kHand,
  kThumb,
  kIndex,
  kMiddle,
  kRing,
  kLittle,
  kThigh,
  kShin,
  kFoot,
  kToes,
};

enum class BodySide : std::uint8_t { kCentre, kLeft, kRight };

/// `source` drives `target`. A pair with a part has kNoJoint for a rig that lacks the joint.
struct JointPair {
  JointIndex source = kNoJoint;
  JointIndex target = kNoJoint;
  BodyPart part = BodyPart::kNone;
  BodySide side = BodySide::kCentre;

  friend bool operator==(const JointPair&, const JointPair&) = default;
};

/// Lists a target joint at most once. Spine, neck and fingers take a pair a joint, from the base
/// on. Either no pair has a part, or both rigs have hips, head, and both bones of each limb.
struct RigMap {
  std::vector<JointPair> pairs{};

  friend bool operator==(const RigMap&, const RigMap&) = default;
};

/// The body parts that `map` gives each rig. `hips` is kNoJoint if the map has no parts.
OSTEON_API Humanoid source_humanoid(const RigMap& map);
OSTEON_API Humanoid target_humanoid(const RigMap& map);

/// Finds the body parts from names, hierarchy, rest pose and skin weights. Throws an Error that
/// names the joints in doubt unless it is confident.
OSTEON_API Humanoid find_humanoid(const RawCharacter& character);

/// Pairs the body parts of two rigs. A source whose rest pose is no body is read in its first
/// frame. Throws as `find_humanoid` does, and says for which rig.
OSTEON_API RigMap find_rig_map(const RawCharacter& source, const RawCharacter& target);

/// The map as text, a pair a line, which `parse_rig_map` reads back.
OSTEON_API std::string format_rig_map(const RigMap& map, const RawCharacter& source,
                                      const RawCharacter& target);

/// Throws an Error that gives the line of a mistake, or the part that is missing.
OSTEON_API RigMap parse_rig_map(std::string_view text, const RawCharacter& source,
                                const RawCharacter& target);

}  // namespace osteon
