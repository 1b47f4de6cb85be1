// Clips stay within `max_error` of the double-precision reference.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "osteon/import.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

void expect_within_bound(const RawCharacter& raw, double max_error) {
  const Baked baked(raw, {.max_error = max_error});
  EXPECT_THAT(baked.warnings, testing::IsEmpty());
  EXPECT_LE(baked.asset.clip(0).measured_error(), max_error);
  for (const auto& times : {times_at_240_hz(raw.clips[0]), times_around_keys(raw.clips[0])}) {
    const WorstError worst = worst_error(raw, baked.asset, 0, times);
    EXPECT_LE(worst.distance, max_error) << worst.where;
  }
}

TEST(ErrorBound, HoldsOnRandomClips) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const RigShape rig{.joints = 1 + seed % 19, .all_inherit_modes = seed % 2 == 0};
    const MeshShape mesh{.vertices = 21, .influences = seed % 9};
    expect_within_bound(random_character(seed, rig, mesh), std::pow(10.0, -4.0 + seed % 3));
  }
}

TEST(ErrorBound, HoldsOnALongChainKeyedAtEveryFrame) {
  Random random(1);
  RawCharacter raw{.clips = {{.duration_seconds = 2}}};
  for (JointIndex joint = 0; joint < 41; ++joint) {
    raw.joints.push_back(
        {.parent = static_cast<JointIndex>(joint - 1), .rest = {.translation = {0, 0.05F, 0}}});
    RawTrack<Quat> sway;
    const Vec3 axis = random.direction();
    for (int frame = 0; frame <= 60; ++frame) {
      sway.times.push_back(static_cast<float>(frame) / 30);
      sway.values.push_back(turn(axis, 10 * std::sin(0.3 * frame + joint)));
    }
    raw.clips[0].joints.push_back({.joint = joint, .rotation = sway});
  }
  expect_within_bound(raw, 1e-4);
}

TEST(ErrorBound, CoversVerticesFarFromTheirJoint) {
  RawCharacter raw = random_character(2, {.joints = 1, .channels = 0}, {.influences = 0});
  raw.meshes[0].positions[7] = {0, 20, 0};
  raw.clips[0].joints = {{.rotation = {.times = {0, 0.17F, 1},
                                       .values = {Quat{}, turn(kAxisX, 5), turn(kAxisZ, 60)}}}};
  expect_within_bound(raw, 1e-4);
}

TEST(ErrorBound, ALooserBoundGivesASmallerClip) {
  const RawCharacter raw = random_character(3, {.joints = 5});
  EXPECT_LT(Baked(raw, {.max_error = 1e-2}).asset.clip(0).size_bytes(),
            Baked(raw, {.max_error = 1e-4}).asset.clip(0).size_bytes());
}

TEST(ErrorBound, AQuickBakeHoldsItWithALargerClip) {
  const RawCharacter raw = random_character(3, {.joints = 5});
  const Baked quick(raw, {.max_error = 1e-3, .quick = true});
  EXPECT_LT(worst_error(raw, quick.asset, 0, times_at_240_hz(raw.clips[0])).distance, 1e-3);
  EXPECT_GT(quick.asset.clip(0).size_bytes(),
            Baked(raw, {.max_error = 1e-3}).asset.clip(0).size_bytes());
}

TEST(ErrorBound, WarnsWhereFloatsCannotReachIt) {
  RawCharacter raw = arm({{.rotation = {.times = {0, 1}, .values = {Quat{}, turn(kAxisZ, 50)}}}});
  raw.joints[0].rest.translation = {1e5F, 0, 0};
  const Baked baked(raw, {.max_error = 1e-5});
  EXPECT_THAT(baked.warnings, testing::ElementsAre(testing::HasSubstr("move")));
  const double worst = worst_error(raw, baked.asset, 0, times_at_240_hz(raw.clips[0])).distance;
  // Floats near 100,000 are 1/128 apart.
  EXPECT_LT(worst, 1.0 / 128);
  EXPECT_GT(baked.asset.clip(0).measured_error(), worst / 2);
}

TEST(ErrorBound, TheDefaultFollowsTheSizeOfTheCharacter) {
  const auto bound = [](float height) {
    RawCharacter raw = arm();
    raw.joints[1].rest.translation = {0, height, 0};
    return default_max_error(raw);
  };
  EXPECT_NEAR(bound(1.8F), 1e-4, 2e-5);
  EXPECT_NEAR(bound(180), 1e-2, 2e-3);
  EXPECT_GT(bound(0), 0);
}

TEST(ErrorBound, WithASampleRateItHoldsToLinesBetweenTheSamples) {
  const RawTrack<Vec3> source{.times = {0, 0.1F, 0.2F, 0.5F, 1},
                              .values = {Vec3{}, kAxisZ, Vec3{}, {0, 3, 0}, Vec3{}}};
  const RawTrack<Vec3> at_4_hz{.times = {0, 0.25F, 0.5F, 1},
                               .values = {Vec3{}, {0, 0.5F, 0}, {0, 3, 0}, Vec3{}}};
  const Baked baked(arm({{.translation = source}}), {.max_error = 1e-4, .sample_rate_hz = 4});
  const RawCharacter expected = arm({{.translation = at_4_hz}});
  const WorstError worst =
      worst_error(expected, baked.asset, 0, times_at_240_hz(expected.clips[0]));
  EXPECT_LE(worst.distance, 1e-4) << worst.where;
}

void expect_model_within_bound(const RawCharacter& raw, Encoding encoding) {
  const Baked baked(raw, {.encoding = encoding});
  const double bound = default_max_error(raw);
  EXPECT_THAT(baked.warnings, testing::IsEmpty());
  for (std::uint32_t clip = 0; clip < raw.clips.size(); ++clip) {
    const WorstError worst =
        worst_error(raw, baked.asset, clip, times_at_240_hz(raw.clips[clip]), {Simd::kBest});
    EXPECT_LE(worst.distance, bound) << raw.clips[clip].name << ": " << worst.where;
  }
}

TEST(ErrorBound, HoldsOnEveryGltfClipOfTheCorpus) {
  const char* corpus = std::getenv("OSTEON_CORPUS");
  if (!corpus) {
    GTEST_SKIP() << "OSTEON_CORPUS is not set";
  }
  int models = 0;
  for (const std::filesystem::path& path :
       std::filesystem::recursive_directory_iterator(std::filesystem::path(corpus) / "gltf")) {
    if (path.extension() == ".gltf" || path.extension() == ".glb") {
      SCOPED_TRACE(path);
      const RawCharacter raw = import_model(path);
      expect_model_within_bound(raw, Encoding::kFast);
      expect_model_within_bound(raw, Encoding::kCompact);
      ++models;
    }
  }
  EXPECT_GT(models, 0);
}

}  // namespace
}  // namespace osteon::test
