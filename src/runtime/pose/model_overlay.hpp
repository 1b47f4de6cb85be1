#pragma once

#include <span>

#include "runtime/kernels/kernels.hpp"

namespace osteon {

/// `overlay_in_model_space`, unchecked. `out` may be `base`, but not the layer's pose.
void model_overlay(std::span<const JointIndex> parents, layout::Shape shape, const float* base,
                   const PoseLayer& layer, float* out) noexcept;

}  // namespace osteon
