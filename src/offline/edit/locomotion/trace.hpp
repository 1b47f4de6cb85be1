// The path of an ankle or a toe through a clip, and when it stands still.
#pragma once

#include <utility>
#include <vector>

#include "offline/raw/maths.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Evenly spaced places of a joint, with the clip's root motion applied.
class Trace {
 public:
  /// The clip's duration is not zero.
  Trace(const RawCharacter& character, const RawClip& clip, JointIndex joint);

  [[nodiscard]] std::size_t steps() const { return positions.size() - 1; }
  [[nodiscard]] glm::dvec3 velocity(std::size_t step) const {
    return (positions[step + 1] - positions[step]) / step_seconds;
  }
  /// Each step's speed over a moving ground. A median drops the spikes of noise and of cuts.
  [[nodiscard]] std::vector<double> slips(const glm::dvec3& ground_velocity) const;

  std::vector<glm::dvec3> positions;
  double step_seconds = 0;
};

/// For each step, the greatest of `slips` within a stride of it.
std::vector<double> nearby_peaks(const std::vector<double>& slips, double step_seconds);

/// From when to when a toe stands still, at any height and in any axes.
std::vector<std::pair<float, float>> find_contacts(const RawCharacter& character,
                                                   const RawClip& clip, JointIndex toe,
                                                   double leg_length);

}  // namespace osteon
