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

void Camera::frame(const Box& box, float aspect) {
  constexpr float kFilled = 0.93F;
  const Extent extent = Extent::of(box);
  if (extent.empty()) {
    return;
  }
  target = extent.center();
  distance = extent.diagonal() > 0 ? extent.diagonal() * 0.6F : 1;
  const glm::mat3 axes = axes_of(*this);
  for (const glm::vec3& corner : extent.corners()) {
    const glm::vec3 seen = (corner - target) * axes;
    const float off_axis = std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
    distance = std::max(distance, seen.z + off_axis / (kHalfHeight * kFilled));
  }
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
