#include <gmock/gmock.h>

#include "offline/raw/limits.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/scratch.hpp"

namespace osteon::test {
namespace {

constexpr char kTooManyKeys[] = "more than 16 million keys";

/// Joints that slide for 100 s, of which the first has `keys` keys and the others two.
RawCharacter sliders(JointIndex joints, int keys) {
  RawCharacter raw{.clips = {{.duration_seconds = 100}}};
  for (JointIndex joint = 0; joint < joints; ++joint) {
    raw.joints.emplace_back();
    const RawTrack<Vec3> track{.times = {0, 100}, .values = {Vec3{}, kAxisX}};
    raw.clips[0].joints.push_back({.joint = joint, .translation = track, .scale = track});
  }
  RawTrack<Vec3>& first = raw.clips[0].joints[0].translation = {};
  for (int key = 0; key < keys; ++key) {
    first.times.push_back(static_cast<float>(100.0 * key / keys));
    first.values.push_back(key % 2 == 0 ? kAxisX : kAxisY);
  }
  return raw;
}

TEST(KeyLimit, AdmitsFiveMinutesOfAHundredJointsAt120Hz) {
  EXPECT_NO_THROW(check_key_count(1.1 * 5 * 60 * 120 * 100 * 3));
}

TEST(KeyLimit, CountsEveryTrackThatASampleRateWouldFill) {
  // 10 million frames of joints, but 20 million keys.
  EXPECT_THAT(error_from([] { bake(sliders(100, 100), {.sample_rate_hz = 1000}); }),
              testing::HasSubstr(kTooManyKeys));
}

TEST(KeyLimit, CountsTheMemoryOfTheTimesOfALoneTrack) {
  EXPECT_THAT(error_from([] { bake(sliders(1, 3'300'000)); }), testing::HasSubstr(kTooManyKeys));
}

}  // namespace
}  // namespace osteon::test
