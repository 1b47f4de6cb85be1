// Playing and fading clips, with no graph.
#include <limits>

#include "rig.hpp"

namespace osteon::test {
namespace {

TEST(Play, StartsAtRestAndRepeats) {
  Actor actor;
  EXPECT_EQ(actor.run(1).animator.pose().get(kChest), Transform{kAxisY});
  must(actor->play("walk"));
  EXPECT_NEAR(actor.run(2.5F).x(kChest), 0.5, kClose);
  EXPECT_EQ(actor.heard(), "left right left right left ");
  EXPECT_EQ(actor.events[0].event.payload, "walk");
  EXPECT_TRUE(is_near(actor.placement.translation, {0, 0, 2.5}, kClose));
}

TEST(Play, OnceStopsAndPingPongReturns) {
  Actor actor;
  must(actor->play("walk", {.loop = Loop::kOnce}));
  EXPECT_FALSE(actor.run(0.5F)->layer_status().finished);
  EXPECT_TRUE(actor.run(2)->layer_status().finished);
  EXPECT_NEAR(actor.x(kChest), 1, kClose);

  must(actor->play("walk", {.loop = Loop::kPingPong}));
  EXPECT_NEAR(actor.run(1.375F).x(kChest), 0.625, kClose);
  EXPECT_EQ(actor.heard(), "left right left right right ");
  EXPECT_NEAR(actor.placement.translation.z, 1.625, kClose);
}

TEST(Play, PauseAndSeekAreSilentAndStayInPlace) {
  Actor actor;
  must(actor->play("walk"));
  actor.run(0.125F)->set_paused(true);
  EXPECT_NEAR(actor.run(5).x(kChest), 0.125, kClose);
  must(actor->seek(0.5F));
  EXPECT_NEAR(actor.run(5).x(kChest), 0.5, kClose);
  actor->set_paused(false);
  EXPECT_NEAR(actor.run(0.375F).x(kChest), 0.875, kClose);
  EXPECT_EQ(actor.heard(), "right ");
  EXPECT_NEAR(actor.placement.translation.z, 0.5, kClose);
}

TEST(Play, NegativeSpeedRetracesEventsAndMotion) {
  Actor actor;
  must(actor->play("walk"));
  must(actor->seek(0.9F));
  must(actor->set_speed(-2));
  EXPECT_NEAR(actor.run(1).x(kChest), 0.9, kClose);
  EXPECT_EQ(actor.heard(), "right left right left ");
  EXPECT_NEAR(actor.placement.translation.z, -2, kClose);
}

TEST(Play, DoesNotDriftOverAWeek) {
  Actor actor(rig(), {.event_capacity = 0});
  must(actor->play("walk"));
  constexpr float kStep = 60.1F;
  for (int step = 0; step < 10'000; ++step) {
    must(actor->advance(kStep));
  }
  EXPECT_NEAR(actor->layer_status().time_seconds, std::fmod(10'000 * double{kStep}, 1), 1e-6);
}

TEST(Play, ReportsAFullEventBuffer) {
  Actor actor(rig(), {.event_capacity = 3});
  must(actor->play("walk"));
  EXPECT_EQ(actor.run(5).heard(), "left right left ");
  EXPECT_EQ(actor->dropped_events(), 7U);
  EXPECT_EQ(actor.run(1e9F)->dropped_events(), 2'000'000'000U - 3);
  EXPECT_EQ(actor.run(1)->dropped_events(), 0U);
}

TEST(Play, ReportsAnEventBufferThatNoMemoryHolds) {
  const Allocator small{[](void*, std::size_t size, std::size_t) -> void* {
                          EXPECT_GT(size, 1U << 30) << "a 32-bit size wrapped around";
                          return nullptr;
                        },
                        [](void*, void*, std::size_t) {}};
  const Actor actor;
  const auto animator = Animator::create(actor.baked.asset, {.event_capacity = 1U << 30}, small);
  EXPECT_EQ(animator.status().code, Code::kOutOfMemory);
}

TEST(Play, RefusesBadRequestsAndChangesNothing) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  Actor actor;
  must(actor->play("walk"));
  const Buffer before = copy_of(actor.run(0.5F)->state());
  EXPECT_TRUE(fails_with(Code::kNotFound, actor->play("wlak")));
  EXPECT_TRUE(fails_with(Code::kNotFound, actor->set("speed", 1.0F)));
  for (const Status& status : {actor->play("run", kNan), actor->play("run", {.layer = 1}),
                               actor->update(-1), actor->update(kNan), actor->seek(kNan),
                               actor->set_speed(kNan), actor->set_layer_weight(0, 2)}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
  }
  EXPECT_TRUE(std::ranges::equal(before.bytes(), actor->state()));
}

TEST(Play, ABadIndexIsReportedOrGivesAnEmptyValue) {
  Actor actor(rig(walk_to_run()));
  const Buffer before = copy_of(actor.run(0.5F)->state());
  for (const std::uint32_t index : {1U, std::numeric_limits<std::uint32_t>::max()}) {
    const ParameterIndex parameter{index};
    EXPECT_EQ(actor->layer_status(index).name, "");
    EXPECT_EQ(actor->parameter_info(parameter).name, "");
    for (const Status& status :
         {actor->play("run", {.layer = index}), actor->stop(index), actor->seek(0, index),
          actor->set_speed(2, index), actor->set_layer_weight(index, 0),
          actor->set(parameter, 1.0F), actor->trigger(parameter), actor->get(parameter).status()}) {
      EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
    }
  }
  const Asset& asset = actor.baked.asset;
  EXPECT_TRUE(fails_with(Code::kNotFound, actor->play(asset.clip(asset.clip_count()))));
  EXPECT_TRUE(std::ranges::equal(before.bytes(), actor->state()));
}

TEST(Play, AClipOfNoLengthLoopsFadesAndBlends) {
  RawCharacter raw = rig(walk_to_run());
  raw.clips.push_back(still("pose", 8, 0));
  raw.graph.layers[0].states[0].blend.points[1].clip = "pose";
  Actor actor(raw);
  must(actor->set("speed", 0.5F));
  EXPECT_NEAR(actor.run(3, 7).x(), 4, kClose);
  must(actor->set("speed", 1.0F));
  EXPECT_NEAR(actor.run(3, 7).x(), 8, kClose);
  must(actor->set("speed", 0.0F));
  actor.run(kFrame);
  must(actor->play("pose", 1));
  EXPECT_NEAR(actor.run(0.5F).x(), 4, kClose);
  EXPECT_NEAR(actor.run(1e6F).x(), 8, kClose);
  EXPECT_EQ(actor->layer_status().time_seconds, 0);
  EXPECT_TRUE(std::isfinite(actor.placement.translation.z));
}

TEST(Play, WhatAClipDoesNotKeyIsAtRest) {
  RawCharacter raw = rig();
  raw.clips[3].channels = {{0, held(1.0F)}};
  raw.clips[0].joints.push_back({.joint = kChest, .rotation = held(turn(kAxisZ, 40))});
  Actor actor(raw);
  must(actor->play("walk"));
  EXPECT_NEAR(actor.run(0.5F)->pose().channels()[0], 1, kClose);
  must(actor->play("a", 0.25F));
  const Transform chest = actor.run(0.5F)->pose().get(kChest);
  EXPECT_TRUE(is_near(chest.translation, {0, 1, 0}));
  EXPECT_TRUE(same_rotation(chest.rotation, turn(kAxisZ, 40)));
  EXPECT_EQ(actor->pose().channels()[0], 0.25F);
}

TEST(Fade, IsHalfWayAtHalfTimeAndThenDropsTheSource) {
  Actor actor;
  must(actor->play("a"));
  must(actor.run(1)->play("b", 1));
  EXPECT_NEAR(actor.run(0.5F).x(), 1.5, kClose);
  EXPECT_TRUE(actor->layer_status().fading);
  EXPECT_NEAR(actor.run(0.5F).x(), 2, kClose);
  EXPECT_EQ(actor.run(kFrame)->ops().size(), 1U);
}

TEST(Fade, EventsCarryTheirClipsWeight) {
  Actor actor;
  must(actor->play("a"));
  must(actor.run(1)->play("walk", 0.5F));
  actor.run(1, 64);
  ASSERT_EQ(actor.heard(), "left right ");
  EXPECT_NEAR(actor.events[0].weight, 0.5, 0.03);
  EXPECT_EQ(actor.events[1].weight, 1);
}

TEST(Fade, MixesRootMotion) {
  // 1 m/s fades to 5 m/s over a second, which covers 3 m; the next second covers 5 m.
  for (const int steps : {2, 16, 200}) {
    Actor actor;
    must(actor->play("walk"));
    must(actor.run(1)->play("run", 1));
    EXPECT_NEAR(actor.run(2, steps).placement.translation.z, 9, 0.03) << steps;
  }
}

TEST(Fade, InertialFadesSampleOnlyTheDestination) {
  Actor actor;
  must(actor->play("walk"));
  must(actor.run(0.125F, 8)->play("c", {.fade_seconds = 1, .fade = Fade::kInertial}));
  EXPECT_GT(actor.run(0.5F, 32).x(), 1);
  EXPECT_LT(actor.x(), 4);
  EXPECT_EQ(actor.heard(), "");
  EXPECT_NEAR(actor.run(0.5F, 32).x(), 4, kClose);
}

/// The parameter says whether fades are inertial.
using Interruption = testing::TestWithParam<bool>;
INSTANTIATE_TEST_SUITE_P(Fade, Interruption, testing::Bool());

TEST_P(Interruption, StartsFromThePoseOnScreen) {
  for (const auto& [next, end] : {std::pair{"a", 1.0}, {"b", 2.0}, {"c", 4.0}}) {
    Actor actor;
    must(actor->play("a"));
    must(actor.run(1)->play(
        "b", {.fade_seconds = 1, .fade = GetParam() ? Fade::kInertial : Fade::kCross}));
    const float before = actor.run(0.25F, 16).x();
    EXPECT_GT(before, 1.01);
    EXPECT_LT(before, 1.99);
    must(actor->play(next,
                     {.fade_seconds = 1, .fade = GetParam() ? Fade::kInertial : Fade::kCross}));
    EXPECT_NEAR(actor.run(0).x(), before, 1e-5) << next;
    EXPECT_NEAR(actor.run(1, 64).x(), end, kClose) << next;
  }
}

TEST_P(Interruption, EveryFrameNeverPops) {
  const char* const names[] = {"a", "walk", "c", "run", "b"};
  Actor actor;
  for (int frame = 0; frame < 300; ++frame) {
    const float before[] = {actor.x(kHips), actor.x(kChest), actor.x(kLeg)};
    // Where the parameter is set, the two kinds of fade also interrupt each other.
    const bool inertial = GetParam() && (frame < 100 || frame % 3 != 0);
    must(actor->play(names[frame % 5],
                     {.fade_seconds = 0.5F, .fade = inertial ? Fade::kInertial : Fade::kCross}));
    actor.run(0);
    for (const JointIndex joint : {kHips, kChest, kLeg}) {
      ASSERT_NEAR(actor.x(joint), before[joint], 1e-4) << frame;
    }
    ASSERT_NEAR(actor.run(kFrame).x(), before[kHips], 0.25) << frame;
  }
  EXPECT_NEAR(actor.run(0.5F).x(), 2, kClose);
}

}  // namespace
}  // namespace osteon::test
