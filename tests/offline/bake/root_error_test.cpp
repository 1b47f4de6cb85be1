// The bound and the measured error cover root motion times pose.
#include <gmock/gmock.h>

#include <algorithm>

#include "osteon/vector_math.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// How far the runtime puts the hand from where the source does, once each has travelled.
double worst_travelled_error(const RawCharacter& raw, const Asset& asset) {
  // To the reference, root motion is one more joint above the others.
  RawCharacter carried{.joints = {{"ground"}, raw.joints[0], raw.joints[1]}};
  carried.joints[1].parent = 0;
  carried.joints[2].parent = 1;
  RawClip clip = raw.clips[0];
  for (RawJointTracks& tracks : clip.joints) {
    ++tracks.joint;
  }
  clip.joints.push_back({0, clip.root_motion.translation, clip.root_motion.rotation});

  Frame frame(asset);
  double worst = 0;
  for (int step = 0; step <= 4999; ++step) {
    const float time = clip.duration_seconds * static_cast<float>(step) / 4999;
    const RootMotion root = root_motion(asset.clip(0), {.from_seconds = 0, .to_seconds = time});
    RawCharacter played{.joints = {{"ground", kNoJoint, {root.translation, root.rotation}}}};
    const auto& hand = frame.sample(0, time).model[1].rows;
    played.joints.push_back({"hand", 0, {.translation = {hand[0][3], hand[1][3], hand[2][3]}}});
    worst = std::max(worst, reference::distance(reference::pose(played).position(1),
                                                reference::pose(carried, clip, time).position(2)));
  }
  return worst;
}

/// An arm of that size, which swings while its root leaves on one long curve and turns.
RawCharacter travelling_arm(Random& random, float size, float slope) {
  RawCharacter raw =
      arm({{.rotation = {.times = {0, 0.4F, 1},
                         .values = {Quat{}, random.rotation(), random.rotation()}}}});
  raw.joints[1].rest.translation = kAxisX * size;
  raw.clips[0].root_motion = {
      .translation = {.interpolation = Interpolation::kCubic,
                      .times = {0, 1},
                      .values = {Vec3{}, random.vector(size)},
                      .in_tangents = {Vec3{}, random.direction() * slope},
                      .out_tangents = {random.direction() * slope, Vec3{}}},
      .rotation = {.times = {0, 0.7F, 0.7F, 1},
                   .values = {Quat{}, random.rotation(), random.rotation(), random.rotation()}}};
  return raw;
}

void expect_travel_within(double max_error, const RawCharacter& raw, double units_per_metre = 1) {
  const Baked baked(raw, {.max_error = max_error, .units_per_metre = units_per_metre});
  EXPECT_THAT(baked.warnings, testing::IsEmpty());
  const double measured = baked.asset.clip(0).measured_error();
  EXPECT_LE(measured, max_error);
  EXPECT_LE(worst_travelled_error(raw, baked.asset), measured);
}

TEST(RootError, CountsTowardsTheBoundAtAnySize) {
  for (std::uint32_t seed = 0; seed < 9; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const float size = std::array{0.005F, 1.0F, 100.0F}[seed % 3];
    expect_travel_within(1e-4 * size, travelling_arm(random, size, 5 * size), size);
  }
}

TEST(RootError, CountsOnALongCurve) {
  Random random(1);
  expect_travel_within(1e-4, travelling_arm(random, 1, 400));
}

TEST(RootError, IsReportedWhereFloatsCannotFollowThePath) {
  Random random(2);
  const RawCharacter raw = travelling_arm(random, 1, 1e5F);
  const Baked baked(raw, {.max_error = 1e-4});
  EXPECT_THAT(baked.warnings, testing::ElementsAre(testing::HasSubstr("cannot reach")));
  EXPECT_GT(baked.asset.clip(0).measured_error(), worst_travelled_error(raw, baked.asset) / 2);
}

TEST(RootError, ALongStraightWalkCostsNothing) {
  RawCharacter raw = arm({{.rotation = {.times = {0, 1}, .values = {Quat{}, turn(kAxisZ, 50)}}}});
  const float standing = Baked(raw).asset.clip(0).measured_error();
  raw.clips[0].root_motion.translation = {.times = {0, 1}, .values = {Vec3{}, {0, 0, 5000}}};
  EXPECT_FLOAT_EQ(Baked(raw).asset.clip(0).measured_error(), standing);
}

}  // namespace
}  // namespace osteon::test
