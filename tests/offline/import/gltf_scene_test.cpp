#include <cmath>

#include "offline/import/gltf_builder.hpp"
#include "support/reference.hpp"

namespace osteon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string gltf_clip(std::string_view target, std::string_view interpolation) {
  return fmt::format(
      ",'animations':[{{'channels':[{{'sampler':0,'target':{{{}}}}}],"
      "'samplers':[{{'input':1,'output':2,'interpolation':'{}'}}]}}]",
      target, interpolation);
}

TEST_F(GltfTest, PutsParentsFirstAndLeavesOutOtherScenes) {
  const RawCharacter character = read(
      "'nodes':[{'name':'hand'},{'name':'other'},{'name':'arm','children':[0]}],"
      "'scenes':[{'nodes':[1]},{'nodes':[2]}],'scene':1");
  ASSERT_EQ(character.joints.size(), 2U);
  EXPECT_EQ(character.joints[0].name, "arm");
  EXPECT_EQ(character.joints[1].parent, 0);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("default scene")));
}

TEST_F(GltfTest, AVrmModelFacesForwardAndStatesItsBodyParts) {
  const std::string nodes = "'nodes':[{'children':[1]},{'translation':[-1,2,-3]}],";
  const RawCharacter old = read(nodes +
                                "'extensions':{'VRM':{'humanoid':{'humanBones':[{'bone':'leftHand',"
                                "'node':1},{'bone':'jaw','node':-1}]}}}");
  EXPECT_EQ(old.joints.at(1).role, "leftHand");
  EXPECT_EQ(old.joints.at(1).rest.translation, (Vec3{1, 2, 3}));
  const RawCharacter current =
      read(nodes + "'extensions':{'VRMC_vrm':{'humanoid':{'humanBones':{'hips':{'node':0}}}}}");
  EXPECT_EQ(current.joints.at(0).role, "hips");
  EXPECT_EQ(current.joints.at(1).rest.translation, (Vec3{-1, 2, -3}));
}

TEST_F(GltfTest, KeepsTheShearOfANodeMatrix) {
  const RawCharacter character = read(
      "'nodes':[{'matrix':[-1,0,0,0, 2,1,0,0, 0,0,1,0, "
      "0,0,5,1],'children':[1]},{'translation':[1,3,0]}]");
  const reference::Point child = reference::pose(character).position(character.joints.size() - 1);
  EXPECT_LT(reference::distance(child, Vec3{5, 3, 5}), 1e-5);
}

TEST_F(GltfTest, StepsHoldAndLinesMoveInBothSpellingsOfATarget) {
  add<float>("SCALAR", {1, 4});
  add<float>("VEC3", {3, 0, 0, 6, 0, 0});
  const auto x_at_two = [&](std::string_view target, std::string_view interpolation) {
    const RawCharacter character = read("'nodes':[{}]" + gltf_clip(target, interpolation));
    EXPECT_EQ(character.clips.at(0).duration_seconds, 4);
    return reference::pose(character, character.clips.at(0), 2).position(0)[0];
  };
  EXPECT_EQ(x_at_two("'node':0,'path':'translation'", "STEP"), 3);
  EXPECT_NEAR(x_at_two("'node':0,'path':'translation'", "LINEAR"), 4, 1e-12);
  EXPECT_NEAR(x_at_two("'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/"
                       "0/translation'}}",
                       "LINEAR"),
              4, 1e-12);
  EXPECT_EQ(x_at_two("'node':0,'path':'glow'", "LINEAR"), 0);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("'glow' is left out")));
}

TEST_F(GltfTest, NormalisesQuantisedRotationKeys) {
  add<float>("SCALAR", {0});
  add<std::int8_t>("VEC4", {0, -60, 0, 80}, ",'normalized':true");
  const RawCharacter character =
      read("'nodes':[{}]" + gltf_clip("'node':0,'path':'rotation'", "LINEAR"));
  const Quat key = character.clips.at(0).joints.at(0).rotation.values.at(0);
  EXPECT_FLOAT_EQ(key.y, -0.6F);
  EXPECT_FLOAT_EQ(key.w, 0.8F);
}

TEST_F(GltfTest, EachInstanceHasItsOwnNamedMorphWeightsWithCubicTracks) {
  add<float>("SCALAR", {0, 2});
  add<float>("SCALAR", {9, 9, 0, -1, 1, 0, 0, 0, 0, -1, 9, 9});
  const RawCharacter character = read(
      "'nodes':[{'mesh':0,'weights':[0.5,2]},{'mesh':0,'name':'face'}],"
      "'meshes':[{'weights':[1,1],'extras':{'targetNames':['smile']},"
      "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{}]}]}]" +
      gltf_clip("'node':1,'path':'weights'", "CUBICSPLINE"));
  EXPECT_EQ(character.channels.at(3).name, "face.1");
  const RawMorphTarget& smile = character.meshes.at(1).morph_targets.at(0);
  EXPECT_EQ(smile.name, "smile");
  EXPECT_EQ(smile.channel, 2);
  EXPECT_THAT(smile.vertices, ElementsAre(1, 2));
  EXPECT_THAT(reference::pose(character).channels, ElementsAre(0.5, 2, 1, 1));
  EXPECT_THAT(reference::pose(character, character.clips.at(0), 1).channels,
              ElementsAre(0.5, 2, 0.25, -1));
}

TEST_F(GltfTest, RefusesBadKeys) {
  const auto refusal_of_keys = [&](const std::vector<float>& times, float x) {
    accessors_.resize(1);
    add("SCALAR", times);
    add<float>("VEC3", {0, 0, 0, x, 0, 0});
    return refusal("'nodes':[{}]" + gltf_clip("'node':0,'path':'scale'", "LINEAR"));
  };
  EXPECT_EQ(refusal_of_keys({1, 1}, 0), "accepted");
  EXPECT_THAT(refusal_of_keys({0, NAN}, 0), HasSubstr("key time that is not finite"));
  EXPECT_THAT(refusal_of_keys({0, 1}, NAN), HasSubstr("not finite"));
  EXPECT_THAT(refusal_of_keys({1, 0}, 0), HasSubstr("go backwards"));
  EXPECT_EQ(refusal_of_keys({0, 1, 2}, 0),
            "animations[0].samplers[0].output has 2 values where 3 keys need 3");
}

}  // namespace
}  // namespace osteon
