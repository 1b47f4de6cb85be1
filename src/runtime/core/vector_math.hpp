// Plain vector, quaternion and matrix arithmetic, for work that is too small or too rare to need a
// kernel.
#pragma once

#include <cmath>
#include <cstddef>

#include "osteon/math.hpp"

namespace osteon {

inline Vec3 operator+(const Vec3& a, const Vec3& b) noexcept {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(const Vec3& a, const Vec3& b) noexcept {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator-(const Vec3& v) noexcept { return {-v.x, -v.y, -v.z}; }
inline Vec3 operator*(const Vec3& v, float s) noexcept { return {v.x * s, v.y * s, v.z * s}; }
inline float dot(const Vec3& a, const Vec3& b) noexcept {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 cross(const Vec3& a, const Vec3& b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(const Vec3& v) noexcept { return std::sqrt(dot(v, v)); }
inline Vec3 lerp(const Vec3& a, const Vec3& b, float t) noexcept { return a + (b - a) * t; }
inline bool is_finite(const Vec3& v) noexcept {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// The direction of `v`, or `fallback` if it has none.
inline Vec3 normalize_or(const Vec3& v, const Vec3& fallback) noexcept {
  const float size = length(v);
  return size > 1e-18F && std::isfinite(size) ? v * (1 / size) : fallback;
}

/// The part of `v` at right angles to a unit axis.
inline Vec3 reject(const Vec3& v, const Vec3& axis) noexcept { return v - axis * dot(v, axis); }

/// Some unit vector at right angles to `v`.
inline Vec3 perpendicular(const Vec3& v) noexcept {
  return normalize_or(std::abs(v.x) > std::abs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y},
                      {1, 0, 0});
}

/// Turns by `b`, then by `a`.
inline Quat operator*(const Quat& a, const Quat& b) noexcept {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Quat conjugate(const Quat& q) noexcept { return {-q.x, -q.y, -q.z, q.w}; }
inline float dot(const Quat& a, const Quat& b) noexcept {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// `q` at unit length, or no rotation if it has no length.
inline Quat normalize(const Quat& q) noexcept {
  const float size = std::sqrt(dot(q, q));
  const float s = 1 / size;
  return size > 1e-18F && std::isfinite(size) ? Quat{q.x * s, q.y * s, q.z * s, q.w * s} : Quat{};
}

inline Vec3 rotate(const Quat& q, const Vec3& v) noexcept {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

/// Blends the short way round.
inline Quat nlerp(const Quat& a, const Quat& b, float t) noexcept {
  const float s = 1 - t;
  const float u = dot(a, b) < 0 ? -t : t;
  return normalize({a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u});
}

/// The shortest turn from one direction to another; none if either vector is zero.
inline Quat rotation_between(const Vec3& from, const Vec3& to) noexcept {
  const Vec3 a = normalize_or(from, {});
  const Vec3 b = normalize_or(to, {});
  if (a == Vec3{} || b == Vec3{}) {
    return {};
  }
  // 1 + cosine, from the sum, keeps its precision when the two are almost opposite.
  const Vec3 sum = a + b;
  const float w = dot(sum, sum) / 2;
  const Vec3 axis = w > 1e-12F ? cross(a, sum) : perpendicular(a);
  return normalize({axis.x, axis.y, axis.z, w});
}

inline Vec3 column(const Mat3x4& m, std::size_t index) noexcept {
  return {m.rows[0][index], m.rows[1][index], m.rows[2][index]};
}
inline Mat3x4 from_columns(const Vec3& x, const Vec3& y, const Vec3& z, const Vec3& t) noexcept {
  return {{{x.x, y.x, z.x, t.x}, {x.y, y.y, z.y, t.y}, {x.z, y.z, z.z, t.z}}};
}
inline Vec3 transform_vector(const Mat3x4& m, const Vec3& v) noexcept {
  return column(m, 0) * v.x + column(m, 1) * v.y + column(m, 2) * v.z;
}
inline Vec3 transform_point(const Mat3x4& m, const Vec3& p) noexcept {
  return transform_vector(m, p) + m.translation();
}
inline float determinant(const Mat3x4& m) noexcept {
  return dot(column(m, 0), cross(column(m, 1), column(m, 2)));
}

/// The inverse, or all zeros if `m` flattens space.
inline Mat3x4 inverse(const Mat3x4& m) noexcept {
  const float volume = determinant(m);
  const float s = std::isnormal(volume) ? 1 / volume : 0;
  const Vec3 x = cross(column(m, 1), column(m, 2)) * s;
  const Vec3 y = cross(column(m, 2), column(m, 0)) * s;
  const Vec3 z = cross(column(m, 0), column(m, 1)) * s;
  const Vec3 t = -m.translation();
  return {{{x.x, x.y, x.z, dot(x, t)}, {y.x, y.y, y.z, dot(y, t)}, {z.x, z.y, z.z, dot(z, t)}}};
}

inline Mat3x4 to_matrix(const Transform& transform) noexcept {
  const auto& [t, q, s] = transform;
  return {{{(1 - 2 * (q.y * q.y + q.z * q.z)) * s.x, 2 * (q.x * q.y - q.w * q.z) * s.y,
            2 * (q.x * q.z + q.w * q.y) * s.z, t.x},
           {2 * (q.x * q.y + q.w * q.z) * s.x, (1 - 2 * (q.x * q.x + q.z * q.z)) * s.y,
            2 * (q.y * q.z - q.w * q.x) * s.z, t.y},
           {2 * (q.x * q.z - q.w * q.y) * s.x, 2 * (q.y * q.z + q.w * q.x) * s.y,
            (1 - 2 * (q.x * q.x + q.y * q.y)) * s.z, t.z}}};
}

inline Mat3x4 operator*(const Mat3x4& a, const Mat3x4& b) noexcept {
  Mat3x4 product;
  for (std::size_t row = 0; row < 3; ++row) {
    const float* left = a.rows[row];
    for (std::size_t i = 0; i < 4; ++i) {
      product.rows[row][i] = left[0] * b.rows[0][i] + left[1] * b.rows[1][i] +
                             left[2] * b.rows[2][i] + (i == 3 ? left[3] : 0);
    }
  }
  return product;
}

}  // namespace osteon
