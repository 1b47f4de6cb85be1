// Two ways to hold three-dimensional vectors, with the same operations, so that one solver serves
// one character and several. A number is a Vector in both: for one character, its lanes are equal.
#pragma once

#include <cstdint>

#include "osteon/math.hpp"
#include "runtime/kernels/vectors.hpp"

// With emulated vectors, fully inlined solvers take a minute to compile, and are ten times as
// large.
#if HWY_TARGET == HWY_EMU128
#undef HWY_INLINE
#define HWY_INLINE inline
#endif

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

using Condition = hn::Mask<Floats>;

HWY_INLINE bool all(Condition holds) { return hn::AllTrue(kFloats, holds); }
HWY_INLINE bool any(Condition holds) { return !hn::AllFalse(kFloats, holds); }
HWY_INLINE Vector select(Condition where, Vector yes, Vector no) {
  return hn::IfThenElse(where, yes, no);
}

/// A 3x3 matrix, by its columns.
template <class P>
struct Axes {
  P x, y, z;
};

/// A vector for each character, with a character in each lane.
struct LanePoint {
  Vector x, y, z;

  static HWY_INLINE LanePoint of(Vector x, Vector y, Vector z) { return {x, y, z}; }
  /// From four floats, of which the last means nothing.
  static HWY_INLINE LanePoint load(const float* xyzw) {
    return {splat(xyzw[0]), splat(xyzw[1]), splat(xyzw[2])};
  }
};

HWY_INLINE LanePoint components(const LanePoint& p) { return p; }
HWY_INLINE LanePoint magnitudes(const LanePoint& p) {
  return {hn::Abs(p.x), hn::Abs(p.y), hn::Abs(p.z)};
}
HWY_INLINE LanePoint operator+(const LanePoint& a, const LanePoint& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE LanePoint operator-(const LanePoint& a, const LanePoint& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE LanePoint operator*(const LanePoint& p, Vector factor) {
  return {p.x * factor, p.y * factor, p.z * factor};
}
/// `sum + p * factor`
HWY_INLINE LanePoint add_scaled(const LanePoint& sum, const LanePoint& p, Vector factor) {
  return {mul_add(p.x, factor, sum.x), mul_add(p.y, factor, sum.y), mul_add(p.z, factor, sum.z)};
}
HWY_INLINE LanePoint select(Condition where, const LanePoint& yes, const LanePoint& no) {
  return {select(where, yes.x, no.x), select(where, yes.y, no.y), select(where, yes.z, no.z)};
}
HWY_INLINE Vector dot(const LanePoint& a, const LanePoint& b) {
  return mul_add(a.z, b.z, mul_add(a.y, b.y, a.x * b.x));
}
HWY_INLINE LanePoint cross(const LanePoint& a, const LanePoint& b) {
  return {neg_mul_add(a.z, b.y, a.y * b.z), neg_mul_add(a.x, b.z, a.z * b.x),
          neg_mul_add(a.y, b.x, a.x * b.y)};
}
HWY_INLINE Axes<LanePoint> transposed(const Axes<LanePoint>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// One character's vector, in the first three of every four lanes. Nothing reads the fourth.
struct Point {
  Vector xyz;

  static HWY_INLINE Point of(Vector x, Vector y, Vector z) {
    return {hn::InterleaveLower(kFloats, hn::InterleaveLower(kFloats, x, z), y)};
  }
  static HWY_INLINE Point load(const float* xyzw) { return {hn::LoadDup128(kFloats, xyzw)}; }
};

HWY_INLINE LanePoint components(Point p) {
  return {hn::Broadcast<0>(p.xyz), hn::Broadcast<1>(p.xyz), hn::Broadcast<2>(p.xyz)};
}
HWY_INLINE Point magnitudes(Point p) { return {hn::Abs(p.xyz)}; }
HWY_INLINE Point operator+(Point a, Point b) { return {a.xyz + b.xyz}; }
HWY_INLINE Point operator-(Point a, Point b) { return {a.xyz - b.xyz}; }
HWY_INLINE Point operator*(Point p, Vector factor) { return {p.xyz * factor}; }
HWY_INLINE Point add_scaled(Point sum, Point p, Vector factor) {
  return {mul_add(p.xyz, factor, sum.xyz)};
}
HWY_INLINE Point select(Condition where, Point yes, Point no) {
  return {select(where, yes.xyz, no.xyz)};
}
HWY_INLINE Vector dot(Point a, Point b) {
  const LanePoint products = components(Point{a.xyz * b.xyz});
  return products.x + products.y + products.z;
}
/// Moves each component down by one. The fourth lane gets a copy of one.
HWY_INLINE Vector yzx(Vector xyz) {
#if HWY_TARGET == HWY_EMU128
  const auto [x, y, z] = components(Point{xyz});
  return Point::of(y, z, x).xyz;
#else
  alignas(16) static constexpr std::uint8_t kOrder[16] = {4, 5, 6, 7, 8, 9, 10, 11,
                                                          0, 1, 2, 3, 4, 5, 6,  7};
  const hn::Repartition<std::uint8_t, Floats> bytes;
  return hn::BitCast(kFloats,
                     hn::TableLookupBytes(hn::BitCast(bytes, xyz), hn::LoadDup128(bytes, kOrder)));
#endif
}
HWY_INLINE Point cross(Point a, Point b) {
  return {yzx(neg_mul_add(yzx(a.xyz), b.xyz, a.xyz * yzx(b.xyz)))};
}
HWY_INLINE Axes<Point> transposed(Axes<Point> m) {
  Vector unused = m.z.xyz;
  transpose(m.x.xyz, m.y.xyz, m.z.xyz, unused);
  return m;
}

/// The rows of a matrix's axes, for every character.
template <class P>
HWY_INLINE Axes<P> rows_of(const Mat3x4& matrix) {
  return {P::load(matrix.rows[0]), P::load(matrix.rows[1]), P::load(matrix.rows[2])};
}

/// The same vector for every character.
template <class P>
HWY_INLINE P splat_point(const Vec3& v) {
  return P::of(splat(v.x), splat(v.y), splat(v.z));
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
