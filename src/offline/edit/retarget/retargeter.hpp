// Turns the joint tracks of one rig into those of another.
#pragma once

#include <optional>

#include "offline/edit/combine/binding.hpp"
#include "offline/edit/retarget/feet.hpp"
#include "offline/edit/retarget/key_times.hpp"
#include "offline/edit/retarget/losses.hpp"
#include "offline/edit/retarget/poser.hpp"

namespace osteon {

/// Refers to both characters, which must outlive it.
class Retargeter {
 public:
  /// Throws as `RetargetRigs` and `plan_retargeting` do.
  Retargeter(const RawCharacter& source, const RawCharacter& target, const RigMap& map,
             bool correct_feet);
  Retargeter(const Retargeter&) = delete;
  Retargeter& operator=(const Retargeter&) = delete;

  /// From the source's model space to the target's.
  [[nodiscard]] Similarity world() const {
    return {plan_.hips.shift, plan_.world, plan_.hips.scale};
  }
  [[nodiscard]] std::vector<RawJointTracks> tracks(const RawClip& clip) const;
  [[nodiscard]] Losses losses(const RawClip& clip) const { return losses_.of(clip); }

 private:
  struct Legs {
    std::array<LegAnatomy, 2> source;  // In the target's space and scale.
    Anatomy target;
  };

  [[nodiscard]] RigidTransform travel(const RawClip& clip, const KeyTime& key) const;
  [[nodiscard]] std::vector<FeetFix> plan_fixes(const RawClip& clip,
                                                std::span<const KeyTime> keys) const;
  void fix_feet(const FeetFix& fix, const glm::dquat& heading, ModelPose& pose) const;

  RetargetRigs rigs_;
  RetargetPlan plan_;
  PosableRig source_;
  PosableRig target_;
  Poser poser_;
  LossFinder losses_;
  std::optional<Legs> legs_;  // Only if feet are corrected.
};

}  // namespace osteon
