// The rules for weights and masks, which functions and pose operations share.
#pragma once

#include <cmath>
#include <cstddef>

#include "osteon/status.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {

inline Status check_mask(std::size_t size, layout::Shape shape) noexcept {
  if (size != 0 && size != shape.joints && size != shape.joints + shape.channels) {
    return {Code::kInvalidArgument,
            "a mask needs a factor for each joint, or for each joint and each channel"};
  }
  return {};
}

inline Status check_overlay(float weight, std::size_t mask_size, layout::Shape shape) noexcept {
  if (weight >= 0 && weight <= 1) {
    return check_mask(mask_size, shape);
  }
  return {Code::kInvalidArgument, "an overlay's weight is not between 0 and 1"};
}

inline Status check_add(float weight, std::size_t mask_size, layout::Shape shape) noexcept {
  if (!std::isfinite(weight)) {
    return {Code::kInvalidArgument, "an additive layer's weight is not finite"};
  }
  return check_mask(mask_size, shape);
}

}  // namespace osteon
