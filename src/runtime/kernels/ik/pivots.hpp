// The space in which a solver finds a joint's turn. It is that of `ik::pivot_space`, where all that
// is below the joint turns rigidly. Under even scale, model space does as well, and costs less.
#pragma once

#include <limits>

#include "runtime/kernels/ik/turns.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Any pivot space.
template <class P>
struct Pivot {
  static constexpr bool kIsEven = false;

  static HWY_INLINE Pivot from_rows(const Axes<P>& rows) {
    const Axes<P> adjugate{cross(rows.y, rows.z), cross(rows.z, rows.x), cross(rows.x, rows.y)};
    const Vector volume = dot(rows.x, adjugate.x);
    // Rounding leaves a little volume in a flat space that is tilted.
    const Axes<P> columns = transposed(rows);
    const auto [x, y, z] =
        components(magnitudes(columns.x) + magnitudes(columns.y) + magnitudes(columns.z));
    const Vector least = mul_add(x * y, z * splat(1e-5F), splat(std::numeric_limits<float>::min()));
    return {columns, adjugate,
            splat(1) / select(hn::Abs(volume) > least, volume,
                              splat(std::numeric_limits<float>::infinity()))};
  }

  [[nodiscard]] HWY_INLINE P from_model(const P& p) const { return adjugate * p * inverse_volume; }
  /// The unit vector here that lies along one in model space, which an EvenPivot takes to be unit.
  [[nodiscard]] HWY_INLINE P direction_of(const P& p) const { return unit(from_model(p)); }
  [[nodiscard]] HWY_INLINE P to_model(const P& p) const { return axes * p; }
  /// Negative if the space is mirrored, and zero if it is flat: then no turn does anything.
  [[nodiscard]] HWY_INLINE Vector handedness() const { return inverse_volume; }
  /// The turn as the joint's rotation takes it.
  [[nodiscard]] HWY_INLINE Turn<P> own(const Turn<P>& turn) const { return turn; }

  /// The matrix of the turn in model space, less the identity.
  [[nodiscard]] HWY_INLINE Axes<P> change(const Turn<P>& turn) const {
    const auto of = [&](const P& column)
                        HWY_ATTR { return axes * shift(turn, column * inverse_volume); };
    return {of(adjugate.x), of(adjugate.y), of(adjugate.z)};
  }

  Axes<P> axes, adjugate;
  Vector inverse_volume;
};

/// Model space, standing in for a pivot space whose axes are at right angles and of one length.
template <class P>
struct EvenPivot {
  static constexpr bool kIsEven = true;

  static HWY_INLINE EvenPivot from_rows(const Axes<P>& rows) { return {rows}; }

  [[nodiscard]] HWY_INLINE P from_model(const P& p) const { return p; }
  [[nodiscard]] HWY_INLINE P direction_of(const P& p) const { return p; }
  [[nodiscard]] HWY_INLINE P to_model(const P& p) const { return p; }
  [[nodiscard]] HWY_INLINE Vector handedness() const { return splat(1); }
  [[nodiscard]] HWY_INLINE Turn<P> own(const Turn<P>& turn) const {
    return {rows * turn.v * (dot(rows.x, rows.x) / determinant(rows)), turn.w};
  }

  [[nodiscard]] HWY_INLINE Axes<P> change(const Turn<P>& turn) const {
    const Vector scale = splat(2) / hn::Max(squared_length(turn), splat(kTinySquare));
    const Vector inward = hn::Neg(dot(turn.v, turn.v));
    const auto [x, y, z] = components(turn.v);
    const auto [wx, wy, wz] = components(turn.v * turn.w);
    return {add_scaled(P::of(inward, wz, hn::Neg(wy)), turn.v, x) * scale,
            add_scaled(P::of(hn::Neg(wz), inward, wx), turn.v, y) * scale,
            add_scaled(P::of(wy, hn::Neg(wx), inward), turn.v, z) * scale};
  }

  Axes<P> rows;
};

/// How uneven the squares of a matrix's axes are after a long chain of products.
inline constexpr float kRounding = 4e-6F;

/// Whether an EvenPivot can stand in for the space with these rows.
HWY_INLINE Condition is_even(const Axes<Point>& rows) {
  Vector squares = splat(0);
  Vector skews = splat(0);
  for (const Point& row : {rows.x, rows.y, rows.z}) {
    const Vector turned = yzx(row.xyz);
    squares = mul_add(turned, turned, squares);
    skews = mul_add(turned, yzx(turned), skews);
  }
  return hn::Abs(skews) + hn::Abs(squares - yzx(squares)) < squares * splat(kRounding);
}

HWY_INLINE Condition is_even(const Axes<LanePoint>& rows) {
  const Vector square = dot(rows.x, rows.x);
  const LanePoint errors =
      magnitudes(LanePoint{dot(rows.x, rows.y), dot(rows.y, rows.z), dot(rows.z, rows.x)}) +
      magnitudes(LanePoint{dot(rows.y, rows.y) - square, dot(rows.z, rows.z) - square, splat(0)});
  return hn::Max(hn::Max(errors.x, errors.y), errors.z) < square * splat(kRounding);
}

/// An affine matrix.
template <class P>
struct Motion {
  Axes<P> axes;
  P translation;
};

/// What a joint's turn does in model space, from its pivot's `change`.
template <class P>
HWY_INLINE Motion<P> motion_about(const P& origin, const Axes<P>& change) {
  const Axes<P> none = identity<P>();
  return {{none.x + change.x, none.y + change.y, none.z + change.z}, change * (origin * splat(-1))};
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
