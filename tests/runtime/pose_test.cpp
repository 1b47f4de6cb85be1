#include <algorithm>
#include <cmath>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

using Hierarchy = SimdTest;
OSTEON_ON_EVERY_SIMD(Hierarchy);

void expect_matrix_near(const Mat3x4& actual, const reference::Matrix& expected) {
  double size = 1;
  for (const auto& row : expected) {
    size = std::max({size, std::abs(row[0]), std::abs(row[1]), std::abs(row[2]), std::abs(row[3])});
  }
  for (int i = 0; i < 12; ++i) {
    ASSERT_NEAR(actual.rows[i / 4][i % 4], expected[i / 4][i % 4], 5e-6 * size) << "entry " << i;
  }
}

TEST_P(Hierarchy, AgreesWithTheReference) {
  for (std::uint32_t seed = 1; seed <= 140; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RawCharacter rig =
        random_rig(random, {.joints = (seed + 1) / 2, .all_inherit_modes = seed % 2 == 0});
    const Baked baked(rig);
    Frame frame(baked.asset, GetParam());
    for (std::size_t joint = 0; joint < rig.joints.size(); joint += 2) {
      rig.joints[joint].rest = random.transform();
      frame.pose.set(static_cast<JointIndex>(joint), rig.joints[joint].rest);
    }
    frame.update_matrices();
    const reference::Posed expected = reference::pose(rig);
    for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
      ASSERT_NO_FATAL_FAILURE(expect_matrix_near(frame.model[joint], expected.model[joint]))
          << "joint " << joint;
    }
  }
}

TEST_P(Hierarchy, InheritModesGiveWorkedNumbers) {
  const auto hand = [](Inherit inherit) {
    RawCharacter rig = arm();
    rig.joints[0].rest.scale = {2, 1, 1};
    rig.joints[1].rest.rotation = turn(kAxisZ, 90);
    rig.joints[1].inherit = inherit;
    return Frame(Baked(rig).asset, GetParam()).model[1];
  };
  expect_matrix_near(hand(Inherit::kNormal), {{{0, -2, 0, 2}, {1, 0, 0, 0}, {0, 0, 1, 0}}});
  expect_matrix_near(hand(Inherit::kPerAxis), {{{0, -1, 0, 2}, {2, 0, 0, 0}, {0, 0, 1, 0}}});
  expect_matrix_near(hand(Inherit::kIgnoreParentScale),
                     {{{0, -1, 0, 2}, {1, 0, 0, 0}, {0, 0, 1, 0}}});
}

TEST_P(Hierarchy, AParentOfZeroScaleIsNotDividedBy) {
  RawCharacter rig = arm();
  rig.joints[0].rest.scale = {0, 0, 0};
  rig.joints[1].inherit = Inherit::kIgnoreParentScale;
  expect_matrix_near(Frame(Baked(rig).asset, GetParam()).model[1],
                     {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
}

TEST_P(Hierarchy, WritesOnlyItsJointsAndNothingOnFailure) {
  const Baked baked(random_character(1), kCoarse);
  const Baked other(random_character(2), kCoarse);
  const Skeleton skeleton = baked.asset.skeleton();
  const Frame frame(baked.asset);
  const std::vector<Mat3x4> blank(skeleton.joint_count() + 8);
  std::vector<Mat3x4> model = blank;

  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch,
                         local_to_model(other.asset.skeleton(), frame.pose, model, GetParam())));
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, local_to_model(skeleton, {}, model, GetParam())));
  const std::span too_short = std::span(model).first(skeleton.joint_count() - 1);
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         local_to_model(skeleton, frame.pose, too_short, GetParam())));
  EXPECT_EQ(model, blank);

  EXPECT_TRUE(succeeds(local_to_model(skeleton, frame.pose, model, GetParam())));
  EXPECT_TRUE(std::equal(model.end() - 8, model.end(), blank.begin()));
}

TEST(Pose, StartsAtRestAndKeepsWhatIsSet) {
  Random random(3);
  const Baked baked(random_rig(random));
  const Skeleton skeleton = baked.asset.skeleton();
  const Pose pose = Pose::create(skeleton).value();
  const Pose copy = Pose::create(skeleton).value();
  ASSERT_EQ(pose.joint_count(), 13);
  EXPECT_TRUE(std::ranges::equal(pose.channels(), skeleton.rest_channels()));

  std::vector<Transform> set;
  for (JointIndex joint = 0; joint < 13; ++joint) {
    EXPECT_EQ(pose.get(joint), skeleton.rest_transforms()[joint]);
    pose.set(joint, set.emplace_back(random.transform()));
  }
  pose.channels()[2] = 7;
  pose.set(13, random.transform());
  pose.set(kNoJoint, random.transform());

  ASSERT_TRUE(succeeds(copy.copy_from(pose)));
  for (JointIndex joint = 0; joint < 13; ++joint) {
    EXPECT_EQ(copy.get(joint), set[joint]);
  }
  EXPECT_EQ(copy.channels()[2], 7);
  EXPECT_EQ(copy.get(13), Transform{});
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, copy.copy_from(Frame(Baked(arm()).asset).pose)));
}

TEST(Pose, LivesInCallerMemoryOfTheRightSizeAndAlignment) {
  const Baked baked(random_character(4), kCoarse);
  const Skeleton skeleton = baked.asset.skeleton();
  const std::size_t size = PoseView::size_bytes(skeleton);
  Buffer memory = Buffer::create(size + 16).value();
  const auto create = [&](std::size_t offset, std::size_t count) {
    return PoseView::create(skeleton, memory.bytes().subspan(offset, count));
  };
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, create(0, size - 1).status()));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, create(4, size).status()));

  const PoseView pose = create(16, size).value();
  for (const Simd simd : supported_simds()) {
    Frame frame(baked.asset, simd);
    std::vector<Mat3x4> model(skeleton.joint_count());
    ASSERT_TRUE(succeeds(sample(baked.asset.clip(0), 0.2F, pose, simd)));
    ASSERT_TRUE(succeeds(local_to_model(skeleton, pose, model, simd)));
    EXPECT_EQ(model, frame.sample(0, 0.2F).model);
  }
}

TEST(Simd, TheBestIsSupportedAndEveryKernelRefusesTheUnsupported) {
  EXPECT_TRUE(is_supported(Simd::kScalar));
  EXPECT_EQ(best_simd(), supported_simds().back());

  const Simd absent = is_supported(Simd::kNeon) ? Simd::kAvx2 : Simd::kNeon;
  const Baked baked(random_character(5), kCoarse);
  const Asset& asset = baked.asset;
  Frame frame(asset);
  Vertices vertices(asset.mesh(0));
  for (const Status& status : {sample(asset.clip(0), 0, frame.pose, absent),
                               local_to_model(asset.skeleton(), frame.pose, frame.model, absent),
                               build_palette(asset.skin(), frame.model, frame.palette, absent),
                               skin(asset.mesh(0), frame.palette, {}, vertices.output(), absent)}) {
    EXPECT_TRUE(fails_with(Code::kUnsupported, status));
  }
}

}  // namespace
}  // namespace osteon::test
