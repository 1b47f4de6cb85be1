#include "osteon/combine.hpp"
#include "osteon/edit.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

TEST(Unbake, BakesAgainToTheSameCharacter) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    RawCharacter raw{.joints = {{"a"}, {"b", 0, {random.vector(1)}}, {"c", 1, {random.vector(1)}}},
                     .channels = {{"x"}, {"y", 0.5F}, {"z"}}};
    raw.clips = {random_clip(random, raw)};
    raw.meshes = {random_mesh(random, raw, {.vertices = 45})};
    const Baked first(raw, {.max_error = 1e-3});
    const RawCharacter back = unbake(first.asset);
    EXPECT_EQ(back.meshes[0].positions, raw.meshes[0].positions);
    EXPECT_EQ(back.meshes[0].indices, raw.meshes[0].indices);
    const Baked second(back, {.max_error = 1e-3});
    EXPECT_EQ(second.asset.skeleton().id(), first.asset.skeleton().id());
    for (const auto& times : {times_at_240_hz(raw.clips[0]), times_around_keys(raw.clips[0])}) {
      const WorstError worst = worst_error(raw, second.asset, 0, times, {Simd::kBest});
      EXPECT_LE(worst.distance, 2e-3) << worst.where;
    }
  }
}

TEST(Unbake, KeepsWhatIsNoPose) {
  RawCharacter raw = arm({{.joint = 0}});
  raw.joints[1].role = "leftHand";
  raw.channels = {{"smile"}};
  raw.expressions = {{"happy", {{0, 0.5F}}, true}};
  raw.constraints = {{RawConstraint::Kind::kRoll, 1, 0, kAxisY, 0.5F}};
  raw.space = {Axis::kZ, Handedness::kLeft, 100};
  RawClip& clip = raw.clips[0];
  clip.events = {{"hit", 0.5F, "hard"}};
  clip.foot_markers = {{0.25F, Foot::kRight}};
  clip.root_motion.translation = {.times = {0, 1}, .values = {{}, kAxisZ}};
  clip.visibility = {{1, {Interpolation::kStep, {0, 0.5F}, {0, 1}}}};
  const Baked first(raw);
  const RawCharacter back = unbake(first.asset);
  EXPECT_EQ(back.joints[1].role, "leftHand");
  EXPECT_EQ(back.expressions.at(0).parts, raw.expressions[0].parts);
  EXPECT_EQ(back.constraints.at(0).axis, kAxisY);
  EXPECT_EQ(back.space, raw.space);
  EXPECT_EQ(back.clips[0].events.at(0).payload, "hard");
  EXPECT_EQ(back.clips[0].root_motion.translation.values.back(), kAxisZ);
  EXPECT_EQ(back.clips[0].visibility.at(0).value.values, (std::vector<float>{0, 1}));
  EXPECT_TRUE(std::ranges::equal(Baked(back).file.bytes(), first.file.bytes()));
}

/// The hand turns by 90 degrees about x, or the shoulder about z. A "tip" is 1 m along y from a
/// constrained joint.
Vec3 constrained_tip(const RawConstraint& constraint, const RawJointTracks& tracks,
                     float time = 1) {
  RawCharacter raw = arm({tracks});
  raw.joints.push_back({"helper"});
  raw.joints.push_back({"tip", 2, {kAxisY}});
  raw.constraints = {constraint};
  const Baked baked(raw);
  return Frame(baked.asset).sample(0, time).model[3].translation();
}

TEST(Constraint, TurnsItsJointInEveryClip) {
  using enum RawConstraint::Kind;
  const auto turning = [](JointIndex joint, const Quat& end) {
    return RawJointTracks{.joint = joint, .rotation = {.times = {0, 1}, .values = {{}, end}}};
  };
  const double half = std::sqrt(0.5);
  const RawJointTracks twist = turning(1, turn(kAxisX, 90));
  EXPECT_TRUE(is_near(constrained_tip({kRotation, 2, 1}, twist), {0, 0, 1}, 2e-4));
  EXPECT_TRUE(is_near(constrained_tip({kRoll, 2, 1, kAxisX, 0.5F}, twist), {0, half, half}, 2e-4));
  EXPECT_TRUE(is_near(constrained_tip({kRoll, 2, 1, kAxisX}, turning(1, turn(kAxisZ, 60))),
                      {0, 1, 0}, 2e-4));
  EXPECT_TRUE(is_near(constrained_tip({kAim, 2, 1, kAxisY}, turning(0, turn(kAxisY, 90)), 0.5F),
                      {half, 0, -half}, 2e-4));
}

TEST(Expression, AClipsChannelDrivesItsParts) {
  RawCharacter avatar = arm();
  avatar.channels = {{"mouth", 0.125F}, {"eyes"}, {"mouth"}};
  avatar.expressions = {{"happy", {{1, 0.5F}, {2, 1}}}, {"blink", {{1, 1}}}};
  RawCharacter motion = arm({{.joint = 1}});
  motion.channels = {{"blink"}, {"happy"}};
  motion.clips[0].channels = {{0, {Interpolation::kStep, {0, 0.5F}, {0, 0.25F}}},
                              {1, {.times = {0, 1}, .values = {0, 1}}}};
  add_clips(motion, avatar, [](const std::string& warning) { ADD_FAILURE() << warning; });
  const Baked baked(avatar);
  Frame frame(baked.asset);
  EXPECT_NEAR(frame.sample(0, 0.4F).pose.channels()[1], 0.2, 1e-3);
  EXPECT_NEAR(frame.sample(0, 0.6F).pose.channels()[1], 0.55, 1e-3);
  EXPECT_NEAR(frame.pose.channels()[2], 0.6, 1e-3);
  EXPECT_EQ(frame.pose.channels()[0], 0.125F);
}

TEST(MirrorChannels, PairUpOnEveryMesh) {
  RawCharacter raw = arm({{.joint = 0}});
  raw.channels = {{"wink_L"}, {"wink_R"}, {"jaw"}, {"wink_L"}, {"wink_R"}};
  raw.clips[0].channels = {{0, {.times = {0}, .values = {1}}}, {3, {.times = {0}, .values = {2}}}};
  const RawClip mirrored = mirror_clip(raw, raw.clips[0]);
  EXPECT_EQ(mirrored.channels.at(0).channel, 1);
  EXPECT_EQ(mirrored.channels.at(1).channel, 4);
  EXPECT_EQ(mirrored.channels[1].value.values[0], 2);
}

}  // namespace
}  // namespace osteon::test
