#include <algorithm>
#include <cmath>
#include <numeric>

#include "offline/export/glb_writer.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon::glb {
namespace {

constexpr Vec3 kOne{1, 1, 1};

/// Each joint's transform relative to its parent's frame, or to its parent if it inherits normally.
std::vector<Transform> resolve(const Skeleton& skeleton, const ConstPoseView& pose) {
  std::vector<RawJoint> joints(skeleton.joint_count());
  SourcePose source;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    joints[joint] = {.parent = skeleton.parents()[joint],
                     .inherit = skeleton.inherit_modes()[joint]};
    source.joints.push_back(to_glm(pose.get(static_cast<JointIndex>(joint))));
  }
  std::vector<Transform> resolved;
  for (const auto& [translation, rotation, scale] : resolve_inheritance(joints, source)) {
    resolved.push_back({from_glm(translation), from_glm(rotation), from_glm(scale)});
  }
  return resolved;
}

/// Which joints have a scale other than 1, at rest or in any clip.
std::vector<bool> find_scaled(const Asset& asset) {
  const Skeleton skeleton = asset.skeleton();
  const Pose pose = value_or_throw(Pose::create(skeleton));
  std::vector<bool> scaled(skeleton.joint_count());
  const auto mark = [&] {
    const std::vector<Transform> resolved = resolve(skeleton, pose);
    for (std::size_t joint = 0; joint < scaled.size(); ++joint) {
      scaled[joint] = scaled[joint] || resolved[joint].scale != kOne;
    }
  };
  mark();
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    for (const float time : linear_times(asset.clip(index))) {
      if (sample(asset.clip(index), time, pose).ok()) {
        mark();
      }
    }
  }
  return scaled;
}

}  // namespace

NodeRig::NodeRig(const Asset& asset)
    : skeleton_(asset.skeleton()),
      frames_(skeleton_.joint_count()),
      node_count_(skeleton_.joint_count()) {
  std::iota(frames_.begin(), frames_.end(), 0);
  std::vector<bool> scaled;
  for (std::size_t joint = 0; joint < frames_.size(); ++joint) {
    const JointIndex parent = skeleton_.parents()[joint];
    if (parent == kNoJoint || skeleton_.inherit_modes()[joint] == Inherit::kNormal) {
      continue;
    }
    if (scaled.empty()) {
      scaled = find_scaled(asset);
    }
    if (scaled[parent] && frames_[parent] == parent) {
      frames_[parent] = node_count_++;
    }
  }
}

std::vector<Node> NodeRig::nodes() const {
  const std::vector<Transform> rest = node_transforms(value_or_throw(Pose::create(skeleton_)));
  std::vector<Node> nodes(node_count_);
  for (std::uint32_t joint = 0; joint < frames_.size(); ++joint) {
    nodes[joint].name = skeleton_.joint_name(static_cast<JointIndex>(joint));
    nodes[joint].rest = rest[joint];
    const std::uint32_t frame = frames_[joint];
    if (frame != joint) {
      nodes[joint].parent = frame;
      nodes[frame] = {.name = nodes[joint].name + ".frame", .rest = rest[frame]};
    }
    if (const JointIndex parent = skeleton_.parents()[joint]; parent != kNoJoint) {
      const bool is_normal = skeleton_.inherit_modes()[joint] == Inherit::kNormal;
      nodes[frame].parent = is_normal ? std::uint32_t{parent} : frames_[parent];
    }
  }
  return nodes;
}

std::vector<Transform> NodeRig::node_transforms(const ConstPoseView& pose) const {
  std::vector<Transform> transforms = resolve(skeleton_, pose);
  transforms.resize(node_count_);
  for (std::size_t joint = 0; joint < frames_.size(); ++joint) {
    if (frames_[joint] != joint) {
      const auto [translation, rotation, scale] = transforms[joint];
      transforms[frames_[joint]] = {.translation = translation, .rotation = rotation};
      transforms[joint] = {.scale = scale};
    }
  }
  return transforms;
}

}  // namespace osteon::glb
