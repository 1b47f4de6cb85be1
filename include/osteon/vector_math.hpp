// Arithmetic on the plain types of math.hpp, for a game that has no maths library of its own. No
// other header includes this one, so its names cannot clash with the game's unless it asks for
// them. Angles are in radians and turn by the right-hand rule, and in a product the right side acts
// first. Each function is static: a file gets its own copy, built with its own flags, so the game's
// -ffast-math cannot reach osteon's results. None calls a trigonometric function, so with fused
// operations switched off (-ffp-contract=off) each gives the same bits on every platform.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numbers>

#include "osteon/math.hpp"

namespace osteon {

// Vectors.

/// The sum.
static inline Vec3 operator+(const Vec3& a, const Vec3& b) noexcept {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
/// The difference.
static inline Vec3 operator-(const Vec3& a, const Vec3& b) noexcept {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
/// The opposite.
static inline Vec3 operator-(const Vec3& v) noexcept { return {-v.x, -v.y, -v.z}; }
/// The product axis by axis, as a scale acts.
static inline Vec3 operator*(const Vec3& a, const Vec3& b) noexcept {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
/// `v` scaled by `s`.
static inline Vec3 operator*(const Vec3& v, float s) noexcept {
  return {v.x * s, v.y * s, v.z * s};
}
/// `v` scaled by `s`.
static inline Vec3 operator*(float s, const Vec3& v) noexcept { return v * s; }
/// `v` divided by `s`.
static inline Vec3 operator/(const Vec3& v, float s) noexcept {
  return {v.x / s, v.y / s, v.z / s};
}
/// Adds `b` to `a`.
static inline Vec3& operator+=(Vec3& a, const Vec3& b) noexcept { return a = a + b; }
/// Subtracts `b` from `a`.
static inline Vec3& operator-=(Vec3& a, const Vec3& b) noexcept { return a = a - b; }
/// Scales `v` by `s`.
static inline Vec3& operator*=(Vec3& v, float s) noexcept { return v = v * s; }
/// Divides `v` by `s`.
static inline Vec3& operator/=(Vec3& v, float s) noexcept { return v = v / s; }

/// The dot product.
static inline float dot(const Vec3& a, const Vec3& b) noexcept {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
/// The cross product: that of x and y is z.
static inline Vec3 cross(const Vec3& a, const Vec3& b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The length. It is infinite above about 1e19, where the square overflows.
static inline float length(const Vec3& v) noexcept { return std::sqrt(dot(v, v)); }
/// The distance between two points.
static inline float distance(const Vec3& a, const Vec3& b) noexcept { return length(a - b); }
/// `a` at 0 and `b` at 1, along a straight line that goes on past both.
static inline Vec3 lerp(const Vec3& a, const Vec3& b, float t) noexcept { return a + (b - a) * t; }
/// Whether no component is infinite or NaN.
static inline bool is_finite(const Vec3& v) noexcept {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// `v` at unit length, or `fallback` if its length is at most 1e-18 or is not finite.
static inline Vec3 normalize_or(const Vec3& v, const Vec3& fallback) noexcept {
  const float size = length(v);
  return size > 1e-18F && std::isfinite(size) ? v * (1 / size) : fallback;
}
/// `v` at unit length, or zero if it has no direction.
static inline Vec3 normalize(const Vec3& v) noexcept { return normalize_or(v, {}); }

/// The part of `v` at right angles to a unit axis.
static inline Vec3 reject(const Vec3& v, const Vec3& axis) noexcept {
  return v - axis * dot(v, axis);
}

/// Some unit vector at right angles to `v`.
static inline Vec3 perpendicular(const Vec3& v) noexcept {
  return normalize_or(std::abs(v.x) > std::abs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y},
                      {1, 0, 0});
}

// Rotations. Every argument but that of `normalize` is taken to have unit length.

/// Rotates by `b`, then by `a`.
static inline Quat operator*(const Quat& a, const Quat& b) noexcept {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
/// The same rotation with every sign flipped. For the opposite one, use `conjugate`.
static inline Quat operator-(const Quat& q) noexcept { return {-q.x, -q.y, -q.z, -q.w}; }
/// The rotation that undoes `q`.
static inline Quat conjugate(const Quat& q) noexcept { return {-q.x, -q.y, -q.z, q.w}; }
/// The cosine of half the angle between two rotations, of either sign.
static inline float dot(const Quat& a, const Quat& b) noexcept {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// `q` at unit length, or no rotation if it has no length. Long chains of products need this.
static inline Quat normalize(const Quat& q) noexcept {
  const float size = std::sqrt(dot(q, q));
  const float s = 1 / size;
  return size > 1e-18F && std::isfinite(size) ? Quat{q.x * s, q.y * s, q.z * s, q.w * s} : Quat{};
}

/// `v` rotated by `q`.
static inline Vec3 rotate(const Quat& q, const Vec3& v) noexcept {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

/// The rotation about a unit axis, by an angle of any size.
static inline Quat from_axis_angle(const Vec3& axis, float radians) noexcept {
  if (std::abs(radians) > std::numbers::pi_v<float>) {
    radians = static_cast<float>(std::remainder(double{radians}, 2 * std::numbers::pi));
  }
  // Within half a turn, these series are good to 1e-7.
  const float half = radians / 2;
  float sine = 1;
  float cosine = 1;
  for (int term = 12; term > 0; term -= 2) {
    sine = 1 - sine * (half * half / static_cast<float>(term * (term + 1)));
    cosine = 1 - cosine * (half * half / static_cast<float>(term * (term - 1)));
  }
  sine *= half;
  return {axis.x * sine, axis.y * sine, axis.z * sine, cosine};
}

/// The rotation about `v` by its length, such as an angular velocity times a time.
static inline Quat from_rotation_vector(const Vec3& v) noexcept {
  return from_axis_angle(normalize(v), length(v));
}

/// The axis of `q` times its angle, the shorter way round.
static inline Vec3 to_rotation_vector(const Quat& q) noexcept {
  const Vec3 axis = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1.0F : 1.0F);
  // Three halvings leave tan(angle / 16), below 0.2, as `axis / run`. A short series inverts it.
  float run = std::abs(q.w);
  for (int halving = 0; halving < 3; ++halving) {
    run += std::sqrt(run * run + dot(axis, axis));
  }
  const float square = dot(axis, axis) / (run * run);
  return axis * (16 / run * (1 - square * (1.0F / 3 - square * (1.0F / 5 - square / 7))));
}

/// The shortest rotation from one direction to another, or none if either vector is zero.
static inline Quat rotation_between(const Vec3& from, const Vec3& to) noexcept {
  const Vec3 a = normalize(from);
  const Vec3 b = normalize(to);
  if (a == Vec3{} || b == Vec3{}) {
    return {};
  }
  // 1 + cosine, from the sum, keeps its precision when the two are almost opposite.
  const Vec3 sum = a + b;
  const float w = dot(sum, sum) / 2;
  const Vec3 axis = w > 1e-12F ? cross(a, sum) : perpendicular(a);
  return normalize({axis.x, axis.y, axis.z, w});
}

/// The rotation about a unit axis that brings `from` nearest to `to`, such as a change of heading.
static inline Quat rotation_about(const Vec3& axis, const Vec3& from, const Vec3& to) noexcept {
  const Vec3 a = normalize(reject(from, axis));
  const Vec3 b = normalize(reject(to, axis));
  const float cosine = dot(a, b);
  const float sine = dot(cross(a, b), axis);
  const Vec3 part = axis * (cosine >= 0 ? sine : 1 - cosine);
  return normalize({part.x, part.y, part.z, cosine >= 0 ? 1 + cosine : sine});
}

/// `q`, cut short if it turns by more than `max_radians`, which is from 0 to pi.
static inline Quat limit_angle(const Quat& q, float max_radians) noexcept {
  const Vec3 part = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1.0F : 1.0F);
  const Quat most = from_axis_angle(normalize(part), max_radians);
  const Vec3 most_part{most.x, most.y, most.z};
  return dot(part, part) > dot(most_part, most_part) ? normalize(most) : q;
}

/// `a` at 0 and `b` at 1, the shorter way round. It is cheaper than `slerp`, but uneven in pace.
static inline Quat nlerp(const Quat& a, const Quat& b, float t) noexcept {
  const float s = 1 - t;
  const float u = dot(a, b) < 0 ? -t : t;
  return normalize({a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u});
}

/// `a` at 0 and `b` at 1, the shorter way round at an even pace. It goes on past both.
static inline Quat slerp(const Quat& a, const Quat& b, float t) noexcept {
  return normalize(from_rotation_vector(to_rotation_vector(b * conjugate(a)) * t) * a);
}

// Matrices.

/// Columns 0, 1 and 2 are the axes, and 3 is the translation. Any other is zero.
static inline Vec3 column(const Mat3x4& m, std::size_t index) noexcept {
  return index < 4 ? Vec3{m.rows[0][index], m.rows[1][index], m.rows[2][index]} : Vec3{};
}
/// The matrix with these three axes and the translation `t`.
static inline Mat3x4 from_columns(const Vec3& x, const Vec3& y, const Vec3& z,
                                  const Vec3& t) noexcept {
  return {{{x.x, y.x, z.x, t.x}, {x.y, y.y, z.y, t.y}, {x.z, y.z, z.z, t.z}}};
}

/// Applies `b`, then `a`.
static inline Mat3x4 operator*(const Mat3x4& a, const Mat3x4& b) noexcept {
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

/// Transforms a direction or an offset, which is scaled and rotated but not moved.
static inline Vec3 transform_vector(const Mat3x4& m, const Vec3& v) noexcept {
  return column(m, 0) * v.x + column(m, 1) * v.y + column(m, 2) * v.z;
}
/// Transforms a position.
static inline Vec3 transform_point(const Mat3x4& m, const Vec3& p) noexcept {
  return transform_vector(m, p) + m.translation();
}
/// The factor by which `m` scales a volume. It is negative if `m` mirrors.
static inline float determinant(const Mat3x4& m) noexcept {
  return dot(column(m, 0), cross(column(m, 1), column(m, 2)));
}

/// The inverse, or all zeros if `m` flattens space.
static inline Mat3x4 inverse(const Mat3x4& m) noexcept {
  const float volume = determinant(m);
  const float s = std::isnormal(volume) ? 1 / volume : 0;
  const Vec3 x = cross(column(m, 1), column(m, 2)) * s;
  const Vec3 y = cross(column(m, 2), column(m, 0)) * s;
  const Vec3 z = cross(column(m, 0), column(m, 1)) * s;
  const Vec3 t = -m.translation();
  return {{{x.x, x.y, x.z, dot(x, t)}, {y.x, y.y, y.z, dot(y, t)}, {z.x, z.y, z.z, dot(z, t)}}};
}

/// The rotation with the x axis and the xy plane of `m`, whatever its scale and shear. One flat
/// axis follows from the other two. With more than one, the result is `fallback`.
static inline Quat to_rotation(const Mat3x4& m, const Quat& fallback = {}) noexcept {
  const Vec3 x = normalize_or(column(m, 0), normalize(cross(column(m, 1), column(m, 2))));
  const Vec3 y = normalize_or(reject(column(m, 1), x), normalize(cross(column(m, 2), x)));
  if (x == Vec3{} || y == Vec3{}) {
    return fallback;
  }
  const Vec3 z = cross(x, y);
  // Each is the quaternion times one of its own components; the longest is the most precise.
  const Quat multiples[] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                            {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
  return normalize(
      *std::max_element(std::begin(multiples), std::end(multiples),
                        [](const Quat& a, const Quat& b) { return dot(a, a) < dot(b, b); }));
}

// Transforms. Under uneven scale, a product or an inverse has shear, which a Transform cannot hold,
// so multiply and invert their matrices.

/// The matrix that does what `transform` does.
static inline Mat3x4 to_matrix(const Transform& transform) noexcept {
  const auto& [t, q, s] = transform;
  return {{{(1 - 2 * (q.y * q.y + q.z * q.z)) * s.x, 2 * (q.x * q.y - q.w * q.z) * s.y,
            2 * (q.x * q.z + q.w * q.y) * s.z, t.x},
           {2 * (q.x * q.y + q.w * q.z) * s.x, (1 - 2 * (q.x * q.x + q.z * q.z)) * s.y,
            2 * (q.y * q.z - q.w * q.x) * s.z, t.y},
           {2 * (q.x * q.z - q.w * q.y) * s.x, 2 * (q.y * q.z + q.w * q.x) * s.y,
            (1 - 2 * (q.x * q.x + q.y * q.y)) * s.z, t.z}}};
}

/// Splits `m` into its parts, and drops any shear. A mirror becomes a negative scale along z.
/// With two flat axes, the rotation is lost.
static inline Transform to_transform(const Mat3x4& m) noexcept {
  const float depth = length(column(m, 2));
  return {m.translation(),
          to_rotation(m),
          {length(column(m, 0)), length(column(m, 1)), determinant(m) < 0 ? -depth : depth}};
}

/// Transforms a direction or an offset, which is scaled and rotated but not moved.
static inline Vec3 transform_vector(const Transform& transform, const Vec3& v) noexcept {
  return rotate(transform.rotation, transform.scale * v);
}
/// Transforms a position.
static inline Vec3 transform_point(const Transform& transform, const Vec3& p) noexcept {
  return transform_vector(transform, p) + transform.translation;
}

/// `a` at 0 and `b` at 1: translation and scale by `lerp`, and rotation by `slerp`.
static inline Transform lerp(const Transform& a, const Transform& b, float t) noexcept {
  return {lerp(a.translation, b.translation, t), slerp(a.rotation, b.rotation, t),
          lerp(a.scale, b.scale, t)};
}

}  // namespace osteon
