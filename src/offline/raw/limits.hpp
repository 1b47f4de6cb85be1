// The largest character that `validate` and `bake` accept. Each limit is far above real use.
#pragma once

#include <cstddef>

#include "osteon/error.hpp"

namespace osteon {

inline constexpr std::size_t kMaxJoints = 32000;
inline constexpr std::size_t kMaxChannels = 32000;
inline constexpr std::size_t kMaxHierarchyDepth = 4096;
inline constexpr float kMaxClipSeconds = 24 * 60 * 60;

/// Throws if baking a clip would hold more than 16 million keys, over all its tracks. A bake takes
/// 60 to 90 bytes a key. Five minutes of 100 joints at 120 Hz are 11 million.
inline void check_key_count(double keys) {
  if (!(keys <= 16e6)) {
    throw Error(
        "it needs more than 16 million keys; split it, lower its sample rate, or allow a larger "
        "error");
  }
}

}  // namespace osteon
