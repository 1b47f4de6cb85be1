#include "osteon/ik.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "osteon/spring.hpp"
#include "osteon/vector_math.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"

namespace osteon::test::solvers {
namespace {

// Every rig here is a pelvis, then a limb with a twist joint in each bone, then a toe.
constexpr JointIndex kPelvis = 0;
constexpr JointIndex kHip = 1;
constexpr JointIndex kKnee = 3;
constexpr JointIndex kAnkle = 5;
constexpr JointIndex kToe = 6;
constexpr Limb kLimb{kHip, kKnee, kAnkle};
constexpr std::array kJoints{kHip, kKnee, kAnkle};
constexpr float kRadian = 180 / std::numbers::pi_v<float>;

/// A hip 1 m up and an ankle 0.1 m up, with the knee forward along z by `bend`.
RawCharacter leg(float bend = 0.02F) {
  const Transform thigh{.translation = {0, -0.25F, bend / 2}};
  const Transform shin{.translation = {0, -0.2F, -bend / 2}};
  return {.joints = {{"pelvis", kNoJoint, {.translation = {0, 1, 0}}},
                     {"hip", 0},
                     {"twist", 1, thigh},
                     {"knee", 2, thigh},
                     {"twist", 3, shin},
                     {"ankle", 4, shin},
                     {"toe", 5, {.translation = {0, -0.1F, 0.1F}}}}};
}

enum class Shape { kBent, kStraight, kMirrored, kZeroLength, kZeroScale };

RawCharacter random_leg(Random& random, Shape shape) {
  RawCharacter rig = leg(0);
  for (RawJoint& joint : rig.joints) {
    joint.inherit = static_cast<Inherit>(random.below(3));
    if (shape != Shape::kStraight) {
      const float size = random.between(0.8F, 1.2F);
      joint.rest = {random.vector(0.25F), random.rotation(), {size, size, size}};
    }
    if (shape == Shape::kMirrored && random.one_in(2)) {
      joint.rest.scale.x *= -1;
    } else if (shape == Shape::kZeroLength && !random.one_in(3)) {
      joint.rest.translation = {};
    } else if (shape == Shape::kZeroScale && random.one_in(3)) {
      joint.rest.scale = {};
    }
  }
  return rig;
}

struct Subject {
  explicit Subject(const RawCharacter& source)
      : rig(source), baked(source), character(Character::create(baked.asset).value()) {}

  PosedSkeleton fresh() {
    for (JointIndex joint = 0; joint < character.pose().joint_count(); ++joint) {
      character.pose().set(joint, rig.joints[joint].rest);
    }
    character.update_matrices();
    return character.posed();
  }
  Vec3 at(JointIndex joint) const { return character.model_matrices()[joint].translation(); }
  float span(JointIndex a, JointIndex b) const { return length(at(a) - at(b)); }

  /// The matrices must be those that the reference gives for the pose, which rules out NaN too.
  testing::AssertionResult is_up_to_date() const {
    RawCharacter posed = rig;
    for (JointIndex joint = 0; joint < character.pose().joint_count(); ++joint) {
      posed.joints[joint].rest = character.pose().get(joint);
    }
    const reference::Posed expected = reference::pose(posed);
    for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
      for (int i = 0; i < 12; ++i) {
        if (!(std::abs(character.model_matrices()[joint].rows[i / 4][i % 4] -
                       expected.model[joint][i / 4][i % 4]) < 3e-5)) {
          return testing::AssertionFailure() << "joint " << joint << ", entry " << i;
        }
      }
    }
    return testing::AssertionSuccess();
  }

