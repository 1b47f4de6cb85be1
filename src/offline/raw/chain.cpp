#include "offline/raw/chain.hpp"

#include <algorithm>

#include "offline/raw/root_track.hpp"

namespace osteon {

std::vector<JointIndex> path_from_root(std::span<const RawJoint> joints, JointIndex joint) {
  std::vector<JointIndex> path;
  for (; joint != kNoJoint; joint = joints[joint].parent) {
    path.push_back(joint);
  }
  std::ranges::reverse(path);
  return path;
}

JointIndex first_child(std::span<const RawJoint> joints, JointIndex joint) {
  const auto child = std::ranges::find(joints, joint, &RawJoint::parent);
  return child == joints.end() ? kNoJoint : static_cast<JointIndex>(child - joints.begin());
}

Chain::Chain(const RawCharacter& character, const RawClip& clip, JointIndex joint) {
  for (const JointIndex source : path_from_root(character.joints, joint)) {
    const auto index = static_cast<JointIndex>(part_.joints.size());
    part_.joints.emplace_back(character.joints[source]).parent =
        index == 0 ? kNoJoint : static_cast<JointIndex>(index - 1);
    const auto tracks = std::ranges::find(clip.joints, source, &RawJointTracks::joint);
    if (tracks != clip.joints.end()) {
      clip_.joints.emplace_back(*tracks).joint = index;
    }
  }
}

Chain::Sample Chain::at(double time, Side side) const {
  SourcePose pose = rest_pose(part_);
  apply_clip(clip_, time, side, pose);
  const std::vector<glm::dmat4> model = model_matrices(part_.joints, pose);
  return {pose.joints.back(), model.size() > 1 ? model.end()[-2] : glm::dmat4(1), model.back()};
}

std::vector<float> Chain::key_times() const {
  std::vector<float> times;
  for (const RawJointTracks& tracks : clip_.joints) {
    add_key_times(tracks, times);
  }
  return times;
}

}  // namespace osteon
