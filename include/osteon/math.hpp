// These plain structs carry vectors, rotations and matrices in and out of osteon. Their layout
// depends on no compiler flag or macro. A quaternion stores w last, and a matrix is three rows of
// four, so copy them by name into a library that differs. They have no arithmetic here:
// vector_math.hpp adds it, and glm.hpp and eigen.hpp convert to those libraries.
#pragma once

namespace osteon {

struct Vec2 {
  float x = 0, y = 0;
  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  friend bool operator==(const Vec3&, const Vec3&) = default;
};

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;
  friend bool operator==(const Vec4&, const Vec4&) = default;
};

/// A rotation as a unit quaternion. The default is no rotation.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  friend bool operator==(const Quat&, const Quat&) = default;
};

/// Scales, then rotates, then translates. The default changes nothing.
struct Transform {
  Vec3 translation{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};
  friend bool operator==(const Transform&, const Transform&) = default;
};

/// An affine matrix stored row by row, applied to column vectors. The default is the identity.
struct Mat3x4 {
  float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

  [[nodiscard]] Vec3 translation() const noexcept { return {rows[0][3], rows[1][3], rows[2][3]}; }
  friend bool operator==(const Mat3x4&, const Mat3x4&) = default;
};

/// An axis-aligned box. It is empty when `min` exceeds `max` on any axis.
struct Box {
  Vec3 min{}, max{};
  friend bool operator==(const Box&, const Box&) = default;
};

}  // namespace osteon
