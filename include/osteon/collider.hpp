// A collider is a shape that rides on a joint, and that spring bones stay out of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "osteon/math.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

/// The most that one chain collides with.
inline constexpr std::size_t kMaxSpringColliders = 128;

enum class ColliderShape : std::uint16_t {
  kSphere,
  kCapsule,
  kPlane,         ///< It has no edges. Springs stay on the side of its normal.
  kInsideSphere,  ///< These two keep springs in.
  kInsideCapsule,
};

struct Collider {
  JointIndex joint = kNoJoint;  ///< With none, it is fixed in model space, as a floor is.
  ColliderShape shape = ColliderShape::kSphere;
  float radius = 0;  ///< In model units, whatever the joint's scale. A plane has none.
  // These are in the joint's space.
  Vec3 offset{};         ///< A sphere's centre, one end of a capsule, or a point of a plane.
  Vec3 tail{};           ///< A capsule's other end.
  Vec3 normal{0, 1, 0};  ///< A plane's, of any length but 0.
};

}  // namespace osteon
