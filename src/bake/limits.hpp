// The largest character that `validate` accepts. Each limit is far above real use.
#pragma once

#include <cstddef>

namespace osteon {

inline constexpr std::size_t kMaxJoints = 65000;
inline constexpr std::size_t kMaxChannels = 65000;
inline constexpr std::size_t kMaxHierarchyDepth = 4096;
inline constexpr float kMaxClipSeconds = 24 * 60 * 60;

}  // namespace osteon
