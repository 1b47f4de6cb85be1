// Blends bone matrices and transforms vertices, one vertex a lane.
//
// Bones are summed in increasing order, and a weight of zero adds nothing. So the copies of a
// vertex along a seam get the same position in whichever blocks they lie, and no crack opens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "osteon/math.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/mesh_format.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// An affine matrix for each lane, row by row.
struct LaneMatrix {
  Vector at[12];
};

HWY_INLINE LaneMatrix splat(const Mat3x4& matrix) {
  LaneMatrix result;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < 12; ++i) {
    result.at[i] = splat(matrix.rows[i / 4][i % 4]);
  }
  return result;
}

/// Blends bones that all lanes share, for the vertices from `lane` on.
HWY_INLINE LaneMatrix blend_shared(const Mat3x4* palette, const std::uint32_t* bones,
                                   const format::Row* weights, std::size_t slot_count,
                                   std::size_t lane) {
  LaneMatrix sum = splat(palette[bones[0]]);
  const Vector first_weight = load(weights[0].lanes + lane);
  HWY_UNROLL(12)
  for (Vector& element : sum.at) {
    element = element * first_weight;
  }
  for (std::size_t slot = 1; slot < slot_count; ++slot) {
    const Mat3x4& matrix = palette[bones[slot]];
    const Vector weight = load(weights[slot].lanes + lane);
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < 12; ++i) {
      sum.at[i] = mul_add(splat(matrix.rows[i / 4][i % 4]), weight, sum.at[i]);
    }
  }
  return sum;
}

/// One row of the matrix of `bones[0]`, and beside it, with eight lanes, that of `bones[4]`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_rows([[maybe_unused]] Tag tag, const Mat3x4* palette,
                                  const std::uint32_t* bones, std::size_t row) {
  const Quad low = hn::LoadU(kQuads, palette[bones[0]].rows[row]);
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return low;
  } else {
    return hn::Combine(tag, hn::LoadU(kQuads, palette[bones[4]].rows[row]), low);
  }
}

/// Blends each lane's own bones, at a cost that does not depend on how many the block has in all.
HWY_INLINE LaneMatrix blend_scattered(const Mat3x4* palette, const std::uint32_t* bones,
                                      const format::Row* weights, std::size_t slot_count,
                                      std::size_t lane) {
  LaneMatrix sum;
  HWY_UNROLL(12)
  for (Vector& element : sum.at) {
    element = hn::Zero(kFloats);
  }
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Vector all = load(weights[slot].lanes + lane);
    const Vector weight[] = {hn::Broadcast<0>(all), hn::Broadcast<1>(all), hn::Broadcast<2>(all),
                             hn::Broadcast<3>(all)};
    const std::uint32_t* slot_bones = bones + slot * format::kBlockSize + lane;
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < 12; ++i) {
      const std::size_t vertex = i / 3;
      const std::size_t row = i % 3;
      Vector& element = sum.at[4 * row + vertex];
      element =
          mul_add(load_rows(kFloats, palette, slot_bones + vertex, row), weight[vertex], element);
    }
  }
  transpose(sum.at[0], sum.at[1], sum.at[2], sum.at[3]);
  transpose(sum.at[4], sum.at[5], sum.at[6], sum.at[7]);
  transpose(sum.at[8], sum.at[9], sum.at[10], sum.at[11]);
  return sum;
}

HWY_INLINE Vector dot(const Vector* a, const Vector* b) {
  return mul_add(a[2], b[2], mul_add(a[1], b[1], a[0] * b[0]));
}

HWY_INLINE void cross(const Vector* a, const Vector* b, Vector* out) {
  out[0] = neg_mul_add(a[2], b[1], a[1] * b[2]);
  out[1] = neg_mul_add(a[0], b[2], a[2] * b[0]);
  out[2] = neg_mul_add(a[1], b[0], a[0] * b[1]);
}

/// Makes `v` unit length and flips it where `sign` is -0. A zero vector stays zero.
HWY_INLINE void normalize(Vector* v, Vector sign) {
  const Vector squared = hn::Max(dot(v, v), splat(std::numeric_limits<float>::min()));
  const Vector factor = hn::Xor(inverse_sqrt(squared), sign);
  v[0] = v[0] * factor;
  v[1] = v[1] * factor;
  v[2] = v[2] * factor;
}

/// Points at three rows of `format::kBlockSize` floats.
HWY_INLINE void load_xyz(const float* rows, Vector* out) {
  out[0] = load(rows);
  out[1] = load(rows + format::kBlockSize);
  out[2] = load(rows + 2 * format::kBlockSize);
}

HWY_INLINE void transform_point(const LaneMatrix& matrix, const float* rows, Vector* out) {
  Vector point[3];
  load_xyz(rows, point);
  HWY_UNROLL(3)
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vector* row = matrix.at + 4 * axis;
    out[axis] =
        mul_add(row[2], point[2], mul_add(row[1], point[1], mul_add(row[0], point[0], row[3])));
  }
}

HWY_INLINE void transform_direction(const LaneMatrix& matrix, const float* rows, Vector* out) {
  Vector direction[3];
  load_xyz(rows, direction);
  out[0] = dot(matrix.at, direction);
  out[1] = dot(matrix.at + 4, direction);
  out[2] = dot(matrix.at + 8, direction);
}

/// Applies the inverse transpose and normalises. Returns -0 where `matrix` mirrors, and else +0.
/// The cofactors are the inverse transpose times the determinant, and exist for any matrix.
HWY_INLINE Vector transform_normal(const LaneMatrix& matrix, const float* rows, Vector* out) {
  LaneMatrix cofactors;
  cross(matrix.at + 4, matrix.at + 8, cofactors.at);
  cross(matrix.at + 8, matrix.at, cofactors.at + 4);
  cross(matrix.at, matrix.at + 4, cofactors.at + 8);
  const Vector determinant = dot(matrix.at, cofactors.at);
  const Vector sign = hn::IfThenElseZero(hn::Lt(determinant, hn::Zero(kFloats)), splat(-0.0F));
  transform_direction(cofactors, rows, out);
  normalize(out, sign);
  return sign;
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
