// One joint at a time, for the mixes that follow the hierarchy and so cannot work in lanes.
#pragma once

#include "runtime/kernels/kernels.hpp"

namespace osteon {

inline Quat rotation_of(const float* pose, std::size_t joint) noexcept {
  using layout::kRowFloats;
  const float* x = pose + layout::joint_float(joint, layout::kRotation);
  return {x[0], x[kRowFloats], x[2 * kRowFloats], x[3 * kRowFloats]};
}

inline void set_rotation(const Quat& rotation, std::size_t joint, float* pose) noexcept {
  using layout::kRowFloats;
  float* x = pose + layout::joint_float(joint, layout::kRotation);
  x[0] = rotation.x;
  x[kRowFloats] = rotation.y;
  x[2 * kRowFloats] = rotation.z;
  x[3 * kRowFloats] = rotation.w;
}

/// The mask's factor for a joint, or past the joints, for a channel.
inline float factor_of(const PoseLayer& layer, std::size_t index) noexcept {
  if (layer.mask.empty()) {
    return 1;
  }
  return index < layer.mask.size() ? layer.mask[index] : 0;
}

}  // namespace osteon
