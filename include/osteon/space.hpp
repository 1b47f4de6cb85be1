// A baked file records the axes and the unit that it was converted to. Its skeleton tells them, and
// the solvers take their defaults from there.
#pragma once

#include <cstdint>

#include "osteon/math.hpp"

namespace osteon {

enum class Axis : std::uint8_t { kX, kY, kZ, kNegativeX, kNegativeY, kNegativeZ };

enum class Handedness : std::uint8_t { kRight, kLeft };

constexpr Vec3 unit_vector(Axis axis) noexcept {
  constexpr Vec3 kVectors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  return kVectors[static_cast<int>(axis)];
}

/// The conventions of model space. The default is that of every imported model.
struct Space {
  Axis up = Axis::kY;
  Handedness handedness = Handedness::kRight;
  double units_per_metre = 1;

  /// Where `basis_to` takes +Z, which characters face.
  [[nodiscard]] constexpr Axis forward() const noexcept {
    using enum Axis;
    constexpr Axis kRightHanded[] = {kZ, kZ, kNegativeY, kZ, kNegativeZ, kY};
    const int axis = static_cast<int>(kRightHanded[static_cast<int>(up)]);
    return static_cast<Axis>(handedness == Handedness::kRight ? axis : (axis + 3) % 6);
  }

  friend bool operator==(const Space&, const Space&) = default;
};

}  // namespace osteon
