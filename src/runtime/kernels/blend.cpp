// Mixes poses. Each lane is read before it is written, so the result may be one of the inputs.
#include <algorithm>
#include <cfloat>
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

/// Some of a pose's joints, or of its channels. A mixer makes several short passes over them, since
/// one long chain of dependent steps would stall the processor.
struct Chunk {
  static constexpr std::size_t kMaxLanes = 128;

  bool is_joints;
  std::size_t first_float;               // In a pose.
  std::size_t first_factor, factor_end;  // In a mask.
  std::size_t lanes;                     // Whole rows, so spare lanes too.

  /// Calls `visit(at, lane)` for each register of joints. `at` counts from `first_float`.
  template <class Visit>
  HWY_INLINE void for_joints(const Visit& visit) const {
    HWY_UNROLL(1)
    for (std::size_t lane = 0, end = lanes; lane < end; lane += kLanes) {
      visit(kLanes == kRowFloats ? lane * kBlockRows : layout::joint_float(lane, 0), lane);
    }
  }
};

/// A float for each lane of a chunk.
struct alignas(64) ChunkFloats {
  float values[Chunk::kMaxLanes];

  HWY_INLINE Vector operator[](std::size_t lane) const { return load(values + lane); }
  HWY_INLINE void set(std::size_t lane, Vector vector) { store(vector, values + lane); }
};

/// `weight` times the mask's factors, which are 0 where it has none.
HWY_INLINE void weigh(const Chunk& chunk, float weight, Mask mask, ChunkFloats& weights) {
  const std::size_t lanes = chunk.lanes;
  std::size_t lane = 0;
  if (mask.empty()) {
    HWY_UNROLL(1)
    for (; lane < lanes; lane += kLanes) {
      weights.set(lane, splat(weight));
    }
    return;
  }
  const std::size_t end = std::min(chunk.factor_end, mask.size());
  const std::size_t count = std::min(end - std::min(end, chunk.first_factor), lanes);
  const float* factors = mask.data() + std::min(end, chunk.first_factor);
  HWY_UNROLL(1)
  for (; lane + kLanes <= count; lane += kLanes) {
    weights.set(lane, load(factors + lane) * splat(weight));
  }
  HWY_UNROLL(1)
  for (std::size_t spare = lane; spare < lanes; spare += kLanes) {
    weights.set(spare, splat(0));
  }
  if (count >= kLanes) {
    weights.set(count - kLanes, load(factors + count - kLanes) * splat(weight));
  } else {
    HWY_UNROLL(1)
    for (; lane < count; ++lane) {
      weights.values[lane] = factors[lane] * weight;
    }
  }
}

/// For a mixer that needs no ChunkFloats.
template <class Mixer>
HWY_INLINE void mix_at_once(layout::Shape shape, const Mixer mixer) {
  const std::size_t joints = layout::block_count(shape.joints) * kRowFloats;
  layout::set_stamp(shape, 0, mixer.out);
  mixer.mix({true, 0, 0, 0, joints});
  mixer.mix({false, joints * kBlockRows, 0, 0, layout::value_count(0, shape.channels)});
}

