#include "osteon/attachment.hpp"

#include <cmath>
#include <numbers>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

reference::Point point_of(const Vec3& v) { return {v.x, v.y, v.z}; }

void expect_same_local(const Transform& actual, const Transform& expected) {
  const auto& [a, b] = std::pair(actual.rotation, expected.rotation);
  EXPECT_TRUE(is_near(actual.translation, point_of(expected.translation), 2e-4));
  EXPECT_TRUE(is_near(actual.scale, point_of(expected.scale), 2e-4));
  const float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1.0F : 1.0F;
  EXPECT_TRUE(is_near({sign * a.x, sign * a.y, sign * a.z}, {b.x, b.y, b.z}, 2e-4));
}

TEST(Attachments, ASwordReadsTheFinalPose) {
  const Baked baked(arm({{.joint = 0, .rotation = {.times = {0}, .values = {turn(kAxisY, 90)}}}}));
  Frame frame(baked.asset);
  const Socket grip{1, {.translation = {0.5F, 0, 0}}};
  frame.sample(0, 0).update_matrices();
  EXPECT_TRUE(is_near(socket_matrix(grip, frame.model).value().translation(), {0, 0, -1.5}, 1e-3));
  frame.pose.set(0, {.rotation = turn(kAxisZ, 90)});
  frame.update_matrices();
  EXPECT_TRUE(is_near(socket_matrix(grip, frame.model).value().translation(), {0, 1.5, 0}));
}

TEST(Attachments, ModelToLocalUndoesEveryInheritModeAndMirroring) {
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const RawCharacter rig = random_rig(random);
    const Baked baked(rig);
    Frame frame(baked.asset);
    const std::vector<Mat3x4> model = frame.update_matrices().model;
    const Pose unknown = Pose::create(baked.asset.skeleton()).value();
    for (std::uint32_t index = 0; index < model.size(); ++index) {
      const auto joint = static_cast<JointIndex>(index);
      const Vec3 scale = rig.joints[joint].rest.scale;
      frame.pose.set(joint, {.scale = {3 * scale.x, scale.y, 2 * scale.z}});
      unknown.set(joint, {});
    }
    ASSERT_TRUE(succeeds(model_to_local(baked.asset.skeleton(), model, frame.pose)));
    ASSERT_TRUE(succeeds(model_to_local(baked.asset.skeleton(), model, unknown)));
    ASSERT_TRUE(succeeds(local_to_model(baked.asset.skeleton(), unknown, frame.model)));
    for (std::size_t joint = 0; joint < model.size(); ++joint) {
      expect_same_local(frame.pose.get(static_cast<JointIndex>(joint)), rig.joints[joint].rest);
      for (int i = 0; i < 12; ++i) {
        ASSERT_NEAR(frame.model[joint].rows[i / 4][i % 4], model[joint].rows[i / 4][i % 4], 1e-3);
      }
    }
  }
}

TEST(Attachments, BodiesStartAtTheAnimatedPoseAndGiveItBack) {
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RawCharacter rig = random_rig(random);
    const Baked baked(rig);
    Frame animated(baked.asset);
    Frame ragdoll(baked.asset);
    std::vector<Body> bodies = {{0}, {2}, {3}, {7}, {11}};
    for (const Body& body : bodies) {
      Transform& local = rig.joints[body.joint].rest;
      local = {random.vector(1), random.rotation(), local.scale};
      animated.pose.set(body.joint, local);
    }
    ASSERT_TRUE(succeeds(place_bodies(animated.update_matrices().model, bodies)));
    ASSERT_TRUE(
        succeeds(follow_bodies(baked.asset.skeleton(), bodies, ragdoll.pose, ragdoll.model)));
    const reference::Posed expected = reference::pose(rig);
    EXPECT_TRUE(is_near(bodies[3].position, expected.position(7), 1e-4));
    for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
      expect_same_local(ragdoll.pose.get(static_cast<JointIndex>(joint)), rig.joints[joint].rest);
      EXPECT_TRUE(is_near(ragdoll.model[joint].translation(), expected.position(joint), 1e-3));
    }
  }
}

