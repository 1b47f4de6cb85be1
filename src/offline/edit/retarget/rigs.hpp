// Two rigs and their map, made fit for planning: for clips and for the runtime alike.
#pragma once

#include <optional>

#include "osteon/rig_map.hpp"

namespace osteon {

inline bool is_whole(const JointPair& pair) {
  return pair.source != kNoJoint && pair.target != kNoJoint;
}

/// The source rests unfolded, and each limb of a humanoid ends in a hand or foot. Those that had to
/// be added come after the rig's own joints, and neither drive a joint nor are driven.
/// Refers to both characters, which must outlive it.
class RetargetRigs {
 public:
  /// Throws an Error if `map` is empty or does not fit the rigs.
  RetargetRigs(const RawCharacter& source, const RawCharacter& target, RigMap map);

  [[nodiscard]] const RawCharacter& source() const { return new_source_ ? *new_source_ : source_; }
  [[nodiscard]] const RawCharacter& target() const { return new_target_ ? *new_target_ : target_; }
  [[nodiscard]] const RigMap& map() const { return map_; }
  /// Without those that were added.
  [[nodiscard]] JointIndex target_joint_count() const {
    return static_cast<JointIndex>(target_.joints.size());
  }

 private:
  const RawCharacter& source_;
  const RawCharacter& target_;
  RigMap map_;
  std::optional<RawCharacter> new_source_;
  std::optional<RawCharacter> new_target_;
};

}  // namespace osteon
