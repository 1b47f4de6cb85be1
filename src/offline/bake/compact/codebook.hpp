// What the segments of a compact clip share: its splines, and the steps that residuals may take.
#pragma once

#include <vector>

#include "offline/bake/compact/error_model.hpp"
#include "offline/bake/compact/splines.hpp"

namespace osteon::compact {

/// How long to search for a smaller clip.
struct Effort {
  int spline_sweeps = 0;
  int narrowing_passes = 0;
  int dead_ends = 0;  ///< That the search of one frame may meet.
  /// Whether a narrower curve may be made up for by new codes above it.
  bool recodes_from_root = false;
};

struct ResidualFormat {
  int width = 0;
  int level = 0;  ///< Of its step, above the curve's base.
};

struct Codebook {
  [[nodiscard]] bool is_channel(std::size_t curve) const {
    return tracks.curves[curve].channel_step > 0;
  }
  [[nodiscard]] float step(std::size_t curve, int level) const;
  /// With the shortest step that lets `width` bits go `reach` from zero, or else the longest.
  [[nodiscard]] ResidualFormat format_for(std::size_t curve, int width, float reach) const;

  const Frames& frames;
  const Tracks& tracks;
  const ErrorModel& model;
  std::vector<float> limits{};  ///< For each node, how far its probes may move.
  std::vector<float> likely_steps{};
  std::vector<int> step_bases{};
  Prediction prediction{};
};

/// `fineness` scales the steps.
Codebook make_codebook(const Frames& frames, const Tracks& tracks, const ErrorModel& model,
                       std::vector<float> limits, double fineness);

}  // namespace osteon::compact
