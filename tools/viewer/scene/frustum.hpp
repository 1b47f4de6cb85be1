#pragma once

#include <array>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "viewer/scene/extent.hpp"

namespace osteon::viewer {

class Frustum {
 public:
  explicit Frustum(const glm::mat4& world_to_clip) {
    const glm::mat4 rows = glm::transpose(world_to_clip);
    for (int axis = 0; axis < 3; ++axis) {
      planes_[2 * axis] = rows[3] + rows[axis];
      planes_[2 * axis + 1] = rows[3] - rows[axis];
    }
  }

  /// False only if no point of the box is in view.
  [[nodiscard]] bool may_see(const Extent& box) const {
    for (const glm::vec4& plane : planes_) {
      const glm::vec3 inward(plane);
      const glm::vec3 innermost =
          glm::mix(box.min, box.max, glm::greaterThan(inward, glm::vec3(0)));
      if (glm::dot(inward, innermost) + plane.w < 0) {
        return false;
      }
    }
    return true;
  }

 private:
  std::array<glm::vec4, 6> planes_{};
};

}  // namespace osteon::viewer
