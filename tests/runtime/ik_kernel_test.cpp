// Two-bone and look-at IK on every instruction set: as calls, as pose operations, and in a Crowd.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "ik_reference.hpp"
#include "osteon/vector_math.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

namespace osteon::test::ik_kernels {
namespace {

enum class Scales : std::uint8_t { kNone, kEven, kMirrored, kUneven };

/// A line of twelve joints, with a leaf hung on it after each. So some subtrees have gaps.
RawCharacter random_line(Random& random, Scales scales, bool all_inherit_modes) {
  RawCharacter rig;
  for (JointIndex joint = 0; joint < 24; ++joint) {
    const std::size_t level = joint / 2;
    const std::size_t parent = 2 * (joint % 2 == 0 ? level - 1 : random.below(level + 1));
    Vec3 scale = Vec3{1, 1, 1} * (scales == Scales::kNone ? 1 : random.between(0.9F, 1.1F));
    scale.y *= scales == Scales::kMirrored && random.one_in(3) ? -1 : 1;
    scale += scales == Scales::kUneven ? random.vector(0.03F) : Vec3{};
    rig.joints.push_back({"joint" + std::to_string(joint),
                          joint == 0 ? kNoJoint : static_cast<JointIndex>(parent),
                          {Vec3{0, 0.2F, 0} + random.vector(0.05F), random.rotation(40), scale},
                          static_cast<Inherit>(all_inherit_modes ? random.below(3) : 0)});
  }
  return rig;
}

/// A random pose of a rig, and settings of every kind for both solvers.
struct Request {
  /// The same `joints_seed` gives the same joints.
  Request(Random& random, RawCharacter rig, const Asset& asset, std::uint32_t joints_seed)
      : posed(std::move(rig)), start(asset) {
    for (std::size_t joint = 0; joint < posed.joints.size(); ++joint) {
      Transform& local = posed.joints[joint].rest;
      local.rotation = normalize(random.rotation(30) * local.rotation);
      start.pose.set(static_cast<JointIndex>(joint), local);
    }
    start.update_matrices();
    Random choice(joints_seed);
    auto next = static_cast<JointIndex>(2 * choice.below(4));
    for (LookAtLink& link : links) {
      link = {next, part(random), random.one_in(2) ? 4 : random.between(0, 1)};
      next = static_cast<JointIndex>(next + 2 + 2 * choice.below(2));
    }
    const auto at = [&](std::size_t link) { return start.model[links[link].joint].translation(); };
    const float reach = distance(at(0), at(1)) + distance(at(1), at(2));
    // Rounding decides how a limb lies that can only just reach.
    const float extent = random.one_in(4) ? random.between(1.3F, 3) : random.between(0.55F, 0.85F);
    leg = {.limb = {links[0].joint, links[1].joint, links[2].joint,
                    random.one_in(2) ? Vec3{} : kAxisX * 2 + random.vector(0.5F)},
           .target = at(0) + random.direction() * (reach * extent),
           .pole = random.one_in(2) ? std::optional(random.vector(3)) : std::nullopt,
           .softness = random.one_in(2) ? 0 : random.between(0.05F, 0.5F),
           .keep_end_rotation = random.one_in(3),
           .weight = part(random),
           .end_rotation = random.one_in(3) ? std::optional(random.rotation()) : std::nullopt};
    gaze = {std::span(links).first(1 + choice.below(links.size())),
            at(0) + random.direction() * random.between(2, 5),
            random.direction() * 2,
            random.vector(0.1F),
            random.direction() * 3,
            part(random)};
    ops = {PoseOp::load(start.pose), PoseOp::two_bone(leg), PoseOp::look_at(gaze)};
  }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  static float part(Random& random) { return std::clamp(random.between(-0.1F, 2), 0.0F, 1.0F); }

  [[nodiscard]] Frame by_calls(Simd simd) const {
    Frame frame(start.asset, simd);
    EXPECT_TRUE(frame.pose.copy_from(start.pose).ok());
    frame.update_matrices();
    const PosedSkeleton view{frame.asset.skeleton(), frame.pose, frame.model, simd};
    EXPECT_TRUE(solve_two_bone(view, leg).ok() && solve_look_at(view, gaze).ok());
    return frame;
  }

