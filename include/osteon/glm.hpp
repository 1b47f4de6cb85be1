// Conversions between osteon's vectors, quaternions and matrices and those of GLM, for a game that
// uses GLM. No other header includes this one. The functions copy element by element, so they work
// with whatever layout, alignment or constructor order the game's GLM defines choose. Never cast
// between the two libraries' types: a Mat3x4 is stored by rows, and GLM's matrices by columns.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "osteon/math.hpp"

namespace osteon {

/// `to_glm` gives `glm::vec2`, `vec3`, `vec4`, `quat` or `mat4`. Name a qualifier for another
/// kind: `to_glm<glm::aligned_highp>(v)`.
template <glm::qualifier Q = glm::defaultp>
[[nodiscard]] glm::vec<2, float, Q> to_glm(const Vec2& v) noexcept {
  return glm::vec<2, float, Q>(v.x, v.y);
}

template <glm::qualifier Q = glm::defaultp>
[[nodiscard]] glm::vec<3, float, Q> to_glm(const Vec3& v) noexcept {
  return glm::vec<3, float, Q>(v.x, v.y, v.z);
}

template <glm::qualifier Q = glm::defaultp>
[[nodiscard]] glm::vec<4, float, Q> to_glm(const Vec4& v) noexcept {
  return glm::vec<4, float, Q>(v.x, v.y, v.z, v.w);
}

template <glm::qualifier Q = glm::defaultp>
[[nodiscard]] glm::qua<float, Q> to_glm(const Quat& q) noexcept {
  return glm::qua<float, Q>(q.w, glm::vec<3, float, Q>(q.x, q.y, q.z));
}

template <glm::qualifier Q = glm::defaultp>
[[nodiscard]] glm::mat<4, 4, float, Q> to_glm(const Mat3x4& m) noexcept {
  glm::mat<4, 4, float, Q> result(1.0F);
  for (glm::length_t row = 0; row < 3; ++row) {
    for (glm::length_t column = 0; column < 4; ++column) {
      result[column][row] = m.rows[row][column];
    }
  }
  return result;
}

/// `from_glm` takes any qualifier, and rounds doubles to floats.
template <class T, glm::qualifier Q>
[[nodiscard]] Vec2 from_glm(const glm::vec<2, T, Q>& v) noexcept {
  return {static_cast<float>(v.x), static_cast<float>(v.y)};
}

template <class T, glm::qualifier Q>
[[nodiscard]] Vec3 from_glm(const glm::vec<3, T, Q>& v) noexcept {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

template <class T, glm::qualifier Q>
[[nodiscard]] Vec4 from_glm(const glm::vec<4, T, Q>& v) noexcept {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z),
          static_cast<float>(v.w)};
}

template <class T, glm::qualifier Q>
[[nodiscard]] Quat from_glm(const glm::qua<T, Q>& q) noexcept {
  return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
          static_cast<float>(q.w)};
}

/// Takes a `mat4x3`, or a `mat4` whose last row is then ignored.
template <glm::length_t Rows, class T, glm::qualifier Q>
[[nodiscard]] Mat3x4 from_glm(const glm::mat<4, Rows, T, Q>& m) noexcept {
  static_assert(Rows >= 3, "an affine matrix has three rows or four");
  Mat3x4 result;
  for (glm::length_t row = 0; row < 3; ++row) {
    for (glm::length_t column = 0; column < 4; ++column) {
      result.rows[row][column] = static_cast<float>(m[column][row]);
    }
  }
  return result;
}

}  // namespace osteon
