#include "offline/rig/humanoid/t_pose.hpp"

#include <algorithm>

#include "offline/rig/humanoid/anatomy.hpp"

namespace osteon {

std::vector<RawJoint> joints_in_t_pose(const RawCharacter& character) {
  const RigMap parts = find_rig_map(character, character);
  const PosableRig rig(character);
  const Anatomy anatomy = measure_anatomy(rig, target_humanoid(parts));
  std::vector<RawJoint> joints = character.joints;
  std::vector<glm::dquat> turns(joints.size());
  for (JointIndex joint = 0; joint < rig.size(); ++joint) {
    const JointIndex parent = rig.parent(joint);
    const glm::dquat above = parent == kNoJoint ? glm::dquat(1, 0, 0, 0) : turns[parent];
    Quat& local = joints[joint].rest.rotation;
    if (std::ranges::count(parts.pairs, joint, &JointPair::target) > 0) {
      local = from_glm(
          flipped(glm::conjugate(above) * anatomy.stage * anatomy.t_pose[joint], rig.flips[joint]));
    }
    turns[joint] = above * flipped(to_glm(local), rig.flips[joint]);
  }
  return joints;
}

}  // namespace osteon
