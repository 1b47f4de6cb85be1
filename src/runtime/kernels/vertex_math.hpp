// Transforms vertices, one a lane.
#pragma once

#include <cstddef>
#include <limits>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A register that is wider than a block holds two blocks of a run.
inline constexpr bool kPairsBlocks = kLanes > format::kBlockSize;
inline constexpr std::size_t kStepsPerBlock = kPairsBlocks ? 1 : format::kBlockSize / kLanes;

/// The vertices that one register holds.
struct Step {
  std::size_t lane;   ///< The first of them in its block.
  std::size_t extra;  ///< 1 if the next block fills the upper half. With 0, that half is a copy.

  [[nodiscard]] HWY_INLINE std::size_t vertex_count() const {
    return kPairsBlocks ? format::kBlockSize * (1 + extra) : kLanes;
  }

  /// Loads from `row`, in an array with `rows_per_block`.
  template <class Tag = Floats>
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> load(const format::Row* row,
                                             [[maybe_unused]] std::size_t rows_per_block) const {
    if constexpr (kPairsBlocks) {
      const hn::Half<Tag> half;
      return hn::Combine(Tag(), hn::LoadU(half, row[extra * rows_per_block].lanes),
                         hn::LoadU(half, row->lanes));
    } else {
      return hn::LoadU(Tag(), row->lanes + lane);
    }
  }
};

/// Each attribute's rows, from some block on.
struct Source {
  const format::Row* rows[3];

  [[nodiscard]] HWY_INLINE Source from_block(std::size_t block, std::size_t attribute_count) const {
    return {{rows[0] + block * kWidths[0],
             attribute_count > 1 ? rows[1] + block * kWidths[1] : nullptr,
             attribute_count > 2 ? rows[2] + block * kWidths[2] : nullptr}};
  }

  HWY_INLINE void load_xyz(std::size_t attribute, Step step, Vector* out) const {
    out[0] = step.load(rows[attribute], kWidths[attribute]);
    out[1] = step.load(rows[attribute] + 1, kWidths[attribute]);
    out[2] = step.load(rows[attribute] + 2, kWidths[attribute]);
  }
};

HWY_INLINE Source source_of(const format::Mesh& mesh) {
  return {{mesh.positions.data(), mesh.normals.data(), mesh.tangents.data()}};
}

/// An affine matrix for each lane, row by row.
struct LaneMatrix {
  Vector at[12];
};

HWY_INLINE Vector dot(const Vector* a, const Vector* b) {
  return mul_add(a[2], b[2], mul_add(a[1], b[1], a[0] * b[0]));
}

HWY_INLINE void cross(const Vector* a, const Vector* b, Vector* out) {
  out[0] = neg_mul_add(a[2], b[1], a[1] * b[2]);
  out[1] = neg_mul_add(a[0], b[2], a[2] * b[0]);
  out[2] = neg_mul_add(a[1], b[0], a[0] * b[1]);
}

/// What makes `v` unit length. It is finite for a zero vector, which so stays zero.
HWY_INLINE Vector inverse_length(const Vector* v) {
  const Vector least = splat(std::numeric_limits<float>::min());
  return inverse_sqrt(mul_add(v[2], v[2], mul_add(v[1], v[1], mul_add(v[0], v[0], least))));
}

HWY_INLINE void transform_point(const LaneMatrix& matrix, const Vector* point, Vector* out) {
  HWY_UNROLL(3)
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vector* row = matrix.at + 4 * axis;
    out[axis] =
        mul_add(row[2], point[2], mul_add(row[1], point[1], mul_add(row[0], point[0], row[3])));
  }
}

HWY_INLINE void transform_direction(const LaneMatrix& matrix, const Vector* direction,
                                    Vector* out) {
  out[0] = dot(matrix.at, direction);
  out[1] = dot(matrix.at + 4, direction);
  out[2] = dot(matrix.at + 8, direction);
}

/// Applies the inverse transpose, but for length. Returns -0 where `matrix` mirrors, and else +0.
/// The cofactors are the inverse transpose times the determinant, and exist for any matrix.
HWY_INLINE Vector transform_normal(const LaneMatrix& matrix, const Vector* normal, Vector* out) {
  LaneMatrix cofactors;
  cross(matrix.at + 4, matrix.at + 8, cofactors.at);
  cross(matrix.at + 8, matrix.at, cofactors.at + 4);
  cross(matrix.at, matrix.at + 4, cofactors.at + 8);
  const Vector determinant = dot(matrix.at, cofactors.at);
  const Vector sign = hn::IfThenElseZero(hn::Lt(determinant, hn::Zero(kFloats)), splat(-0.0F));
  out[0] = hn::Xor(dot(cofactors.at, normal), sign);
  out[1] = hn::Xor(dot(cofactors.at + 4, normal), sign);
  out[2] = hn::Xor(dot(cofactors.at + 8, normal), sign);
  return sign;
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
