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

struct ClipOptions {
  double max_error = 0;
  bool quick = false;  ///< Keys keep their finest steps.
};

BakedClip bake_fast_clip(const Rig& rig, const RawClip& clip, const ClipOptions& options);

}  // namespace osteon
