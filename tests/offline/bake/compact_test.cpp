// The compact encoding, from the baker through every kernel.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

#include "compatibility/walker.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/compact_view.hpp"
#include "support/baked.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

namespace osteon::test {
namespace {

constexpr double kBound = 1e-4;

BakeOptions compact(double max_error = kBound) {
  return {.max_error = max_error, .encoding = Encoding::kCompact};
}

void expect_within(double bound, const RawCharacter& raw, const Baked& baked, std::uint32_t clip) {
  EXPECT_LE(baked.asset.clip(clip).measured_error(), bound);
  for (const auto& times : {times_at_240_hz(raw.clips[clip]), times_around_keys(raw.clips[clip])}) {
    const WorstError worst = worst_error(raw, baked.asset, clip, times);
    EXPECT_LE(worst.distance, bound) << raw.clips[clip].name << ": " << worst.where;
  }
}

const format::CompactKeys& keys_of(const Clip& clip) { return Access::data(clip).compact; }

TEST(Compact, HoldsTheBoundOnEveryKernelInUnderHalfTheBytes) {
  const RawCharacter raw = walker();
  const Baked baked(raw, compact());
  const Baked fast(raw, {.max_error = kBound, .encoding = Encoding::kFast});
  for (std::uint32_t clip = 0; clip < 4; ++clip) {
    EXPECT_EQ(baked.asset.clip(clip).encoding(), Encoding::kCompact);
    EXPECT_EQ(baked.asset.clip(clip).name(), raw.clips[clip].name);
    expect_within(kBound, raw, baked, clip);
  }
  EXPECT_LT(baked.asset.clip(0).size_bytes(), fast.asset.clip(0).size_bytes() / 2);
}

TEST(Compact, HoldsTheBoundOnRandomClips) {
  int compact_clips = 0;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const RawCharacter raw =
        random_character(seed, {.joints = 1 + seed % 11, .all_inherit_modes = seed % 2 == 0},
                         {.vertices = 21, .influences = seed % 5});
    const double bound = std::pow(10.0, -3.0 + seed % 2);
    const Baked baked(raw, compact(bound));
    EXPECT_THAT(baked.warnings, testing::IsEmpty());
    expect_within(bound, raw, baked, 0);
    compact_clips += baked.asset.clip(0).encoding() == Encoding::kCompact ? 1 : 0;
  }
  EXPECT_GE(compact_clips, 16);
}

TEST(Compact, AQuickBakeHoldsTheBound) {
  const RawCharacter raw = walker();
  const Baked baked(raw, {.max_error = kBound, .quick = true, .encoding = Encoding::kCompact});
  EXPECT_EQ(baked.asset.clip(0).encoding(), Encoding::kCompact);
  expect_within(kBound, raw, baked, 0);
}

TEST(Compact, KernelsAgreeWithTheScalarOneWhateverThePoseHeld) {
  const Baked baked(walker(), compact());
  const Skeleton skeleton = baked.asset.skeleton();
  Random random(1);
  for (const Simd simd : supported_simds()) {
    Frame used(baked.asset, simd);
    for (int draw = 0; draw < 400; ++draw) {
      const std::uint32_t clip = random.one_in(2) ? 0 : random.below(5);
      const float time = random.between(-0.1F, 1.1F) * baked.asset.clip(clip).duration_seconds();
      used.pose.channels()[random.below(3)] = 9;
      if (random.one_in(4)) {
        used.pose.set(static_cast<JointIndex>(random.below(13)), random.transform());
      }
      ASSERT_EQ(used.sample(clip, time).model, Frame(baked.asset, simd).sample(clip, time).model);
      Frame scalar(baked.asset, Simd::kScalar);
      scalar.sample(clip, time);
      for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        const Quat q = used.pose.get(static_cast<JointIndex>(joint)).rotation;
        ASSERT_NEAR(dot(q, q), 1, 1e-6);
        ASSERT_LT(distance(used.model[joint].translation(), scalar.model[joint].translation()),
                  2e-6);
      }
      ASSERT_THAT(used.pose.channels()[0], testing::FloatNear(scalar.pose.channels()[0], 1e-6F));
      ASSERT_EQ(used.pose.channels()[1], 0.75F);
      ASSERT_EQ(used.pose.channels()[2], 0.5F);
    }
  }
}

