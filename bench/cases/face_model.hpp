// A generated face, rigged as a film's is: too large a file to keep.
#pragma once

#include "osteon/raw.hpp"

namespace osteon::bench {

/// 870 joints and one mesh of 60,000 vertices, which each follow their four nearest joints. Each of
/// 700 morph targets moves a round region of 1 to 10% of them, and their normals. At rest 252
/// targets have a weight, and every joint is a little off its bind pose.
RawCharacter make_face();

}  // namespace osteon::bench
