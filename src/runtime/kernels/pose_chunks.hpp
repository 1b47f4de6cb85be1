// Walks a mixer over a pose, with a weight for each lane.
#pragma once

#include <algorithm>
#include <cstddef>

#include "osteon/blend.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/pose/pose_layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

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
      visit(kLanes == layout::kRowFloats ? lane * layout::kBlockRows : layout::joint_float(lane, 0),
            lane);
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
  const std::size_t joints = layout::block_count(shape.joints) * layout::kRowFloats;
  layout::set_stamp(shape, 0, mixer.out);
  mixer.mix({true, 0, 0, 0, joints});
  mixer.mix({false, joints * layout::kBlockRows, 0, 0, layout::value_count(0, shape.channels)});
}

template <class Mixer>
HWY_INLINE void mix_in_chunks(layout::Shape shape, const Mixer mixer) {
  const std::size_t joints = layout::block_count(shape.joints) * layout::kRowFloats;
  const std::size_t end = joints + layout::value_count(0, shape.channels);
  layout::set_stamp(shape, 0, mixer.out);
  Chunk chunk{true, 0, 0, shape.joints, 0};
  for (std::size_t lane = 0; lane < end; lane += chunk.lanes) {
    if (lane == joints) {
      chunk = {false, chunk.first_float, shape.joints, shape.joints + shape.channels, 0};
    }
    chunk.lanes = std::min((chunk.is_joints ? joints : end) - lane, Chunk::kMaxLanes);
    mixer.mix(chunk);
    chunk.first_float += chunk.lanes * (chunk.is_joints ? layout::kBlockRows : 1);
    chunk.first_factor += chunk.lanes;
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
