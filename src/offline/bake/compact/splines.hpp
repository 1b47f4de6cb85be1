// Chooses the splines that predict a clip's curves, and the spacing of controls and segments.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/compact/tracks.hpp"

namespace osteon::compact {

struct Prediction {
  /// A curve's spline at a stored frame, or 0 if it has none.
  [[nodiscard]] float at(std::size_t curve, std::size_t frame) const;
  [[nodiscard]] std::size_t segment_frames() const { return std::size_t{1} << segment_shift; }

  int segment_shift = 0;
  std::size_t control_spacing = 1;
  std::vector<std::vector<std::int8_t>> controls;  ///< For each curve; empty for no spline.
};

/// The one that should take the fewest bytes, if residuals get about these steps. Each spline
/// is refined at most `sweeps` times.
Prediction predict(std::span<const ScalarCurve> curves, std::span<const float> steps, int sweeps,
                   const Executor& executor);

}  // namespace osteon::compact
