// Stands a humanoid upright, whatever it rests in.
#pragma once

#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// The joints, resting in a T-pose. Throws an Error if the rig is no humanoid.
std::vector<RawJoint> joints_in_t_pose(const RawCharacter& character);

}  // namespace osteon
