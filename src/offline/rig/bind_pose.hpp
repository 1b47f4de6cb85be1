// Recovers the pose in which a rig was skinned. Many files rest in a frame of a clip instead.
#pragma once

#include <optional>

#include "offline/rig/posable_rig.hpp"

namespace osteon {

/// Along the axes of the mesh, but in the model's unit.
struct BindPose {
  ModelPose joints{};
  std::vector<glm::dvec3> skin{};  ///< The vertices.
};

/// None if the skin lacks one of the `needed` joints, or they rest upright as they were skinned.
std::optional<BindPose> find_bind_pose(const PosableRig& rig, std::span<const JointIndex> needed);

/// The joints with the bind pose as their rest pose, which is mostly symmetric. Needs a mesh.
std::vector<RawJoint> joints_in_bind_pose(const RawCharacter& rig);

}  // namespace osteon
