// What the tasks with layers and IK need to know of a humanoid.
#pragma once

#include <array>
#include <vector>

#include "osteon/ik.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench {

/// One character's targets, in model space.
struct Goals {
  std::array<Vec3, 2> feet;
  Vec3 gaze;
};

struct Body {
  /// `standing` has the model matrices of a typical pose. Throws an Error unless it finds a
  /// humanoid whose legs and spine are chains.
  Body(const RawCharacter& raw, const Skeleton& skeleton, std::span<const Mat3x4> standing);

  std::array<Limb, 2> legs;
  std::array<Vec3, 2> poles;
  std::array<Vec3, 2> knee_axes;    ///< For ozz: a knee straightens about this, in its own space.
  std::array<LookAtLink, 3> links;  ///< Chest, neck and head.
  Vec3 sight;                       ///< In the head's space.
  std::vector<float> upper_mask;    ///< 1 from the spine up.
  std::vector<Goals> goals;         ///< For each of kCrowdSize characters.
};

}  // namespace osteon::bench
