// Splits an affine matrix into translation, rotation and scale.
#pragma once

#include "osteon/math.hpp"

namespace osteon {

struct Decomposition {
  /// Equals the matrix unless `sheared`; then it is a close Transform with the shear left out.
  /// A mirror becomes one negative scale, on the axis that leaves the least rotation.
  Transform transform{};
  bool sheared = false;

  /// Two nested joints that always equal the matrix, shear included: `outer` is the parent.
  /// Without shear, `outer` is `transform` and `inner` the identity.
  Transform outer{};
  Transform inner{};
};

/// Takes mirrored, flattened (zero-scale) and sheared matrices. Throws if a number is not finite.
Decomposition decompose(const Mat3x4& matrix);

}  // namespace osteon