  RawCharacter rig;
  Baked baked;
  Character character;
};

Status stand_on(const PosedSkeleton& posed, Ground ground, float weight = 1,
                std::span<FootState> state = {}) {
  const Leg legs[] = {{kLimb}};
  const auto find = [](void* context, std::size_t, const Vec3&) {
    return std::optional(*static_cast<Ground*>(context));
  };
  return place_feet(posed,
                    {.pelvis = kPelvis,
                     .legs = legs,
                     .find_ground = find,
                     .context = &ground,
                     .step_seconds = 0.01F,
                     .weight = weight},
                    state);
}

/// Runs one solver of each kind towards a point.
struct Solver {
  const char* name;
  Status (*run)(const PosedSkeleton& posed, const Vec3& target, float weight);
};

constexpr Solver kSolvers[] = {
    {"two-bone",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       return solve_two_bone(posed, {.limb = kLimb, .target = target, .weight = weight}).status();
     }},
    {"two-bone with a pole",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       return solve_two_bone(posed, {kLimb, target, Vec3{0, 1, 2}, 0.1F, true, weight}).status();
     }},
    {"free chain",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       const ChainLink links[] = {{kHip}, {kKnee}};
       return solve_chain(posed,
                          {.links = links, .end = kAnkle, .target = target, .weight = weight})
           .status();
     }},
    {"limited chain",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       const ChainLink links[] = {{kHip, JointLimit::cone(kAxisY, 1.5F, 0.5F)},
                                  {kKnee, JointLimit::hinge(kAxisX, 0, 2.6F)}};
       return solve_chain(posed,
                          {.links = links, .end = kAnkle, .target = target, .weight = weight})
           .status();
     }},
    {"look-at",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       const LookAtLink links[] = {{kHip, 0.3F, 0.5F}, {kKnee, 0.5F, 0.5F}, {kAnkle}};
       return solve_look_at(posed, {.links = links, .target = target + kAxisZ, .weight = weight});
     }},
    {"feet",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       return stand_on(posed, {target, {target.x, 1, target.z}}, weight);
     }},
    {"springs",
     [](const PosedSkeleton& posed, const Vec3& target, float weight) {
       std::array<SpringState, 3> state;
       return update_springs(posed, {.joints = kJoints, .wind = target * 100, .weight = weight}, {},
                             0.1F, state);
     }},
};

TEST(UpdateBelow, RecomputesTheJointsBelowAndNoOthers) {
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Subject subject(random_rig(random, {.joints = 2 * seed}));
    const PosedSkeleton posed = subject.fresh();
    const auto top = static_cast<JointIndex>(random.below(seed));
    posed.pose.set(top, random.transform());
    ASSERT_TRUE(succeeds(update_below(posed, top)));
    ASSERT_TRUE(subject.is_up_to_date());

    const Mat3x4 mark = to_matrix({.translation = {7, 7, 7}});
    std::fill(posed.model.begin(), posed.model.end(), mark);
    ASSERT_TRUE(succeeds(update_below(posed, top)));
    std::vector<bool> below(posed.model.size());
    for (std::size_t joint = 0; joint < below.size(); ++joint) {
      const JointIndex parent = subject.rig.joints[joint].parent;
      below[joint] = joint == top || (parent != kNoJoint && below[parent]);
      ASSERT_EQ(posed.model[joint] != mark, below[joint]);
    }
  }
}

TEST(TwoBone, ReachesEveryReachableTargetWithinATenthOfAMillimetre) {
  for (std::uint32_t seed = 1; seed <= 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Subject subject(random_leg(random, static_cast<Shape>(seed % 4)));
    const float farthest = subject.span(kHip, kKnee) + subject.span(kKnee, kAnkle);
    const float nearest = std::abs(subject.span(kHip, kKnee) - subject.span(kKnee, kAnkle));
    const Vec3 along = normalize_or(subject.at(kAnkle) - subject.at(kHip), kAxisX);
    for (int trial = 0; trial < 60; ++trial) {
      const float distance =
          std::clamp(random.between(nearest - 0.1F, farthest + 0.1F), nearest, farthest);
      const Vec3 direction = trial < 10 ? along * (trial < 5 ? 1.0F : -1.0F) : random.direction();
      TwoBoneIk ik{kLimb, subject.at(kHip) + direction * distance};
      if (random.one_in(2)) {
        ik.pole = random.one_in(8) ? ik.target : random.vector(2);
      }
      const IkReach reach = solve_two_bone(subject.fresh(), ik).value();
      ASSERT_LT(length(subject.at(kAnkle) - ik.target), 1e-4F) << trial;
      ASSERT_TRUE(reach.reached) << trial;
    }
  }
}

