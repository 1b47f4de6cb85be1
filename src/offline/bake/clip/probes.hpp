// The points at which a clip's error is measured.
#pragma once

#include <limits>
#include <vector>

#include "offline/raw/maths.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// A box in a joint's space around every vertex that the joint moves, however it is morphed.
/// Skinning averages a vertex over its joints, so it errs no more than a corner of such a box.
struct SkinBox {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};
  bool morphed = false;

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  /// The distance from the joint to the farthest corner.
  [[nodiscard]] double reach() const {
    return empty() ? 0 : glm::length(glm::max(glm::abs(min), glm::abs(max)));
  }
};

struct Probes {
  /// Points this far from each joint, in model space, are probed too.
  double shell_radius = 0;
  std::vector<SkinBox> joints;
  /// Each joint's scale in model space, at rest.
  std::vector<double> rest_scales;
  /// For each joint, half the scale at which it is shown. A clip that shrinks it further may be
  /// blended with one that does not, so its errors are measured at this scale too.
  std::vector<glm::dvec3> least_scales;
  /// For each channel, the farthest that a weight of 1 moves a vertex, in model space.
  std::vector<double> morph_reach;
};

Probes find_probes(const RawCharacter& character, double shell_radius);

/// The length of the longest axis.
double largest_scale(const glm::dmat3& matrix);

}  // namespace osteon
