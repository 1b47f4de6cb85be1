// The geometry that generating normals and tangents share.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "offline/raw/maths.hpp"

namespace osteon {

class Triangle {
 public:
  /// The triangle whose indices start at `first`.
  Triangle(std::span<const Vec3> positions, std::span<const std::uint32_t> indices,
           std::size_t first)
      : points_{to_glm(positions[indices[first]]), to_glm(positions[indices[first + 1]]),
                to_glm(positions[indices[first + 2]])} {}

  [[nodiscard]] glm::dvec3 edge(std::size_t from, std::size_t to) const {
    return points_[to % 3] - points_[from];
  }

  /// Unit length, or zero if the triangle has no area.
  [[nodiscard]] glm::dvec3 normal() const {
    return unit_or(glm::cross(edge(0, 1), edge(0, 2)), glm::dvec3(0));
  }

  /// Weighing by this makes an average independent of how polygons were cut into triangles.
  [[nodiscard]] double angle(std::size_t corner) const {
    const glm::dvec3 a = edge(corner, corner + 1);
    const glm::dvec3 b = edge(corner, corner + 2);
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
  }

 private:
  std::array<glm::dvec3, 3> points_;
};

}  // namespace osteon
