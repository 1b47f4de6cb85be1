// Turns matrices into dual quaternions.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "osteon/dual_quaternion.hpp"
#include "osteon/vector_math.hpp"

namespace osteon {
namespace {

/// A 3x3 matrix, by its columns.
struct Axes {
  Vec3 x, y, z;

  [[nodiscard]] Axes scaled(float factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] Axes cofactors() const { return {cross(y, z), cross(z, x), cross(x, y)}; }
  [[nodiscard]] float squared_norm() const { return dot(x, x) + dot(y, y) + dot(z, z); }
};

/// The quaternion of a rotation matrix, from whichever of its four forms is farthest from zero.
Quat quaternion_of(const Axes& rotation) {
  const auto& [x, y, z] = rotation;
  if (z.z < 0) {
    return normalize(x.x > y.y ? Quat{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y}
                               : Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
  }
  return normalize(x.x < -y.y ? Quat{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}
                              : Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
}

/// For a matrix that squashes space to a line: the shortest turn that takes the one direction it
/// keeps to that line.
Quat rotation_onto_line(const Axes& axes) {
  const Vec3 line = std::max({axes.x, axes.y, axes.z},
                             [](const Vec3& a, const Vec3& b) { return dot(a, a) < dot(b, b); });
  return rotation_between({dot(axes.x, line), dot(axes.y, line), dot(axes.z, line)}, line);
}

/// Newton's iteration for the polar decomposition: the mean of a matrix and its cofactors, each
/// at unit norm. A matrix with even scale takes one step. Cofactors, unlike an inverse, also supply
/// the missing axis of a flat matrix.
Quat nearest_rotation(Axes axes) {
  constexpr int kMaxSteps = 12;
  constexpr float kLine = 1e-4F;     // Cofactors that are smaller are mostly rounding error.
  constexpr float kFlat = 1e-6F;     // And so is the sign of a smaller determinant.
  constexpr float kSettled = 1e-7F;  // A squared difference, which is about the error left.
  constexpr float kRotationNorm = std::numbers::sqrt3_v<float>;
  for (int step = 0; step < kMaxSteps; ++step) {
    const float squared_norm = axes.squared_norm();
    if (!std::isnormal(squared_norm)) {
      return {};
    }
    axes = axes.scaled(1 / std::sqrt(squared_norm));
    const Axes cofactors = axes.cofactors();
    const float cofactor_norm = std::sqrt(cofactors.squared_norm());
    if (cofactor_norm < kLine) {
      return rotation_onto_line(axes);
    }
    const float volume = dot(axes.x, cofactors.x);
    const Axes a = axes.scaled(volume < -kFlat ? -kRotationNorm / 2 : kRotationNorm / 2);
    const Axes b = cofactors.scaled(kRotationNorm / 2 / cofactor_norm);
    axes = {a.x + b.x, a.y + b.y, a.z + b.z};
    if (Axes{a.x - b.x, a.y - b.y, a.z - b.z}.squared_norm() < kSettled) {
      break;
    }
  }
  return quaternion_of(axes);
}

/// v * q / 2
Vec4 half_product(const Vec3& v, const Quat& q) {
  const Vec3 half = v * 0.5F;
  const Vec3 axis{q.x, q.y, q.z};
  const auto [x, y, z] = half * q.w + cross(half, axis);
  return {x, y, z, -dot(half, axis)};
}

}  // namespace

Status build_dual_quaternions(std::span<const Mat3x4> palette,
                              std::span<DualQuaternionBone> bones) noexcept {
  if (bones.size() < palette.size()) {
    return {Code::kBufferTooSmall, "there are fewer dual quaternions than matrices"};
  }
  std::transform(palette.begin(), palette.end(), bones.begin(), [](const Mat3x4& matrix) {
    const Axes axes{column(matrix, 0), column(matrix, 1), column(matrix, 2)};
    const Quat q = nearest_rotation(axes);
    return DualQuaternionBone{
        .real = {q.x, q.y, q.z, q.w},
        .dual = half_product(matrix.translation(), q),
        .axes = {half_product(axes.x, q), half_product(axes.y, q), half_product(axes.z, q)}};
  });
  return {};
}

}  // namespace osteon