  RawCharacter posed;
  Frame start;
  std::array<LookAtLink, 4> links;
  TwoBoneIk leg;
  LookAtIk gaze;
  std::vector<PoseOp> ops;
};

Status run_ops(std::span<const PoseOp> ops, Frame& frame) {
  const Skeleton skeleton = frame.asset.skeleton();
  Buffer scratch = Buffer::create(evaluate_scratch_bytes(skeleton)).value();
  const Status status = evaluate(skeleton, ops, scratch.bytes(), frame.pose, frame.simd);
  frame.update_matrices();
  return status;
}

/// The largest difference in any entry. A NaN counts as infinite.
template <class Expected>
double gap(std::span<const Mat3x4> actual, const Expected& entry) {
  double worst = 0;
  for (std::size_t i = 0; i < 12 * actual.size(); ++i) {
    const double off =
        std::abs(actual[i / 12].rows[i / 4 % 3][i % 4] - entry(i / 12, i / 4 % 3, i % 4));
    worst = std::isnan(off) ? INFINITY : std::max(worst, off);
  }
  return worst;
}

double difference(std::span<const Mat3x4> actual, std::span<const Mat3x4> expected) {
  return gap(actual, [&](auto joint, auto row, auto at) { return expected[joint].rows[row][at]; });
}

using IkKernels = SimdTest;
OSTEON_ON_EVERY_SIMD(IkKernels);

TEST_P(IkKernels, AgreeWithTheReferenceAndTheScalarOnes) {
  for (std::uint32_t seed = 1; seed <= 48; ++seed) {
    Random random(seed);
    const RawCharacter rig = random_line(random, static_cast<Scales>(seed % 4), seed % 3 == 0);
    const Baked baked(rig);
    for (std::uint32_t trial = 0; trial < 10; ++trial) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", trial " << trial);
      const Request request(random, rig, baked.asset, 10 * seed + trial);
      reference::Ik expected(request.posed, baked.asset.skeleton().rest_transforms());
      expected.two_bone(request.leg);
      expected.look_at(request.gaze);
      const auto entry = [&](auto joint, auto row, auto at) {
        return expected.posed().model[joint][row][at];
      };

      Frame called = request.by_calls(GetParam());
      Frame listed(baked.asset, GetParam());
      ASSERT_TRUE(succeeds(run_ops(request.ops, listed)));
      EXPECT_LT(gap(called.model, entry), 2e-4);
      EXPECT_LT(gap(listed.model, entry), 2e-4);
      EXPECT_LT(difference(called.model, request.by_calls(Simd::kScalar).model), 2e-4);
      EXPECT_EQ(called.update_matrices().model, listed.model);
    }
  }
}