TEST(Attachments, ARagdollBlendsBack) {
  const Baked baked(arm());
  Frame ragdoll(baked.asset);
  const Body fallen[] = {{0, {0, -1, 0}, turn(kAxisZ, 90)}};
  ASSERT_TRUE(succeeds(follow_bodies(baked.asset.skeleton(), fallen, ragdoll.pose, ragdoll.model)));
  Frame frame(baked.asset);
  ASSERT_TRUE(succeeds(overlay({ragdoll.pose, 0.5F}, frame.pose)));
  const double half = std::sqrt(0.5);
  EXPECT_TRUE(is_near(frame.update_matrices().model[1].translation(), {half, half - 0.5, 0}));
}

TEST(Attachments, VelocitiesGiveWorkedNumbers) {
  const Baked baked(arm());
  Frame frame(baked.asset);
  for (const double degrees : {0.0, 0.5, 90.0, -179.0}) {
    frame.pose.set(0, {.rotation = turn(kAxisZ, 100), .scale = {2, -1, 3}});
    const std::vector<Mat3x4> before = frame.update_matrices().model;
    frame.pose.set(0, {{1, 0, 0}, turn(kAxisZ, 100 + degrees), {2, -1, 3}});
    Velocity found[2];
    ASSERT_TRUE(succeeds(joint_velocities(before, frame.update_matrices().model, 0.5F, found)));
    EXPECT_TRUE(is_near(found[0].linear, {2, 0, 0}));
    EXPECT_TRUE(is_near(found[1].angular, {0, 0, degrees * std::numbers::pi / 90}));
  }
}

TEST(Attachments, AZeroScaleHidesButDoesNotHarm) {
  const Baked baked(arm());
  Frame frame(baked.asset);
  const Transform hidden{{1, 2, 3}, turn(kAxisY, 30), {0, 0, 0}};
  frame.pose.set(0, hidden);
  frame.update_matrices();
  ASSERT_TRUE(succeeds(model_to_local(baked.asset.skeleton(), frame.model, frame.pose)));
  expect_same_local(frame.pose.get(0), hidden);
  expect_same_local(frame.pose.get(1), {.translation = kAxisX});
}

TEST(Attachments, RefuseBadArguments) {
  const Baked baked(arm());
  const Skeleton skeleton = baked.asset.skeleton();
  Frame frame(baked.asset);
  Body missing[] = {{2}};
  const Body unordered[] = {{1}, {0}};
  const Body lost[] = {{0, {NAN, 0, 0}}};
  Velocity found[2];
  constexpr Code kInvalid = Code::kInvalidArgument;
  EXPECT_TRUE(fails_with(kInvalid, socket_matrix({}, frame.model).status()));
  EXPECT_TRUE(fails_with(kInvalid, place_bodies(frame.model, missing)));
  EXPECT_TRUE(fails_with(kInvalid, follow_bodies(skeleton, missing, frame.pose, frame.model)));
  EXPECT_TRUE(fails_with(kInvalid, follow_bodies(skeleton, unordered, frame.pose, frame.model)));
  EXPECT_TRUE(fails_with(kInvalid, follow_bodies(skeleton, lost, frame.pose, frame.model)));
  EXPECT_TRUE(fails_with(kInvalid, joint_velocities(frame.model, frame.model, 0, found)));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, joint_velocities(frame.model, frame.model, 1, {})));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, model_to_local(skeleton, {}, frame.pose)));
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, model_to_local(skeleton, frame.model, {})));
  frame.model[1].rows[2][1] = NAN;
  EXPECT_TRUE(fails_with(kInvalid, model_to_local(skeleton, frame.model, frame.pose)));
}

}  // namespace
}  // namespace osteon::test
