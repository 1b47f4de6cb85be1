#include "osteon/playback.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"

namespace osteon::test {
namespace {

Baked bake_clip(RawClip clip) {
  RawCharacter character = arm();
  character.clips.push_back(std::move(clip));
  return Baked(character);
}

/// One second round a quarter circle of radius 2, from facing +Z to facing +X.
RawClip quarter_circle(std::vector<RawEvent> events = {}) {
  RawClip clip{.duration_seconds = 1, .events = std::move(events)};
  RawRootMotion& motion = clip.root_motion;
  for (int key = 0; key <= 30; ++key) {
    const float angle = static_cast<float>(key) * std::numbers::pi_v<float> / 60;
    motion.translation.times.push_back(static_cast<float>(key) / 30);
    motion.translation.values.push_back({2 - 2 * std::cos(angle), 0, 2 * std::sin(angle)});
  }
  motion.rotation = {.times = {0, 1}, .values = {{}, turn(kAxisY, 90)}};
  return clip;
}

/// Plays a clip, and notes the names of its events and its total motion.
struct Player {
  Player& step(double seconds, int times = 1) {
    for (int count = 0; count < times; ++count) {
      const TimeSpan span = playhead.advance(seconds, clip.duration_seconds(), loop);
      EventCursor cursor(clip, span);
      const std::size_t expected = events.size() + cursor.remaining();
      while (const auto event = cursor.next()) {
        events += event->name;
        EXPECT_EQ(events.size() + cursor.remaining(), expected);
      }
      EXPECT_EQ(events.size(), expected);
      motion = compose(motion, root_motion(clip, span));
    }
    return *this;
  }