TEST(TwoBone, ReachesUnderNonUniformScale) {
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    RawCharacter rig = leg();
    for (RawJoint& joint : rig.joints) {
      joint.inherit = static_cast<Inherit>(random.below(3));
      joint.rest.scale = Vec3{1, 1, 1} + random.vector(0.08F);
    }
    Subject subject(rig);
    const Vec3 target = subject.at(kHip) + random.direction() * random.between(0.3F, 0.65F);
    ASSERT_LT(solve_two_bone(subject.fresh(), {kLimb, target}).value().distance, 1e-4F) << seed;
  }
}

TEST(TwoBone, PointsAtATargetOutOfReachAndSaysSo) {
  Subject subject(leg(0));
  const IkReach reach = solve_two_bone(subject.fresh(), {kLimb, {3, 1, 4}}).value();
  EXPECT_FALSE(reach.reached);
  EXPECT_NEAR(reach.distance, 4.1, 1e-5);
  EXPECT_TRUE(is_near(subject.at(kKnee), {0.3, 1, 0.4}));
  EXPECT_TRUE(is_near(subject.at(kAnkle), {0.54, 1, 0.72}));
}

TEST(TwoBone, PoleAndHingeChooseTheKneesSideInAMirrorToo) {
  for (const float side : {1.0F, -1.0F}) {
    RawCharacter rig = leg(0);
    rig.joints[kHip].rest.scale.x = side;
    Subject subject(rig);
    // The thigh, the shin and the distance make a 3-4-5 triangle.
    TwoBoneIk ik{{kHip, kKnee, kAnkle, kAxisX}, {0, 0.7F, 0}};
    ASSERT_TRUE(solve_two_bone(subject.fresh(), ik).value().reached);
    EXPECT_TRUE(is_near(subject.at(kKnee), {0, 0.7, 0.4}));
    ik.pole = {-5, 0, 0};
    ik.keep_end_rotation = true;
    ASSERT_TRUE(solve_two_bone(subject.fresh(), ik).value().reached);
    EXPECT_TRUE(is_near(subject.at(kKnee), {-0.4, 0.7, 0}));
    EXPECT_TRUE(is_near(subject.at(kToe), {0, 0.6, 0.1}));
  }
}

TEST(TwoBone, LeavesABentLimbThatIsOnItsTargetAlone) {
  // The rest pose bends about x, and the pose about z.
  Subject subject(leg());
  for (const double degrees : {20, 66, 150}) {
    const PosedSkeleton posed = subject.fresh();
    posed.pose.set(kKnee, {subject.rig.joints[kKnee].rest.translation, turn(kAxisZ, degrees)});
    subject.character.update_matrices();
    const Vec3 knee = subject.at(kKnee);
    ASSERT_TRUE(solve_two_bone(posed, {kLimb, subject.at(kAnkle)}).ok());
    EXPECT_LT(distance(subject.at(kKnee), knee), 1e-5) << degrees;
  }
}

TEST(TwoBone, SoftnessLagsOnlyNearFullReach) {
  Subject subject(leg(0));
  TwoBoneIk ik{.limb = kLimb, .target = {0, 0.2F, 0}, .softness = 0.1F};
  EXPECT_TRUE(solve_two_bone(subject.fresh(), ik).value().reached);
  ik.target.y = 0.1F;
  EXPECT_NEAR(solve_two_bone(subject.fresh(), ik).value().distance, 0.045, 1e-5);
}

