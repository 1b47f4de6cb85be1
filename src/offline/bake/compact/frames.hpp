// The one timeline on which a compact clip stores all its curves.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "offline/bake/clip/timeline.hpp"

namespace osteon::compact {

struct Frames {
  std::vector<Knot> knots;  ///< At least two.
  /// Positive if the frames are this many a second. The last may then come early.
  double rate = 0;
  /// The last frame is the first again, and is not stored.
  bool loops = false;
  /// Every time at which the source or the frames bend or jump.
  std::vector<Knot> corners;

  [[nodiscard]] std::size_t stored_count() const { return knots.size() - (loops ? 1 : 0); }
};

/// Merges the streams of `keys`, and drops the frames without which no curve moves a probe by more
/// than `tolerance`. Gives nothing if the streams have too few times in common.
std::optional<Frames> choose_frames(const KeyedClip& keys, float duration, double tolerance);

}  // namespace osteon::compact
