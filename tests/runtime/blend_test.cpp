#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// A joint in double precision: rotation x, y, z and w, translation, scale.
using JointValues = std::array<double, 10>;

JointValues values_of(const Transform& joint) {
  const auto& [t, q, s] = joint;
  return {q.x, q.y, q.z, q.w, t.x, t.y, t.z, s.x, s.y, s.z};
}

double rotation_dot(const JointValues& a, const JointValues& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// The rotation of `expected` may have any length and either sign.
void expect_joint(const Transform& joint, const JointValues& expected) {
  const JointValues actual = values_of(joint);
  const double length =
      std::copysign(std::sqrt(rotation_dot(expected, expected)), rotation_dot(actual, expected));
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_NEAR(actual[i], expected[i] / (i < 4 ? length : 1), 3e-6) << "value " << i;
  }
}

JointValues added(const JointValues& a, JointValues b, double weight) {
  const double sine = std::hypot(b[0], b[1], b[2]);
  const double half = std::atan2(sine, std::abs(b[3])) * weight;
  const double factor = sine > 0 ? std::sin(half) / std::copysign(sine, b[3]) : 0;
  const double x = b[0] * factor;
  const double y = b[1] * factor;
  const double z = b[2] * factor;
  const double w = std::cos(half);
  JointValues sum = {
      a[3] * x + a[0] * w + a[1] * z - a[2] * y, a[3] * y + a[1] * w + a[2] * x - a[0] * z,
      a[3] * z + a[2] * w + a[0] * y - a[1] * x, a[3] * w - a[0] * x - a[1] * y - a[2] * z};
  for (std::size_t i = 4; i < 7; ++i) {
    sum[i] = a[i] + b[i] * weight;
    sum[i + 3] = a[i + 3] * (1 + (b[i + 3] - 1) * weight);
  }
  return sum;
}

double weight_at(const WeightedPose& layer, std::size_t index) {
  if (layer.mask.empty()) {
    return layer.weight;
  }
  return index < layer.mask.size() ? double{layer.weight} * layer.mask[index] : 0;
}

std::vector<double> shares_at(std::span<const WeightedPose> layers, std::size_t index) {
  std::vector<double> shares(layers.size());
  double total = 0;
  for (const WeightedPose& layer : layers) {
    total += weight_at(layer, index);
  }
  shares[0] = 1;
  for (std::size_t i = 0; total > 0 && i < layers.size(); ++i) {
    shares[i] = weight_at(layers[i], index) / total;
  }
  return shares;
}

void expect_average(const ConstPoseView& pose, std::span<const WeightedPose> layers) {
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(pose.joint_count()); ++joint) {
    const std::vector<double> shares = shares_at(layers, joint);
    JointValues sum{};
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const JointValues next = values_of(layers[layer].pose.get(joint));
      const double sign = rotation_dot(next, values_of(layers[0].pose.get(joint))) < 0 ? -1 : 1;
      for (std::size_t i = 0; i < sum.size(); ++i) {
        sum[i] += next[i] * shares[layer] * (i < 4 ? sign : 1);
      }
    }
    expect_joint(pose.get(joint), sum);
  }
  for (std::size_t channel = 0; channel < pose.channels().size(); ++channel) {
    const std::vector<double> shares = shares_at(layers, pose.joint_count() + channel);
    double sum = 0;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      sum += layers[layer].pose.channels()[channel] * shares[layer];
    }
    ASSERT_NEAR(pose.channels()[channel], sum, 3e-6);
  }
}

bool same_pose(const ConstPoseView& a, const ConstPoseView& b) {
  bool same = std::equal(a.channels().begin(), a.channels().end(), b.channels().begin());
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(a.joint_count()); ++joint) {
    same = same && a.get(joint) == b.get(joint);
  }
  return same;
}

/// A seeded rig, and poses and masks that last as long as it does.
struct PoseSource {
  explicit PoseSource(std::uint32_t seed, RigShape shape = {})
      : random(seed), baked(random_rig(random, shape)), skeleton(baked.asset.skeleton()) {}

  /// Any two rotations are under 180 degrees apart, so that an average has one answer.
  PoseView pose() {
    const PoseView made = poses.emplace_back(Pose::create(skeleton).value());
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(made.joint_count()); ++joint) {
      const Quat q = random.rotation(85);
      made.set(joint, {random.vector(1), random.one_in(2) ? q : negated(q), random.scale()});
    }
    for (float& channel : made.channels()) {
      channel = random.between(-1, 1);
    }
    return made;
  }

  PoseView copy(const ConstPoseView& source) {
    const PoseView made = pose();
    EXPECT_TRUE(made.copy_from(source).ok());
    return made;
  }

  /// Kinds 0, 1 and 2 are empty, for joints, and for joints and channels.
  Mask mask(std::uint32_t kind) {
    const std::size_t sizes[] = {0, skeleton.joint_count(),
                                 skeleton.joint_count() + skeleton.channel_count()};
    std::vector<float>& made = masks.emplace_back(sizes[kind]);
    for (float& factor : made) {
      factor = std::clamp(random.between(-0.5F, 1.5F), 0.0F, 1.0F);
    }
    return made;
  }

  Random random;
  Baked baked;
  Skeleton skeleton;
  std::vector<Pose> poses;
  std::vector<std::vector<float>> masks;
};