TEST_P(IkKernels, GiveACrowdsMemberTheBitsThatItHasAlone) {
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const RawCharacter rig = random_line(random, static_cast<Scales>(seed % 4), seed == 7);
    const Baked baked(rig);
    RawCharacter stretched = rig;
    stretched.joints[0].rest.scale.x *= 1.2F;
    std::vector<std::unique_ptr<Request>> requests;
    std::vector<CrowdMember> members;
    for (int member = 0; member < 70; ++member) {
      // Most share their joints and scale. Lists differ in length and order, and need not end in
      // IK.
      Request& request = *requests.emplace_back(std::make_unique<Request>(
          random, random.one_in(4) ? stretched : rig, baked.asset, random.one_in(5) ? 2 : 1));
      const PoseOp extra = request.ops[1 + random.below(2)];
      request.ops.resize(1 + random.below(3));
      request.ops.push_back(extra);
      if (random.one_in(5)) {
        request.ops.insert(request.ops.end(), {PoseOp::rest(), PoseOp::overlay(0.5F)});
      }
      members.push_back({request.ops});
    }
    const auto update = [&](std::span<const CrowdMember> some, const Executor& executor) {
      std::vector<Mat3x4> palettes(some.size() * baked.asset.bone_count());
      std::vector<Mat3x4> models(some.size() * rig.joints.size());
      Crowd crowd = Crowd::create(baked.asset, {some.size(), executor, {}, GetParam()}).value();
      const std::size_t allocations = allocation_count();
      const Status status = crowd.update(some, {palettes, models});
      EXPECT_TRUE(executor.thread_count > 1 || allocation_count() == allocations);
      EXPECT_TRUE(succeeds(status));
      return models;
    };
    const std::vector<Mat3x4> together = update(members, {});
    const std::size_t bytes = rig.joints.size() * sizeof(Mat3x4);
    EXPECT_EQ(std::memcmp(together.data(), update(members, thread_executor(3)).data(),
                          members.size() * bytes),
              0);
    for (std::size_t index = 0; index < members.size(); ++index) {
      const std::vector<Mat3x4> alone = update({&members[index], 1}, {});
      ASSERT_EQ(std::memcmp(&together[index * alone.size()], alone.data(), bytes), 0) << index;
      Frame frame(baked.asset, GetParam());
      ASSERT_TRUE(succeeds(run_ops(members[index].ops, frame)));
      ASSERT_LT(difference(alone, frame.model), 2e-4) << index;
    }
  }
}

/// How far the matrices are from those of the pose.
double staleness(Frame& frame) {
  const std::vector<Mat3x4> edited = frame.model;
  return difference(edited, frame.update_matrices().model);
}

TEST_P(IkKernels, GiveTheSameWhenScaleIsOnlyJustUneven) {
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    const RawCharacter rig = random_line(random, static_cast<Scales>(seed % 3), false);
    const Baked baked(rig);
    const Request request(random, rig, baked.asset, seed);
    const Frame even = request.by_calls(GetParam());
    Transform root = request.start.pose.get(0);
    root.scale.x *= 1.00001F;
    request.start.pose.set(0, root);
    EXPECT_LT(difference(request.by_calls(GetParam()).model, even.model), 2e-4) << seed;
  }
}

TEST_P(IkKernels, KeepTheMatricesOfAPoseThatIsFlattenedAslant) {
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    Random random(seed);
    RawCharacter rig = random_line(random, Scales::kNone, false);
    rig.joints[0].rest.scale.z = 0;
    const Baked baked(rig);
    Frame frame = Request(random, rig, baked.asset, seed).by_calls(GetParam());
    EXPECT_LT(staleness(frame), 1e-5) << seed;
  }
}

TEST(IkCalls, KeepTheMatricesOfAPoseThatIsSolvedAgainAndAgain) {
  for (const Scales scales : {Scales::kNone, Scales::kUneven}) {
    Random random(1);
    const RawCharacter rig = random_line(random, scales, false);
    const Baked baked(rig);
    Frame frame(baked.asset);
    const PosedSkeleton posed{baked.asset.skeleton(), frame.pose, frame.update_matrices().model};
    const LookAtLink links[] = {{12, 0.3F}, {14, 0.5F}, {16}};
    for (int step = 0; step < 10000; ++step) {
      const float t = static_cast<float>(step) / 20;
      const Vec3 target{0.3F * std::sin(t), 0.7F, 0.3F * std::cos(t)};
      ASSERT_TRUE(solve_two_bone(posed, {{2, 6, 10}, target, kAxisZ}).ok());
      ASSERT_TRUE(solve_look_at(posed, {links, target + kAxisZ * 3}).ok());
    }
    EXPECT_LT(staleness(frame), 1e-4);
  }
}

