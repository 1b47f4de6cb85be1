// Keeps the end of a rigid bone out of colliders that move.
#pragma once

#include <array>
#include <cstdint>

#include "osteon/collider.hpp"
#include "runtime/ik/edit.hpp"

namespace osteon::ik {

/// Where a collider is. `extent` is the way along a capsule, or a plane's normal.
struct ColliderPlace {
  Vec3 origin, extent;
};

/// A collider's motion over a frame.
struct Sweep {
  ColliderPlace from, to;
  float radius;
  ColliderShape shape;
};

/// What a chain collides with, in world axes and units. The places count from any point near the
/// character, so that they are precise far from the world's origin.
struct Surroundings {
  std::span<const Sweep> sweeps{};
  Vec3 root_from{}, root_to{};  ///< The chain's first joint.
  float joint_radius = 0;
};

bool is_usable(const Collider& collider) noexcept;
ColliderPlace place_in_model(const PosedSkeleton& posed, const Collider& collider) noexcept;
/// Leaves out the matrix's translation.
ColliderPlace turn_place(const Mat3x4& matrix, const ColliderPlace& place,
                         ColliderShape shape) noexcept;

/// What multiplies a radius.
inline float largest_scale(const Transform& transform) noexcept {
  const auto [x, y, z] = transform.scale;
  return std::max({std::abs(x), std::abs(y), std::abs(z)});
}

/// The unit vector nearest to `direction` at an angle, with that cosine and sine, from `axis`.
inline Vec3 onto_cone(const Vec3& direction, const Vec3& axis, float cosine, float sine) noexcept {
  return axis * cosine + normalize_or(reject(direction, axis), perpendicular(axis)) * sine;
}

/// The colliders that a chain can touch during a frame.
class Obstacles {
 public:
  /// No joint is further than `reach` from the first.
  Obstacles(const Surroundings& around, float reach) noexcept;

  /// Whether the chain has none, near or far.
  [[nodiscard]] bool empty() const noexcept { return around_.sweeps.empty(); }
  /// Turns `bone` until its end is clear. It starts at `head`, which counts from the first joint,
  /// and was `before` a step ago. `progress` goes from 0 to 1 over the frame.
  [[nodiscard]] Vec3 deflect(const Vec3& head, const Vec3& bone, const Vec3& before,
                             float progress) const noexcept;

 private:
  Surroundings around_;
  std::array<std::uint8_t, kMaxSpringColliders> near_{};
  std::size_t count_ = 0;
};

}  // namespace osteon::ik
