// Blends clips for one character, then for a thousand. Run it from the repository's root.
#include <array>
#include <cstdio>
#include <vector>

#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/openmp.hpp"
#include "osteon/osteon.hpp"

namespace {

using osteon::PoseOp;

bool blend_poses(const osteon::Asset& asset, const osteon::Clip& walk, const osteon::Clip& run) {
  osteon::Pose pose = osteon::Pose::create(asset.skeleton()).value();
  osteon::Pose other = osteon::Pose::create(asset.skeleton()).value();
  const bool sampled = sample(walk, 0.25F, pose).ok() && sample(run, 0.15F, other).ok();

  const osteon::WeightedPose layers[] = {{pose, 0.7F}, {other, 0.3F}};
  const osteon::Status status = osteon::blend(layers, pose);
  return sampled && status.ok();
}

bool wave_while_walking(const osteon::Asset& asset, const osteon::Clip& walk,
                        const osteon::Clip& wave) {
  const osteon::Skeleton skeleton = asset.skeleton();
  osteon::Character hero = osteon::Character::create(asset).value();

  std::vector<float> upper_body(skeleton.joint_count());
  if (!osteon::mask_subtree(skeleton, skeleton.find_joint("Chest"), 1, upper_body).ok()) {
    return false;
  }
  const PoseOp ops[] = {PoseOp::sample(walk, 0.25F), PoseOp::sample(wave, 1),
                        PoseOp::overlay(1, upper_body)};
  const osteon::Status status = hero.evaluate(ops);
  return status.ok();
}

bool move_crowd(const osteon::Asset& asset, const osteon::Clip& walk, const osteon::Clip& run) {
  const osteon::Skeleton skeleton = asset.skeleton();

  // Once.
  constexpr std::size_t kCount = 1000;
  const osteon::JointIndex hands[] = {skeleton.find_joint("LeftHand"),
                                      skeleton.find_joint("RightHand")};
  const osteon::DetailLevel distant[] = {{.frozen_joints = hands}};
  const osteon::CrowdOptions options{
      .capacity = kCount, .executor = osteon::openmp_executor(), .detail_levels = distant};
  osteon::Crowd crowd = osteon::Crowd::create(asset, options).value();
  std::vector<osteon::CrowdMember> members(kCount);
  std::vector<std::array<PoseOp, 3>> ops(kCount);
  std::vector<osteon::Mat3x4> palettes(kCount * asset.bone_count());

  // Each frame.
  for (std::size_t i = 0; i < kCount; ++i) {
    const float phase = static_cast<float>(i) / kCount;
    ops[i] = {PoseOp::sample(walk, phase * walk.duration_seconds()),
              PoseOp::sample(run, phase * run.duration_seconds()), PoseOp::overlay(0.3F)};
    members[i] = {.ops = ops[i]};
    if (i >= 100) {
      members[i].detail_level = 1;
      members[i].update_period = 4;
    }
  }
  const osteon::Status status = crowd.update(members, {.palettes = palettes});
  if (status.ok()) {
    std::printf("Posed %zu characters into %zu matrices\n", members.size(), palettes.size());
  }
  return status.ok();
}

bool watch_a_lamp(const osteon::Asset& asset, const osteon::Clip& walk) {
  constexpr std::size_t kCount = 16;
  const osteon::Skeleton skeleton = asset.skeleton();
  osteon::Crowd crowd = osteon::Crowd::create(asset, {.capacity = kCount}).value();
  std::vector<osteon::CrowdMember> members(kCount);
  std::vector<std::array<PoseOp, 2>> ops(kCount);
  std::vector<osteon::Mat3x4> palettes(kCount * asset.bone_count());

  const osteon::LookAtLink links[] = {{skeleton.find_joint("Neck"), 0.4F},
                                      {skeleton.find_joint("Head")}};
  std::vector<osteon::LookAtIk> gazes(kCount);
  for (std::size_t i = 0; i < kCount; ++i) {
    const osteon::Vec3 lamp{8 - static_cast<float>(i), 2, 5};  // In this member's model space.
    gazes[i] = {.links = links, .target = lamp};
    ops[i] = {PoseOp::sample(walk, 0.25F), PoseOp::look_at(gazes[i])};
    members[i] = {.ops = ops[i]};
  }
  return crowd.update(members, {.palettes = palettes}).ok();
}

}  // namespace

int main() {
  const osteon::Buffer baked = osteon::bake(osteon::import_model("data/character.glb"));
  const osteon::Asset asset = osteon::Asset::open(baked.bytes()).value();
  const osteon::Clip walk = asset.find_clip("walk").value();
  const osteon::Clip run = asset.find_clip("run").value();
  const osteon::Clip wave = asset.find_clip("wave").value();
  const bool ok = blend_poses(asset, walk, run) && wave_while_walking(asset, walk, wave) &&
                  move_crowd(asset, walk, run) && watch_a_lamp(asset, walk);
  return ok ? 0 : 1;
}
