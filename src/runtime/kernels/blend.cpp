// Mixes poses. Each lane is read before it is written, so the result may be one of the inputs.
#include <algorithm>
#include <numbers>

#include "osteon/blend.hpp"
#include "runtime/core/access.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/lane_pose.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kBlockRows;
using layout::kRowFloats;

/// A register's worth of joints or channels.
struct Lanes {
  std::size_t first_float;               // In a pose.
  std::size_t first_factor, factor_end;  // In a mask.

  /// `weight` times the mask's factors, which are 0 where it has none.
  [[nodiscard]] HWY_INLINE Vector weigh(float weight, Mask mask) const {
    if (mask.empty()) {
      return splat(weight);
    }
    const std::size_t end = std::min(factor_end, mask.size());
    if (first_factor + kLanes <= end) {
      return load(&mask[first_factor]) * splat(weight);
    }
    float factors[kLanes] = {};
    for (std::size_t factor = first_factor; factor < end; ++factor) {
      factors[factor - first_factor] = mask[factor];
    }
    return load(factors) * splat(weight);
  }
};

/// Calls `mixer.joints` and `mixer.channels` on all of a pose, its spare lanes too.
template <class Mixer>
HWY_INLINE void mix_pose(layout::Shape shape, const Mixer mixer) {
  std::size_t first = 0;
  for (std::size_t joint = 0; joint < shape.joints; joint += kRowFloats) {
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      mixer.joints({first + lane, joint + lane, shape.joints});
    }
    first += layout::kBlockFloats;
  }
  const std::size_t end = layout::value_count(shape.joints, shape.channels);
  layout::set_stamp(shape, 0, mixer.out);
  for (std::size_t factor = shape.joints; first < end; first += kLanes, factor += kLanes) {
    mixer.channels({first, factor, shape.joints + shape.channels});
  }
}

/// What the mixers of two poses work on.
struct Pair {
  const float* base;
  PoseLayer layer;
  float* out;
};

/// Only the masked one looks for a guide.
template <bool Masked>
struct Overlay : Pair {
  [[nodiscard]] HWY_INLINE Vector weights(const Lanes& lanes) const {
    return Masked ? hn::Min(zero_if_negative(lanes.weigh(layer.weight, layer.mask)), splat(1))
                  : splat(layer.weight);
  }

  HWY_INLINE void lerp(std::size_t at, Vector weight) const {
    store(mul_add(load(layer.pose + at), weight, load(base + at) * (splat(1) - weight)), out + at);
  }

  HWY_INLINE void joints(const Lanes& lanes) const {
    const Vector weight = weights(lanes);
    const LaneQuat from = load_quat(base + lanes.first_float);
    const LaneQuat to = load_quat(layer.pose + lanes.first_float);
    // Both are unit length, so the length of their sum follows from the cosine alone.
    const Vector cosine = dot(from, to);
    const Vector mixing = splat(2) * weight * (splat(1) - weight);
    Vector side = cosine;
    Vector agreement = hn::Abs(cosine);
    if (Masked && layer.guide != nullptr) {
      const LaneQuat guide = load_quat(layer.guide + lanes.first_float);
      side = flip_by(dot(multiply(from, guide), to), guide.w);
      // A whole turn apart, the two would cancel.
      side = hn::IfThenElse(flip_by(cosine, side) < splat(-0.99F), cosine, side);
      agreement = flip_by(cosine, side);
    }
    const Vector to_unit = inverse_sqrt(mul_add(mixing, agreement, splat(1) - mixing));
    LaneQuat rotation = add_scaled(scaled(from, (splat(1) - weight) * to_unit), to,
                                   flip_by(weight, side) * to_unit);
    if constexpr (Masked) {
      rotation = select(weight == splat(0), from, select(weight == splat(1), to, rotation));
    }
    store_quat(rotation, out + lanes.first_float);
    HWY_UNROLL(6)
    for (std::size_t row = layout::kTranslation; row < kBlockRows; ++row) {
      lerp(lanes.first_float + row * kRowFloats, weight);
    }
  }

