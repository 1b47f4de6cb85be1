#include "offline/rig/bind_joints.hpp"

#include <algorithm>

#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

glm::dmat3 unit_columns(const glm::dmat3& m) {
  return {glm::normalize(m[0]), glm::normalize(m[1]), glm::normalize(m[2])};
}

/// Lays each axis of `m` along the nearest of the model's, and drops its translation.
glm::dmat4 squared_up(const glm::dmat4& m) {
  glm::dmat3 square(0);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 size = glm::abs(glm::dvec3(m[axis]));
    int nearest = size.x > size.y ? 0 : 1;
    nearest = size.z > size[nearest] ? 2 : nearest;
    square[axis][nearest] = std::copysign(glm::length(size), m[axis][nearest]);
  }
  return square;
}

}  // namespace

std::vector<RawJoint> joints_in_bind_pose(const RawCharacter& rig) {
  std::vector<RawJoint> joints = rig.joints;
  std::vector<RawBone> bones = std::ranges::max_element(rig.meshes, {}, [](const RawMesh& mesh) {
                                 return mesh.bones.size();
                               })->bones;
  std::ranges::sort(bones, {}, &RawBone::joint);
  SourcePose pose = rest_pose(rig);
  const glm::dmat4 mesh_to_model =
      squared_up(model_matrices(joints, pose)[bones.at(0).joint] * to_glm(bones[0].offset));
  for (const RawBone& bone : bones) {
    RawJoint& joint = joints[bone.joint];
    const glm::dmat4 above =
        joint.parent == kNoJoint
            ? glm::dmat4(1)
            : model_matrices(std::span(joints).first(bone.joint), pose)[joint.parent];
    const glm::dmat4 local =
        glm::inverse(above) * mesh_to_model * glm::inverse(to_glm(bone.offset));
    const glm::dmat3 axes = unit_columns(
        local * glm::inverse(SourceTransform{.scale = pose.joints[bone.joint].scale}.matrix()));
    if (glm::determinant(axes) > 0.9) {  // Not so for a flat or sheared joint.
      joint.rest.translation = from_glm(glm::dvec3(local[3]));
      joint.rest.rotation = from_glm(glm::normalize(glm::quat_cast(axes)));
      pose.joints[bone.joint] = to_glm(joint.rest);
    }
  }
  return joints;
}

}  // namespace osteon
