// Finds a small encoding of a clip that holds an error bound.
#pragma once

#include "offline/bake/blob.hpp"
#include "offline/bake/clip/error_meter.hpp"

namespace osteon {

struct BakedClip {
  Bytes section;
  /// Above the bound only where 32-bit floats cannot reach it.
  double error = 0;
};

/// With `quick`, keys keep their finest steps.
BakedClip bake_clip(const Rig& rig, const RawClip& clip, double max_error, bool quick);

}  // namespace osteon