  HWY_INLINE void channels(const Lanes& lanes) const { lerp(lanes.first_float, weights(lanes)); }
};

/// The highest power's coefficient comes first.
template <std::size_t Count>
HWY_INLINE Vector polynomial(Vector x, const float (&coefficients)[Count]) {
  Vector sum = splat(coefficients[0]);
  for (std::size_t index = 1; index < Count; ++index) {
    sum = mul_add(sum, x, splat(coefficients[index]));
  }
  return sum;
}

/// The turn about the same axis by `weight` times the angle, up to its sign.
HWY_INLINE LaneQuat times_angle(const LaneQuat& turn, Vector weight) {
  // In the square of x: atan(x) / x up to 1, and sin(x) / x and cos(x) up to a quarter turn.
  static constexpr float kArcTangent[] = {-0.00466882904F, 0.0241664752F, -0.0593676442F,
                                          0.0990614719F,   -0.140166092F, 0.199692412F,
                                          -0.333319603F,   0.999999898F};
  static constexpr float kSine[] = {2.6051663e-06F, -0.000198090468F, 0.00833305063F, -0.16666658F,
                                    1};
  static constexpr float kCosine[] = {2.31531745e-05F, -0.00138536674F, 0.0416635791F,
                                      -0.499999051F, 0.999999953F};
  constexpr float kPi = std::numbers::pi_v<float>;
  const Vector square = mul_add(turn.x, turn.x, mul_add(turn.y, turn.y, turn.z * turn.z));
  const Vector sine = hn::Sqrt(hn::Max(square, splat(1e-30F)));
  const Vector tangent = sine / (splat(1) + hn::Abs(turn.w));  // Of a quarter of the angle.
  Vector half = splat(2) * tangent * polynomial(tangent * tangent, kArcTangent) * weight;
  half = neg_mul_add(hn::Round(half * splat(std::numbers::inv_pi_v<float>)), splat(kPi), half);
  half = hn::Min(hn::Max(half, splat(-kPi / 2)), splat(kPi / 2));
  LaneQuat part = scaled(turn, flip_by(half * polynomial(half * half, kSine) / sine, turn.w));
  part.w = polynomial(half * half, kCosine);
  return part;
}

struct Add : Pair {
  HWY_INLINE void offset(std::size_t at, Vector weight) const {
    store(mul_add(load(layer.pose + at), weight, load(base + at)), out + at);
  }

  HWY_INLINE void joints(const Lanes& lanes) const {
    const Vector weight = lanes.weigh(layer.weight, layer.mask);
    const LaneQuat from = load_quat(base + lanes.first_float);
    LaneQuat part = load_quat(layer.pose + lanes.first_float);
    const auto is_whole = weight == splat(1);
    if (!hn::AllTrue(kFloats, hn::Or(is_whole, weight == splat(0)))) {
      part = select(is_whole, part, times_angle(part, weight));
    }
    store_quat(select(weight == splat(0), from, normalized(multiply(from, part))),
               out + lanes.first_float);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset(lanes.first_float + (layout::kTranslation + axis) * kRowFloats, weight);
      const std::size_t at = lanes.first_float + (layout::kScale + axis) * kRowFloats;
      if (layer.adds_scale) {
        offset(at, weight);
      } else {
        store(load(base + at) * mul_add(load(layer.pose + at), weight, splat(1) - weight),
              out + at);
      }
    }
  }

  HWY_INLINE void channels(const Lanes& lanes) const {
    offset(lanes.first_float, lanes.weigh(layer.weight, layer.mask));
  }
};

struct Subtract : Pair {
  HWY_INLINE void difference(std::size_t at) const {
    store(load(base + at) - load(layer.pose + at), out + at);
  }

