#include "osteon/edit.hpp"

#include "offline/rig/figure.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// Hips and two arms of three joints along `across`. Every joint has axes of its own.
RawCharacter two_arms(Random& random, bool named, const Vec3& across) {
  RawCharacter rig{.joints = {{"hips", kNoJoint, {{0, 1, 0}, random.rotation()}}}};
  for (const float side : {1.0F, -1.0F}) {
    for (int link = 0; link < 3; ++link) {
      const auto parent = static_cast<JointIndex>(link == 0 ? 0 : rig.joints.size() - 1);
      const reference::Matrix above = reference::pose(rig).model[parent];
      const auto along = [&](int axis) {
        return static_cast<float>(0.3 * side *
                                      (above[0][axis] * across.x + above[2][axis] * across.z) +
                                  0.1 * above[1][axis]);
      };
      const std::string name = "arm" + std::to_string(link) + (side > 0 ? ".L" : ".R");
      const float flip = side < 0 && link == 0 ? -1.0F : 1.0F;
      rig.joints.push_back({named ? name : "",
                            parent,
                            {{along(0), along(1), along(2)}, random.rotation(), {flip, 1, 1}}});
    }
  }
  return rig;
}

TEST(Mirror, CarriesMarkersThatHangFromOneHandsMarker) {
  const RawCharacter rig{.joints = {{"root"},
                                    {"hand_l", 0, {{1, 1, 0}}},
                                    {"hand_r", 0, {{-1, 1, 0}}},
                                    {"ik_gun", 0, {{-1, 1, 0}}},
                                    {"ik_l", 3, {{2, 0, 0}}},
                                    {"ik_r", 3}}};
  Random random(1);
  RawClip clip = random_clip(random, rig);
  for (RawJointTracks& tracks : clip.joints) {
    tracks.scale = {};
  }
  const reference::Posed before = reference::pose(rig, clip, 0.4);
  const reference::Posed after = reference::pose(rig, mirror_clip(rig, clip), 0.4);
  constexpr std::size_t kTwins[] = {0, 2, 1, 3, 5, 4};
  for (std::size_t joint = 0; joint < std::size(kTwins); ++joint) {
    reference::Point image = before.position(kTwins[joint]);
    image[0] = -image[0];
    EXPECT_LT(reference::distance(after.position(joint), image), 1e-5) << joint;
  }
}

TEST(Mirror, ReflectsEveryJointWhateverItsAxes) {
  for (std::uint32_t seed = 1; seed <= 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::size_t axis = seed % 3 == 0 ? 2 : 0;
    const RawCharacter rig = two_arms(random, seed % 2 == 0, axis == 0 ? kAxisX : kAxisZ);
    RawClip clip = random_clip(random, rig);
    for (RawJointTracks& tracks : clip.joints) {
      tracks.scale = {};
    }
    const RawClip mirrored = mirror_clip(rig, clip, [](const auto& text) { FAIL() << text; });
    for (const double time : {0.0, 0.37, 0.81}) {
      const reference::Posed before = reference::pose(rig, clip, time);
      const reference::Posed after = reference::pose(rig, mirrored, time);
      for (std::size_t joint = 0; joint < 7; ++joint) {
        reference::Point image = before.position(joint == 0 ? 0 : (joint + 2) % 6 + 1);
        image[axis] = -image[axis];
        ASSERT_LT(reference::distance(after.position(joint), image), 1e-5) << joint;
      }
    }
  }
}

TEST(Mirror, TwiceGivesTheClipBackOnAnyRig) {
  for (std::uint32_t seed = 1; seed <= 24; ++seed) {
    Random random(seed);
    const RawCharacter rig = seed % 2 == 0 ? random_rig(random) : two_arms(random, true, kAxisX);
    const RawClip clip = random_clip(random, rig);
    const reference::Posed before = reference::pose(rig, clip, 0.4);
    const reference::Posed after =
        reference::pose(rig, mirror_clip(rig, mirror_clip(rig, clip)), 0.4);
    for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
      ASSERT_LT(reference::distance(after.position(joint), before.position(joint)), 1e-4) << seed;
    }
  }
}

