// Mixes poses. Each lane is read before it is written, so the result may be one of the inputs.
#include <algorithm>
#include <cfloat>

#include "osteon/blend.hpp"
#include "runtime/core/access.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/lane_pose.hpp"
#include "runtime/kernels/part_turn.hpp"
#include "runtime/kernels/pose_chunks.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kBlockRows;
using layout::kRowFloats;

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
