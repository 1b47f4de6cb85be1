// Offline maths is GLM in double precision. These convert to and from the public types.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "osteon/math.hpp"

namespace osteon {

inline double to_glm(float value) { return value; }
inline glm::dvec3 to_glm(const Vec3& v) { return {v.x, v.y, v.z}; }
inline glm::dquat to_glm(const Quat& q) { return {q.w, q.x, q.y, q.z}; }

inline glm::dmat4 to_glm(const Mat3x4& matrix) {
  glm::dmat4 result(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      result[column][row] = matrix.rows[row][column];
    }
  }
  return result;
}

inline float from_glm(double value) { return static_cast<float>(value); }
inline Vec3 from_glm(const glm::dvec3& v) { return {from_glm(v.x), from_glm(v.y), from_glm(v.z)}; }

inline Quat from_glm(const glm::dquat& q) {
  return {from_glm(q.x), from_glm(q.y), from_glm(q.z), from_glm(q.w)};
}

inline Mat3x4 from_glm(const glm::dmat4& matrix) {
  Mat3x4 result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      result.rows[row][column] = from_glm(matrix[column][row]);
    }
  }
  return result;
}

inline glm::dvec3 transform_point(const glm::dmat4& matrix, const glm::dvec3& point) {
  return matrix * glm::dvec4(point, 1);
}

}  // namespace osteon