TEST(Compact, HingesAndRepeatedMotionShareOneCurve) {
  RawCharacter raw = walker();
  raw.clips = {raw.clips[0]};
  raw.clips[0].channels.clear();
  raw.clips[0].joints.back().scale = {};
  // One slanted knee, and the six joints of the tail.
  std::erase_if(raw.clips[0].joints, [](auto& own) { return own.joint != 2 && own.joint < 7; });
  const Baked baked(raw, compact());
  EXPECT_EQ(keys_of(baked.asset.clip(0)).moving_rotations, 7);
  EXPECT_EQ(keys_of(baked.asset.clip(0)).curve_count, 2);
}

TEST(Compact, ALoopWithAFullTurnEndsOnItsFirstPose) {
  const Baked baked(walker(), compact());
  Frame start(baked.asset);
  Frame end(baked.asset);
  start.sample(0, 0);
  end.sample(0, 3);
  for (std::size_t joint = 0; joint < start.model.size(); ++joint) {
    EXPECT_LT(distance(start.model[joint].translation(), end.model[joint].translation()), 1e-6);
  }
}

TEST(Compact, AWeightOfZeroStaysZero) {
  const Baked baked(walker(), compact());
  for (const Simd simd : supported_simds()) {
    Frame frame(baked.asset, simd);
    for (int hundredths = 155; hundredths < 195; ++hundredths) {
      const float time = static_cast<float>(hundredths) / 100;
      EXPECT_EQ(frame.sample(0, time).pose.channels()[0], 0);
    }
    EXPECT_NEAR(frame.sample(0, 1.1F).pose.channels()[0], std::sin(0.2 * std::numbers::pi), 2e-4);
  }
}

TEST(Compact, KeyTimesAreTheFrames) {
  const RawCharacter raw = walker();
  const Baked baked(raw, compact());
  std::vector<float> times(baked.asset.clip(1).key_times({}));
  ASSERT_EQ(baked.asset.clip(1).key_times(times), baked.asset.clip(1).key_count());
  EXPECT_THAT(times,
              testing::Pointwise(testing::FloatNear(1e-6F), raw.clips[1].channels[0].value.times));
  EXPECT_GT(keys_of(baked.asset.clip(1)).frame_rate, 0) << "a short last frame needs no list";
  EXPECT_EQ(baked.asset.clip(3).key_count(), 1);
  const RawCharacter again = unbake(baked.asset);
  for (std::uint32_t clip = 0; clip < 4; ++clip) {
    EXPECT_LT(worst_error(again, baked.asset, clip, times_at_240_hz(raw.clips[clip])).distance,
              1e-5);
  }
}

TEST(Compact, BlendsStayWithinThreeTimesTheBound) {
  const RawCharacter raw = walker();
  const Baked baked(raw, compact());
  const Baked exact(raw, {.max_error = 3e-6, .encoding = Encoding::kFast});
  Random random(2);
  for (int draw = 0; draw < 2000; ++draw) {
    const float times[] = {random.between(0, 1), random.between(0, 0.64F)};
    const auto blended = [&times](const Asset& asset) {
      Frame frame(asset);
      throw_if_failed(
          overlay({Frame(asset).sample(1, times[1]).pose, 0.5F}, frame.sample(0, times[0]).pose));
      return frame.update_matrices().model;
    };
    const std::vector<Mat3x4> got = blended(baked.asset);
    const std::vector<Mat3x4> wanted = blended(exact.asset);
    for (std::size_t joint = 0; joint < got.size(); ++joint) {
      ASSERT_LT(distance(transform_point(got[joint], {0.03F, 0, 0}),
                         transform_point(wanted[joint], {0.03F, 0, 0})),
                3 * kBound);
    }
  }
}