TEST(Solvers, KeepBoneLengthsAndStayFiniteOnEveryShapeOfLimb) {
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    Subject subject(random_leg(random, static_cast<Shape>(seed % 5)));
    const Vec3 hip = subject.at(kHip);
    const std::array lengths{subject.span(kHip, kKnee), subject.span(kKnee, kAnkle),
                             subject.span(kAnkle, kToe)};
    for (const Vec3& target : {hip, subject.at(kAnkle), hip * 2 - subject.at(kAnkle),
                               hip + random.vector(0.5F), random.vector(1000)}) {
      for (const Solver& solver : kSolvers) {
        SCOPED_TRACE(testing::Message() << solver.name << ", seed " << seed);
        ASSERT_TRUE(succeeds(
            solver.run(subject.fresh(), target, random.one_in(2) ? 1 : random.between(0, 1))));
        ASSERT_TRUE(subject.is_up_to_date());
        ASSERT_NEAR(subject.span(kHip, kKnee), lengths[0], 1e-5);
        ASSERT_NEAR(subject.span(kKnee, kAnkle), lengths[1], 1e-5);
        ASSERT_NEAR(subject.span(kAnkle, kToe), lengths[2], 1e-5);
      }
    }
  }
}

TEST(Solvers, NeverFlipAKneeAlongASmoothPath) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    RawCharacter rig = leg(seed % 2 == 0 ? 0 : 0.05F);
    rig.joints[kPelvis].rest.scale.x = seed % 4 < 2 ? 1 : -1;
    Subject subject(rig);
    const Vec3 phase = random.vector(3);
    for (const Solver& solver : kSolvers) {
      Vec3 last;
      // The target goes in and out of reach, by under 1 cm a step. A flip would be tens of cm.
      for (int step = 0; step < 600; ++step) {
        const float t = static_cast<float>(step) / 100;
        const Vec3 target{0.5F * std::sin(t + phase.x), 0.3F + 0.35F * std::sin(2 * t + phase.y),
                          0.4F * std::sin(t + phase.z)};
        ASSERT_TRUE(succeeds(solver.run(subject.fresh(), target, 1)));
        ASSERT_TRUE(step == 0 || length(subject.at(kKnee) - last) < 0.06F)
            << solver.name << ", seed " << seed << ", step " << step << ": "
            << length(subject.at(kKnee) - last);
        last = subject.at(kKnee);
      }
    }
  }
}

TEST(Solvers, FadeWithWeightAndAllocateNothing) {
  Subject subject(leg());
  const Vec3 toe = subject.at(kToe);
  for (const Solver& solver : kSolvers) {
    std::array<float, 3> moved{};
    const std::size_t allocations = allocation_count();
    for (std::size_t half = 0; half < 3; ++half) {
      ASSERT_TRUE(
          solver.run(subject.fresh(), {0.3F, 0.4F, 0.2F}, static_cast<float>(half) / 2).ok());
      moved[half] = length(subject.at(kToe) - toe);
    }
    EXPECT_EQ(allocation_count(), allocations) << solver.name;
    EXPECT_EQ(moved[0], 0) << solver.name;
    EXPECT_NEAR(moved[1] / moved[2], 0.5, 0.2) << solver.name;
  }
}

TEST(Solvers, RefuseBadArguments) {
  Subject subject(leg());
  Subject other(arm());
  const PosedSkeleton posed = subject.fresh();
  for (const Solver& solver : kSolvers) {
    SCOPED_TRACE(solver.name);
    EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                           solver.run(posed, {}, std::numeric_limits<float>::quiet_NaN())));
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, solver.run(other.fresh(), {}, 1)));
    EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                           solver.run({posed.skeleton, posed.pose, posed.model.first(3)}, {}, 1)));
    EXPECT_TRUE(
        fails_with(Code::kSkeletonMismatch,
                   solver.run({posed.skeleton, other.character.pose(), posed.model}, {}, 1)));
  }
  EXPECT_TRUE(
      fails_with(Code::kInvalidArgument, solve_two_bone(posed, {{kKnee, kHip, kAnkle}}).status()));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                         solve_two_bone(posed, {kLimb, {INFINITY, 0, 0}}).status()));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, update_springs(posed, {kJoints}, {}, 0, {})));
  EXPECT_TRUE(is_near(subject.at(kAnkle), {0, 0.1, 0}));
}

