// A take that is keyed on every frame means those frames, with slerp between them. What its curves
// do in between is the exporter's accident, and following that takes many times the keys.
#pragma once

#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// The time between frames if these increasing times, in seconds, are a key on every frame; or
/// else 0. `stated_rate_hz` is 0 if the file states none.
double frame_seconds(std::span<const double> times, double stated_rate_hz);

/// Makes each cubic track that has a key on every frame linear.
void straighten_frames(RawClip& clip);

}  // namespace osteon