/// Joints side by side, each with three curves of its own.
RawCharacter jitter(std::size_t joints, int frames) {
  Random random(3);
  RawCharacter raw{.joints = std::vector<RawJoint>(joints),
                   .clips = {{.duration_seconds = static_cast<float>(frames - 1) / 30}}};
  for (std::size_t joint = 0; joint < joints; ++joint) {
    RawTrack<Quat> track{.times = frames_at_30_hz(frames)};
    for (int frame = 0; frame < frames; ++frame) {
      track.values.push_back(random.rotation(5));
    }
    raw.clips[0].joints.push_back({.joint = static_cast<JointIndex>(joint), .rotation = track});
  }
  return raw;
}

TEST(Compact, FallsBackForAClipThatItCannotHold) {
  const RawCharacter hides = walker();
  const Baked hidden(hides, compact());
  EXPECT_EQ(hidden.asset.clip(4).encoding(), Encoding::kFast);
  expect_within(kBound, hides, hidden, 4);
  for (const std::size_t joints : {85, 86}) {
    const RawCharacter raw = jitter(joints, 12);
    const Baked baked(raw, compact());
    EXPECT_EQ(baked.asset.clip(0).encoding(), joints == 85 ? Encoding::kCompact : Encoding::kFast);
    expect_within(kBound, raw, baked, 0);
  }
}

TEST(Compact, IsTheDefaultForLongTakesAlone) {
  EXPECT_EQ(Baked(walker()).asset.clip(0).encoding(), Encoding::kFast);
  const RawCharacter take = jitter(12, 7000);
  const Baked alone(take, {.max_error = 1e-5});
  EXPECT_EQ(alone.asset.clip(0).encoding(), Encoding::kCompact);
  EXPECT_LT(worst_error(take, alone.asset, 0, {0, 100.01F, 233.29F, 233.3F}).distance, 1e-5);
  const Buffer shared = bake(take, {.max_error = 1e-5, .executor = thread_executor(3)});
  EXPECT_TRUE(std::ranges::equal(shared.bytes(), alone.file.bytes()));
}

TEST(Compact, PlaysFromAPackOnACharacterWithOtherChannels) {
  const RawCharacter raw = walker();
  const Baked pack(raw, {.max_error = kBound, .clips_only = true, .encoding = Encoding::kCompact});
  RawCharacter other{.joints = raw.joints, .channels = {{"wink"}, {"smile"}}};
  const Baked character(other);
  const Skeleton skeleton = character.asset.skeleton();
  Frame frame(character.asset);
  Buffer scratch = Buffer::create(evaluate_scratch_bytes(skeleton)).value();
  const PoseOp op = PoseOp::sample(pack.asset.clip(0), 0.4F);
  ASSERT_TRUE(succeeds(evaluate(skeleton, {&op, 1}, scratch.bytes(), frame.pose)));
  EXPECT_TRUE(is_near(frame.update_matrices().model[6].translation(),
                      reference::pose(raw, raw.clips[0], 0.4F).position(6), kBound));
  EXPECT_EQ(frame.pose.channels()[1], 0.75F);
}

struct Damaged {
  format::Clip& clip;
  format::CompactKeys& keys;
  format::CompactLayout at;

  void put(std::uint64_t offset, auto value) const {
    std::memcpy(reinterpret_cast<std::byte*>(&clip) + offset, &value, sizeof(value));
  }
};