using Blending = SimdTest;
OSTEON_ON_EVERY_SIMD(Blending);

TEST_P(Blending, AveragesAnyNumberOfLayersAlsoInPlace) {
  for (std::uint32_t seed = 1; seed <= 70; ++seed) {
    SCOPED_TRACE(seed);
    PoseSource source(seed, {.joints = 1 + seed % 27, .channels = seed % 11});
    std::vector<WeightedPose> layers(1 + seed % 10);
    for (WeightedPose& layer : layers) {
      layer = {source.pose(), std::max(source.random.between(-1, 4), 0.0F),
               source.mask(seed % 3 == 0 ? 0 : source.random.below(3))};
    }
    const PoseView pose = source.pose();
    ASSERT_TRUE(succeeds(blend(layers, pose, GetParam())));
    ASSERT_NO_FATAL_FAILURE(expect_average(pose, layers));

    WeightedPose& aliased = layers[source.random.below(layers.size())];
    const PoseView in_place = source.copy(aliased.pose);
    aliased.pose = in_place;
    ASSERT_TRUE(succeeds(blend(layers, in_place, GetParam())));
    EXPECT_TRUE(same_pose(in_place, pose));
  }
}

TEST_P(Blending, OverlaysAndAddsByWeightTimesMask) {
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    PoseSource source(seed, {.joints = seed, .channels = seed % 11});
    const PoseView base = source.pose();
    WeightedPose layer{source.pose(), source.random.between(0, 1), source.mask(seed % 3)};
    std::vector<float> rest(seed + seed % 11);
    for (std::size_t i = 0; i < rest.size(); ++i) {
      rest[i] = static_cast<float>(1 - weight_at(layer, i));
    }
    const PoseView mixed = source.copy(base);
    ASSERT_TRUE(succeeds(overlay(layer, mixed, GetParam())));
    ASSERT_NO_FATAL_FAILURE(expect_average(mixed, std::array{WeightedPose{base, 1, rest}, layer}));

    layer.weight = source.random.between(-2, 2);
    const PoseView sum = source.copy(base);
    ASSERT_TRUE(succeeds(add(layer, sum, GetParam())));
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(seed); ++joint) {
      expect_joint(sum.get(joint),
                   added(values_of(base.get(joint)), values_of(layer.pose.get(joint)),
                         weight_at(layer, joint)));
    }
    for (std::size_t i = 0; i < sum.channels().size(); ++i) {
      ASSERT_NEAR(sum.channels()[i],
                  base.channels()[i] + layer.pose.channels()[i] * weight_at(layer, seed + i), 1e-6);
    }
  }
}

TEST_P(Blending, AddsSmallAndLargeTurnsOnLongSkeletons) {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    PoseSource source(seed, {.joints = 120 + 13 * seed, .channels = 25 * seed});
    const PoseView base = source.pose();
    const PoseView delta = source.pose();
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(base.joint_count()); ++joint) {
      const Quat q = source.random.rotation(joint < 64 ? 62 : 180);
      delta.set(joint, {.rotation = source.random.one_in(2) ? q : negated(q)});
    }
    const WeightedPose layer{
        delta, seed < 4 ? 1 : source.random.between(-1, 1) * (seed < 10 ? 1.0F : 4.0F),
        source.mask(seed % 3)};
    const PoseView sum = source.copy(base);
    ASSERT_TRUE(succeeds(add(layer, sum, GetParam())));
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(base.joint_count()); ++joint) {
      expect_joint(sum.get(joint), added(values_of(base.get(joint)), values_of(delta.get(joint)),
                                         weight_at(layer, joint)));
    }
  }
}

TEST_P(Blending, AveragesLongSkeletonsWithManyChannels) {
  for (std::uint32_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    PoseSource source(seed, {.joints = 43 * seed - 1, .channels = 50 * seed});
    std::vector<WeightedPose> layers(1 + seed);
    for (std::uint32_t index = 0; index < layers.size(); ++index) {
      layers[index] = {source.pose(), source.random.between(0, 4), source.mask((seed + index) % 3)};
    }
    const PoseView pose = source.pose();
    ASSERT_TRUE(succeeds(blend(layers, pose, GetParam())));
    ASSERT_NO_FATAL_FAILURE(expect_average(pose, layers));
  }
}