template <class Mixer>
HWY_INLINE void mix_in_chunks(layout::Shape shape, const Mixer mixer) {
  const std::size_t joints = layout::block_count(shape.joints) * kRowFloats;
  const std::size_t end = joints + layout::value_count(0, shape.channels);
  layout::set_stamp(shape, 0, mixer.out);
  Chunk chunk{true, 0, 0, shape.joints, 0};
  for (std::size_t lane = 0; lane < end; lane += chunk.lanes) {
    if (lane == joints) {
      chunk = {false, chunk.first_float, shape.joints, shape.joints + shape.channels, 0};
    }
    chunk.lanes = std::min((chunk.is_joints ? joints : end) - lane, Chunk::kMaxLanes);
    mixer.mix(chunk);
    chunk.first_float += chunk.lanes * (chunk.is_joints ? kBlockRows : 1);
    chunk.first_factor += chunk.lanes;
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
  HWY_INLINE void lerp(std::size_t at, Vector weight) const {
    store(mul_add(load(layer.pose + at), weight, load(base + at) * (splat(1) - weight)), out + at);
  }

  HWY_INLINE void joints(std::size_t at, Vector weight) const {
    const LaneQuat from = load_quat(base + at);
    const LaneQuat to = load_quat(layer.pose + at);
    // Both are unit length, so the length of their sum follows from the cosine alone.
    const Vector cosine = dot(from, to);
    const Vector mixing = splat(2) * weight * (splat(1) - weight);
    Vector side = cosine;
    Vector agreement = hn::Abs(cosine);
    if (Masked && layer.guide != nullptr) {
      const LaneQuat guide = load_quat(layer.guide + at);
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
    store_quat(rotation, out + at);
    HWY_UNROLL(6)
    for (std::size_t row = layout::kTranslation; row < kBlockRows; ++row) {
      lerp(at + row * kRowFloats, weight);
    }
  }

  HWY_INLINE void mix(const Chunk& chunk) const {
    ChunkFloats given;
    if constexpr (Masked) {
      weigh(chunk, layer.weight, layer.mask, given);
    }
    const auto weights = [&](std::size_t lane) HWY_ATTR {
      return Masked ? hn::Min(zero_if_negative(given[lane]), splat(1)) : splat(layer.weight);
    };
    if (chunk.is_joints) {
      chunk.for_joints([&](std::size_t at, std::size_t lane)
                           HWY_ATTR { joints(chunk.first_float + at, weights(lane)); });
      return;
    }
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < chunk.lanes; lane += kLanes) {
      lerp(chunk.first_float + lane, weights(lane));
    }
  }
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

struct Add : Pair {
  HWY_INLINE void offset(std::size_t at, Vector weight) const {
    store(mul_add(load(layer.pose + at), weight, load(base + at)), out + at);
  }

  HWY_INLINE void joints(std::size_t first, Vector weight, const PartTurn& turn) const {
    LaneQuat part = scaled(load_quat(layer.pose + first), turn.axis);
    part.w = turn.w;
    store_quat(multiply(load_quat(base + first), part), out + first);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset(first + (layout::kTranslation + axis) * kRowFloats, weight);
      const std::size_t at = first + (layout::kScale + axis) * kRowFloats;
      if (layer.adds_scale) {
        offset(at, weight);
      } else {
        store(load(base + at) * mul_add(load(layer.pose + at), weight, splat(1) - weight),
              out + at);
      }
    }
  }

  HWY_INLINE void mix(const Chunk& chunk) const {
    ChunkFloats weights;
    weigh(chunk, layer.weight, layer.mask, weights);
    if (!chunk.is_joints) {
      HWY_UNROLL(1)
      for (std::size_t lane = 0; lane < chunk.lanes; lane += kLanes) {
        offset(chunk.first_float + lane, weights[lane]);
      }
      return;
    }
    ChunkFloats axes;
    ChunkFloats ws;
    ChunkFloats squares;
    TimesSmallAngle times_small(weights[0]);
    chunk.for_joints([&](std::size_t at, std::size_t lane) HWY_ATTR {
      if (!layer.mask.empty()) {
        times_small = TimesSmallAngle(weights[lane]);
      }
      const LaneQuat turn = load_quat(layer.pose + chunk.first_float + at);
      const Vector square = squared_sine(turn);
      PartTurn part = times_small(square, turn.w);
      // Each lane picks its own formula, so that no result depends on the width of a register.
      if (HWY_UNLIKELY(!hn::AllTrue(kFloats, times_small.covers(square)))) {
        const Vector weight = weights[lane];
        const auto is_done =
            hn::Or(times_small.covers(square), hn::Or(weight == splat(1), weight == splat(0)));
        if (!hn::AllTrue(kFloats, is_done)) {
          const PartTurn any = times_any_angle(square, turn.w, weight);
          part = {hn::IfThenElse(is_done, part.axis, any.axis),
                  hn::IfThenElse(is_done, part.w, any.w)};
        }
      }
      axes.set(lane, part.axis);
      ws.set(lane, part.w);
      squares.set(lane, square);
    });
    // Sizes each part so that the product has unit length, or is exactly the base.
    chunk.for_joints([&](std::size_t at, std::size_t lane) HWY_ATTR {
      const LaneQuat from = load_quat(base + chunk.first_float + at);
      const Vector axis = axes[lane];
      const Vector w = ws[lane];
      const Vector to_unit =
          inverse_sqrt(dot(from, from) * mul_add(axis * axis, squares[lane], w * w));
      const auto is_none = weights[lane] == splat(0);
      axes.set(lane, hn::IfThenZeroElse(is_none, axis * to_unit));
      ws.set(lane, hn::IfThenElse(is_none, splat(1), w * to_unit));
    });
    chunk.for_joints([&](std::size_t at, std::size_t lane) HWY_ATTR {
      joints(chunk.first_float + at, weights[lane], {axes[lane], ws[lane]});
    });
  }
};

struct Subtract : Pair {
  HWY_INLINE void difference(std::size_t at) const {
    store(load(base + at) - load(layer.pose + at), out + at);
  }

  HWY_INLINE void joints(std::size_t first) const {
    const LaneQuat reference = load_quat(layer.pose + first);
    store_quat(multiply(conjugate(reference), load_quat(base + first)), out + first);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      difference(first + (layout::kTranslation + axis) * kRowFloats);
      const std::size_t at = first + (layout::kScale + axis) * kRowFloats;
      // No ratio leads away from a scale of zero, so it gets the one that changes nothing. So does
      // the speck at the end of a fade, whose ratio would overflow.
      const Vector from = load(layer.pose + at);
      const auto is_zero = hn::Abs(from) < splat(1e-15F);
      store(hn::IfThenElse(is_zero, splat(1), load(base + at)) /
                hn::IfThenElse(is_zero, splat(1), from),
            out + at);
    }
  }

  HWY_INLINE void mix(const Chunk& chunk) const {
    if (chunk.is_joints) {
      chunk.for_joints([&](std::size_t at, std::size_t /*lane*/)
                           HWY_ATTR { joints(chunk.first_float + at); });
      return;
    }
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < chunk.lanes; lane += kLanes) {
      difference(chunk.first_float + lane);
    }
  }
};

