// Finds the arms and legs, from which the rest of a humanoid follows.
#pragma once

#include <array>
#include <optional>

#include "offline/rig/humanoid/body_tree.hpp"

namespace osteon {

/// Upper arm, forearm and hand, or thigh, shin and foot.
struct LimbJoints {
  JointIndex upper = kNoJoint;
  JointIndex lower = kNoJoint;
  JointIndex end = kNoJoint;  ///< May be absent.

  [[nodiscard]] JointIndex last() const { return end != kNoJoint ? end : lower; }
};

using LimbPair = std::array<LimbJoints, 2>;  ///< Left, then right.

struct Limbs {
  LimbPair arms{};
  LimbPair legs{};
};

/// From between the thighs to between the upper arms.
inline glm::dvec3 trunk_of(const BodyTree& tree, const Limbs& limbs) {
  return tree.midpoint(limbs.arms[0].upper, limbs.arms[1].upper) -
         tree.midpoint(limbs.legs[0].upper, limbs.legs[1].upper);
}

/// Nothing unless names give both bones of all four limbs.
std::optional<Limbs> limbs_by_name(const BodyTree& tree);

/// Takes the mirrored branches whose proportions are most human. Throws if in doubt.
Limbs limbs_by_shape(const BodyTree& tree);

}  // namespace osteon
