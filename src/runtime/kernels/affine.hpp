// Affine matrices: many at once with one in each lane, or one at a time by rows.
#pragma once

#include "osteon/math.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/pose/pose_layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A matrix in each lane.
struct LaneMatrices {
  Vector rows[3][4];
};

inline constexpr std::size_t kMatrixFloats = 12 * kLanes;

/// Rotation and translation, from the ten rows of a pose's block that start at `block`.
HWY_INLINE LaneMatrices rigid_matrices(const float* block) {
  const auto row = [block](std::size_t index)
                       HWY_ATTR { return load(block + index * layout::kRowFloats); };
  const Vector x = row(layout::kRotation);
  const Vector y = row(layout::kRotation + 1);
  const Vector z = row(layout::kRotation + 2);
  const Vector w = row(layout::kRotation + 3);
  const Vector x2 = x + x;
  const Vector y2 = y + y;
  const Vector z2 = z + z;
  const Vector xy = x * y2;
  const Vector xz = x * z2;
  const Vector yz = y * z2;
  const Vector without_xx = neg_mul_add(x, x2, splat(1));
  const Vector without_yy = neg_mul_add(y, y2, splat(1));
  return {{{neg_mul_add(z, z2, without_yy), neg_mul_add(w, z2, xy), mul_add(w, y2, xz),
            row(layout::kTranslation)},
           {mul_add(w, z2, xy), neg_mul_add(z, z2, without_xx), neg_mul_add(w, x2, yz),
            row(layout::kTranslation + 1)},
           {neg_mul_add(w, y2, xz), mul_add(w, x2, yz), neg_mul_add(y, y2, without_xx),
            row(layout::kTranslation + 2)}}};
}

/// Like `rigid_matrices`, with the scale.
HWY_INLINE LaneMatrices local_matrices(const float* block) {
  LaneMatrices local = rigid_matrices(block);
  HWY_UNROLL(8)
  for (std::size_t column = 0; column < 3; ++column) {
    const Vector scale = load(block + (layout::kScale + column) * layout::kRowFloats);
    HWY_UNROLL(8)
    for (auto& row : local.rows) {
      row[column] = row[column] * scale;
    }
  }
  return local;
}

/// As many rows of `left * right` as `left` holds. Each of `right` repeats one row.
template <class V>
HWY_INLINE V multiply_rows(V left, V right0, V right1, V right2) {
  alignas(16) static constexpr std::uint32_t kLastColumn[4] = {0, 0, 0, 0xffffffff};
  const hn::DFromV<V> tag;
  const auto mask = hn::LoadDup128(hn::RebindToUnsigned<decltype(tag)>(), kLastColumn);
  const V first = mul_add(hn::Broadcast<0>(left), right0, hn::And(left, hn::BitCast(tag, mask)));
  return mul_add(hn::Broadcast<2>(left), right2, mul_add(hn::Broadcast<1>(left), right1, first));
}

/// One matrix in as few registers as hold it.
struct RowMatrix {
  static constexpr std::size_t kRowsPerVector = kLanes / 4;

  Vector upper[2 / kRowsPerVector];
  Quad last;
};

HWY_INLINE RowMatrix load_matrix(const Mat3x4& matrix) {
  RowMatrix rows;
  HWY_UNROLL(2)
  for (std::size_t row = 0; row < 2; row += RowMatrix::kRowsPerVector) {
    rows.upper[row] = load(matrix.rows[row]);
  }
  rows.last = hn::LoadU(kQuads, matrix.rows[2]);
  return rows;
}

/// Each register repeats one row.
template <class V>
HWY_INLINE RowMatrix from_rows(V first, V second, V last) {
  if constexpr (kLanes == 4) {
    return {{first, second}, last};
  } else {
    return {{hn::ConcatUpperLower(hn::DFromV<V>(), second, first)}, low_quad(last)};
  }
}

HWY_INLINE void store_matrix(const RowMatrix& rows, Mat3x4& matrix) {
  HWY_UNROLL(2)
  for (std::size_t row = 0; row < 2; row += RowMatrix::kRowsPerVector) {
    store(rows.upper[row], matrix.rows[row]);
  }
  hn::StoreU(rows.last, kQuads, matrix.rows[2]);
}

/// `left * right`, where the rows of `right` are `row_stride` floats apart.
HWY_INLINE RowMatrix multiply(RowMatrix left, const float* right, std::size_t row_stride) {
  const Vector right0 = hn::LoadDup128(kFloats, right);
  const Vector right1 = hn::LoadDup128(kFloats, right + row_stride);
  const Vector right2 = hn::LoadDup128(kFloats, right + 2 * row_stride);
  HWY_UNROLL(2)
  for (Vector& rows : left.upper) {
    rows = multiply_rows(rows, right0, right1, right2);
  }
  left.last = multiply_rows(left.last, low_quad(right0), low_quad(right1), low_quad(right2));
  return left;
}

HWY_INLINE void multiply(const Mat3x4& left, const float* right, std::size_t row_stride,
                         Mat3x4& out) {
  store_matrix(multiply(load_matrix(left), right, row_stride), out);
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
