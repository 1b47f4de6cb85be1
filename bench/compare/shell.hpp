// Distances in the model's unit. One that is not a number counts as infinite.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "osteon/vector_math.hpp"

namespace osteon::bench {

inline constexpr float kShellMetres = 0.03F;

inline double gap(const Vec3& a, const Vec3& b) {
  const double result = std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  return std::isnan(result) ? std::numeric_limits<double>::infinity() : result;
}

/// The farthest apart that two lists of model matrices put a point 3 cm along a joint's axis.
inline double shell_distance(std::span<const Mat3x4> ours, std::span<const Mat3x4> theirs) {
  double farthest = 0;
  for (std::size_t joint = 0; joint < ours.size(); ++joint) {
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      const float scale = std::max(length(transform_vector(ours[joint], axis)), 1e-6F);
      const Vec3 p = axis * (kShellMetres / scale);
      farthest = std::max(farthest,
                          gap(transform_point(ours[joint], p), transform_point(theirs[joint], p)));
    }
  }
  return farthest;
}

}  // namespace osteon::bench
