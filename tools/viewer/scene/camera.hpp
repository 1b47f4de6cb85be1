#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace osteon::viewer {

/// Circles a target, with Y up. `aspect` is the picture's width over its height.
struct Camera {
  glm::vec3 target{0};
  float distance = 3;
  float yaw_radians = 0.5F;    ///< 0 looks from +Z, at a glTF character's face.
  float pitch_radians = 0.2F;  ///< Above 0 looks down.

  /// Keeps the angles, and comes as near as shows all of `points`.
  void frame(std::span<const glm::vec3> points, float aspect);

  /// These two take a drag, right and down, in heights of the picture. The model follows it.
  void orbit(float right, float down);
  void pan(float right, float down);
  /// A factor of 2 makes the model look twice as large.
  void zoom(float factor);

  [[nodiscard]] glm::vec3 eye() const;
  [[nodiscard]] glm::mat4 view() const;
  /// Its depth range follows the distance, so a model of any size fits.
  [[nodiscard]] glm::mat4 projection(float aspect) const;
};

}  // namespace osteon::viewer
