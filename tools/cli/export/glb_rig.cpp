#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/export/glb_writer.hpp"

namespace osteon::cli {
namespace {

constexpr Vec3 kOne{1, 1, 1};

Vec3 product(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// A joint's transform relative to its parent's frame, or to its parent if it inherits normally.
std::vector<Transform> resolve_inheritance(const Skeleton& skeleton, const ConstPoseView& pose) {
  std::vector<Transform> resolved(skeleton.joint_count());
  std::vector<Vec3> inherited(resolved.size(), kOne);
  for (std::size_t joint = 0; joint < resolved.size(); ++joint) {
    Transform& transform = resolved[joint] = pose.get(static_cast<JointIndex>(joint));
    const JointIndex parent = skeleton.parents()[joint];
    const Inherit mode = skeleton.inherit_modes()[joint];
    if (parent != kNoJoint && mode != Inherit::kNormal) {
      inherited[joint] = mode == Inherit::kPerAxis ? resolved[parent].scale : inherited[parent];
      transform.translation = product(transform.translation, resolved[parent].scale);
      transform.scale = product(transform.scale, inherited[joint]);
    }
  }
  return resolved;
}

/// Which joints have a scale other than 1, at rest or in any clip.
std::vector<bool> find_scaled(const Asset& asset) {
  const Skeleton skeleton = asset.skeleton();
  const Pose pose = make_pose(skeleton);
  std::vector<bool> scaled(skeleton.joint_count());
  const auto mark = [&] {
    const std::vector<Transform> resolved = resolve_inheritance(skeleton, pose);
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

GlbRig::GlbRig(const Asset& asset)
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

std::vector<GlbNode> GlbRig::nodes() const {
  const std::vector<Transform> rest = node_transforms(make_pose(skeleton_));
  std::vector<GlbNode> nodes(node_count_);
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

std::vector<Transform> GlbRig::node_transforms(const ConstPoseView& pose) const {
  std::vector<Transform> transforms = resolve_inheritance(skeleton_, pose);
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

}  // namespace osteon::cli
