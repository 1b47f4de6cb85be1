#pragma once

#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// The joints, turned and moved to the pose in which the mesh with the most bones was bound. That
/// pose is mostly symmetric even where the rest pose is a frame of some clip. Needs a mesh.
std::vector<RawJoint> joints_in_bind_pose(const RawCharacter& rig);

}  // namespace osteon
