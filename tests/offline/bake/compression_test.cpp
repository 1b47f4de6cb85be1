// Clips are small, and quantising them adds no seam and no jitter.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "osteon/edit.hpp"
#include "osteon/import.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/random.hpp"
#include "support/reference_samples.hpp"

namespace osteon::test {
namespace {

constexpr int kIntervals = 32;
constexpr JointIndex kChainJoints = 6;

/// A chain whose joints wobble about every axis for a second, and end as they began.
RawCharacter wobbling_chain(std::uint32_t seed) {
  Random random(seed);
  RawCharacter raw{.clips = {{.duration_seconds = 1}}};
  for (JointIndex joint = 0; joint < kChainJoints; ++joint) {
    raw.joints.push_back(
        {.parent = static_cast<JointIndex>(joint - 1), .rest = {.translation = {0, 0.2F, 0}}});
    RawTrack<Quat> wobble;
    for (int key = 0; key <= kIntervals; ++key) {
      wobble.times.push_back(static_cast<float>(key) / kIntervals);
      wobble.values.push_back(key < kIntervals ? turn(random.direction(), 4) : wobble.values[0]);
    }
    raw.clips[0].joints.push_back({.joint = joint, .rotation = wobble});
  }
  return raw;
}

void expect_seamless(const RawCharacter& raw) {
  const Baked baked(raw, {.max_error = 2e-3});
  for (const Simd simd : supported_simds()) {
    Frame frame(baked.asset, simd);
    const std::vector<Mat3x4> first = frame.sample(0, 0).update_matrices().model;
    const std::vector<Mat3x4> last = frame.sample(0, 1).update_matrices().model;
    for (std::size_t joint = 0; joint < first.size(); ++joint) {
      const auto expected = std::bit_cast<std::array<float, 12>>(first[joint]);
      const auto actual = std::bit_cast<std::array<float, 12>>(last[joint]);
      for (std::size_t index = 0; index < expected.size(); ++index) {
        EXPECT_NEAR(actual[index], expected[index], 3e-6) << "joint " << joint;
      }
    }
  }
}

TEST(Compression, ALoopStaysSeamless) {
  for (std::uint32_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    RawCharacter raw = wobbling_chain(seed);
    expect_seamless(raw);
    for (RawJointTracks& tracks : raw.clips[0].joints) {
      tracks.rotation.values.back() = negated(tracks.rotation.values.back());
    }
    expect_seamless(raw);
  }
}

TEST(Compression, ALoopWithAFullTurnStaysSeamless) {
  RawCharacter raw = wobbling_chain(5);
  std::vector<Quat>& spin = raw.clips[0].joints[2].rotation.values;
  for (std::size_t key = 0; key < spin.size(); ++key) {
    spin[key] = turn({0.6F, 0, 0.8F}, 25 + 360.0 * static_cast<double>(key) / kIntervals);
  }
  expect_seamless(raw);
}

TEST(Compression, AHeldRotationStaysStillUnderAMovingParent) {
  RawCharacter raw = wobbling_chain(6);
  std::vector<Quat>& keys = raw.clips[0].joints[3].rotation.values;
  std::fill(keys.begin() + 9, keys.begin() + 25, keys[8]);
  const Baked baked(raw, {.max_error = 2e-3});
  Frame frame(baked.asset);
  const auto rotation_at = [&](float time) {
    return std::bit_cast<std::array<float, 4>>(frame.sample(0, time).pose.get(3).rotation);
  };
  for (const float time : {0.3F, 0.41F, 0.5F, 0.74F}) {
    EXPECT_EQ(rotation_at(time), rotation_at(0.25F)) << time;
  }
}

/// A limb of twelve joints that swing far, about every axis, over 60 frames.
RawCharacter swinging_limb(std::uint32_t seed) {
  Random random(seed);
  RawCharacter raw{.clips = {{.duration_seconds = 2}}};
  for (JointIndex joint = 0; joint < 12; ++joint) {
    raw.joints.push_back({.parent = static_cast<JointIndex>(joint - 1),
                          .rest = {.translation = {0, random.between(0.02F, 0.2F), 0}}});
    const float phase = random.between(0, 6);
    RawTrack<Quat> swing;
    for (int frame = 0; frame <= 60; ++frame) {
      const float time = static_cast<float>(frame) / 30;
      const float sweep = 2 * time + phase;
      swing.times.push_back(time);
      swing.values.push_back(turn({0.8F * std::cos(sweep), 0.6F, 0.8F * std::sin(sweep)},
                                  50 * std::sin(3 * time + 2 * phase)));
    }
    raw.clips[0].joints.push_back({.joint = joint, .rotation = swing});
  }
  return raw;
}

/// The farthest that a point 3 cm from a joint strays, in even blends of two of a clip's frames.
double worst_blend_error(const RawCharacter& raw, const Asset& asset) {
  Frame frame(asset);
  Random random(1);
  double worst = 0;
  for (int trial = 0; trial < 300; ++trial) {
    // Halfway through these clips lie the blends.
    RawClip source{.duration_seconds = 1};
    for (const RawJointTracks& tracks : raw.clips[0].joints) {
      source.joints.push_back({tracks.joint, {.times = {0, 1}}, {.times = {0, 1}}});
    }
    RawClip played = source;
    for (int side = 0; side < 2; ++side) {
      const std::vector<float>& times = raw.clips[0].joints[0].rotation.times;
      const std::size_t key = random.below(times.size());
      frame.sample(0, times[key]);
      for (std::size_t index = 0; const RawJointTracks& tracks : raw.clips[0].joints) {
        const std::vector<Vec3>& places = tracks.translation.values;
        source.joints[index].translation.values.push_back(
            places.empty() ? raw.joints[tracks.joint].rest.translation : places[key]);
        source.joints[index].rotation.values.push_back(tracks.rotation.values[key]);
        const Transform local = frame.pose.get(tracks.joint);
        played.joints[index].translation.values.push_back(local.translation);
        played.joints[index++].rotation.values.push_back(local.rotation);
      }
    }
    const reference::Posed expected = reference::pose(raw, source, 0.5);
    const reference::Posed actual = reference::pose(raw, played, 0.5);
    for (std::size_t probe = 0; probe < 3 * raw.joints.size(); ++probe) {
      const auto place = [probe](const reference::Posed& posed) {
        const reference::Matrix& matrix = posed.model[probe / 3];
        const auto row = [&](std::size_t index) {
          return matrix[index][3] + 0.03 * matrix[index][probe % 3];
        };
        return reference::Point{row(0), row(1), row(2)};
      };
      worst = std::max(worst, reference::distance(place(actual), place(expected)));
    }
  }
  return worst;
}

TEST(Compression, EvenBlendsStayWithinThreeBounds) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const RawCharacter raw = swinging_limb(seed);
    const Baked baked(raw, {.max_error = 1e-4, .encoding = Encoding::kFast});
    EXPECT_LE(worst_blend_error(raw, baked.asset), 3e-4) << seed;
  }
}

