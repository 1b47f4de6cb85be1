// Conversions between osteon's vectors, quaternions and matrices and those of Eigen, for a game
// that uses Eigen. No other header includes this one. The functions copy element by element, so
// they work with whatever storage order and alignment the game has chosen. Never cast between the
// two libraries' types.
#pragma once

#include <Eigen/Geometry>

#include "osteon/math.hpp"

namespace osteon {

[[nodiscard]] inline Eigen::Vector2f to_eigen(const Vec2& v) noexcept { return {v.x, v.y}; }
[[nodiscard]] inline Eigen::Vector3f to_eigen(const Vec3& v) noexcept { return {v.x, v.y, v.z}; }

[[nodiscard]] inline Eigen::Vector4f to_eigen(const Vec4& v) noexcept {
  return {v.x, v.y, v.z, v.w};
}

[[nodiscard]] inline Eigen::Quaternionf to_eigen(const Quat& q) noexcept {
  return {q.w, q.x, q.y, q.z};
}

[[nodiscard]] inline Eigen::Affine3f to_eigen(const Mat3x4& m) noexcept {
  Eigen::Affine3f result = Eigen::Affine3f::Identity();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      result(row, column) = m.rows[row][column];
    }
  }
  return result;
}

/// Takes any expression of a fixed size, and rounds doubles to floats. A vector gives a Vec2, Vec3
/// or Vec4. A 3x4 matrix gives a Mat3x4, and so does a 4x4, whose last row is ignored.
template <class Derived>
[[nodiscard]] auto from_eigen(const Eigen::MatrixBase<Derived>& expression) noexcept {
  constexpr int kRows = Derived::RowsAtCompileTime;
  constexpr int kColumns = Derived::ColsAtCompileTime;
  constexpr int kLength = Derived::IsVectorAtCompileTime ? int{Derived::SizeAtCompileTime} : 0;
  const auto m = expression.template cast<float>().eval();
  if constexpr (kLength == 2) {
    return Vec2{m[0], m[1]};
  } else if constexpr (kLength == 3) {
    return Vec3{m[0], m[1], m[2]};
  } else if constexpr (kLength == 4) {
    return Vec4{m[0], m[1], m[2], m[3]};
  } else {
    static_assert((kRows == 3 || kRows == 4) && kColumns == 4, "osteon has no type of this size");
    Mat3x4 result;
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column) {
        result.rows[row][column] = m(row, column);
      }
    }
    return result;
  }
}

template <class Derived>
[[nodiscard]] Quat from_eigen(const Eigen::QuaternionBase<Derived>& q) noexcept {
  const Vec4 xyzw = from_eigen(q.coeffs());
  return {xyzw.x, xyzw.y, xyzw.z, xyzw.w};
}

template <class Scalar, int Mode, int Options>
[[nodiscard]] Mat3x4 from_eigen(const Eigen::Transform<Scalar, 3, Mode, Options>& m) noexcept {
  return from_eigen(m.matrix());
}

}  // namespace osteon