TEST_P(IkKernels, SeeFrozenJointsAtRestAndLeaveThem) {
  Random random(1);
  const RawCharacter rig = random_line(random, Scales::kEven, false);
  const Baked baked(rig);
  const Request request(random, rig, baked.asset, 1);
  const JointIndex frozen[] = {8};
  const DetailLevel level{frozen};
  // The ankle and the head are frozen, and so is the joint between them.
  const TwoBoneIk leg{.limb = {2, 4, 8}, .target = {0.2F, 0.5F, 0.1F}};
  const LookAtLink links[] = {{2, 0.5F}, {6, 0.5F}, {12}};
  const LookAtIk gaze{links, {1, 2, 3}};
  const PoseOp ops[] = {request.ops[0], PoseOp::two_bone(leg), PoseOp::look_at(gaze)};
  const CrowdMember member{ops, 1};
  std::vector<Mat3x4> palette(baked.asset.bone_count());
  std::vector<Mat3x4> model(rig.joints.size());
  ASSERT_TRUE(succeeds(Crowd::create(baked.asset, {1, {}, {&level, 1}, GetParam()})
                           .value()
                           .update({&member, 1}, {palette, model})));

  std::vector<float> mask(rig.joints.size());
  ASSERT_TRUE(succeeds(mask_subtree(baked.asset.skeleton(), frozen[0], 1, mask)));
  const PoseOp freeze = PoseOp::overlay(1, mask);
  Frame frame(baked.asset);
  ASSERT_TRUE(succeeds(
      run_ops({{ops[0], PoseOp::rest(), freeze, ops[1], ops[2], PoseOp::rest(), freeze}}, frame)));
  EXPECT_LT(difference(model, frame.model), 1e-5);
}

TEST(IkOps, LeaveNoTraceInTheNextSample) {
  Random random(1);
  RawCharacter rig = random_line(random, Scales::kNone, false);
  rig.clips.push_back({.name = "still", .duration_seconds = 1});
  const Baked baked(rig);
  const Request request(random, rig, baked.asset, 1);
  const TwoBoneIk leg{request.leg.limb, request.leg.target};
  Frame frame(baked.asset);
  const std::vector<Mat3x4> still = frame.sample(0, 0).model;
  ASSERT_TRUE(
      succeeds(solve_two_bone({baked.asset.skeleton(), frame.pose, frame.model}, leg).status()));
  ASSERT_NE(frame.model, still);
  EXPECT_EQ(frame.sample(0, 0).model, still);
  ASSERT_TRUE(
      succeeds(run_ops({{PoseOp::sample(baked.asset.clip(0), 0), PoseOp::two_bone(leg)}}, frame)));
  ASSERT_NE(frame.model, still);
  EXPECT_EQ(frame.sample(0, 0).model, still);
}

TEST(IkOps, FailAsTheSolversDoAndWriteNothing) {
  const Baked baked(arm());
  Frame frame(baked.asset);
  const std::vector<Mat3x4> before = frame.update_matrices().model;
  const PosedSkeleton posed{baked.asset.skeleton(), frame.pose, frame.model};
  const auto expect_failure = [&](const PoseOp& op, const Status& expected) {
    const Status status = run_ops({{PoseOp::rest(), op}}, frame);
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
    EXPECT_STREQ(status.message, expected.message);
    EXPECT_EQ(frame.model, before);
  };
  for (const TwoBoneIk& ik : {TwoBoneIk{}, TwoBoneIk{{1, 0, 2}}, TwoBoneIk{{0, 1, 2}, {NAN, 0, 0}},
                              TwoBoneIk{.limb = {0, 1, 2}, .end_rotation = Quat{0, 0, 0, 2}}}) {
    expect_failure(PoseOp::two_bone(ik), solve_two_bone(posed, ik).status());
  }
  const LookAtLink links[] = {{0}, {1, 2}};
  for (const LookAtIk& ik :
       {LookAtIk{}, LookAtIk{links}, LookAtIk{.links = {links, 1}, .weight = -1}}) {
    expect_failure(PoseOp::look_at(ik), solve_look_at(posed, ik));
  }
  const LookAtIk gaze{{links, 1}};
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, run_ops({{PoseOp::look_at(gaze)}}, frame)));
  EXPECT_TRUE(fails_with(
      Code::kUnsupported,
      solve_look_at({posed.skeleton, posed.pose, posed.model, static_cast<Simd>(99)}, gaze)));
}

}  // namespace
}  // namespace osteon::test::ik_kernels