TEST(Compression, EvenBlendsOfADanceStayWithinThreeBounds) {
  const char* corpus = std::getenv("OSTEON_CORPUS");
  if (!corpus) {
    GTEST_SKIP() << "OSTEON_CORPUS is not set";
  }
  const RawCharacter raw = import_model(std::filesystem::path(corpus) / "bvh/cmu-131-01/131_01.bvh",
                                        {.correction = basis_from(Axis::kY, 0.0564)});
  const Baked baked(raw, {.max_error = 1e-4, .encoding = Encoding::kFast});
  EXPECT_LE(worst_blend_error(raw, baked.asset), 3e-4);
}

TEST(Compression, FramesThatTheirNeighboursGiveAreDropped) {
  // A steady turn up to frame 40, a hold up to frame 70, and a turn back.
  RawTrack<Quat> swing;
  for (int frame = 0; frame <= 100; ++frame) {
    swing.times.push_back(static_cast<float>(frame) / 100);
    swing.values.push_back(turn(kAxisZ, 0.25 * (std::min(frame, 40) - std::max(frame - 70, 0))));
  }
  const RawCharacter raw = arm({{.rotation = swing}});
  const Baked baked(raw, {.max_error = 1e-4, .encoding = Encoding::kFast});
  std::vector<float> times(8);
  times.resize(baked.asset.clip(0).key_times(times));
  EXPECT_THAT(times, testing::Pointwise(testing::FloatEq(), {0.0F, 0.4F, 0.7F, 1.0F}));
  EXPECT_LE(worst_error(raw, baked.asset, 0, times_at_240_hz(raw.clips[0])).distance, 1e-4);
}

TEST(Compression, AHoldStaysStillAmongDroppedFrames) {
  // So slow that a straight line would pass for it.
  RawTrack<Vec3> creep;
  for (int frame = 0; frame <= 128; ++frame) {
    creep.times.push_back(static_cast<float>(frame) / 128);
    creep.values.push_back(
        {3e-6F * static_cast<float>(frame - std::clamp(frame - 63, 0, 2)), 0, 0});
  }
  const Baked baked(arm({{.translation = creep}}),
                    {.max_error = 1e-4, .encoding = Encoding::kFast});
  Frame frame(baked.asset);
  const float held = frame.sample(0, 0.493F).pose.get(0).translation.x;
  EXPECT_EQ(frame.sample(0, 0.507F).pose.get(0).translation.x, held);
  EXPECT_GT(frame.sample(0, 1).pose.get(0).translation.x, held);
  EXPECT_EQ(baked.asset.clip(0).key_count(), 4U);
}

TEST(Compression, TheLocomotionClipsAreSmallAtATenthOfAMillimetre) {
  const char* corpus = std::getenv("OSTEON_CORPUS");
  if (!corpus) {
    GTEST_SKIP() << "OSTEON_CORPUS is not set";
  }
  RawCharacter raw =
      import_model(std::filesystem::path(corpus) / "fbx/locomotions/locomotions.fbx");
  const Baked baked(raw, {.max_error = 1e-4, .sample_rate_hz = 30});
  ASSERT_EQ(raw.clips.size(), 3U);
  std::size_t bytes = 0;
  for (std::uint32_t clip = 0; clip < raw.clips.size(); ++clip) {
    raw.clips[clip] = reference::sampled(raw.clips[clip], 30);
    bytes += baked.asset.clip(clip).size_bytes();
    const WorstError worst = worst_error(raw, baked.asset, clip, times_at_240_hz(raw.clips[clip]));
    EXPECT_LE(worst.distance, 1e-4) << raw.clips[clip].name << ": " << worst.where;
  }
  EXPECT_LE(bytes, 20'700U);
}

}  // namespace
}  // namespace osteon::test
