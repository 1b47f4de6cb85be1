// Finds the motion in a clip that retargeting does not carry.
#pragma once

#include <string_view>
#include <vector>

#include "offline/edit/retarget/plan.hpp"

namespace osteon {

/// Names of the source's joints.
struct Losses {
  std::vector<std::string_view> motions;       ///< They move, but drive nothing.
  std::vector<std::string_view> translations;  ///< Only their turn is carried.
  std::vector<std::string_view> scales;
};

/// Refers to the rigs, which must outlive it and its results.
class LossFinder {
 public:
  LossFinder(const RetargetRigs& rigs, const RetargetPlan& plan);

  [[nodiscard]] Losses of(const RawClip& clip) const;

 private:
  struct Joint {
    bool is_carried = false;  // It, or a joint below it, drives one of the target's.
    bool is_fixed = false;    // Sliding it does not move the joint that it drives.
    bool is_marker = false;
    double least_slide = 0;  // A shorter one is noise. In its parent's space.
  };

  void find_markers(const RigMap& map);

  const RawCharacter& source_;
  std::vector<Joint> joints_;
};

}  // namespace osteon
