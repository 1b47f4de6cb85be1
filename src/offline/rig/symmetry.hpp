// Finds a rig's plane of symmetry and each joint's twin across it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "offline/raw/maths.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// The points whose distance along `normal` is `offset`.
struct Plane {
  glm::dvec3 normal{1, 0, 0};
  double offset = 0;

  [[nodiscard]] glm::dmat3 reflection() const {
    return glm::dmat3(1) - glm::outerProduct(2.0 * normal, normal);
  }
  [[nodiscard]] glm::dvec3 reflect(const glm::dvec3& point) const {
    return point - 2 * (glm::dot(point, normal) - offset) * normal;
  }
};

struct Symmetry {
  Plane plane;
  /// A centre joint is its own twin. One that only one side has gets kNoJoint.
  std::vector<JointIndex> twins;
  /// The joints whose twin, by name, is elsewhere in the hierarchy or is not opposite at rest.
  std::vector<std::string_view> lopsided;
  /// The sum of how far each joint is from its twin's image, in proportion to the rig.
  double misfit = 0;
};

/// Of the rest pose. The parents of twins are twins. The result refers to the joints' names.
Symmetry find_symmetry(std::span<const RawJoint> joints);

}  // namespace osteon
