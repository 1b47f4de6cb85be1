// Finds a rig's plane of symmetry and each joint's twin across it.
#pragma once

#include <span>
#include <string>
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
  std::vector<std::string> lopsided;
  /// The sum of how far each joint is from its twin's image, in proportion to the rig.
  double misfit = 0;
};

/// For each name, the index of the only other that differs just in its side, or else its own.
std::vector<std::size_t> twins_by_name(std::span<const std::string> names);

/// `model` has the rest pose's matrices. The parents of twins are twins.
Symmetry find_symmetry(std::span<const RawJoint> joints, std::span<const glm::dmat4> model);

}  // namespace osteon
