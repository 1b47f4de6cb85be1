// Baking on an Executor gives what baking alone does. `tools/dev races` runs these too.
#include "support/threads.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// Runs tasks one at a time, the last first, and checks what an Executor is promised.
class Backwards {
 public:
  explicit Backwards(std::uint32_t threads) : threads_(threads) {}

  Executor executor() { return {run, this, threads_}; }
  [[nodiscard]] std::uint32_t most_tasks() const { return most_tasks_; }

 private:
  static void run(void* context, std::uint32_t count, Executor::Task task, void* task_context) {
    Backwards& self = *static_cast<Backwards*>(context);
    EXPECT_LE(count, self.threads_);
    EXPECT_FALSE(self.is_running_) << "a task used the executor";
    self.most_tasks_ = std::max(self.most_tasks_, count);
    self.is_running_ = true;
    while (count-- > 0) {
      EXPECT_NO_THROW(task(task_context, count));
    }
    self.is_running_ = false;
  }

  std::uint32_t threads_;
  std::uint32_t most_tasks_ = 0;
  bool is_running_ = false;
};

/// Every joint sways on each of 3,000 frames.
RawClip long_take(Random& random, const RawCharacter& rig) {
  constexpr int kFrames = 3000;
  RawClip take{.name = "take", .duration_seconds = (kFrames - 1) / 120.0F};
  for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
    RawTrack<Quat> sway;
    for (int frame = 0; frame < kFrames; ++frame) {
      sway.times.push_back(static_cast<float>(frame) / 120);
      sway.values.push_back(turn(random.direction(), 2 * std::sin(0.05 * frame)));
    }
    take.joints.push_back({.joint = static_cast<JointIndex>(joint), .rotation = sway});
  }
  return take;
}

/// Twenty clips named by their numbers. Floats cannot hold the bound for each third one.
RawCharacter numbered_clips() {
  RawCharacter raw = arm();
  raw.clips.clear();
  for (int clip = 0; clip < 20; ++clip) {
    const Vec3 place{clip % 3 == 0 ? 1e5F : 0, 0, 0};
    raw.clips.push_back({.name = std::to_string(clip), .duration_seconds = 1});
    raw.clips.back().joints = {{.translation = {.times = {0}, .values = {place}},
                                .rotation = {.times = {0, 1}, .values = {{}, turn(kAxisZ, 50)}}}};
  }
  return raw;
}

void expect_same_bytes(const RawCharacter& raw) {
  for (const Encoding encoding : {Encoding::kFast, Encoding::kCompact}) {
    BakeOptions options{.max_error = 5e-3, .encoding = encoding};
    const Buffer alone = bake(raw, options);
    Backwards backwards(5);
    for (const Executor& executor : {backwards.executor(), thread_executor(3)}) {
      options.executor = executor;
      EXPECT_TRUE(std::ranges::equal(bake(raw, options).bytes(), alone.bytes()));
    }
    EXPECT_EQ(backwards.most_tasks(), 5U);
  }
}

TEST(BakeThreads, ManyClipsAndMeshesHaveTheSameBytes) {
  Random random(1);
  RawCharacter raw = random_rig(random, {.joints = 5});
  for (int index = 0; index < 6; ++index) {
    raw.clips.push_back(random_clip(random, raw, 0.3F));
    raw.meshes.push_back(random_mesh(random, raw));
  }
  expect_same_bytes(raw);
}

TEST(BakeThreads, OneLongClipIsSharedAndHasTheSameBytes) {
  Random random(2);
  RawCharacter raw = random_rig(random, {.joints = 11, .channels = 0});
  raw.clips = {long_take(random, raw)};
  expect_same_bytes(raw);
}

TEST(BakeThreads, HandlersRunOnTheCallingThreadAndInOrder) {
  const std::thread::id caller = std::this_thread::get_id();
  std::string warned;
  std::size_t announced = 0;
  bake(numbered_clips(), {.max_error = 1e-4,
                          .on_warning =
                              [&](const std::string& text) {
                                EXPECT_EQ(std::this_thread::get_id(), caller);
                                warned += text.substr(5, text.find(':') - 5);
                              },
                          .on_progress =
                              [&](const Progress& step) {
                                EXPECT_EQ(std::this_thread::get_id(), caller);
                                EXPECT_EQ(step.name, std::to_string(announced));
                                EXPECT_EQ(step.done, announced++);
                              },
                          .executor = thread_executor(2)});
  EXPECT_EQ(warned, "'0''3''6''9''12''15''18'");
  EXPECT_EQ(announced, 20U);
}

TEST(BakeThreads, AHandlerCancelsWithItsOwnException) {
  struct Cancelled {};
  const auto cancel = [](const Progress& step) {
    if (step.done == 17) {
      throw Cancelled();
    }
  };
  EXPECT_THROW(bake(numbered_clips(), {.on_progress = cancel, .executor = thread_executor(2)}),
               Cancelled);
}

TEST(BakeThreads, TheErrorIsThatOfTheFirstBadClip) {
  RawCharacter raw = numbered_clips();
  for (const std::size_t bad : {4, 5, 13}) {
    raw.clips[bad].duration_seconds = 20'000;  // Too many keys at the rate below.
  }
  Backwards backwards(8);
  for (const Executor& executor : {Executor{}, backwards.executor(), thread_executor(4)}) {
    EXPECT_THAT([&] { bake(raw, {.sample_rate_hz = 1000, .executor = executor}); },
                testing::ThrowsMessage<Error>(testing::StartsWith("clip '4': it needs more")));
  }
}

TEST(BakeThreads, AnErrorWithinALongClipReachesTheCaller) {
  Random random(3);
  RawCharacter raw = random_rig(random, {.joints = 11, .channels = 0});
  raw.clips = {long_take(random, raw)};
  for (RawJointTracks& tracks : raw.clips[0].joints) {
    tracks.scale = {.times = {10, 20}, .values = {{1, 1, 1}, {1e30F, 1e30F, 1e30F}}};
  }
  Backwards backwards(8);
  for (const Executor& executor : {backwards.executor(), thread_executor(4)}) {
    EXPECT_THAT(
        [&] { bake(raw, {.executor = executor}); },
        testing::ThrowsMessage<Error>(testing::HasSubstr("'take': its poses are too large")));
  }
}

}  // namespace
}  // namespace osteon::test
