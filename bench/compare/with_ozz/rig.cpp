#include "compare/with_ozz/rig.hpp"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>

#include <algorithm>
#include <cstring>

namespace osteon::bench::with_ozz {
namespace {

namespace offline = ozz::animation::offline;

ozz::math::Float3 to_ozz(const Vec3& v) { return {v.x, v.y, v.z}; }
ozz::math::Quaternion to_ozz(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

Float4x4 to_ozz(const Mat3x4& matrix) {
  Float4x4 result;
  for (int c = 0; c < 4; ++c) {
    result.cols[c] = ozz::math::simd_float4::Load(matrix.rows[0][c], matrix.rows[1][c],
                                                  matrix.rows[2][c], c == 3 ? 1.0F : 0.0F);
  }
  return result;
}

bool leads_to_head(const Scene& scene, JointIndex joint) {
  JointIndex below = scene.has_body() ? scene.body().links.back().joint : kNoJoint;
  while (below != kNoJoint && below != joint) {
    below = scene.raw.joints[below].parent;
  }
  return below == joint;
}

/// ozz orders joints its own way, so each is named by its index in the asset. The way to the head
/// comes first, so that a look-at can update it without the arms.
offline::RawSkeleton::Joint::Children children_of(const Scene& scene, JointIndex parent) {
  const Skeleton skeleton = scene.asset.skeleton();
  offline::RawSkeleton::Joint::Children children;
  for (std::uint32_t index = 0; index < skeleton.joint_count(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    if (skeleton.parents()[joint] == parent) {
      const Transform& rest = skeleton.rest_transforms()[joint];
      children.insert(leads_to_head(scene, joint) ? children.begin() : children.end(),
                      {children_of(scene, joint),
                       ozz::string(std::to_string(joint)),
                       {to_ozz(rest.translation), to_ozz(rest.rotation), to_ozz(rest.scale)}});
    }
  }
  return children;
}

template <class T, class Keys>
void copy_keys(const RawTrack<T>& track, Keys& keys) {
  for (std::size_t key = 0; key < track.times.size(); ++key) {
    keys.push_back({track.times[key], to_ozz(track.values[key])});
  }
}

ozz::unique_ptr<animation::Animation> build_clip(const Rig& rig, std::size_t clip) {
  offline::RawAnimation raw;
  raw.duration = rig.scene.durations[clip];
  raw.tracks.resize(rig.places.size());
  const RawClip source = rig.scene.linear_clip(clip);
  for (const RawJointTracks& tracks : source.joints) {
    offline::RawAnimation::JointTrack& track = raw.tracks[rig.places[tracks.joint]];
    copy_keys(tracks.translation, track.translations);
    copy_keys(tracks.rotation, track.rotations);
    copy_keys(tracks.scale, track.scales);
  }
  // Its defaults are for a human in metres. They grow with a larger model, as osteon's bound
  // does.
  offline::AnimationOptimizer optimizer;
  optimizer.setting.tolerance *= std::max(rig.scene.scale, 1.0F);
  optimizer.setting.distance *= std::max(rig.scene.scale, 1.0F);
  offline::RawAnimation optimized;
  require(optimizer(raw, *rig.skeleton, &optimized), "optimise a clip");
  auto built = offline::AnimationBuilder()(optimized);
  require(built != nullptr, "build a clip");
  return built;
}

}  // namespace

std::vector<Mat3x4> from_ozz(std::span<const Float4x4> matrices) {
  std::vector<Mat3x4> result(matrices.size());
  for (std::size_t index = 0; index < result.size(); ++index) {
    const Float4x4 rows = ozz::math::Transpose(matrices[index]);
    std::memcpy(result[index].rows, rows.cols, sizeof(Mat3x4));
  }
  return result;
}

Rig::Rig(const Scene& from) : scene(from) {
  offline::RawSkeleton raw;
  raw.roots = children_of(scene, kNoJoint);
  skeleton = offline::SkeletonBuilder()(raw);
  require(skeleton != nullptr, "build this skeleton");
  places.resize(skeleton->num_joints());
  for (std::size_t place = 0; place < places.size(); ++place) {
    places[std::stoul(skeleton->joint_names()[place])] = static_cast<JointIndex>(place);
  }
  clips = {build_clip(*this, 0), build_clip(*this, 1)};
  const Skin skin = scene.asset.skin();
  for (std::size_t bone = 0; bone < skin.joints.size(); ++bone) {
    bone_joints.push_back(places[skin.joints[bone]]);
    offsets.push_back(to_ozz(skin.offsets[bone]));
  }
}

std::unique_ptr<Context[]> Rig::new_contexts(std::size_t count) const {
  auto contexts = std::make_unique<Context[]>(count);
  for (std::size_t index = 0; index < count; ++index) {
    contexts[index].Resize(skeleton->num_joints());
  }
  return contexts;
}

LocalPose Rig::sampled(std::size_t clip, float time_seconds) const {
  LocalPose pose = new_pose();
  Context context(skeleton->num_joints());
  sample(*clips[clip], time_seconds / scene.durations[clip], context, pose);
  return pose;
}

JointWeights Rig::body_weights(float lower, float upper) const {
  JointWeights weights(skeleton->num_soa_joints(), ozz::math::simd_float4::Load1(lower));
  for (std::size_t joint = 0; joint < places.size(); ++joint) {
    if (scene.body().upper_mask[joint] > 0) {
      auto& four = weights[places[joint] / 4];
      four = ozz::math::SetI(four, ozz::math::simd_float4::Load1(upper), places[joint] % 4);
    }
  }
  return weights;
}

std::vector<Mat3x4> Rig::in_asset_order(const Matrices& model) const {
  Matrices ordered;
  for (const JointIndex place : places) {
    ordered.push_back(model[place]);
  }
  return from_ozz(ordered);
}

Outputs Rig::outputs(const LocalPose& pose) const {
  Matrices model = new_model();
  fill_model(pose, model);
  return {in_asset_order(model)};
}

}  // namespace osteon::bench::with_ozz
