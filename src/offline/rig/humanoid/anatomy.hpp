// Measures a humanoid rig, whatever its rest pose and joint axes.
#pragma once

#include <array>

#include "offline/rig/posable_rig.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

inline constexpr glm::dvec3 kBodyLeft{1, 0, 0};
inline constexpr glm::dvec3 kBodyUp{0, 1, 0};
inline constexpr glm::dvec3 kBodyForward{0, 0, 1};

struct LegAnatomy {
  JointIndex thigh = kNoJoint;
  JointIndex shin = kNoJoint;
  JointIndex foot = kNoJoint;
  glm::dvec3 ball{0};      ///< From the ankle to the toes, in the foot's turn; may be zero.
  double ankle_level = 0;  ///< Heights along `up` while the foot is flat on the ground.
  double ball_level = 0;
};

struct Anatomy {
  /// Takes the body's axes to the rig's up axis and facing.
  glm::dquat stage{1, 0, 0, 0};
  /// For each joint with a part, its turn in a T-pose along the body's axes: palms down, feet flat.
  std::vector<glm::dquat> t_pose{};
  std::array<LegAnatomy, 2> legs{};  ///< Left, right.
  double leg_length = 0;

  [[nodiscard]] glm::dvec3 up() const { return stage * kBodyUp; }
};

/// Throws an Error if the legs have no length.
Anatomy measure_anatomy(const PosableRig& rig, const Humanoid& body);

}  // namespace osteon
