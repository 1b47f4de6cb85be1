#include "osteon/retarget_map.hpp"

#include <algorithm>

#include "offline/rig/figure.hpp"
#include "osteon/bake.hpp"
#include "osteon/combine.hpp"
#include "osteon/import.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/format/format.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// Retargets a random pose of `source` both ways, and compares points around every joint.
void expect_offline_result(Random& random, RawCharacter source, RawCharacter target,
                           const RigMap& pairs) {
  RawClip clip{"pose", 1};
  source.clips = target.clips = {};
  const Baked from(source);
  const Baked to(target);
  Frame given(from.asset);
  for (std::size_t index = 0; index < source.joints.size(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    Transform local = source.joints[joint].rest;
    local.rotation = local.rotation * random.rotation(60);
    local.translation.y += source.joints[joint].parent == kNoJoint ? 0.3F : 0;
    given.pose.set(joint, local);
    clip.joints.push_back({joint,
                           {.times = {0}, .values = {local.translation}},
                           {.times = {0}, .values = {local.rotation}}});
  }
  source.clips = {clip};
  const Buffer file = bake_retarget_map(source, target, pairs);
  Frame result(to.asset);
  for (int pass = 0; pass < 2; ++pass) {  // The second must notice that the pose was edited.
    result.pose.set(static_cast<JointIndex>(target.joints.size() - 1), random.transform());
    ASSERT_TRUE(
        succeeds(retarget(RetargetMap::open(file.bytes()).value(), given.pose, result.pose)));
  }
  result.update_matrices();
  add_clips(source, target, {}, {.map = pairs, .correct_feet = false});
  const reference::Posed expected = reference::pose(target, target.clips[0], 0);
  for (std::size_t joint = 0; joint < target.joints.size(); ++joint) {
    for (int i = 0; i < 12; ++i) {
      ASSERT_NEAR(result.model[joint].rows[i / 4][i % 4], expected.model[joint][i / 4][i % 4], 1e-3)
          << "joint " << joint << " " << target.joints[joint].name << ", entry " << i;
    }
  }
}

RigMap by_index(const RawCharacter& source, const RawCharacter& target, std::size_t stride = 1) {
  RigMap map;
  for (std::size_t joint = 0; joint < std::min(source.joints.size(), target.joints.size());
       joint += stride) {
    map.pairs.push_back({static_cast<JointIndex>(joint), static_cast<JointIndex>(joint)});
  }
  return map;
}

TEST(RetargetMap, AgreesWithOfflineOnUnrelatedHierarchies) {
  for (std::uint32_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const RawCharacter source = random_rig(random, {.joints = 11, .all_inherit_modes = false});
    const RawCharacter target = random_rig(random);
    expect_offline_result(random, source, target, by_index(source, target, 1 + seed % 2));
  }
}

TEST(RetargetMap, AgreesWithOfflineOnAShorterSpineAndTwistJoints) {
  RawCharacter source = import_model(OSTEON_DATA_DIR "/character.glb");
  source.meshes = {};
  source.graph = {};
  RigMap map = find_rig_map(source, source);
  RawCharacter target = source;
  for (RawJoint& joint : target.joints) {
    Vec3& offset = joint.rest.translation;
    offset = {offset.x * 0.7F, offset.y * 1.3F, offset.z};
  }
  const HumanoidSide arm = target_humanoid(map).left;
  const Vec3 wrist = target.joints[arm.hand].rest.translation;
  target.joints.push_back({"twist", arm.forearm, {{wrist.x / 2, wrist.y / 2, wrist.z / 2}}});
  std::ranges::find(map.pairs, BodyPart::kSpine, &JointPair::part)->source = kNoJoint;
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    Random random(seed);
    expect_offline_result(random, source, target, map);
  }
}

TEST(RetargetMap, AgreesWithOfflineWithoutHandsOrFeet) {
  Random random(1);
  for (int lacks = 1; lacks < 4; ++lacks) {
    const Figure source = dancer({"a:", (lacks & 1) == 0, (lacks & 1) == 0});
    Figure target = dancer({"", (lacks & 2) == 0, (lacks & 2) == 0, 0.5F});
    target.add("LeftIndex", "LeftForeArm", {0.4F, 0.7F, 0});
    expect_offline_result(random, source.raw, target.raw, find_rig_map(source.raw, target.raw));
  }
}

