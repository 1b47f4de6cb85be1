#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

class Sampling : public SimdTest {
 protected:
  /// Where the hand of an `arm` is.
  static Vec3 hand(const Baked& baked, float time_seconds) {
    return Frame(baked.asset, GetParam()).sample(0, time_seconds).model[1].translation();
  }

  static reference::Point on_unit_circle(double degrees) {
    const double radians = degrees * std::numbers::pi / 180;
    return {std::cos(radians), std::sin(radians), 0};
  }
};
OSTEON_ON_EVERY_SIMD(Sampling);

TEST_P(Sampling, ANegatedKeyTakesTheShortArc) {
  const Baked baked(arm({{.rotation = {.times = {0, 1},
                                       .values = {turn(kAxisZ, 10), negated(turn(kAxisZ, 30))}}}}),
                    {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, 0.5F), on_unit_circle(20)));
}

TEST_P(Sampling, WhatAPoseHeldBeforeNeverShows) {
  Random random(5);
  RawCharacter rig = random_rig(random, {.joints = 27, .channels = 30});
  // Each clip moves one joint, so that nearly all of it is constant.
  for (const JointIndex joint : {2, 20}) {
    const RawJointTracks tracks{
        .joint = joint,
        .rotation = {.times = {0, 1}, .values = {turn(kAxisZ, 5), turn(kAxisZ, 25)}}};
    rig.clips.push_back({.duration_seconds = 1, .joints = {tracks}});
  }
  const Baked baked(rig, kCoarse);
  const Skeleton skeleton = baked.asset.skeleton();
  const Pose other = Pose::create(skeleton).value();
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    other.set(static_cast<JointIndex>(joint), random.transform());
  }
  const Pose used = Pose::create(skeleton).value();
  const WeightedPose layers[] = {{used}, {other}, {other}};
  const std::function<Status()> edits[] = {
      [&] { return used.set(11, random.transform()), Status{}; },
      [&] { return used.channels()[26] = 7, Status{}; },
      [&] { return used.copy_from(other); },
      [&] { return overlay({other, 0.5F}, used, GetParam()); },
      [&] { return overlay({other, 1}, used, GetParam()); },
      [&] { return add({other}, used, GetParam()); },
      [&] { return subtract(other, used, GetParam()); },
      [&] { return blend(layers, used, GetParam()); },
      [&] { return sample(baked.asset.clip(1), 1, used, GetParam()); }};
  Frame fresh(baked.asset, GetParam());
  fresh.sample(0, 0.5F);
  for (const auto& edit : edits) {
    SCOPED_TRACE(&edit - edits);
    ASSERT_TRUE(sample(baked.asset.clip(0), 0, used, GetParam()).ok() && edit().ok() &&
                sample(baked.asset.clip(0), 0.5F, used, GetParam()).ok());
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
      const auto index = static_cast<JointIndex>(joint);
      EXPECT_TRUE(used.get(index) == fresh.pose.get(index)) << "joint " << joint;
    }
    EXPECT_EQ(used.channels()[26], fresh.pose.channels()[26]);
  }
}

TEST_P(Sampling, KeysEitherSideOfAHalfTurnMeetAtIt) {
  const Baked baked(
      arm({{.rotation = {.times = {0, 1}, .values = {turn(kAxisZ, 170), turn(kAxisZ, -170)}}}}),
      {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, 0.5F), {-1, 0, 0}));
}

TEST_P(Sampling, AWideTurnKeepsAnEvenSpeed) {
  const Baked baked(arm({{.rotation = {.times = {0, 1}, .values = {Quat{}, turn(kAxisZ, 179)}}}}),
                    {.max_error = 1e-5});
  for (int step = 0; step <= 64; ++step) {
    const float time = static_cast<float>(step) / 64;
    EXPECT_TRUE(is_near(hand(baked, time), on_unit_circle(179.0 * time))) << time;
  }
}

TEST_P(Sampling, OneKeyAndNoDurationIsAPose) {
  const Baked baked(arm({{.rotation = {.times = {0}, .values = {turn(kAxisZ, 90)}}}}, 0),
                    {.max_error = 1e-5});
  EXPECT_EQ(baked.asset.clip(0).duration_seconds(), 0);
  EXPECT_EQ(baked.asset.clip(0).key_count(), 1);
  for (const float time : {-1.0F, 0.0F, 1e30F}) {
    EXPECT_TRUE(is_near(hand(baked, time), {0, 1, 0}));
  }
}

TEST_P(Sampling, AStepHoldsUntilTheNextKey) {
  const Baked baked(
      arm({{.translation = {Interpolation::kStep, {0, 0.3137F, 1}, {Vec3{}, kAxisY, kAxisZ}}}}),
      {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, std::nextafter(0.3137F, 0.0F)), {1, 0, 0}));
  EXPECT_TRUE(is_near(hand(baked, 0.3137F), {1, 1, 0}));
  EXPECT_TRUE(is_near(hand(baked, std::nextafter(1.0F, 0.0F)), {1, 1, 0}));
  EXPECT_TRUE(is_near(hand(baked, 1), {1, 0, 1}));
}

