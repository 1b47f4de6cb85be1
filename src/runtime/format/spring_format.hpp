// The SPRG section: a character's own spring bones and colliders, as in raw.hpp. Once `check` has
// passed, every index is in range. The solver tests the numbers as it uses them.
#pragma once

#include <cstdint>

#include "osteon/asset.hpp"
#include "osteon/collider.hpp"
#include "runtime/format/node_kinds.hpp"

namespace osteon::format {

inline constexpr std::uint32_t kMaxSpringBones = 4096;

struct SpringBone {
  std::uint32_t joint;
  Vec3 tip, gravity;
  float frequency_hz, damping, drag, radius;
};

struct Spring {
  Range<SpringBone> bones;
  Range<std::uint32_t> colliders;  ///< Of `collider_lists`; at most kMaxSpringColliders.
  std::uint32_t center;            ///< May be kNoJoint.
};

struct Springs {
  Array<Spring> springs;  ///< Their bones follow each other.
  Array<SpringBone> bones;
  Array<std::uint32_t> collider_lists;
  Array<Collider> colliders;
};

Status check(const Springs& section, const Bounds& bounds, std::uint32_t joint_count) noexcept;

/// Null if the file has none.
OSTEON_API const Springs* find_springs(const Asset& asset) noexcept;

}  // namespace osteon::format
