#include "viewer/scene/camera.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/mat3x3.hpp>

#include "viewer/scene/extent.hpp"

namespace osteon::viewer {
namespace {

/// Half the picture's height, at a distance of 1.
constexpr float kHalfHeight = 0.27F;
constexpr float kSteepestPitch = 1.57F;

/// The camera's right, up and back, as columns.
glm::mat3 axes_of(const Camera& camera) {
  const glm::vec3 right(std::cos(camera.yaw_radians), 0, -std::sin(camera.yaw_radians));
  const glm::vec3 level_back = glm::cross(right, glm::vec3(0, 1, 0));
  const glm::vec3 back =
      level_back * std::cos(camera.pitch_radians) + glm::vec3(0, std::sin(camera.pitch_radians), 0);
  return {right, glm::cross(back, right), back};
}

}  // namespace

void Camera::frame(std::span<const glm::vec3> points, float aspect) {
  constexpr float kFilled = 0.9F;
  const glm::mat3 axes = axes_of(*this);
  const glm::vec3 slopes = glm::vec3(aspect, 1, 0) * (kHalfHeight * kFilled);
  // Slide each side of the frustum in until it touches a point. The eye is where the sides meet.
  Extent seen;
  Extent for_low_sides;
  Extent for_high_sides;
  for (const glm::vec3& point : points) {
    const glm::vec3 local = point * axes;
    seen.add(local);
    for_low_sides.add(local - slopes * local.z);
    for_high_sides.add(local + slopes * local.z);
  }
  if (seen.diagonal() == 0) {
    return;
  }
  const Extent sides{for_low_sides.min, for_high_sides.max};
  const glm::vec2 depths = glm::vec2(sides.max - sides.min) / (2.0F * glm::vec2(slopes));
  glm::vec3 middle(sides.center().x, sides.center().y, seen.center().z);
  // Looking down on a crowd, that may be underground, where zooming in would find nothing.
  const Extent world = Extent::around(points);
  if (const float height = (axes * middle).y; height < world.min.y && axes[2].y > 0) {
    middle.z = std::min(middle.z + (world.center().y - height) / axes[2].y, seen.max.z);
  }
  target = axes * middle;
  distance = std::max(std::max(depths.x, depths.y) - middle.z, 0.6F * seen.diagonal());
}

void Camera::orbit(float right, float down) {
  constexpr float kRadiansPerHeight = 4;
  yaw_radians -= right * kRadiansPerHeight;
  pitch_radians =
      std::clamp(pitch_radians + down * kRadiansPerHeight, -kSteepestPitch, kSteepestPitch);
}

void Camera::pan(float right, float down) {
  target += axes_of(*this) * glm::vec3(-right, down, 0) * (2 * kHalfHeight * distance);
}

void Camera::zoom(float factor) {
  if (factor > 0) {
    distance = std::clamp(distance / factor, 1e-9F, 1e12F);
  }
}

glm::vec3 Camera::eye() const { return target + axes_of(*this)[2] * distance; }

glm::mat4 Camera::view() const {
  return glm::translate(glm::mat4(glm::transpose(axes_of(*this))), -eye());
}

glm::mat4 Camera::projection(float aspect) const {
  return glm::perspective(2 * std::atan(kHalfHeight), aspect, distance / 25, distance * 200);
}

}  // namespace osteon::viewer