TEST(Compact, DamageIsRefusedAtOpen) {
  const Baked baked(walker(), compact());
  const auto status_after = [&](std::uint32_t index, const std::function<void(Damaged)>& damage) {
    Buffer file = copy_of(baked.file.bytes());
    auto& clip =
        *reinterpret_cast<format::Clip*>(&file.bytes()[Access::offset(baked.asset.clip(index))]);
    damage({clip, clip.compact, format::CompactLayout(clip)});
    format::seal(file.bytes());
    return Asset::open(file.bytes()).status();
  };
  EXPECT_TRUE(succeeds(status_after(0, [](Damaged) {})));
  const std::function<void(Damaged)> damages[] = {
      [](Damaged d) { ++d.keys.skeleton_distance; },
      [](Damaged d) { ++d.clip.joint_count; },
      [](Damaged d) { ++d.clip.channel_count; },
      [](Damaged d) { d.keys.frame_count = 1; },
      [](Damaged d) { d.keys.frame_count = 0xffffffff; },
      [](Damaged d) { d.keys.frame_rate *= 2; },
      [](Damaged d) { d.keys.frame_rate /= 2; },
      [](Damaged d) { d.keys.frame_rate = std::numeric_limits<double>::quiet_NaN(); },
      [](Damaged d) { d.keys.segment_bytes = 0xffffffff; },
      [](Damaged d) { d.keys.wide_groups = 0x80000000; },
      [](Damaged d) { d.keys.moving_rotations = 257; },
      [](Damaged d) { d.keys.constant_channels = 99; },
      [](Damaged d) { d.keys.spline_count = 255; },
      [](Damaged d) { d.keys.segment_shift = 32; },
      [](Damaged d) { d.keys.control_spacing = 0; },
      [](Damaged d) { d.keys.control_spacing = 1; },
      [](Damaged d) { d.keys.loops = 2; },
      [](Damaged d) { d.put(d.at.linear_terms, std::numeric_limits<float>::infinity()); },
      [](Damaged d) { d.put(d.at.linear_places, std::uint16_t{184}); },
      [](Damaged d) { d.put(d.at.constant_places, std::uint16_t{184}); },
      [](Damaged d) { d.put(d.at.constant_rotations, std::uint64_t{0}); },
      [](Damaged d) { d.put(d.at.rotation_curves, d.keys.curve_count); },
      [](Damaged d) { d.put(d.at.linear_curves, d.keys.curve_count); },
      [](Damaged d) { d.put(d.at.moving_joints, std::uint8_t{0xff}); },
      [](Damaged d) { d.put(d.at.constant_joints, std::uint16_t{0x8000}); },
      [](Damaged d) { d.put(d.at.segments, std::uint16_t{1}); },
      [](Damaged d) { d.put(d.at.segment_data, ~std::uint64_t{0}); }};
  for (const auto& damage : damages) {
    EXPECT_TRUE(fails_with(Code::kCorrupt, status_after(0, damage))) << &damage - damages;
  }
  EXPECT_TRUE(
      fails_with(Code::kCorrupt, status_after(2, [](Damaged d) { d.put(d.at.times + 4, 9.0F); })));
}

TEST(Compact, WhateverOpensPlaysInsideItsSection) {
  RawCharacter raw = walker();
  raw.clips = {raw.clips[0]};
  const Baked baked(raw, compact(1e-2));
  int opened = 0;
  // The clip ends the file, so a sanitizer sees any read past it.
  for (std::size_t byte = Access::offset(baked.asset.clip(0)); byte < baked.file.bytes().size();
       ++byte) {
    for (const std::byte flip : {std::byte{1}, std::byte{0x80}}) {
      Buffer file = copy_of(baked.file.bytes());
      file.bytes()[byte] ^= flip;
      format::seal(file.bytes());
      if (const Result<Asset> asset = Asset::open(file.bytes()); asset.ok()) {
        const Pose pose = Pose::create(asset.value().skeleton()).value();
        for (const float time : {0.0F, 2.95F, 9.0F}) {
          ASSERT_TRUE(succeeds(sample(asset.value().clip(0), time, pose))) << byte;
        }
        ++opened;
      }
    }
  }
  EXPECT_GT(opened, 100);
}

}  // namespace
}  // namespace osteon::test
