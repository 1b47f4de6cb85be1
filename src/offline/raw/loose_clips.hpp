// Some files hold clips and no skeleton. Their keys are local transforms of another file's joints.
#pragma once

#include <string_view>

#include "osteon/raw.hpp"

namespace osteon {

/// Names the first joint of such a file. Below it is a joint for each that the clips move: either
/// with its name, or nameless and with its place in the hierarchy and in the order of joints.
inline constexpr std::string_view kNoSkeleton = "<no skeleton>";

inline bool has_loose_clips(const RawCharacter& character) {
  return character.joints[0].name == kNoSkeleton;
}

}  // namespace osteon