TEST(LookAt, PutsTheTargetOnTheLineOfSightWithinItsLimits) {
  Subject subject(leg());
  LookAtLink links[] = {{kKnee, 0.4F}, {kAnkle}};
  const LookAtIk ik{.links = links, .target = {2, 1, 1}, .eye = {0, 0.1F, 0.05F}};
  const Mat3x4& head = subject.character.model_matrices()[kAnkle];
  ASSERT_TRUE(succeeds(solve_look_at(subject.fresh(), ik)));
  EXPECT_LT(length(normalize_or(ik.target - transform_point(head, ik.eye), {}) - column(head, 2)),
            1e-5);

  ASSERT_TRUE(
      succeeds(solve_look_at(subject.fresh(), {.links = {&links[1], 1}, .target = ik.target})));
  EXPECT_NEAR(column(head, 0).y, 0, 1e-5) << "the head must stay level";

  links[1].max_radians = 20 / kRadian;
  ASSERT_TRUE(
      succeeds(solve_look_at(subject.fresh(), {.links = {&links[1], 1}, .target = {5, 0.1F, 0}})));
  EXPECT_TRUE(is_near(column(head, 2), {0.3420201, 0, 0.9396926}));
}

TEST(Chain, ReachesWhatItsLimitsAllowAndObeysThem) {
  Subject subject(leg(0));
  const ChainLink links[] = {{kHip, JointLimit::cone(kAxisY, 60 / kRadian, 30 / kRadian)},
                             {kKnee, JointLimit::hinge(kAxisX, 0, 120 / kRadian)},
                             {kAnkle, JointLimit::hinge(kAxisX, -30 / kRadian, 30 / kRadian)}};
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    // Even trials aim where a pose within the limits puts the toe.
    const PosedSkeleton posed = subject.fresh();
    const Quat sideways = turn(kAxisZ, random.between(-30, 30));
    posed.pose.set(kHip, {.rotation = turn(kAxisX, random.between(-40, 40)) * sideways});
    posed.pose.set(
        kKnee, {subject.rig.joints[kKnee].rest.translation, turn(kAxisX, random.between(0, 110))});
    subject.character.update_matrices();
    const Vec3 target = trial % 2 == 0 ? subject.at(kToe) : random.vector(2);
    const IkReach reach = solve_chain(subject.fresh(), {links, kToe, target}).value();
    EXPECT_TRUE(trial % 2 == 1 || reach.distance < 1e-3F) << trial << ": " << reach.distance;

    ASSERT_GE(rotate(posed.pose.get(kHip).rotation, kAxisY).y, 0.5F - 1e-5F);
    const Quat knee = posed.pose.get(kKnee).rotation;
    ASSERT_NEAR(std::hypot(knee.y, knee.z), 0, 1e-5);
    ASSERT_NEAR(2 * std::atan(knee.x / knee.w) * kRadian, 60, 60.001);
  }
}

TEST(Feet, StandOnASlopeAndDropThePelvis) {
  Subject subject(leg());
  ASSERT_TRUE(succeeds(stand_on(subject.fresh(), {{0, -0.2F, 0}, {0, 0.8F, -0.6F}})));
  EXPECT_TRUE(is_near(subject.at(kPelvis), {0, 0.825, 0}));
  EXPECT_TRUE(is_near(subject.at(kAnkle), {0, -0.075, 0}));
  // The toe is on the slope, which rises by 3 in 4.
  EXPECT_TRUE(is_near(subject.at(kToe), {0, -0.095, 0.14}));
}