TEST_P(Sampling, OfTwoKeysAtOneTimeTheLaterCounts) {
  const Baked baked(arm({{.translation = {.times = {0, 0.5F, 0.5F, 1},
                                          .values = {Vec3{}, kAxisY, kAxisZ, Vec3{}}}}}),
                    {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, std::nextafter(0.5F, 0.0F)), {1, 1, 0}));
  EXPECT_TRUE(is_near(hand(baked, 0.5F), {1, 0, 1}));
}

TEST_P(Sampling, CubicTangentsScaleWithTheKeyGap) {
  const RawTrack<Vec3> track{.interpolation = Interpolation::kCubic,
                             .times = {0, 2},
                             .values = {Vec3{}, Vec3{}},
                             .in_tangents = {Vec3{}, Vec3{}},
                             .out_tangents = {kAxisY, Vec3{}}};
  const Baked baked(arm({{.translation = track}}, 2), {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, 1), {1, 0.25, 0}));
}

TEST_P(Sampling, TimeIsClampedToTheClipAndNotToItsKeys) {
  const Baked baked(arm({{.translation = {.times = {-1, 3}, .values = {Vec3{}, {0, 4, 0}}}}}),
                    {.max_error = 1e-5});
  EXPECT_TRUE(is_near(hand(baked, -5), {1, 1, 0}));
  EXPECT_TRUE(is_near(hand(baked, std::numeric_limits<float>::max()), {1, 2, 0}));
}

TEST_P(Sampling, WhatAClipDoesNotKeyReturnsToRest) {
  RawCharacter rig =
      arm({{.joint = 1, .rotation = {.times = {0, 1}, .values = {Quat{}, turn(kAxisZ, 40)}}}});
  rig.joints[0].rest = {{1, 2, 3}, turn(kAxisY, 90), {2, 2, 2}};
  rig.channels = {{"smile", 0.25F}};
  const Baked baked(rig);
  Frame frame(baked.asset, GetParam());
  Random random(6);
  frame.pose.set(0, random.transform());
  frame.pose.set(1, random.transform());
  frame.pose.channels()[0] = 9;

  frame.sample(0, 0.5F);
  EXPECT_TRUE(is_near(frame.model[1].translation(), {1, 2, 1}));
  EXPECT_EQ(frame.pose.get(1).scale, (Vec3{1, 1, 1}));
  EXPECT_EQ(frame.pose.channels()[0], 0.25F);
}

TEST_P(Sampling, KeepsNoStateAndGivesUnitRotations) {
  const Baked baked(random_character(7), kCoarse);
  Frame reused(baked.asset, GetParam());
  Random random(7);
  for (int draw = 0; draw < 100; ++draw) {
    const float time = random.between(-0.1F, 1.3F);
    EXPECT_EQ(reused.sample(0, time).model, Frame(baked.asset, GetParam()).sample(0, time).model);
    for (std::uint32_t joint = 0; joint < reused.pose.joint_count(); ++joint) {
      const Quat q = reused.pose.get(joint).rotation;
      ASSERT_NEAR(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-5);
    }
  }
}

TEST_P(Sampling, ACurveThatMovesNoVertexIsStillKept) {
  RawCharacter rig = arm();
  rig.channels = {{"volume"}};
  rig.clips = {{.duration_seconds = 1,
                .channels = {{.value = {.times = {0, 0.4F, 1}, .values = {0, 1, -2}}}}}};
  const Baked baked(rig);
  Frame frame(baked.asset, GetParam());
  EXPECT_NEAR(frame.sample(0, 0.1F).pose.channels()[0], 0.25, 2e-3);
  EXPECT_NEAR(frame.sample(0, 0.7F).pose.channels()[0], -0.5, 2e-3);
}

TEST_P(Sampling, AFailureLeavesThePoseUntouched) {
  const Baked baked(random_character(8), kCoarse);
  const Baked other(random_character(9), kCoarse);
  Frame frame(baked.asset, GetParam());
  const std::vector<Mat3x4> rest = frame.model;
  EXPECT_TRUE(
      fails_with(Code::kSkeletonMismatch, sample(other.asset.clip(0), 0, frame.pose, GetParam())));
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, sample(baked.asset.clip(0), 0, {}, GetParam())));
  for (const float time : {NAN, INFINITY, -INFINITY}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                           sample(baked.asset.clip(0), time, frame.pose, GetParam())));
  }
  EXPECT_EQ(frame.update_matrices().model, rest);
}

}  // namespace
}  // namespace osteon::test
