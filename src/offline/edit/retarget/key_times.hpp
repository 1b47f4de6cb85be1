// Chooses when a retargeted clip has keys.
#pragma once

#include <vector>

#include "offline/raw/source_pose.hpp"

namespace osteon {

struct KeyTime {
  float time = 0;
  Side side = Side::kAfter;
};

/// The clip's own frames, subdivided to 24 a second or more; 60 a second if its keys lie on no
/// grid. Where a joint jumps, there is a key on either side.
std::vector<KeyTime> retargeting_times(const RawClip& clip);

}  // namespace osteon