  Clip clip;
  Loop loop = Loop::kRepeat;
  Playhead playhead{};
  std::string events{};
  RootMotion motion{};
};

void expect_near(const RootMotion& found, const RootMotion& expected, float tolerance = 1e-4F) {
  const auto& [t, q] = found;
  const auto& [u, r] = expected;
  EXPECT_LE(std::hypot(t.x - u.x, t.y - u.y, t.z - u.z), tolerance);
  const float sign = q.y * r.y + q.w * r.w < 0 ? -1 : 1;
  EXPECT_LE(std::hypot(std::hypot(q.x, q.z), q.y - sign * r.y, q.w - sign * r.w), tolerance);
}

TEST(Events, AtZeroFireAtTheStartAndOnEachWrap) {
  const Baked baked = bake_clip(quarter_circle({{"a", 0}}));
  EXPECT_EQ(Player{baked.asset.clip(0)}.step(3.5).events, "aaaa");
  EXPECT_EQ(Player{baked.asset.clip(0)}.step(1.0 / 60, 210).events, "aaaa");
}

TEST(Events, AtTheEndFireOnceInTheStepThatReachesIt) {
  const Baked baked = bake_clip(quarter_circle({{"z", 1}}));
  Player player{baked.asset.clip(0), Loop::kOnce};
  EXPECT_EQ(player.step(0.1, 9).events, "");
  EXPECT_EQ(player.step(0.1).events, "z");
  EXPECT_EQ(player.step(0.1, 20).events, "z");
}

TEST(Events, FireInTheOrderCrossed) {
  const Baked baked = bake_clip(quarter_circle({{"c", 0.75F}, {"b", 0.25F}}));
  EXPECT_EQ((Player{baked.asset.clip(0), Loop::kRepeat, {0.9}}.step(-2).events), "cbcb");
  const Baked ends = bake_clip(quarter_circle({{"a", 0}, {"m", 0.5F}, {"n", 0.5F}, {"z", 1}}));
  EXPECT_EQ((Player{ends.asset.clip(0), Loop::kPingPong}.step(2.5).events), "amnznmamn");
  EXPECT_EQ((Player{ends.asset.clip(0), Loop::kRepeat}.step(1.5).events), "amnzamn");
}

TEST(Events, KeepTheirPayloadsAndMarkersTheirOrder) {
  RawClip raw = quarter_circle({{"hit", 0.5F, "sword"}, {"draw", 0.25F}});
  raw.foot_markers = {{0.5F, Foot::kRight}, {0, Foot::kLeft}};
  const Baked baked = bake_clip(raw);
  const Clip clip = baked.asset.clip(0);
  EXPECT_EQ(clip.event(0).payload, "");
  EXPECT_EQ(clip.event(1).payload, "sword");
  EXPECT_EQ(clip.event(2).name, "");
  ASSERT_EQ(clip.foot_markers().size(), 2U);
  EXPECT_EQ(clip.foot_markers()[1], raw.foot_markers[0]);
}

TEST(RootMotion, FourQuarterCirclesComeHome) {
  const Baked baked = bake_clip(quarter_circle());
  const Clip clip = baked.asset.clip(0);
  expect_near(Player{clip}.step(1).motion, {{2, 0, 2}, turn(kAxisY, 90)});
  expect_near(Player{clip}.step(2).motion, {{4, 0, 0}, turn(kAxisY, 180)});
  expect_near(Player{clip}.step(-1).motion, {{2, 0, -2}, turn(kAxisY, -90)});
  expect_near(Player{clip}.step(4).motion, {});
  expect_near(Player{clip}.step(1.0 / 60, 240).motion, {});
  expect_near(Player{clip, Loop::kPingPong}.step(2).motion, {});
  // A step across the wrap is like any other.
  expect_near(Player{clip, Loop::kRepeat, {0.9}}.step(0.2).motion, Player{clip}.step(0.2).motion);
}

TEST(RootMotion, BlendsAlongTheShorterArc) {
  expect_near(blend({{0, 0, 1}, turn(kAxisY, 170)}, {{0, 0, 3}, turn(kAxisY, -170)}, 0.5F),
              {{0, 0, 2}, turn(kAxisY, 180)});
}

TEST(Playback, DoesNotDependOnHowTimeIsCut) {
  std::mt19937 random(5);
  // Times are sixty-fourths, so that sums are exact and steps often end on an event.
  const auto draw = [&random](unsigned most) {
    return static_cast<float>(random() % (most + 1)) / 64;
  };
  for (int trial = 0; trial < 30; ++trial) {
    const Baked baked =
        bake_clip(quarter_circle({{"a", 0}, {"b", draw(64)}, {"c", draw(64)}, {"z", 1}}));
    for (const Loop loop : {Loop::kOnce, Loop::kRepeat, Loop::kPingPong}) {
      for (const double direction : {1, -1}) {
        Player whole{baked.asset.clip(0), loop, {draw(64)}};
        Player cut = whole;
        double total = 0;
        while (total < 6) {
          const double step = trial % 2 == 0 ? draw(8) : draw(200);
          cut.step(direction * step);
          total += step;
        }
        EXPECT_EQ(cut.events, whole.step(direction * total).events);
        EXPECT_EQ(cut.playhead.time_seconds, whole.playhead.time_seconds);
        expect_near(cut.motion, whole.motion);
      }
    }
  }
}

TEST(Playback, DoesNotDriftOverDays) {
  constexpr std::uint64_t kSeconds = 3 * 24 * 3600;
  Playhead playhead;
  std::uint64_t wraps = 0;
  for (std::uint64_t frame = 0; frame < kSeconds * 15 + 1; ++frame) {
    wraps += playhead.advance(1.0 / 15, 0.75, Loop::kRepeat).wraps;
  }
  EXPECT_EQ(wraps, kSeconds * 4 / 3);
  EXPECT_NEAR(playhead.time_seconds, 1.0 / 15, 1e-9);
}

TEST(Playback, AClipOfNoLengthPlaysOnce) {
  RawClip raw{.events = {{"a", 0}}};
  raw.root_motion.translation = {.times = {0}, .values = {kAxisX}};
  const Baked baked = bake_clip(raw);
  for (const Loop loop : {Loop::kOnce, Loop::kRepeat, Loop::kPingPong}) {
    Player player{baked.asset.clip(0), loop};
    EXPECT_EQ(player.step(1, 3).step(-1e300).events, "a");
    EXPECT_EQ(player.playhead.time_seconds, 0);
    EXPECT_EQ(player.motion, RootMotion{});
  }
}

TEST(Playback, HugeAndBadStepsEndAtOnce) {
  const Baked silent = bake_clip(quarter_circle());
  Player player{silent.asset.clip(0)};
  player.step(1e300).step(INFINITY).step(NAN);
  EXPECT_EQ(player.playhead.time_seconds, 0);
  EXPECT_LE(std::hypot(player.motion.translation.x - 2, player.motion.translation.z), 2.01F);
  const Baked noisy = bake_clip(quarter_circle({{"a", 0.5F}}));
  const TimeSpan span = Playhead{}.advance(1e12, 1, Loop::kPingPong);
  EXPECT_EQ(EventCursor(noisy.asset.clip(0), span).remaining(), 1'000'000'000'000U);
}

TEST(Playback, DamagedTimelinesAreRefused) {
  RawClip raw = quarter_circle({{"a", 0.5F}});
  raw.foot_markers = {{0.5F}};
  const Baked baked = bake_clip(raw);
  const format::Clip& data = Access::data(baked.asset.clip(0));
  const void* fields[] = {&data.events[0].time_seconds,
                          &data.events[0].payload_size,
                          &data.foot_markers[0].foot,
                          &data.root_keys[1].time_seconds,
                          &data.root_keys[0].transform.rotation.w,
                          &data.root_keys.count};
  for (const void* field : fields) {
    Buffer file = copy_of(baked.file.bytes());
    const auto offset = static_cast<const std::byte*>(field) - baked.file.bytes().data();
    const float damage = 7;
    std::memcpy(file.bytes().data() + offset, &damage, sizeof(damage));
    format::seal(file.bytes());
    EXPECT_EQ(Asset::open(file.bytes()).status().code, Code::kCorrupt);
  }
}

}  // namespace
}  // namespace osteon::test
