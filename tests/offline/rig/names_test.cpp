// Every part that takes a joint's name must mean the same joint by it.
#include <gtest/gtest.h>

#include <array>

#include "osteon/combine.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/rig_map.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/graph_format.hpp"
#include "support/baked.hpp"

namespace osteon::test {
namespace {

constexpr std::array kPrefixes = {
    "", "rig:", "mixamorig:", "mixamorig_", "mixamorig1:", "mixamorig1", "Armature|", "a|b:"};

/// Only the hips travel, by 2 m along z.
RawCharacter slider(const std::string& prefix) {
  return {.joints = {{prefix + "Root"},
                     {prefix + "Hips", 0, {{0, 1, 0}}},
                     {prefix + "Chest", 1, {{0, 0.5F, 0}}},
                     {prefix + "Head", 2, {{0, 0.3F, 0}}}},
          .channels = {{prefix + "smile"}},
          .clips = {{"slide", 1, {{1, {.times = {0, 1}, .values = {{0, 1, 0}, {0, 1, 2}}}}}}}};
}

std::vector<float> mask_weights(RawCharacter character, std::vector<RawMaskPart> mask) {
  character.graph = {.layers = {{.mask = std::move(mask), .states = {{"empty"}}}}};
  const Baked baked(character);
  const auto& weights = Access::graph(baked.asset)->masks;
  return {weights.begin(), weights.end()};
}

template <class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(JointNames, MatchAcrossAnyTwoNamespaces) {
  for (const std::string own : kPrefixes) {
    for (const std::string typed : kPrefixes) {
      SCOPED_TRACE(testing::Message() << own << "Hips as " << typed << "Hips");
      RawCharacter rig = slider(own);
      const Baked baked(rig);
      EXPECT_EQ(baked.asset.skeleton().find_joint(typed + "Chest"), 2);
      EXPECT_EQ(baked.asset.skeleton().find_channel(typed + "smile"), 0);
      EXPECT_EQ(mask_weights(rig, {{typed + "Chest"}, {typed + "smile", 0.5F}}),
                (std::vector<float>{0, 0, 1, 1, 0.5F}));
      EXPECT_EQ(parse_rig_map("joint Head " + typed + "Hips", rig, rig).pairs,
                (std::vector<JointPair>{{3, 1}}));

      add_clips(slider(typed), rig);
      EXPECT_EQ(reference::pose(rig, rig.clips[1], 1).position(3)[2], 2);

      extract_root_motion({.joint = typed + "Hips"}, rig);
      ASSERT_FALSE(rig.clips[0].root_motion.empty());
      EXPECT_EQ(rig.clips[0].root_motion.translation.values.back(), (Vec3{0, 0, 2}));
    }
  }
}

TEST(JointNames, AWholeNameWinsAndTheFirstOfARepeatedOne) {
  const RawCharacter rig{.joints = {{"a:Hand"}, {"Hand"}, {"Hand"}, {"a:Tip"}, {"a:Tip"}, {"a:"}}};
  const Baked baked(rig);
  const Skeleton skeleton = baked.asset.skeleton();
  EXPECT_EQ(skeleton.find_joint("a:Hand"), 0);
  EXPECT_EQ(skeleton.find_joint("Hand"), 1);
  EXPECT_EQ(skeleton.find_joint("Tip"), 3);
  for (const char* other : {"", "b:", "and", "hand", "a_Tip"}) {
    EXPECT_EQ(skeleton.find_joint(other), kNoJoint) << other;
  }
  EXPECT_EQ(mask_weights(rig, {{"Hand"}, {"Tip"}}), (std::vector<float>{0, 1, 1, 1, 1, 0}));
}

TEST(JointNames, ANameInDoubtPicksNoJoint) {
  RawCharacter rig = slider("hero:");
  rig.joints.push_back({"horse:Hips"});
  const Baked baked(rig);
  EXPECT_EQ(baked.asset.skeleton().find_joint("Hips"), kNoJoint);
  EXPECT_EQ(baked.asset.skeleton().find_joint("horse:Hips"), 4);
  for (const std::string& error : {error_of([&] { extract_root_motion({.joint = "Hips"}, rig); }),
                                   error_of([&] { detect_foot_plants({"Head", "Hips"}, rig); }),
                                   error_of([&] { pace_clip({"Hips"}, rig, rig.clips[0]); }),
                                   error_of([&] { parse_rig_map("joint Hips Head", rig, rig); }),
                                   error_of([&] { mask_weights(rig, {{"Hips"}}); })}) {
    EXPECT_TRUE(error.ends_with("'Hips' could be any of 'hero:Hips', 'horse:Hips'")) << error;
  }
}

TEST(JointNames, ANameStaysInItsOwnNamespaceIfThatExists) {
  RawCharacter rig = slider("hero:");
  rig.joints.insert(rig.joints.end(), {{"sword:Grip"}, {"Socket"}});
  const Baked baked(rig);
  EXPECT_EQ(baked.asset.skeleton().find_joint("hero:Grip"), kNoJoint);
  EXPECT_EQ(baked.asset.skeleton().find_joint("axe:Grip"), 4);
  EXPECT_EQ(baked.asset.skeleton().find_joint("hero:Socket"), 5);
  EXPECT_EQ(error_of([&] { extract_root_motion({.joint = "hero:Grip"}, rig); }).substr(0, 20),
            "no joint 'hero:Grip'");
}

TEST(JointNames, TwoSpellingsAreStillOneJoint) {
  const RawCharacter rig = slider("rig:");
  EXPECT_EQ(error_of([&] { mask_weights(rig, {{"Chest"}, {"rig:Chest"}}); }),
            "layer 0: its mask names 'rig:Chest' twice");
  EXPECT_EQ(error_of([&] { parse_rig_map("joint Hips Hips\njoint Head rig:Hips", rig, rig); }),
            "line 2: target joint 'rig:Hips' is already on line 1");
}

}  // namespace
}  // namespace osteon::test
