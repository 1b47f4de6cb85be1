#include "offline/rig/posable_rig.hpp"

#include <algorithm>

#include "offline/raw/influences.hpp"

namespace osteon {

PosableRig::PosableRig(const RawCharacter& raw) : character(raw), rest_locals(rest_pose(raw)) {
  std::vector<glm::dvec3> signs(raw.joints.size());
  flips.reserve(signs.size());
  for (std::size_t joint = 0; joint < signs.size(); ++joint) {
    const RawJoint& own = raw.joints[joint];
    const bool inherits = own.parent != kNoJoint && own.inherit == Inherit::kNormal;
    const glm::dvec3 above = inherits ? signs[own.parent] : glm::dvec3(1);
    flips.push_back(above * (above.x * above.y * above.z));
    signs[joint] = above * (glm::step(0.0, to_glm(own.rest.scale)) * 2.0 - 1.0);
  }
  rest = model_pose(rest_locals);
}

ModelPose PosableRig::model_pose(const SourcePose& pose) const {
  const std::vector<glm::dmat4> model = model_matrices(character.joints, pose);
  ModelPose result(model.size());
  for (std::size_t joint = 0; joint < model.size(); ++joint) {
    const JointIndex above = character.joints[joint].parent;
    const glm::dquat local = flipped(pose.joints[joint].rotation, flips[joint]);
    result[joint] = {model[joint][3], above == kNoJoint ? local : result[above].rotation * local};
  }
  return result;
}

ModelPose PosableRig::model_pose(const RawClip& clip, double time, Side side) const {
  SourcePose pose = rest_locals;
  apply_clip(clip, time, side, pose);
  return model_pose(pose);
}

bool PosableRig::is_within(JointIndex joint, JointIndex ancestor) const {
  while (joint != kNoJoint && joint != ancestor) {
    joint = parent(joint);
  }
  return joint != kNoJoint;
}

glm::dvec3 direction(const ModelPose& pose, JointIndex from, JointIndex to) {
  return direction_of(pose[to].translation - pose[from].translation);
}

double distance(const ModelPose& pose, JointIndex from, JointIndex to) {
  return glm::distance(pose[from].translation, pose[to].translation);
}

std::vector<glm::dvec3> skin_offsets(const PosableRig& rig, JointIndex joint) {
  const std::vector<glm::dmat4> model = rest_matrices(rig.character.joints);
  std::vector<bool> follows(rig.size());
  for (JointIndex other = joint; other < rig.size(); ++other) {
    follows[other] =
        other == joint || (rig.parent(other) != kNoJoint && follows[rig.parent(other)]);
  }
  std::vector<glm::dvec3> skinned;
  std::vector<glm::dvec3> rigid;
  for (const RawMesh& mesh : rig.character.meshes) {
    const std::vector<glm::dmat4> palette = palette_of(mesh, model);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const auto bone = std::ranges::max(influences_of(mesh, vertex), {}, &Influence::weight).bone;
      if (follows[mesh.bones[bone].joint]) {
        const glm::dvec3 point = transform_point(palette[bone], to_glm(mesh.positions[vertex]));
        (mesh.bones.size() == 1 ? rigid : skinned).push_back(point - rig.rest[joint].translation);
      }
    }
  }
  return skinned.empty() ? rigid : skinned;
}

glm::dquat swing(const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dvec3 a = direction_of(from);
  const glm::dvec3 b = direction_of(to);
  const double cosine = glm::dot(a, b);
  if (cosine < -1 + 1e-12) {
    const glm::dvec3 other = std::abs(a.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    return {0, glm::normalize(glm::cross(a, other))};
  }
  return glm::normalize(glm::dquat(1 + cosine, glm::cross(a, b)));
}

}  // namespace osteon
