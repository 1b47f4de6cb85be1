// Keeps a retargeted clip's feet where the source's are: planted, and on the ground.
#pragma once

#include <span>

#include "offline/rig/humanoid/anatomy.hpp"

namespace osteon {

/// Both feet of one rig at one key, with root motion applied, in the target's space and scale.
using FeetTransforms = std::array<RigidTransform, 2>;

struct FeetKey {
  double time = 0;
  FeetTransforms source{};
  FeetTransforms target{};
  std::array<glm::dvec3, 2> thighs{};  ///< The target's.
};

struct FeetFix {
  std::array<glm::dvec3, 2> ankles{};  ///< How far each ankle must move.
  double hips_drop = 0;                ///< How far the body must sink for the legs to reach.
};

/// One fix for each key. `source` holds legs that are scaled and shifted as the keys' feet are.
/// If the clip `loops`, the last fix is the first.
std::vector<FeetFix> plan_feet(std::span<const FeetKey> keys,
                               const std::array<LegAnatomy, 2>& source, const Anatomy& target,
                               bool loops);

/// Turns thigh and shin so that the ankle comes as near to `goal` as it can. A straight knee
/// bends forwards. Positions are left for the caller to update.
void reach(const Anatomy& anatomy, const LegAnatomy& leg, const glm::dvec3& goal, ModelPose& pose);

}  // namespace osteon
