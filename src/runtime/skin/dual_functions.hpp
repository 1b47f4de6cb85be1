#pragma once

#include <span>

#include "osteon/dual_quaternion.hpp"

namespace osteon::detail {

struct DualQuaternionFunctions {
  using Bones = std::span<const DualQuaternionBone>;
  using Channels = std::span<const float>;

  Status (*build)(std::span<const Mat3x4>, std::span<DualQuaternionBone>) noexcept;
  Status (*skin)(const Mesh&, Bones, Channels, const SkinOutput&, Simd) noexcept;
  Result<Box> (*bounds)(const Mesh&, Bones, Channels) noexcept;
};

}  // namespace osteon::detail
