// Keys a clip's root motion, and measures how far the runtime's path then is from the source's.
#pragma once

#include <vector>

#include "offline/bake/clip/error_meter.hpp"
#include "offline/raw/root_track.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {

struct RootKeys {
  std::vector<format::RootKey> keys{};  ///< None if the clip has no root motion.
  Tolerance error{};                    ///< The most that the root is off, at any time.
};

/// Leaves most of `max_error` to the pose, where floats allow.
RootKeys key_root_motion(const Rig& rig, const RawClip& clip, double max_error);

}  // namespace osteon
