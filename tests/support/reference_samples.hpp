// What BakeOptions::sample_rate_hz holds a clip to, by the reference's evaluator.
#pragma once

#include "osteon/raw.hpp"

namespace osteon::reference {

/// `clip` with its joints keyed linearly at a steady rate. It must last a whole number of frames.
RawClip sampled(RawClip clip, double rate_hz);

}  // namespace osteon::reference
