// Clips are small, and quantising them adds no seam and no jitter.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>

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
  EXPECT_LE(bytes, 21'400U);
}

}  // namespace
}  // namespace osteon::test