TEST_P(Blending, RotationsTakeTheShorterWay) {
  PoseSource source(1);
  const PoseView left = source.pose();
  const PoseView right = source.pose();
  left.set(0, {.rotation = turn(kAxisY, 170)});
  right.set(0, {.rotation = turn(kAxisY, -170)});
  const WeightedPose layers[] = {{left}, {right}, {right}, {left}};
  for (const std::size_t count : {2, 4}) {
    const PoseView pose = source.pose();
    ASSERT_TRUE(succeeds(blend({layers, count}, pose, GetParam())));
    expect_joint(pose.get(0), values_of({.rotation = turn(kAxisY, 180)}));
  }
}

TEST_P(Blending, ADeltaLeadsFromItsReferenceAndAppliesAfterTheBase) {
  PoseSource source(2);
  const PoseView reference = source.pose();
  const PoseView target = source.pose();
  reference.set(0, {.rotation = turn(kAxisZ, 90)});
  target.set(0, {.rotation = {-0.5F, 0.5F, 0.5F, 0.5F}});  // 90 degrees about z, times 90 about y.
  const PoseView delta = source.copy(target);
  ASSERT_TRUE(succeeds(subtract(reference, delta, GetParam())));
  expect_joint(delta.get(0), values_of({.rotation = turn(kAxisY, 90)}));

  const PoseView pose = source.copy(reference);
  ASSERT_TRUE(succeeds(add({delta, 0}, pose, GetParam())));
  EXPECT_TRUE(same_pose(pose, reference));
  ASSERT_TRUE(succeeds(add({delta, 1}, pose, GetParam())));
  expect_average(pose, std::array{WeightedPose{target}});

  pose.set(0, {.rotation = turn(kAxisX, 90)});
  ASSERT_TRUE(succeeds(add({delta, 1}, pose, GetParam())));
  expect_joint(pose.get(0), values_of({.rotation = {0.5F, 0.5F, 0.5F, 0.5F}}));
  ASSERT_TRUE(succeeds(add({delta, -1}, pose, GetParam())));
  expect_joint(pose.get(0), values_of({.rotation = turn(kAxisX, 90)}));

  pose.set(1, {.scale = {0, 2, 2}});
  ASSERT_TRUE(succeeds(subtract(pose, pose, GetParam())));
  expect_joint(pose.get(1), values_of({}));
}

TEST_P(Blending, AMaskedLayerAtFullWeightIsExact) {
  PoseSource source(3, {.joints = 29});
  const PoseView base = source.pose();
  const PoseView layer = source.pose();
  const std::span parents = source.skeleton.parents();
  for (JointIndex top = 0; top < 29; ++top) {
    std::vector<float> mask(29);
    ASSERT_TRUE(succeeds(mask_subtree(source.skeleton, top, 1, mask)));
    const PoseView pose = source.copy(base);
    ASSERT_TRUE(succeeds(overlay({layer, 1, mask}, pose, GetParam())));
    std::vector<bool> inside(29);
    for (JointIndex joint = 0; joint < 29; ++joint) {
      inside[joint] = joint == top || (parents[joint] != kNoJoint && inside[parents[joint]]);
      ASSERT_TRUE(pose.get(joint) == (inside[joint] ? layer : base).get(joint));
    }
    EXPECT_EQ(pose.channels()[0], base.channels()[0]);
  }
}

TEST(BlendFailures, LeaveThePoseUntouched) {
  PoseSource source(4);
  PoseSource other(5);
  const PoseView pose = source.pose();
  const PoseView before = source.copy(pose);
  const PoseView layer = source.pose();
  std::vector<float> short_mask(12);
  const auto expect_all_fail = [&](Code code, const WeightedPose& bad, Simd simd = Simd::kBest) {
    EXPECT_TRUE(fails_with(code, blend(std::array{WeightedPose{layer}, bad}, pose, simd)));
    EXPECT_TRUE(fails_with(code, overlay(bad, pose, simd)));
    EXPECT_TRUE(fails_with(code, add(bad, pose, simd)));
  };
  expect_all_fail(Code::kSkeletonMismatch, {other.pose()});
  expect_all_fail(Code::kSkeletonMismatch, {});
  expect_all_fail(Code::kInvalidArgument, {layer, 1, short_mask});
  expect_all_fail(Code::kInvalidArgument, {layer, std::nanf("")});
  expect_all_fail(Code::kInvalidArgument, {layer, std::numeric_limits<float>::infinity()});
  expect_all_fail(Code::kUnsupported, {layer},
                  is_supported(Simd::kNeon) ? Simd::kAvx2 : Simd::kNeon);
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, subtract(other.pose(), pose)));
  for (const Status status : {blend({}, pose), blend(std::array{WeightedPose{layer, -1}}, pose),
                              overlay({layer, -0.1F}, pose), overlay({layer, 1.1F}, pose),
                              mask_subtree(source.skeleton, kNoJoint, 1, short_mask)}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
  }
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, mask_subtree(source.skeleton, 0, 1, short_mask)));
  EXPECT_TRUE(same_pose(pose, before));
}

