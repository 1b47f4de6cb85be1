// Turns a curve's keys into small whole numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/clip/curve.hpp"

namespace osteon {

/// One component of a curve: key `k` is `base + codes[k] * step`. With no bits, it is `base`.
struct Field {
  int bits = 0;
  float base = 0;
  float step = 0;  ///< Its low 16 bits are zero.
  std::vector<std::uint32_t> codes{};

  /// The code whose value is nearest to `value`.
  [[nodiscard]] std::uint32_t code_of(double value) const {
    const double code = std::min((value - base) / step + 0.5, (1 << bits) - 1.0);
    return code > 0 ? static_cast<std::uint32_t>(code) : 0;
  }

  [[nodiscard]] double at(std::size_t key) const {
    return bits == 0 ? base : base + static_cast<double>(codes[key]) * step;
  }
};

using QuantizedCurve = std::array<Field, 4>;

/// Uses few bits that leave each component within half of `max_step`, or all that there are.
/// Equal keys stay equal, and so do a first and a last rotation of opposite signs. A scale of zero
/// stays zero. Rotations may come out at any length.
QuantizedCurve quantize(const Curve& curve, std::span<const glm::dvec4> keys, double max_step);

/// How far each component of `keys` ranges.
glm::dvec4 ranges_of(std::span<const glm::dvec4> keys);

}  // namespace osteon
