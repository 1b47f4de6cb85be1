// Additive layers whose turns are in model space. Scale is taken not to turn a joint.
#pragma once

#include <span>

#include "runtime/kernels/kernels.hpp"

namespace osteon {

/// Its functions are Kernels::Mix, but that `out` may not be the layer's pose.
struct ModelAdditive {
  /// What it needs to remember of a joint.
  struct Turns {
    Quat local{}, model{}, extra{};
  };

  void subtract(layout::Shape shape, const float* base, const PoseLayer& layer,
                float* out) const noexcept;
  void add(layout::Shape shape, const float* base, const PoseLayer& layer,
           float* out) const noexcept;

  const Kernels& kernels;
  std::span<const JointIndex> parents;
  Turns* scratch;  ///< One for each joint.
};

}  // namespace osteon
