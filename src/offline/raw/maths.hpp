// Offline maths is GLM in double precision. Here are its conversions to and from the public
// types, and the geometry that GLM lacks.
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

/// `v` at unit length, or `fallback` if it is no longer than `shortest`.
inline glm::dvec3 unit_or(const glm::dvec3& v, const glm::dvec3& fallback, double shortest = 0) {
  const double length = glm::length(v);
  return length > shortest ? v / length : fallback;
}

/// Unit length, or zero for the mere rounding that lies between two joints at one point.
inline glm::dvec3 direction_of(const glm::dvec3& v) { return unit_or(v, glm::dvec3(0), 1e-9); }

/// The part of `v` that is perpendicular to a unit `axis`.
inline glm::dvec3 across(const glm::dvec3& v, const glm::dvec3& axis) {
  return v - axis * glm::dot(v, axis);
}

/// Of the six unit vectors along the coordinate axes.
inline glm::dvec3 nearest_axis(const glm::dvec3& v) {
  const glm::dvec3 size = glm::abs(v);
  const int larger = size.x > size.y ? 0 : 1;
  const int index = size.z > size[larger] ? 2 : larger;
  glm::dvec3 axis(0);
  axis[index] = v[index] < 0 ? -1 : 1;
  return axis;
}

inline glm::dmat3 unit_axes(const glm::dmat3& matrix) {
  return {glm::normalize(matrix[0]), glm::normalize(matrix[1]), glm::normalize(matrix[2])};
}

/// Ignores scale, and takes a mirroring as one through the origin, which carries rotations alike.
inline glm::dquat rotation_of(const glm::dmat3& matrix) {
  return glm::normalize(glm::quat_cast(unit_axes(matrix) * glm::sign(glm::determinant(matrix))));
}

}  // namespace osteon