TEST(Mirror, UsesTheBindPoseWhereTheRestPoseIsLopsided) {
  RawCharacter rig{.joints = {{"hips"},
                              {"arm.L", 0, {{1, 0, 0}, turn(kAxisZ, 90)}},
                              {"hand.L", 1, {{1, 0, 0}}},
                              {"arm.R", 0, {{-1, 0, 0}}},
                              {"hand.R", 3, {{-1, 0, 0}}}},
                   .meshes = {RawMesh{}}};
  for (const float x : {0.0F, 1.0F, 2.0F, -1.0F, -2.0F}) {
    RawBone bone{static_cast<JointIndex>(rig.meshes[0].bones.size())};
    bone.offset.rows[0][3] = -x;
    rig.meshes[0].bones.push_back(bone);
  }
  const reference::Posed posed = reference::pose(rig, mirror_clip(rig, {"still", 1}));
  EXPECT_LT(reference::distance(posed.position(2), Vec3{2, 0, 0}), 1e-5);
  EXPECT_LT(reference::distance(posed.position(4), Vec3{-1, 1, 0}), 1e-5);
}

TEST(Mirror, AHumanoidWithNoMeshMayRestInAStance) {
  Figure body = dancer();
  body.raw.joints[body["Hips"]].rest.rotation = turn(kAxisY, 20);
  body.raw.joints[body["RightUpLeg"]].rest.rotation = turn(kAxisX, 30);
  body.raw.joints[body["RightLeg"]].rest.rotation = turn(kAxisX, 25);
  body.tracks("Hips").translation = {.times = {0, 1}, .values = {{0, 0.95F, 0}, {0.2F, 0.95F, 3}}};
  body.raw.clips.push_back(mirror_clip(body.raw, body.raw.clips[0]));
  const Baked baked(body.raw);
  Character hero = Character::create(baked.asset).value();
  const auto place = [&](std::uint32_t clip, const std::string& joint) {
    EXPECT_TRUE(succeeds(hero.sample(baked.asset.clip(clip), 1)));
    return hero.model_matrices()[body[joint]].translation();
  };
  for (const std::string part : {"Hand", "Foot"}) {
    const Vec3 own = place(0, "Left" + part);
    EXPECT_TRUE(is_near(place(1, "Right" + part), {-own.x, own.y, own.z}, 2e-3)) << part;
  }
}

TEST(Mirror, SwapsEventsFeetChannelsAndRootMotion) {
  Random random(1);
  RawCharacter rig = two_arms(random, true, kAxisX);
  rig.channels = {{"blinkLeft"}, {"blinkRight"}};
  RawClip clip{"turn", 1};
  clip.channels = {{0, {.times = {0}, .values = {1}}}};
  clip.events = {{"LeftPunch", 0, "bright right"}};
  clip.foot_markers = {{0.5F, Foot::kLeft}};
  clip.root_motion = {{.times = {1}, .values = {{1, 0, 2}}},
                      {.times = {1}, .values = {turn(kAxisY, 40)}}};
  const RawClip mirrored = mirror_clip(rig, clip);
  EXPECT_EQ(mirrored.channels[0].channel, 1);
  EXPECT_EQ(mirrored.events[0].name, "RightPunch");
  EXPECT_EQ(mirrored.events[0].payload, "bright left");
  EXPECT_EQ(mirrored.foot_markers[0].foot, Foot::kRight);
  EXPECT_TRUE(is_near(mirrored.root_motion.translation.values[0], {-1, 0, 2}));
  EXPECT_NEAR(mirrored.root_motion.rotation.values[0].y, turn(kAxisY, -40).y, 1e-6);
}

TEST(Mirror, WarnsOfALopsidedRigAndRefusesAForeignClip) {
  Random random(1);
  RawCharacter rig = two_arms(random, true, kAxisX);
  rig.joints[2].rest.rotation = turn(kAxisY, 90);
  std::string warning;
  mirror_clip(rig, {"idle", 1}, [&](const std::string& text) { warning = text; });
  EXPECT_NE(warning.find("'arm2.L'"), std::string::npos) << warning;
  EXPECT_THROW(mirror_clip(rig, {"other", 1, {{.joint = 99}}}), Error);
  EXPECT_THROW(mirror_clip(rig, {.name = "other", .channels = {{.channel = 0}}}), Error);
}

}  // namespace
}  // namespace osteon::test
