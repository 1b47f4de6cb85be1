// Plain matrix arithmetic, for work that is too small or too rare to need a kernel.
#pragma once

#include <cstddef>

#include "osteon/math.hpp"

namespace osteon {

inline Mat3x4 to_matrix(const Transform& transform) noexcept {
  const auto& [t, q, s] = transform;
  return {{{(1 - 2 * (q.y * q.y + q.z * q.z)) * s.x, 2 * (q.x * q.y - q.w * q.z) * s.y,
            2 * (q.x * q.z + q.w * q.y) * s.z, t.x},
           {2 * (q.x * q.y + q.w * q.z) * s.x, (1 - 2 * (q.x * q.x + q.z * q.z)) * s.y,
            2 * (q.y * q.z - q.w * q.x) * s.z, t.y},
           {2 * (q.x * q.z - q.w * q.y) * s.x, 2 * (q.y * q.z + q.w * q.x) * s.y,
            (1 - 2 * (q.x * q.x + q.y * q.y)) * s.z, t.z}}};
}

inline Mat3x4 operator*(const Mat3x4& a, const Mat3x4& b) noexcept {
  Mat3x4 product;
  for (std::size_t row = 0; row < 3; ++row) {
    const float* left = a.rows[row];
    for (std::size_t column = 0; column < 4; ++column) {
      product.rows[row][column] = left[0] * b.rows[0][column] + left[1] * b.rows[1][column] +
                                  left[2] * b.rows[2][column] + (column == 3 ? left[3] : 0);
    }
  }
  return product;
}

}  // namespace osteon
