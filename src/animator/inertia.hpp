// How the difference from the old pose dies away in an inertial fade: along the two Hermite curves
// that end at rest, one of which starts at 1, and the other with a slope of 1.
#pragma once

#include <algorithm>

namespace osteon::animation {

/// A stored velocity is the change over this time.
inline constexpr float kVelocitySeconds = 1.0F / 60;

inline float offset_weight(float elapsed_seconds, float fade_seconds) noexcept {
  const float t = elapsed_seconds / fade_seconds;
  return (1 - t) * (1 - t) * (1 + 2 * t);
}

inline float velocity_weight(float elapsed_seconds, float fade_seconds) noexcept {
  // A velocity that lasted longer would carry a limb far from both poses.
  const float momentum = std::min(fade_seconds, 0.5F);
  const float t = std::min(elapsed_seconds / momentum, 1.0F);
  return t * (1 - t) * (1 - t) * momentum / kVelocitySeconds;
}

}  // namespace osteon::animation