TEST_P(Blending, AListGivesTheBitsOfTheFunctions) {
  const Simd simd = GetParam();
  PoseSource source(6);
  const PoseView a = source.pose();
  const PoseView b = source.pose();
  const Mask mask = source.mask(2);
  const PoseView delta = source.copy(b);
  const PoseView expected = source.copy(a);
  ASSERT_TRUE(subtract(a, delta, simd).ok() && add({delta, 0.5F, mask}, expected, simd).ok() &&
              overlay({b, 0.25F, mask}, expected, simd).ok());

  // The store overwrites `a` while the bottom of the stack still needs it.
  const PoseOp ops[] = {
      PoseOp::load(a),  PoseOp::load(b),         PoseOp::load(a), PoseOp::subtract(),
      PoseOp::store(a), PoseOp::add(0.5F, mask), PoseOp::load(b), PoseOp::overlay(0.25F, mask)};
  Buffer scratch = Buffer::create(evaluate_scratch_bytes(source.skeleton)).value();
  const PoseView pose = source.pose();
  ASSERT_TRUE(succeeds(evaluate(source.skeleton, ops, scratch.bytes(), pose, simd)));
  EXPECT_TRUE(same_pose(pose, expected));
  EXPECT_TRUE(same_pose(a, delta));
}

TEST(PoseOps, ACharacterRunsAFullStack) {
  const Baked baked(random_character(7), kCoarse);
  std::vector<PoseOp> ops(2 * kMaxPoseStack - 1, PoseOp::overlay(0.75F));
  Frame expected(baked.asset);
  for (std::size_t level = kMaxPoseStack; level-- > 0;) {
    const float time = static_cast<float>(level) / 8;
    ops[level] = PoseOp::sample(baked.asset.clip(0), time);
    Frame below(baked.asset);
    below.sample(0, time);
    ASSERT_TRUE(overlay({expected.pose, level + 1 < kMaxPoseStack ? 0.75F : 0}, below.pose).ok());
    expected = std::move(below);
  }
  Character character = Character::create(baked.asset).value();
  ASSERT_TRUE(succeeds(character.evaluate(ops)));
  EXPECT_TRUE(same_pose(character.pose(), expected.pose));
  EXPECT_TRUE(character.palette().back() == expected.update_matrices().palette.back());
}

TEST(PoseOps, AWrongListWritesNothing) {
  const Baked baked(random_character(8), kCoarse);
  PoseSource source(9);
  const Skeleton skeleton = source.skeleton;
  const PoseView pose = source.pose();
  const PoseView stored = source.copy(pose);
  const PoseView before = source.copy(pose);
  Buffer scratch = Buffer::create(evaluate_scratch_bytes(skeleton) + 4).value();
  const PoseOp load = PoseOp::load(source.pose());
  const auto run = [&](std::vector<PoseOp> ops) {
    ops.insert(ops.begin(), {load, PoseOp::store(stored)});
    return evaluate(skeleton, ops, scratch.bytes(), pose);
  };
  std::vector<PoseOp> too_deep(kMaxPoseStack, load);
  too_deep.resize(2 * kMaxPoseStack, PoseOp::subtract());
  const float short_mask[2] = {};
  Character stranger = Character::create(baked.asset).value();
  for (const Status status :
       {run({load}), run({PoseOp{}}), run({PoseOp::subtract(), load}), run(too_deep),
        run({PoseOp::store(pose)}), run({PoseOp::load(pose), PoseOp::subtract()}),
        run({load, PoseOp::overlay(2)}), run({load, PoseOp::add(1, short_mask)}),
        evaluate(skeleton, {}, scratch.bytes(), pose),
        evaluate(skeleton, {&load, 1}, scratch.bytes().subspan(4), pose),
        stranger.evaluate(std::array{PoseOp::sample(baked.asset.clip(0), std::nanf(""))})}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
  }
  for (const Status status : {run({PoseOp::sample(baked.asset.clip(0), 0), PoseOp::subtract()}),
                              run({PoseOp::store(stranger.pose())}),
                              evaluate(skeleton, {&load, 1}, scratch.bytes(), stranger.pose())}) {
    EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, status));
  }
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         evaluate(skeleton, {&load, 1}, scratch.bytes().subspan(16), pose)));
  EXPECT_TRUE(same_pose(pose, before) && same_pose(stored, before));
}

}  // namespace
}  // namespace osteon::test
