// Rigs and clip files that are built in unusual ways, with worked numbers.
#include <gtest/gtest.h>

#include "offline/rig/figure.hpp"
#include "osteon/combine.hpp"
#include "support/reference.hpp"

namespace osteon::test::rigs {
namespace {

/// Where the last clip ends with a point that is fixed to a joint.
reference::Point end_place(const Figure& body, std::string_view joint, const Vec3& offset = {}) {
  const reference::Posed pose = reference::pose(body.raw, body.raw.clips.back(), 1);
  reference::Point point{};
  for (std::size_t row = 0; row < 3; ++row) {
    const auto& m = pose.model.at(body[joint])[row];
    point[row] = m[0] * offset.x + m[1] * offset.y + m[2] * offset.z + m[3];
  }
  return point;
}

void expect_at(const Figure& body, std::string_view joint, const Vec3& place,
               const Vec3& offset = {}) {
  const reference::Point found = end_place(body, joint, offset);
  EXPECT_LT(reference::distance(found, place), 1e-4)
      << joint << " is at " << found[0] << " " << found[1] << " " << found[2];
}

/// Retargets without foot correction, and gives the warnings.
std::vector<std::string> retarget(const Figure& source, Figure& target) {
  std::vector<std::string> warnings;
  add_clips(source.raw, target.raw, [&](const std::string& text) { warnings.push_back(text); },
            {.map = find_rig_map(source.raw, target.raw), .correct_feet = false});
  return warnings;
}

/// The forearm points forwards from a lowered elbow, and the shin hangs from a raised knee.
void expect_dance(const Figure& body) {
  expect_at(body, "LeftForeArm", {0.2F, 1.15F, 0.25F}, kAxisX * 0.25F);
  expect_at(body, "LeftLeg", {0.1F, 0.5F, 0.4F}, kAxisY * -0.4F);
  expect_at(body, "RightLeg", {-0.1F, 0, 0}, kAxisY * -0.5F);
}

TEST(LimbEnds, EitherRigMayLackHandsOrFeet) {
  for (int lacks = 0; lacks < 32; ++lacks) {
    SCOPED_TRACE(lacks);
    const Figure source = dancer({"a:", (lacks & 1) == 0, (lacks & 2) == 0});
    Figure target = stick_figure({"", (lacks & 4) == 0, (lacks & 8) == 0});
    if ((lacks & 16) != 0) {
      target.raw.meshes.clear();
    }
    const std::size_t joints = target.raw.joints.size();
    EXPECT_TRUE(retarget(source, target).empty());
    expect_dance(target);
    EXPECT_EQ(target.raw.joints.size(), joints);
    validate(target.raw);
  }
}

TEST(LimbEnds, TheEndOfAShinStaysOnTheGround) {
  Figure source = dancer({"a:"});
  // A crouch: the knees bend by 120 degrees, which halves the legs' reach.
  source.raw.clips.clear();
  source.tracks("a:Hips").translation = {.times = {0, 1}, .values = {{0, 0.95F, 0}, {0, 0.55F, 0}}};
  for (const std::string side : {"a:Left", "a:Right"}) {
    source.swing(side + "UpLeg", kAxisX, -60);
    source.swing(side + "Leg", kAxisX, 120);
    source.swing(side + "Foot", kAxisX, -60);
  }
  Figure target = stick_figure({.has_feet = false});
  add_clips(source.raw, target.raw, {}, {.map = find_rig_map(source.raw, target.raw)});
  EXPECT_NEAR(end_place(target, "LeftLeg", kAxisY * -0.5F)[1], 0, 1e-4);
  EXPECT_NEAR(end_place(target, "LeftUpLeg")[1], 0.45, 1e-4);
}

TEST(LimbEnds, ShapeFindsArmsWithoutHands) {
  Figure body = stick_figure({.has_hands = false});
  const Figure named = body;
  for (std::size_t joint = 0; joint < body.raw.joints.size(); ++joint) {
    body.raw.joints[joint].name = std::to_string(joint);
  }
  const HumanoidSide left = find_humanoid(body.raw).left;
  EXPECT_EQ(left.upper_arm, named["LeftArm"]);
  EXPECT_EQ(left.forearm, named["LeftForeArm"]);
  EXPECT_EQ(left.hand, kNoJoint);
}

TEST(LimbEnds, AFootIsNotTakenForAShin) {
  Figure body = stick_figure({.has_feet = false});
  body.raw.joints[body["LeftLeg"]].name = "LeftFoot";
  body.raw.joints[body["RightLeg"]].name = "RightFoot";
  EXPECT_THROW(find_humanoid(body.raw), Error);
}

TEST(LimbEnds, FingersOnAForearmAreNoHand) {
  Figure target = stick_figure({.has_hands = false});
  for (const float x : {1.0F, -1.0F}) {
    const std::string side = x > 0 ? "Left" : "Right";
    float z = 0.02F;
    for (const char* finger : {"Index", "Middle", "Ring"}) {
      target.bone(side + finger, side + "ForeArm", {x * 0.8F, 1.4F, z}, {x * 0.85F, 1.4F, z});
      z -= 0.02F;
    }
  }
  const HumanoidSide left = find_humanoid(target.raw).left;
  EXPECT_EQ(left.hand, kNoJoint);
  EXPECT_EQ(left.fingers[2], std::vector{target["LeftMiddle"]});
  Figure source = dancer({"a:"});
  source.swing("a:LeftHand", kAxisZ, 60);  // It must not tear the fingers from the forearm.
  retarget(source, target);
  expect_at(target, "LeftMiddle", {0.2F, 1.15F, 0.35F});
}

TEST(LimbEnds, WhatHangsFromAHandsControlFollowsTheArm) {
  for (const bool has_hands : {true, false}) {
    Figure target = stick_figure({.has_hands = has_hands});
    target.add("hand_ctrl_l", "Hips", {0.7F, 1.4F, 0});
    target.bone("thumb_l", "hand_ctrl_l", {0.75F, 1.4F, 0.03F}, {0.8F, 1.4F, 0.05F});
    target.bone("shield", "hand_ctrl_l", {0.7F, 1.5F, 0}, {0.7F, 1.6F, 0});
    target.add("hand_ik_r", "Root", {-0.7F, 1.4F, 0});
    target.add("sword", "hand_ik_r", {-0.7F, 1.4F, 0.5F});
    target.raw.meshes.push_back({.positions = {{}}, .bones = {{target["sword"]}}});
    Figure source = dancer({"a:"});
    source.swing("a:RightArm", kAxisZ, 90);
    retarget(source, target);
    expect_at(target, "thumb_l", {0.2F, 1.18F, 0.3F});
    expect_at(target, "shield", {0.3F, 1.15F, 0.25F});
    if (has_hands) {
      expect_at(target, "sword", {-0.2F, 0.9F, 0.5F});
    }
  }
}

TEST(LimbEnds, AMapFileSaysWhichAreMissing) {
  const Figure source = dancer({.prefix = "a:", .has_hands = false});
  const Figure target = stick_figure({.has_hands = false, .has_feet = false});
  const RigMap map = find_rig_map(source.raw, target.raw);
  const std::string text = format_rig_map(map, source.raw, target.raw);
  EXPECT_NE(text.find("left_hand        -                -\n"), std::string::npos) << text;
  EXPECT_NE(text.find("left_foot        a:LeftFoot       -\n"), std::string::npos) << text;
  EXPECT_EQ(parse_rig_map(text, source.raw, target.raw), map);
}

/// Each leg bone is in two `DEF-` pieces. They hang from `ORG-` joints, or all from the hips.
Figure with_split_legs(bool has_originals) {
  Figure body = stick_figure();
  for (RawJoint& joint : body.raw.joints) {
    if (joint.name.ends_with("Leg") || joint.name.ends_with("Foot")) {
      joint.name = has_originals ? "ORG-" + joint.name : "unused";
    }
  }
  RawMesh& mesh = body.raw.meshes[0];
  for (Influence& influence : mesh.influences) {
    influence.bone = body.places[mesh.bones[influence.bone].joint].y < 0.95F ? 0 : influence.bone;
  }
  for (const float x : {0.1F, -0.1F}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const auto piece = [&](const std::string& name, const std::string& above, float height) {
      const std::string original = "ORG-" + side;
      const std::string deformer = "DEF-" + side;
      body.bone(deformer + name, has_originals && !above.empty() ? original + above : "Hips",
                {x, height, 0}, {x, height - 0.1F, 0});
    };
    piece("UpLeg.02", "UpLeg", 0.7F);
    piece("UpLeg.01", "", 0.9F);
    piece("Leg.02", "Leg", 0.3F);
    piece("Leg.01", "Leg", 0.5F);
    piece("Foot", "Foot", 0.1F);
  }
  return body;
}

TEST(SplitBones, BendAtTheKneeAndNotHalfwayAlong) {
  for (const bool has_originals : {true, false}) {
    SCOPED_TRACE(has_originals);
    Figure split = with_split_legs(has_originals);
    retarget(dancer({"a:"}), split);
    expect_at(split, "DEF-LeftUpLeg.01", {0.1F, 0.9F, 0.2F}, kAxisY * -0.2F);
    expect_at(split, "DEF-LeftUpLeg.02", {0.1F, 0.9F, 0.4F}, kAxisY * -0.2F);
    expect_at(split, "DEF-LeftLeg.01", {0.1F, 0.7F, 0.4F}, kAxisY * -0.2F);
    expect_at(split, "DEF-LeftLeg.02", {0.1F, 0.5F, 0.4F}, kAxisY * -0.2F);
    Figure plain = stick_figure();
    retarget(split, plain);
    expect_dance(plain);
  }
}

TEST(Ground, AClipThatResizesTheModelDoesNotMoveIt) {
  Figure target = stick_figure();
  target.raw.joints[0].rest.translation.y = -1;
  target.tracks("Root").scale = {.times = {0}, .values = {{4, 4, 4}}};
  retarget(dancer({"a:"}), target);
  expect_at(target, "RightFoot", {-0.1F, -0.9F, 0});
}

TEST(Ground, AFootWithoutToesRollsOnItsTip) {
  Figure source = stick_figure({"other_"});
  source.raw.meshes.clear();
  // On tiptoe: the ball, 0.15 m ahead of the ankle and 0.1 m below it, swings under it.
  source.tracks("other_Hips").translation = {.times = {0, 1}, .values = {{0, 0.95F, 0}, {0, 1, 0}}};
  for (const float x : {0.1F, -0.1F}) {
    const std::string side = x > 0 ? "other_Left" : "other_Right";
    source.add(side + "Toe", side + "Foot", {x, 0, 0.15F});
    source.swing(side + "Foot", kAxisX, 90);
  }
  Figure target = stick_figure();
  add_clips(source.raw, target.raw);
  EXPECT_NEAR(end_place(target, "LeftFoot", {0, -0.1F, 0.15F})[1], 0, 1e-4);
}

TEST(Props, OneThatWaitsAtTheOriginStaysThere) {
  Figure target = stick_figure();
  target.bone("lamp", "Root", {}, {0, 0.4F, 0});
  for (const char* foot : {"LeftFoot", "RightFoot"}) {
    target.raw.joints[target[foot]].rest.translation.y = -0.3F;
  }
  Figure source = dancer({"a:"});
  source.swing("a:RightUpLeg", kAxisX, 40);
  retarget(source, target);
  expect_at(target, "lamp", {});
}

TEST(Props, AControlThatRestsAwayFromItsHandRejoinsIt) {
  Figure target = stick_figure();
  target.add("hand_ctrl_l", "Hips", {0.7F, 1.4F, 0});
  target.bone("thumb_l", "hand_ctrl_l", {0.75F, 1.4F, 0.03F}, {0.8F, 1.4F, 0.05F});
  target.bone("shield", "hand_ctrl_l", {0.7F, 1.5F, 0}, {0.7F, 1.6F, 0});
  target.raw.joints[target["hand_ctrl_l"]].rest = {{0.2F, 0, 0.4F}, turn(kAxisY, -70)};
  retarget(dancer({"a:"}), target);
  expect_at(target, "thumb_l", {0.2F, 1.18F, 0.3F});
  expect_at(target, "shield", {0.3F, 1.15F, 0.25F});
}

TEST(Sides, FeetOrAFaceOverruleNamesThatWereGivenFromTheFront) {
  Figure source = stick_figure({"a:"});
  source.swing("a:LeftUpLeg", kAxisX, -90);
  for (const bool has_feet : {true, false}) {
    Figure target = stick_figure({.has_feet = has_feet});
    for (RawJoint& joint : target.raw.joints) {
      if (joint.name.starts_with("Left")) {
        joint.name.replace(0, 4, "r-");
      } else if (joint.name.starts_with("Right")) {
        joint.name.replace(0, 5, "l-");
      }
    }
    if (!has_feet) {
      target.add("face", "Head", {});
      target.raw.meshes.push_back({.positions = {{0, 1.7F, 0.15F}}, .bones = {{target["face"]}}});
    }
    retarget(source, target);
    expect_at(target, "r-Leg", {0.1F, 0.9F, 0.4F});
  }
}

TEST(Trunk, OneWithoutNamesMayHangBesideTheLegs) {
  Figure body = stick_figure();
  const JointIndex hips = body["Hips"];
  for (const char* name : {"LeftUpLeg", "RightUpLeg"}) {
    RawJoint& thigh = body.raw.joints[body[name]];
    thigh.parent = body["Root"];
    thigh.rest.translation = body.places[body[name]];
  }
  body.raw.joints[body["Spine"]].name = "Bone.002";
  body.raw.joints[hips].name = "Bone.001";
  EXPECT_EQ(find_humanoid(body.raw).hips, hips);
}

TEST(Trunk, ArmsThatHangFromTheHipsOrAControlFollowTheChest) {
  for (const char* holder : {"Hips", "torso_ctrl"}) {
    Figure target = stick_figure();
    // The control takes the place of a joint that comes before the arms.
    target.raw.joints[target["Neck"]] = {"torso_ctrl", target["Hips"]};
    target.raw.joints[target["Head"]] = {"Head", target["Spine"], {{0, 0.5F, 0}}};
    for (const char* name : {"LeftShoulder", "RightShoulder"}) {
      RawJoint& shoulder = target.raw.joints[target[name]];
      shoulder.parent = target[holder];
      shoulder.rest.translation.y = 0.45F;
    }
    Figure source = stick_figure({"a:"});
    source.swing("a:Spine", kAxisX, 90);
    retarget(source, target);
    expect_at(target, "LeftArm", {0.2F, 1.1F, 0.3F});
  }
}

TEST(Fingers, NumbersThatCountJointsAreNotTakenForFingers) {
  Figure body = stick_figure();
  for (const float x : {1.0F, -1.0F}) {
    const std::string side = x > 0 ? "Left" : "Right";
    for (int finger = 0; finger < 3; ++finger) {
      std::string above = side + "Hand";
      for (int joint = 1; joint <= 3; ++joint) {
        const std::string name = side + "Finger" + std::to_string(joint) + "abc"[finger];
        const float out = (finger == 0 ? 0.7F : 0.75F) + 0.03F * static_cast<float>(joint);
        const Vec3 start{x * out, 1.4F, 0.03F - 0.03F * static_cast<float>(finger)};
        body.bone(name, std::exchange(above, name), start, start + kAxisX * x * 0.03F);
      }
    }
  }
  const auto fingers = find_humanoid(body.raw).left.fingers;
  EXPECT_EQ(fingers[1],
            (std::vector{body["LeftFinger1b"], body["LeftFinger2b"], body["LeftFinger3b"]}));
  EXPECT_EQ(fingers[0].at(0), body["LeftFinger1a"]);
}

TEST(Arms, AreNeitherCollarBonesNorMuscles) {
  using Names = std::array<std::string, 3>;
  for (const Names& names : {Names{"ArmCollarbone", "ArmUpper1", "ArmForearm1"},
                             Names{"shldr", "uparm", "loarm"}, Names{"1", "2", "3"}}) {
    Figure body = stick_figure();
    const Figure plain = body;
    for (const std::string side : {"Left", "Right"}) {
      body.raw.joints[plain[side + "Shoulder"]].name = side[0] + names[0];
      body.raw.joints[plain[side + "Arm"]].name = side[0] + names[1];
      body.raw.joints[plain[side + "ForeArm"]].name = side[0] + names[2];
      const Vec3 neck{0, 1.55F, 0};
      body.bone(side + "Muscle", "Spine", {side == "Left" ? 0.2F : -0.2F, 1.4F, 0}, neck);
      body.bone(side + "Sinew", side + "Muscle", neck, neck + kAxisY * 0.2F);
    }
    const HumanoidSide left = find_humanoid(body.raw).left;
    EXPECT_EQ(left.shoulder, plain["LeftShoulder"]) << names[0];
    EXPECT_EQ(left.upper_arm, plain["LeftArm"]) << names[0];
  }
}

TEST(Sides, AThirdArmWithNoTwinIsNoneOfTheBodys) {
  Figure body = stick_figure();
  body.bone("robo_LeftArm", "Spine", {0.2F, 1.6F, -0.3F}, {0.6F, 1.6F, -0.3F});
  body.bone("robo_LeftForeArm", "robo_LeftArm", {0.6F, 1.6F, -0.3F}, {1, 1.6F, -0.3F});
  body.bone("robo_LeftHand", "robo_LeftForeArm", {1, 1.6F, -0.3F}, {1.1F, 1.6F, -0.3F});
  body.bone("robo_LeftIndex", "robo_LeftHand", {1.1F, 1.6F, -0.3F}, {1.2F, 1.6F, -0.3F});
  const HumanoidSide left = find_humanoid(body.raw).left;
  EXPECT_TRUE(left.fingers[1].empty());
  EXPECT_EQ(left.upper_arm, body["LeftArm"]);
  EXPECT_EQ(left.hand, body["LeftHand"]);
}

TEST(Props, NestedMeshNodesAtTheOriginAreNoBones) {
  Figure body = stick_figure();
  for (const auto& [name, above] : {std::pair("eyes", "Head"), std::pair("lashes", "eyes")}) {
    body.add(name, above, {});
    body.raw.meshes.push_back({.positions = {{0, 1.55F, 0.05F}}, .bones = {{body[name]}}});
  }
  const Humanoid parts = find_humanoid(body.raw);
  EXPECT_EQ(parts.head, body["Head"]);
  EXPECT_EQ(parts.neck, std::vector{body["Neck"]});
  EXPECT_EQ(parts.spine, std::vector{body["Spine"]});
}

TEST(LimbEnds, AThumbOfOneJointPointsAsItsSkinDoes) {
  Figure source = dancer({"a:"});
  source.raw.clips[0].joints.clear();
  source.add("a:LeftThumb1", "a:LeftHand", {0.72F, 1.4F, 0.03F});
  source.add("a:LeftThumb2", "a:LeftThumb1", {0.76F, 1.4F, 0.06F});
  Figure target = stick_figure();
  target.bone("LeftThumb", "LeftHand", {0.72F, 1.4F, 0.03F}, {0.72F, 1.4F, 0.08F});
  retarget(source, target);
  expect_at(target, "LeftThumb", {0.76F, 1.4F, 0.06F}, kAxisZ * 0.05F);
}

TEST(Losses, OneWarningNamesWhatMovesInVain) {
  Figure source = dancer({"a:"});
  source.add("tail", "a:Hips", {0, 0.9F, -0.1F});
  source.swing("tail", kAxisX, 30);
  source.add("ball", "a:Root", {1, 1, 0});
  source.tracks("ball").translation = {.times = {0, 1}, .values = {{1, 1, 0}, {1, 2, 0}}};
  source.swing("a:LeftHand", kAxisZ, 20);
  source.tracks("a:Head").scale = {.times = {0, 1}, .values = {{1, 1, 1}, {1.2F, 1.2F, 1.2F}}};
  source.tracks("a:Neck").translation = {.times = {0, 1}, .values = {{0, 0.4F, 0}, {0, 0.5F, 0}}};
  source.raw.channels = {{"smile"}};
  source.raw.clips[0].channels = {{0, {.times = {0, 1}, .values = {0, 1}}}};
  Figure target = stick_figure({.has_hands = false});
  EXPECT_EQ(retarget(source, target),
            std::vector<std::string>{
                "clip 'move': retargeting leaves out the motion of 'tail', 'ball', 'a:LeftHand'; "
                "the translation of 'a:Neck'; the scale of 'a:Head'; the morph weight of 'smile'"});
}

TEST(Losses, NothingIsSaidOfWhatIsStillOrCarried) {
  Figure source = dancer({"a:"});
  source.add("tail", "a:Hips", {0, 0.9F, -0.1F});
  source.tracks("tail").rotation = {.times = {0, 1},
                                    .values = {turn(kAxisX, 30), negated(turn(kAxisX, 30.01))}};
  source.add("HeadTop_End", "a:Head", {0, 1.8F, 0});
  source.swing("HeadTop_End", kAxisX, 30);
  source.swing("a:Root", kAxisY, 30);
  RawJoint& thigh = source.raw.joints[source["a:RightUpLeg"]];  // As a Biped's.
  thigh = {thigh.name, source["a:Spine"], {{-0.1F, -0.2F, 0}}};
  source.tracks(thigh.name).translation = {.times = {0, 1},
                                           .values = {{-0.1F, -0.2F, 0}, {-0.1F, -0.2F, 0.05F}}};
  source.swing("a:LeftShoulder", kAxisY, 10);
  source.tracks("a:Hips").translation = {.times = {0, 1}, .values = {{0, 1, 0}, {0, 1, 1}}};
  source.tracks("a:Head").scale = {.times = {0, 1}, .values = {{1, 1, 1}, {1.0001F, 1, 1}}};
  source.raw.channels = {{"smile"}};
  source.raw.clips[0].channels = {{0, {.times = {0, 1}, .values = {0, 0}}}};
  Figure target = stick_figure();
  RigMap map = find_rig_map(source.raw, target.raw);
  std::ranges::find(map.pairs, BodyPart::kShoulder, &JointPair::part)->target = kNoJoint;
  add_clips(source.raw, target.raw, [](const std::string& text) { ADD_FAILURE() << text; },
            {.map = map});
}

/// Adds the clips with no options, and tells whether they were retargeted.
bool is_retargeted(const Figure& source, Figure& target) {
  bool has_map = false;
  add_clips(source.raw, target.raw, {}, {.on_map = [&](const RigMap&) { has_map = true; }});
  return has_map;
}

TEST(ClipRest, BonesMayBeOnlyInTheKeys) {
  for (const std::string prefix : {"", "other_"}) {
    Figure source = dancer({prefix});
    for (RawJoint& joint : source.raw.joints) {
      source.tracks(joint.name).translation = {
          .times = {0}, .values = {std::exchange(joint.rest.translation, {})}};
    }
    Figure target = stick_figure();
    EXPECT_EQ(is_retargeted(source, target), !prefix.empty());
    expect_dance(target);
  }
}

TEST(ClipRest, AClipOfTheRootAloneKeepsThePoseBelowIt) {
  for (const std::string prefix : {"", "other_"}) {
    Figure source = stick_figure({prefix});
    source.raw.meshes.clear();
    source.raw.joints[0].name = "Root";
    source.raw.joints[source[prefix + "LeftArm"]].rest.rotation = turn(kAxisZ, -90);
    source.tracks("Root").translation = {.times = {0, 1}, .values = {{}, {0, 0, 2}}};
    Figure target = stick_figure();
    EXPECT_EQ(is_retargeted(source, target), !prefix.empty());
    expect_at(target, "LeftHand", {0.2F, 0.9F, 2});
  }
}

TEST(ClipRest, ATailThatRestsInALineIsNotUnfolded) {
  Figure source;
  Figure target;
  for (Figure* tail : {&source, &target}) {
    tail->add("base", "", {});
    tail->add("middle", "base", kAxisX);
    tail->add("last", "middle", kAxisX * 2);
  }
  source.tracks("middle").rotation = {.times = {0}, .values = {turn(kAxisZ, 90)}};
  add_clips(source.raw, target.raw, {}, {.map = RigMap{{{0, 0}, {1, 1}}}});
  expect_at(target, "last", {1, 1, 0});
}

}  // namespace
}  // namespace osteon::test::rigs
