// Turns a curve's keys into small whole numbers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bake/clip/timeline.hpp"

namespace osteon {

/// One component of a curve: key `k` is `base + codes[k] * step`. With no bits, it is `base`.
struct Field {
  int bits = 0;
  float base = 0;
  float step = 0;  ///< Its low 16 bits are zero.
  std::vector<std::uint32_t> codes{};
};

using QuantizedCurve = std::array<Field, 4>;

/// Uses the fewest bits that leave each component within half of `max_step`, or all that there are.
QuantizedCurve quantize(const KeyedCurve& keys, double max_step);

}  // namespace osteon
