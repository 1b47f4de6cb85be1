#include "offline/raw/chain.hpp"

#include <algorithm>

#include "offline/raw/hint.hpp"
#include "offline/raw/root_track.hpp"

namespace osteon {

Chain::Chain(const RawCharacter& character, const RawClip& clip, JointIndex joint) {
  std::vector<JointIndex> path;
  for (; joint != kNoJoint; joint = character.joints[joint].parent) {
    path.push_back(joint);
  }
  std::ranges::reverse(path);
  for (const JointIndex source : path) {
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

JointIndex require_joint(const RawCharacter& character, std::string_view name) {
  const auto& joints = character.joints;
  auto found = std::ranges::find(joints, name, &RawJoint::name);
  if (found == joints.end()) {
    found = std::ranges::find(joints, name, [](const RawJoint& joint) {
      return std::string_view(joint.name).substr(joint.name.rfind(':') + 1);
    });
  }
  if (found == joints.end()) {
    std::vector<std::string_view> known(joints.size());
    std::ranges::transform(joints, known.begin(), &RawJoint::name);
    throw Error(unknown_name("joint", name, known));
  }
  return static_cast<JointIndex>(found - joints.begin());
}

}  // namespace osteon
