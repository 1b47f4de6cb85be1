#include "offline/rig/unfold.hpp"

#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

/// 1 if all bones point one way. A body that stands with its arms down is under 0.7.
double alignment(std::span<const RawJoint> joints, const SourcePose& pose) {
  const std::vector<glm::dmat4> model = model_matrices(joints, pose);
  glm::dvec3 sum(0);
  double length = 0;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (const JointIndex parent = joints[joint].parent; parent != kNoJoint) {
      const glm::dvec3 bone = model[joint][3] - model[parent][3];
      sum += bone;
      length += glm::length(bone);
    }
  }
  return length > 0 ? glm::length(sum) / length : 0;
}

}  // namespace

std::optional<RawCharacter> unfolded(const RawCharacter& rig) {
  constexpr double kFolded = 0.75;
  constexpr double kClearlyLess = 0.2;
  if (!rig.meshes.empty() || rig.clips.empty()) {
    return std::nullopt;
  }
  SourcePose pose = rest_pose(rig);
  const double at_rest = alignment(rig.joints, pose);
  apply_clip(rig.clips[0], 0, Side::kAfter, pose);
  if (at_rest < kFolded || alignment(rig.joints, pose) > at_rest - kClearlyLess) {
    return std::nullopt;
  }
  RawCharacter standing = rig;
  for (std::size_t joint = 0; joint < standing.joints.size(); ++joint) {
    standing.joints[joint].rest.translation = from_glm(pose.joints[joint].translation);
    standing.joints[joint].rest.rotation = from_glm(pose.joints[joint].rotation);
  }
  return standing;
}

}  // namespace osteon
