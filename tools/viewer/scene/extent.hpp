#pragma once

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <span>

#include "osteon/math.hpp"

namespace osteon::viewer {

inline glm::vec3 vec3_of(const Vec3& v) { return {v.x, v.y, v.z}; }
inline glm::vec3 moved_by(const glm::mat4& world, const glm::vec3& point) {
  return {world * glm::vec4(point, 1)};
}

/// A Box to compute with. It starts empty, and leaves out points that are not finite.
struct Extent {
  glm::vec3 min{std::numeric_limits<float>::max()};
  glm::vec3 max{std::numeric_limits<float>::lowest()};

  static Extent of(const Box& box) { return {vec3_of(box.min), vec3_of(box.max)}; }
  static Extent around(std::span<const glm::vec3> points) {
    Extent extent;
    for (const glm::vec3& point : points) {
      extent.add(point);
    }
    return extent;
  }
  [[nodiscard]] Box box() const { return {{min.x, min.y, min.z}, {max.x, max.y, max.z}}; }

  void add(const glm::vec3& point) {
    if (std::isfinite(point.x + point.y + point.z)) {
      min = glm::min(min, point);
      max = glm::max(max, point);
    }
  }
  void add(const Extent& other) {
    if (!other.empty()) {
      add(other.min);
      add(other.max);
    }
  }

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] glm::vec3 center() const { return (min + max) / 2.0F; }
  [[nodiscard]] glm::vec3 sides() const { return empty() ? glm::vec3(0) : max - min; }
  [[nodiscard]] float diagonal() const { return glm::length(sides()); }
  [[nodiscard]] Extent moved(const glm::vec3& by) const { return {min + by, max + by}; }
  [[nodiscard]] Extent moved(const glm::mat4& world) const {
    Extent extent;
    for (const glm::vec3& corner : corners()) {
      extent.add(moved_by(world, corner));
    }
    return empty() ? *this : extent;
  }
  [[nodiscard]] Extent grown(float by) const { return {min - by, max + by}; }

  /// Bits 0, 1 and 2 of an index choose `max` for x, y and z.
  [[nodiscard]] std::array<glm::vec3, 8> corners() const {
    std::array<glm::vec3, 8> all{};
    for (unsigned index = 0; index < all.size(); ++index) {
      all[index] = glm::mix(min, max, glm::bvec3(index & 1U, index & 2U, index & 4U));
    }
    return all;
  }
};

}  // namespace osteon::viewer
