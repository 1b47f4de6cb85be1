// Worked numbers for the conversions. GoogleTest would take longer to compile than all of them.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "osteon/math.hpp"

namespace osteon::test {

inline constexpr Vec3 kPoint{1, 2, 3};

/// A third of a turn that takes x to -y, y to -z and z to x.
inline constexpr Quat kTurn{-0.5F, 0.5F, -0.5F, 0.5F};
inline constexpr Vec3 kTurnedPoint{3, -1, -2};
inline constexpr Quat kDistinct{1, 2, 3, 4};

inline constexpr Mat3x4 kMatrix{{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}};
inline constexpr Vec4 kMovedPoint{18, 46, 74, 1};

inline void expect(bool holds, const char* what) {
  if (!holds) {
    std::printf("Wrong: %s\n", what);
    std::fflush(stdout);
    std::abort();
  }
}

}  // namespace osteon::test
