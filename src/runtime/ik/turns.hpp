// Rotations by angle, from arithmetic and square roots alone, so that every platform agrees.
#pragma once

#include <algorithm>
#include <numbers>

#include "runtime/core/vector_math.hpp"

namespace osteon::ik {

inline constexpr float kPi = std::numbers::pi_v<float>;

/// A turn about a unit axis, by an angle within plus or minus pi. The series are good to 1e-7.
inline Quat turn(const Vec3& axis, float radians) noexcept {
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

/// The turn about a unit axis that brings `from` nearest to `to`.
inline Quat turn_about(const Vec3& axis, const Vec3& from, const Vec3& to) noexcept {
  const Vec3 a = normalize_or(reject(from, axis), {});
  const Vec3 b = normalize_or(reject(to, axis), {});
  const float cosine = dot(a, b);
  const float sine = dot(cross(a, b), axis);
  const Vec3 part = axis * (cosine >= 0 ? sine : 1 - cosine);
  return normalize({part.x, part.y, part.z, cosine >= 0 ? 1 + cosine : sine});
}

/// `q`, cut short if it turns by more than an angle from 0 to pi.
inline Quat at_most(const Quat& q, float radians) noexcept {
  const Vec3 part = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1.0F : 1.0F);
  const Quat most = turn(normalize_or(part, {}), radians);
  const Vec3 most_part{most.x, most.y, most.z};
  return dot(part, part) > dot(most_part, most_part) ? normalize(most) : q;
}

inline float saturate(float value) noexcept { return std::clamp(value, 0.0F, 1.0F); }

}  // namespace osteon::ik