/// The mean of three chunks, whose rotations it leaves short of unit length.
struct Trio {
  const float* inputs[3];
  ChunkFloats weights[3];

  /// Leaves their sum as the first weight. Where that is 0, the first input counts.
  HWY_INLINE void mix(const Chunk& chunk, float* out) {
    ChunkFloats shares[3];
    HWY_UNROLL(1)
    for (std::size_t lane = 0, end = chunk.lanes; lane < end; lane += kLanes) {
      const Vector own[] = {zero_if_negative(weights[0][lane]), zero_if_negative(weights[1][lane]),
                            zero_if_negative(weights[2][lane])};
      const Vector sum = own[0] + own[1] + own[2];
      const auto is_none = sum < splat(FLT_MIN);
      const Vector inverse = hn::IfThenZeroElse(is_none, splat(1) / sum);
      weights[0].set(lane, sum);
      shares[0].set(lane, hn::IfThenElse(is_none, splat(1), own[0] * inverse));
      shares[1].set(lane, own[1] * inverse);
      shares[2].set(lane, own[2] * inverse);
    }
    const float* const a = inputs[0];
    const float* const b = inputs[1];
    const float* const c = inputs[2];
    const auto mix_row = [&](std::size_t at, const Vector(&share)[3]) HWY_ATTR {
      store(
          mul_add(load(c + at), share[2], mul_add(load(b + at), share[1], load(a + at) * share[0])),
          out + at);
    };
    if (!chunk.is_joints) {
      HWY_UNROLL(1)
      for (std::size_t lane = 0; lane < chunk.lanes; lane += kLanes) {
        mix_row(lane, {shares[0][lane], shares[1][lane], shares[2][lane]});
      }
      return;
    }
    chunk.for_joints([&](std::size_t at, std::size_t lane) HWY_ATTR {
      const Vector share[] = {shares[0][lane], shares[1][lane], shares[2][lane]};
      const LaneQuat first = load_quat(a + at);
      const LaneQuat second = load_quat(b + at);
      const LaneQuat two =
          add_scaled(scaled(first, share[0]), second, flip_by(share[1], dot(first, second)));
      HWY_UNROLL(6)
      for (std::size_t row = layout::kTranslation; row < kBlockRows; ++row) {
        mix_row(at + row * kRowFloats, share);
      }
      const LaneQuat third = load_quat(c + at);
      store_quat(add_scaled(two, third, flip_by(share[2], dot(two, third))), out + at);
    });
  }
};

/// Takes two more layers into the mean at each round.
struct Average {
  std::span<const WeightedPose> layers;
  float total_weight;
  float* out;

  HWY_INLINE void mix(const Chunk& chunk) const {
    float* const result = out + chunk.first_float;
    // `out` may be a layer that is yet to be read.
    alignas(64) float so_far[Chunk::kMaxLanes * kBlockRows];
    Trio trio;
    for (std::size_t index = 0, slot = 0; index < layers.size(); slot = 1) {
      HWY_UNROLL(1)
      for (; slot < 3; ++slot, ++index) {
        const WeightedPose& layer = layers[std::min(index, layers.size() - 1)];
        trio.inputs[slot] = Access::values(layer.pose) + chunk.first_float;
        weigh(chunk, index < layers.size() ? layer.weight / total_weight : 0, layer.mask,
              trio.weights[slot]);
      }
      trio.mix(chunk, index < layers.size() ? so_far : result);
      trio.inputs[0] = so_far;
    }
    if (chunk.is_joints) {
      chunk.for_joints([&](std::size_t at, std::size_t /*lane*/) HWY_ATTR {
        store_quat(normalized(load_quat(result + at)), result + at);
      });
    }
  }
};

/// Apart, so that a plain overlay does not pay for its stack frame.
HWY_NOINLINE void overlay_masked(layout::Shape shape, const float* base, const PoseLayer& layer,
                                 float* out) noexcept {
  mix_in_chunks(shape, Overlay<true>{{base, layer, out}});
}

}  // namespace

void overlay(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  const bool is_partial = layer.weight > 0 && layer.weight < 1;
  // The two give the same bits, and the kernel of last resort is the one to keep small.
  if (layer.guide != nullptr || !layer.mask.empty() || (is_partial && HWY_TARGET == HWY_EMU128)) {
    overlay_masked(shape, base, layer, out);
  } else if (is_partial) {
    mix_at_once(shape, Overlay<false>{{base, layer, out}});
  } else if (const float* whole = layer.weight > 0 ? layer.pose : base; whole != out) {
    std::copy_n(whole, layout::float_count(shape.joints, shape.channels), out);
  }
}

void add(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  mix_in_chunks(shape, Add{{base, layer, out}});
}

void subtract(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept {
  mix_at_once(shape, Subtract{{base, layer, out}});
}

void average(layout::Shape shape, std::span<const WeightedPose> layers, float total_weight,
             float* out) noexcept {
  mix_in_chunks(shape, Average{layers, total_weight, out});
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