TEST(RetargetMap, UnfoldsTheSourceAndFitsItsRealSkeleton) {
  for (const bool has_lengths : {true, false}) {
    // Each joint's x axis runs down its bone, and the clip holds the T-pose.
    const Figure standing = dancer();
    Figure folded = standing;
    folded.raw.clips.clear();
    std::vector<Quat> axes;
    for (RawJoint& joint : folded.raw.joints) {
      const auto child =
          std::ranges::find(standing.raw.joints, folded[joint.name], &RawJoint::parent);
      const Quat into = joint.parent == kNoJoint ? Quat{} : conjugate(axes[joint.parent]);
      const bool is_leaf = child == standing.raw.joints.end();
      axes.push_back(rotation_between(kAxisX, is_leaf ? kAxisX : child->rest.translation));
      const Vec3 offset = rotate(into, joint.rest.translation);
      joint.rest.translation = has_lengths ? offset : Vec3{};
      folded.tracks(joint.name).translation = {.times = {0}, .values = {offset}};
      folded.tracks(joint.name).rotation = {.times = {0}, .values = {into * axes.back()}};
    }
    const Figure target = dancer({.size = 2});
    const Buffer file =
        bake_retarget_map(folded.raw, target.raw, find_rig_map(folded.raw, target.raw));
    const Baked from(folded.raw);
    const Baked to(target.raw);
    Frame given(from.asset);
    for (const RawJointTracks& tracks : folded.raw.clips[0].joints) {
      given.pose.set(tracks.joint, {tracks.translation.values[0], tracks.rotation.values[0]});
    }
    Frame result(to.asset);
    ASSERT_TRUE(
        succeeds(retarget(RetargetMap::open(file.bytes()).value(), given.pose, result.pose)));
    result.update_matrices();
    for (std::size_t joint = 0; joint < target.places.size(); ++joint) {
      const auto& rows = result.model[joint].rows;
      EXPECT_LT(length(Vec3{rows[0][3], rows[1][3], rows[2][3]} - target.places[joint]), 1e-3)
          << target.raw.joints[joint].name;
    }
  }
}

TEST(RetargetMap, CopiesChannelsAndRefusesOtherPoses) {
  RawCharacter source = arm();
  RawCharacter target = arm();
  source.channels = {{"smile", 0.25F}};
  target.channels = {{"blink", 0.5F}, {"smile"}};
  const Buffer file = bake_retarget_map(source, target, by_index(source, target));
  const RetargetMap map = RetargetMap::open(file.bytes()).value();
  const Baked from(source);
  const Baked to(target);
  const Frame given(from.asset);
  const Frame result(to.asset);
  for (int pass = 0; pass < 2; ++pass) {
    result.pose.channels()[0] = 9;
    ASSERT_TRUE(succeeds(retarget(map, given.pose, result.pose)));
    EXPECT_EQ(result.pose.channels()[0], 0.5F);
    EXPECT_EQ(result.pose.channels()[1], 0.25F);
  }
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, retarget(map, result.pose, given.pose)));
  EXPECT_TRUE(fails_with(Code::kNotFound, RetargetMap::open(to.file.bytes()).status()));
  EXPECT_TRUE(fails_with(Code::kTruncated, RetargetMap::open(file.bytes().first(80)).status()));
}

TEST(RetargetMap, DamageIsRefusedOrHarmless) {
  Random random(3);
  const RawCharacter source = random_rig(random, {.joints = 6});
  const RawCharacter target = random_rig(random, {.joints = 6});
  const Buffer file = bake_retarget_map(source, target, by_index(source, target));
  const Baked from(source);
  const Baked to(target);
  const Frame given(from.asset);
  const Frame result(to.asset);
  int refused = 0;
  for (std::size_t at = sizeof(format::Header); at < file.bytes().size(); ++at) {
    Buffer damaged = copy_of(file.bytes());
    damaged.bytes()[at] ^= std::byte{0x90};
    ASSERT_TRUE(fails_with(Code::kCorrupt, RetargetMap::open(damaged.bytes()).status()));
    format::seal(damaged.bytes());
    const Result<RetargetMap> map = RetargetMap::open(damaged.bytes());
    refused += map.ok() && retarget(map.value(), given.pose, result.pose).ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace osteon::test
