// The ways to blend the bones of a run. Each walks the run's blocks, and gives the matrices of
// a step's vertices.
//
// Bones are summed in increasing order, and a weight of zero adds nothing. So the copies of a
// vertex along a seam get the same position in whichever blocks they lie, and no crack opens.
#pragma once

#include <cstddef>
#include <cstdint>

#include "osteon/math.hpp"
#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

HWY_INLINE LaneMatrix splat(const Mat3x4& matrix) {
  LaneMatrix result;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < 12; ++i) {
    result.at[i] = splat(matrix.rows[i / 4][i % 4]);
  }
  return result;
}

HWY_INLINE LaneMatrix weighted(const Mat3x4& bone, Vector weight) {
  LaneMatrix result;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < 12; ++i) {
    result.at[i] = splat(bone.rows[i / 4][i % 4]) * weight;
  }
  return result;
}

HWY_INLINE void add_weighted(const Mat3x4& bone, Vector weight, LaneMatrix& sum) {
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < 12; ++i) {
    sum.at[i] = mul_add(splat(bone.rows[i / 4][i % 4]), weight, sum.at[i]);
  }
}

struct RigidBlend {
  LaneMatrix bone;

  [[nodiscard]] HWY_INLINE const LaneMatrix& matrix(Step /*step*/) const { return bone; }
  HWY_INLINE void advance(std::size_t /*blocks*/) {}
};

/// Two shared bones, which is the commonest blend, without a loop.
struct PairBlend {
  const Mat3x4* first;
  const Mat3x4* second;
  const format::Row* weights;

  [[nodiscard]] HWY_INLINE LaneMatrix matrix(Step step) const {
    LaneMatrix sum = weighted(*first, step.load(weights, 2));
    add_weighted(*second, step.load(weights + 1, 2), sum);
    return sum;
  }
  HWY_INLINE void advance(std::size_t blocks) { weights += 2 * blocks; }
};

struct SharedBlend {
  const Mat3x4* palette;
  const std::uint32_t* bones;
  const format::Row* weights;
  std::size_t slot_count;

  [[nodiscard]] HWY_INLINE LaneMatrix matrix(Step step) const {
    LaneMatrix sum = weighted(palette[bones[0]], step.load(weights, slot_count));
    for (std::size_t slot = 1; slot < slot_count; ++slot) {
      add_weighted(palette[bones[slot]], step.load(weights + slot, slot_count), sum);
    }
    return sum;
  }
  HWY_INLINE void advance(std::size_t blocks) { weights += slot_count * blocks; }
};

/// One row of four floats of `bones[0]`, and beside it, with eight lanes, that of `bones[4]`.
/// With sixteen, the bones of the upper half are `gap` further on.
template <class Tag, class Bone>
HWY_INLINE hn::Vec<Tag> load_rows([[maybe_unused]] Tag tag, const Bone* palette,
                                  const std::uint32_t* bones, std::size_t row,
                                  [[maybe_unused]] std::size_t gap) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(palette + bones[0]) + 4 * row);
  } else {
    const hn::Half<Tag> half;
    const std::uint32_t* upper = bones + (hn::MaxLanes(Tag()) == 8 ? 4 : gap);
    return hn::Combine(tag, load_rows(half, palette, upper, row, gap),
                       load_rows(half, palette, bones, row, gap));
  }
}

/// Each vertex's own bones, at a cost that does not depend on how many the block has in all.
HWY_INLINE LaneMatrix scattered_matrix(const Mat3x4* palette, const std::uint32_t* bones,
                                       const format::Row* weights, std::size_t slot_count,
                                       Step step) {
  const std::size_t gap = step.extra * slot_count * format::kBlockSize;
  LaneMatrix sum;
  HWY_UNROLL(12)
  for (Vector& element : sum.at) {
    element = hn::Zero(kFloats);
  }
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Vector all = step.load(weights + slot, slot_count);
    const Vector weight[] = {hn::Broadcast<0>(all), hn::Broadcast<1>(all), hn::Broadcast<2>(all),
                             hn::Broadcast<3>(all)};
    const std::uint32_t* slot_bones = bones + slot * format::kBlockSize + step.lane;
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < 12; ++i) {
      const std::size_t vertex = i / 3;
      const std::size_t row = i % 3;
      Vector& element = sum.at[4 * row + vertex];
      element = mul_add(load_rows(kFloats, palette, slot_bones + vertex, row, gap), weight[vertex],
                        element);
    }
  }
  transpose(sum.at[0], sum.at[1], sum.at[2], sum.at[3]);
  transpose(sum.at[4], sum.at[5], sum.at[6], sum.at[7]);
  transpose(sum.at[8], sum.at[9], sum.at[10], sum.at[11]);
  return sum;
}

/// A block's part of its run's bones and weights.
struct BlockSlots {
  HWY_INLINE BlockSlots(const format::Mesh& mesh, const format::Run& run, std::size_t block)
      : bones(mesh.bones.data() + run.first_bone +
              (run.kind == format::RunKind::kScattered ? block * run.slot_count * format::kBlockSize
                                                       : 0)),
        weights(mesh.weights.data() + run.first_weight + block * run.slot_count) {}

  const std::uint32_t* bones;
  const format::Row* weights;
};

/// Writes the matrices of each step of `block_count` blocks of `run`, from its block `first` on.
/// Blends that take long lose little by going through memory, and so are not copied into each loop.
using Blender = void (*)(const SkinJob& job, const format::Run& run, std::size_t first,
                         std::size_t block_count, LaneMatrix* out);

/// As `skin`, with all matrices from `blender`. Null is for a palette of matrices.
void skin_with(const SkinJob& job, Blender blender) noexcept;

/// What a Blender wrote, or if that is null, `shared`.
struct AnyBlend {
  SharedBlend shared;
  const LaneMatrix* blended;

  [[nodiscard]] HWY_INLINE LaneMatrix matrix(Step step) const {
    if (HWY_LIKELY(blended == nullptr)) {
      return shared.matrix(step);
    }
    LaneMatrix result;  // Copied whole, the other branch's result would go through memory too.
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < 12; ++i) {
      result.at[i] = load(reinterpret_cast<const float*>(&blended[step.lane / kLanes].at[i]));
    }
    return result;
  }
  HWY_INLINE void advance(std::size_t blocks) {
    shared.advance(blocks);
    blended += blended == nullptr ? 0 : kStepsPerBlock;
  }
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
