// Drops the frames of a stream that interpolating their neighbours gives anyway.
#pragma once

#include "offline/bake/clip/timeline.hpp"

namespace osteon {

/// Where frames go, no curve moves a probe by more than `tolerance`. Steps and held values stay
/// exact. An even stream, which needs no search, stays whole unless that halves it.
void drop_redundant_frames(double tolerance, KeyedStream& stream);

}  // namespace osteon