TEST(Feet, BendTheUphillKneeForwardWhereverTheCharacterStands) {
  RawCharacter rig = leg();
  constexpr JointIndex kOther = kToe;
  for (JointIndex joint = kHip; joint <= kToe; ++joint) {
    RawJoint copy = rig.joints[joint];
    copy.parent = joint == kHip ? kPelvis : static_cast<JointIndex>(copy.parent + kOther);
    rig.joints.push_back(copy);
  }
  rig.joints[kHip + kOther].rest = {.translation = {0.2F, 0, 0}, .scale = {-1, 1, 1}};
  Subject subject(rig);
  const Leg legs[] = {{kLimb}, {{kHip + kOther, kKnee + kOther, kAnkle + kOther}}};
  // Turned and doubled in size, the character has its second foot at z = -0.4, on a ledge.
  const auto find = [](void* ledge, std::size_t, const Vec3& ankle) {
    return std::optional(
        Ground{{ankle.x, ankle.z < -0.3F ? *static_cast<float*>(ledge) : 4.8F, ankle.z}});
  };
  for (int step = 0; step <= 100; ++step) {
    const double rise = 0.005 * step;
    auto ledge = static_cast<float>(4.8 + 2 * rise);
    ASSERT_TRUE(succeeds(place_feet(
        subject.fresh(), {kPelvis, legs, {{9, 5, 0}, turn(kAxisY, 90), {2, 2, 2}}, find, &ledge})));
    ASSERT_TRUE(is_near(subject.at(kPelvis), {0, 0.9, 0}));
    ASSERT_TRUE(is_near(subject.at(kAnkle), {0, 0, 0}));
    ASSERT_TRUE(is_near(subject.at(kToe + kOther), {0.2, rise - 0.1, 0.1}));
    ASSERT_GT(subject.at(kKnee + kOther).z, 0.019F);
  }
}

TEST(Feet, EaseOntoAStep) {
  Subject subject(leg());
  std::array<FootState, 1> state;
  ASSERT_TRUE(succeeds(stand_on(subject.fresh(), {}, 1, state)));
  ASSERT_TRUE(succeeds(stand_on(subject.fresh(), {{0, 0.2F, 0}}, 1, state)));
  EXPECT_TRUE(is_near(subject.at(kAnkle), {0, 0.125, 0}));
}

/// Where the ankle is at each tenth of a second, while the character sways and then stops.
std::vector<Vec3> swing(int frames_a_second, const SpringChain& chain, float origin = 0) {
  Subject subject(leg());
  std::array<SpringState, 3> state;
  std::vector<Vec3> path;
  for (int frame = 0; frame <= 6 * frames_a_second; ++frame) {
    const float step = 1 / static_cast<float>(frames_a_second);
    const float x = 0.3F * (1 - std::cos(std::min(static_cast<float>(frame) * step, 2.0F) *
                                         std::numbers::pi_v<float>));
    EXPECT_TRUE(
        update_springs(subject.fresh(), chain, {.translation = {origin + x, 0, 0}}, step, state)
            .ok());
    if (frame * 10 % frames_a_second == 0) {
      path.push_back(subject.at(kAnkle));
    }
  }
  return path;
}

TEST(Springs, TrailTheCharacterAndSettleAlikeAtAnyFrameRate) {
  const SpringChain chain{.joints = kJoints, .frequency_hz = 1.5F, .damping = 0.5F};
  const std::vector<Vec3> expected = swing(60, chain);
  EXPECT_LT(expected[3].x, -0.05F);
  EXPECT_TRUE(is_near(expected.back(), {0, 0.1, 0}, 1e-3));
  for (const int rate : {20, 30, 90, 250, 1000}) {
    const std::vector<Vec3> path = swing(rate, chain, rate == 90 ? 1000 : 0);
    for (std::size_t index = 0; index < path.size(); ++index) {
      ASSERT_LT(length(path[index] - expected.at(index)), 0.005F)
          << rate << " Hz, sample " << index;
    }
  }
}

TEST(Springs, StayStableWhenStiffAndHangWithGravityWhenSlack) {
  for (const int rate : {1, 10, 500}) {
    EXPECT_TRUE(is_near(swing(rate, {.joints = kJoints, .frequency_hz = 1000, .damping = 0}).back(),
                        {0, 0.1, 0}, 1e-4));
  }
  const Vec3 hanging =
      swing(30, {.joints = kJoints, .frequency_hz = 0, .drag = 5, .gravity = {6, -8, 0}}).back();
  EXPECT_TRUE(is_near(hanging, {0.54, 0.28, 0}, 2e-3));
}

}  // namespace
}  // namespace osteon::test::solvers