  HWY_INLINE void joints(const Lanes& lanes) const {
    const LaneQuat reference = load_quat(layer.pose + lanes.first_float);
    store_quat(multiply(conjugate(reference), load_quat(base + lanes.first_float)),
               out + lanes.first_float);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      difference(lanes.first_float + (layout::kTranslation + axis) * kRowFloats);
      const std::size_t at = lanes.first_float + (layout::kScale + axis) * kRowFloats;
      // No ratio leads away from a scale of zero, so it gets the one that changes nothing. So does
      // the speck at the end of a fade, whose ratio would overflow.
      const Vector from = load(layer.pose + at);
      const auto is_zero = hn::Abs(from) < splat(1e-15F);
      store(hn::IfThenElse(is_zero, splat(1), load(base + at)) /
                hn::IfThenElse(is_zero, splat(1), from),
            out + at);
    }
  }

  HWY_INLINE void channels(const Lanes& lanes) const { difference(lanes.first_float); }
};

struct Average {
  std::span<const WeightedPose> layers;
  float total_weight;
  float* out;

  /// Calls `accumulate(floats, share)` for each layer, with shares that sum to 1 in every lane.
  template <class Accumulate>
  HWY_INLINE void for_each_layer(const Lanes& lanes, const Accumulate& accumulate) const {
    const auto weights = [&](const WeightedPose& layer) HWY_ATTR {
      return zero_if_negative(lanes.weigh(layer.weight / total_weight, layer.mask));
    };
    Vector sum = splat(0);
    for (const WeightedPose& layer : layers) {
      sum = sum + weights(layer);
    }
    Vector fallback = hn::IfThenElseZero(sum == splat(0), splat(1));
    sum = sum + fallback;
    for (const WeightedPose& layer : layers) {
      accumulate(Access::values(layer.pose) + lanes.first_float, (weights(layer) + fallback) / sum);
      fallback = splat(0);
    }
  }

  HWY_INLINE void joints(const Lanes& lanes) const {
    const Vector zero = splat(0);
    LaneQuat rotation = {zero, zero, zero, zero};
    Vector rows[6] = {zero, zero, zero, zero, zero, zero};
    for_each_layer(lanes, [&](const float* block, Vector share) HWY_ATTR {
      const LaneQuat next = load_quat(block);
      rotation = add_scaled(rotation, next, flip_by(share, dot(rotation, next)));
      HWY_UNROLL(6)
      for (std::size_t row = 0; row < 6; ++row) {
        rows[row] =
            mul_add(load(block + (layout::kTranslation + row) * kRowFloats), share, rows[row]);
      }
    });
    store_quat(normalized(rotation), out + lanes.first_float);
    HWY_UNROLL(6)
    for (std::size_t row = 0; row < 6; ++row) {
      store(rows[row], out + lanes.first_float + (layout::kTranslation + row) * kRowFloats);
    }
  }

  HWY_INLINE void channels(const Lanes& lanes) const {
    Vector sum = splat(0);
    for_each_layer(lanes, [&](const float* values, Vector share)
                              HWY_ATTR { sum = mul_add(load(values), share, sum); });
    store(sum, out + lanes.first_float);
  }
};

}  // namespace

void overlay(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  if (layer.guide != nullptr || !layer.mask.empty()) {
    mix_pose(shape, Overlay<true>{{base, layer, out}});
  } else if (layer.weight > 0 && layer.weight < 1) {
    mix_pose(shape, Overlay<false>{{base, layer, out}});
  } else if (const float* whole = layer.weight > 0 ? layer.pose : base; whole != out) {
    std::copy_n(whole, layout::float_count(shape.joints, shape.channels), out);
  }
}

void add(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  mix_pose(shape, Add{{base, layer, out}});
}

void subtract(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  mix_pose(shape, Subtract{{base, layer, out}});
}

void average(layout::Shape shape, std::span<const WeightedPose> layers, float total_weight,
             float* out) noexcept {
  mix_pose(shape, Average{layers, total_weight, out});
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
