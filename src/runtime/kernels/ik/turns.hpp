// The geometry of IK, on a Point or a LanePoint. A branch on `all` or `any` only skips work: no
// character's result depends on which way the others sent it.
#pragma once

#include <numbers>

#include "runtime/kernels/ik/points.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A squared length below this has no direction.
inline constexpr float kTinySquare = 1e-36F;

/// 1 / sqrt(square), but finite, so that a vector of zero stays zero.
HWY_INLINE Vector inverse_length(Vector square) {
  return inverse_sqrt(hn::Max(square, splat(kTinySquare)));
}

template <class P>
HWY_INLINE Vector length(const P& p) {
  return hn::Sqrt(dot(p, p));
}

template <class P>
HWY_INLINE P unit(const P& p) {
  return p * inverse_length(dot(p, p));
}

template <class P>
HWY_INLINE P unit_or(const P& p, const P& fallback) {
  const Condition has_direction = dot(p, p) > splat(kTinySquare);
  return all(has_direction) ? unit(p) : select(has_direction, unit(p), fallback);
}

/// The part of `p` at right angles to a unit axis.
template <class P>
HWY_INLINE P reject(const P& p, const P& axis) {
  return p - axis * dot(p, axis);
}

/// Some vector at right angles to `p`, and over half as long.
template <class P>
HWY_INLINE P perpendicular(const P& p) {
  const auto [x, y, z] = components(p);
  return select(hn::Abs(x) > hn::Abs(z), P::of(hn::Neg(y), x, splat(0)),
                P::of(splat(0), hn::Neg(z), y));
}

template <class P>
HWY_INLINE Axes<P> identity() {
  static constexpr Mat3x4 kUnturned;
  return rows_of<P>(kUnturned);
}

template <class P>
HWY_INLINE P operator*(const Axes<P>& m, const P& p) {
  const auto [x, y, z] = components(p);
  return add_scaled(add_scaled(m.x * x, m.y, y), m.z, z);
}

template <class P>
HWY_INLINE Vector determinant(const Axes<P>& m) {
  return dot(m.x, cross(m.y, m.z));
}

/// A rotation as a quaternion of any length, which saves normalising after each step.
template <class P>
struct Turn {
  P v;
  Vector w;
};

template <class P>
HWY_INLINE Vector squared_length(const Turn<P>& turn) {
  return mul_add(turn.w, turn.w, dot(turn.v, turn.v));
}

/// Turns by `b`, then by `a`.
template <class P>
HWY_INLINE Turn<P> operator*(const Turn<P>& a, const Turn<P>& b) {
  return {add_scaled(a.v * b.w, b.v, a.w) + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}

template <class P>
HWY_INLINE Turn<P> reversed(const Turn<P>& turn) {
  return {turn.v, hn::Neg(turn.w)};
}

template <class P>
HWY_INLINE Turn<P> select(Condition where, const Turn<P>& yes, const Turn<P>& no) {
  return {select(where, yes.v, no.v), select(where, yes.w, no.w)};
}

/// How far the turn moves `p`.
template <class P>
HWY_INLINE P shift(const Turn<P>& turn, const P& p) {
  const P across = cross(turn.v, p);
  return add_scaled(cross(turn.v, across), across, turn.w) *
         (splat(2) / hn::Max(squared_length(turn), splat(kTinySquare)));
}

template <class P>
HWY_INLINE P rotate(const Turn<P>& turn, const P& p) {
  return p + shift(turn, p);
}

/// The shortest turn from one unit vector to another, or none if either is zero.
template <class P>
HWY_INLINE Turn<P> turn_between(const P& from, const P& to) {
  // 1 + cosine, from the sum, keeps its precision when the two are almost opposite.
  const P sum = from + to;
  Turn<P> turn{cross(from, sum), dot(sum, sum) * splat(0.5F)};
  if (const Condition is_opposite = turn.w < splat(1e-11F); HWY_UNLIKELY(any(is_opposite))) {
    turn.v = select(is_opposite, perpendicular(from), turn.v);
  }
  return turn;
}

/// The turn about a unit axis that brings `from` nearest to `to`, which is at right angles to it.
template <class P>
HWY_INLINE Turn<P> turn_about(const P& axis, const P& from, const P& to) {
  const Vector x = dot(from, to);
  const Vector y = dot(cross(axis, from), to);
  const Vector scale = inverse_length(mul_add(x, x, y * y));
  const Vector sine = y * scale;
  const Vector rest = mul_add(hn::Abs(x), scale, splat(1));
  const Condition is_obtuse = x < splat(0);
  return {axis * select(is_obtuse, rest, sine), select(is_obtuse, sine, rest)};
}

/// The turn that lays `from` along `to`, and then brings `from_side` nearest to `to_side`.
template <class P>
HWY_INLINE Turn<P> turn_onto(const P& from, const P& from_side, const P& to, const P& to_side) {
  const P axis = unit(to);
  const Turn<P> swing = turn_between(unit(from), axis);
  return turn_about(axis, rotate(swing, unit(from_side)), reject(unit(to_side), axis)) * swing;
}

/// As `nlerp` from no turn to `turn`.
template <class P>
HWY_INLINE Turn<P> part_of(const Turn<P>& turn, Vector share) {
  const Condition is_whole = share == splat(1);
  if (all(is_whole)) {
    return turn;
  }
  const Vector none = hn::CopySignToAbs(hn::Sqrt(squared_length(turn)), turn.w);
  return {turn.v * share,
          select(is_whole, turn.w, mul_add(none, splat(1) - share, turn.w * share))};
}

/// The sine, from 0 to a quarter turn, to 1e-7.
HWY_INLINE Vector sine_of(Vector radians) {
  const Vector square = radians * radians;
  Vector sum = splat(-1.0F / 39916800);
  for (const float term : {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1.0F}) {
    sum = mul_add(sum, square, splat(term));
  }
  return sum * radians;
}

/// `turn`, cut short if its angle is more than `max_radians`.
template <class P>
HWY_INLINE Turn<P> limit_turn(const Turn<P>& turn, Vector max_radians) {
  if (all(max_radians >= splat(std::numbers::pi_v<float>))) {
    return turn;
  }
  const Vector quarter = splat(std::numbers::pi_v<float> / 2);
  const Vector half = hn::Min(max_radians * splat(0.5F), quarter);
  const Vector cotangent = sine_of(quarter - half) / hn::Max(sine_of(half), splat(1e-12F));
  return {turn.v, hn::CopySignToAbs(hn::Max(hn::Abs(turn.w), length(turn.v) * cotangent), turn.w)};
}

/// False for a turn that is zero or has overflowed.
template <class P>
HWY_INLINE Condition is_sound(const Turn<P>& turn) {
  const Vector square = squared_length(turn);
  return hn::And(square > splat(1e-30F), square < splat(1e30F));
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
