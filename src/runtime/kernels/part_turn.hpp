// A part of a rotation: the same axis, and a multiple of the angle.
#pragma once

#include <cstddef>
#include <numbers>

#include "runtime/kernels/lane_pose.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// The highest power's coefficient comes first.
template <std::size_t Count>
HWY_INLINE Vector polynomial(Vector x, const float (&coefficients)[Count]) {
  Vector sum = splat(coefficients[0]);
  for (std::size_t index = 1; index < Count; ++index) {
    sum = mul_add(sum, x, splat(coefficients[index]));
  }
  return sum;
}

/// A turn about another's axis, of any length and either sign: `axis` times that one's x, y and z.
struct PartTurn {
  Vector axis, w;
};

/// `weight` times the angle of a turn, given the squared length of its x, y and z.
HWY_INLINE PartTurn times_any_angle(Vector square, Vector w, Vector weight) {
  // In the square of x: atan(x) / x up to 1, and sin(x) / x and cos(x) up to a quarter turn.
  static constexpr float kArcTangent[] = {-0.00466882904F, 0.0241664752F, -0.0593676442F,
                                          0.0990614719F,   -0.140166092F, 0.199692412F,
                                          -0.333319603F,   0.999999898F};
  static constexpr float kSine[] = {2.6051663e-06F, -0.000198090468F, 0.00833305063F, -0.16666658F,
                                    1};
  static constexpr float kCosine[] = {2.31531745e-05F, -0.00138536674F, 0.0416635791F,
                                      -0.499999051F, 0.999999953F};
  constexpr float kPi = std::numbers::pi_v<float>;
  const Vector sine = hn::Sqrt(hn::Max(square, splat(1e-30F)));
  const Vector tangent = sine / (splat(1) + hn::Abs(w));  // Of a quarter of the angle.
  Vector half = splat(2) * tangent * polynomial(tangent * tangent, kArcTangent) * weight;
  half = neg_mul_add(hn::Round(half * splat(std::numbers::inv_pi_v<float>)), splat(kPi), half);
  half = hn::Min(hn::Max(half, splat(-kPi / 2)), splat(kPi / 2));
  return {flip_by(half * polynomial(half * half, kSine) / sine, w),
          polynomial(half * half, kCosine)};
}

/// The same in a few steps, to 1e-7, if the turn and its part are both under 60 degrees. It is five
/// levels of the continued fraction of tan(weight * a) in tan(a), multiplied out.
class TimesSmallAngle {
 public:
  HWY_INLINE explicit TimesSmallAngle(Vector weight)
      : weight_(weight), reach_(hn::Max(weight * weight, splat(1))) {
    const auto term = [&](float level) HWY_ATTR {
      const float divisor = 4 * level * level - 1;
      return neg_mul_add(weight * weight, splat(1 / divisor), splat(level * level / divisor));
    };
    const Vector last_two = term(4) + term(5);
    above_[0] = term(2) + term(3) + last_two;
    above_[1] = mul_add(term(2), last_two, term(3) * term(5));
    below_[0] = above_[0] + term(1);
    below_[1] = mul_add(term(1), term(3) + last_two, above_[1]);
    below_[2] = term(1) * term(3) * term(5);
  }

  [[nodiscard]] HWY_INLINE auto covers(Vector square) const {
    return square * reach_ < splat(0.25F);
  }

  /// Where it does not cover the turn, it is right only for a weight of 1.
  HWY_INLINE PartTurn operator()(Vector square, Vector w) const {
    const Vector x = hn::IfThenElseZero(covers(square), square / (w * w));
    return {weight_ * mul_add(mul_add(above_[1], x, above_[0]), x, splat(1)),
            w * mul_add(mul_add(mul_add(below_[2], x, below_[1]), x, below_[0]), x, splat(1))};
  }

 private:
  Vector weight_, reach_, above_[2], below_[3];
};

HWY_INLINE Vector squared_sine(const LaneQuat& q) {
  return mul_add(q.x, q.x, mul_add(q.y, q.y, q.z * q.z));
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
