// Windows, one-shots, nested machines, and what else a transition can do.
#include "rig.hpp"

namespace osteon::test {
namespace {

/// `swing` covers 1 m in its second, and has a window from 0.25 s to 0.5 s.
RawCharacter fighter(std::vector<RawState> states, std::vector<RawTransition> transitions = {}) {
  RawCharacter raw =
      rig({{{"go", ParameterType::kTrigger, 0, 0, 0.3F}, {"on", ParameterType::kBool}, {"x"}},
           {{.name = "base", .states = std::move(states), .transitions = std::move(transitions)}}});
  raw.clips.push_back(gait("swing", 8, 1, kLeg, 1));
  raw.clips.back().events = {{"hit", 0.25F, "", 0.5F}};
  return raw;
}

std::string edges(const Actor& actor) {
  std::string text;
  for (const AnimatorEvent& fired : actor.events) {
    text += std::array{"", "(", ")"}[static_cast<std::size_t>(fired.event.edge)];
  }
  return text;
}

TEST(Window, EndsOnceHoweverItsClipIsPlayedOrLeft) {
  for (const int steps : {1, 20, 240}) {
    for (const float speed : {1.0F, -1.0F}) {
      Actor actor(fighter({{"a", "a"}}));
      must(actor->play("swing", {.speed = speed}));
      EXPECT_EQ(edges(actor.run(2, steps)), "()()");
      EXPECT_TRUE(actor.run(speed > 0 ? 0.4F : 0.6F, steps)->is_open("hit"));
      must(actor->play("swing", 0.5F));
      EXPECT_EQ(edges(actor.run(0.125F, steps)), "()()()");
      EXPECT_TRUE(actor.events.back().leaving);
      must(actor->play("a", 0.5F));  // Before the swing, which goes on as it fades.
      EXPECT_EQ(edges(actor.run(1, steps)), "()()()");
      must(actor->play("swing", {.start_seconds = 0.3F}));
      must(actor.run(0)->seek(0.9F));
      EXPECT_EQ(edges(actor.run(0)), "()()()()");
    }
  }
}

TEST(Window, GoesOnAcrossABlendAndOpensAgainAfterATurn) {
  RawCharacter raw = rig(walk_to_run());
  raw.clips[3].events = {{"all", 0, "", 1.0F}};
  raw.clips[4].events = {{"all", 0, "", 0.6F}};
  Actor actor(raw);
  must(actor.run(0.2F)->set("speed", 1.0F));
  EXPECT_EQ(edges(actor.run(0.2F)), "(");
  must(actor->play("walk", {.loop = Loop::kPingPong}));
  EXPECT_EQ(edges(actor.run(1.25F)), "()()(");
}

TEST(Window, ItsEndFindsRoomInAFullLog) {
  RawCharacter raw = fighter({{"swing", "swing"}});
  raw.clips.back().events.insert(raw.clips.back().events.end(), 3, {"spark", 0.4F});
  Actor actor(raw, {.event_capacity = 2});
  EXPECT_EQ(edges(actor.run(0.6F)), "()");
}

TEST(Window, OpensATransitionAtItsEdgeUnlessTheTriggerHasLapsed) {
  for (const int steps : {1, 20, 240}) {
    for (const float speed : {1.0F, 0.5F}) {
      Actor actor(fighter({{.name = "swing", .clip = "swing", .speed = speed}, {"b", "b"}},
                          {{"swing", "b", {{"go"}, {"hit"}}}}));
      must(actor->trigger("go"));
      const LayerStatus status = actor.run(0.75F, steps)->layer_status();
      EXPECT_EQ(status.name, speed == 1 ? "b" : "swing");
      EXPECT_NEAR(status.time_seconds, speed == 1 ? 0.5 : 0.375, 1e-5);
    }
  }
}

TEST(OneShot, GoesBackByItselfAndSaysHowItEnded) {
  Actor actor(fighter({{"a", "a"}, {"b", "b"}}, {{"", "a", {{"go"}}}}));
  must(actor->play("b"));
  must(actor->play_once("c", {.start_seconds = 0.5F}));
  EXPECT_EQ(actor.run(0.25F)->layer_status().one_shot, OneShot::kPlaying);
  EXPECT_NEAR(actor.run(0.15F).x(), 3, kClose);
  ASSERT_EQ(actor->changes().size(), 1U);
  EXPECT_EQ(actor->changes()[0].one_shot, OneShot::kFinished);
  EXPECT_NEAR(actor->changes()[0].seconds, 0.05, 1e-5);
  EXPECT_EQ(actor->layer_status().name, "b");

  must(actor->play_once("c"));
  must(actor->trigger("go"));
  EXPECT_EQ(actor.run(kFrame)->layer_status().one_shot, OneShot::kInterrupted);
  EXPECT_EQ(actor->changes().back().condition, "go");
}

TEST(Nesting, AMachineStartsInItsFirstStateAndExitsFromItsLast) {
  const RawState inner{.name = "jump",
                       .states = {{"up", "b"}, {"down", "c"}},
                       .transitions = {{"up", "down", {}, 1.0F}}};
  Actor actor(fighter({{"a", "a"}, inner}, {{"a", "jump", {{"go"}}}, {"jump", "a", {}, 0.5F}}));
  must(actor->trigger("go"));
  EXPECT_EQ(actor.run(0.75F)->layer_status().name, "jump.up");
  EXPECT_TRUE(actor->changes()[0].enters("jump"));
  const std::span<const StateChange> changes = actor.run(1)->changes();
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_TRUE(changes[0].enters("jump.down") && !changes[0].exits("jump") &&
              changes[1].exits("jump"));
  EXPECT_EQ(unbake_graph(actor.baked.asset).layers[0].states[1].transitions.at(0).to, "down");
}

TEST(Transition, AnExitTimeCountsInEveryLoopAndAHeldAnyStateStays) {
  Actor actor(fighter({{"a", "a"}, {"b", "b"}}, {{"a", "b", {{"on"}}, 1.0F}}));
  must(actor.run(2.25F)->set("on", true));
  EXPECT_NEAR(actor.run(1)->layer_status().time_seconds, 0.25, 1e-5);

  Actor dying(
      fighter({{"a", "a"}, {"b", "b"}, {"c", "c"}}, {{"", "b", {{"on"}}}, {"", "c", {{"x"}}}}));
  must(dying->set("on", true));
  must(dying->set("x", 1.0F));
  EXPECT_TRUE(dying.run(1).run(1)->changes().empty());
}

TEST(Transition, EachLayerTakesATriggerOnce) {
  RawCharacter raw =
      fighter({{"a", "a"}, {"b", "b"}}, {{"a", "b", {{"go"}}}, {"b", "a", {{"go"}}}});
  raw.graph.layers.push_back(raw.graph.layers[0]);
  raw.graph.layers[1].name = "upper";
  Actor actor(raw);
  must(actor->trigger("go"));
  EXPECT_EQ(actor.run(kFrame)->changes().size(), 2U);
  EXPECT_TRUE(actor.run(kFrame)->changes().empty());
}

TEST(Transition, HasAnOffsetAndATimeForEachPart) {
  Actor actor(fighter({{"a", "a"}, {"swing", "swing"}}, {{.from = "a",
                                                          .to = "swing",
                                                          .duration_seconds = 0.4F,
                                                          .offset = 0.5F,
                                                          .durations = {{"leg", 0.1F}}}}));
  EXPECT_NEAR(actor.run(0.2F).x(), 4.5, kClose);
  EXPECT_NEAR(actor.x(kLeg), 0.7, kClose);
}

TEST(Transition, KeepsTheStride) {
  RawCharacter raw = fighter({{"walk", "walk"}, {"run", "run"}}, {{"walk", "run", {{"on"}}}});
  raw.clips[3].foot_markers = {{0, Foot::kLeft}, {0.5F, Foot::kRight}};
  raw.clips[4].foot_markers = {{0.1F, Foot::kRight}, {0.4F, Foot::kLeft}};
  Actor actor(raw);
  must(actor.run(0.75F)->set("on", true));
  EXPECT_NEAR(actor.run(0)->layer_status().time_seconds, 0.25, 1e-5);
}

TEST(Transition, AStateThatOwnsItsRootMotionGoesAllItsWay) {
  for (const int steps : {20, 60, 240}) {
    Actor actor(
        fighter({{"a", "a"},
                 {.name = "dodge", .clip = "swing", .loop = Loop::kOnce, .owns_root_motion = true}},
                {{"a", "dodge", {{"go"}}}, {"dodge", "a", {}, 0.87F}}));
    must(actor->trigger("go"));
    EXPECT_NEAR(actor.run(2, steps).placement.translation.z, 1, 1e-4) << steps;
  }
}

TEST(Parameter, DampsAlikeAtAnyRateAndDrivesTime) {
  for (const int steps : {1, 20, 240}) {
    RawCharacter raw =
        fighter({{.name = "draw",
                  .node = {"scrub", {{"clip", {"swing"}}, {"by", {"x"}}, {"to", {}, {2}}}}}});
    raw.graph.parameters[2].half_life_seconds = 0.25F;
    Actor actor(raw);
    must(actor->set("x", 2.0F));
    EXPECT_NEAR(actor.run(0.5F, steps).run(0).x(kLeg), 0.75, kClose) << steps;
    EXPECT_EQ(edges(actor), "()");
  }
}

TEST(Blend, GivesEachFootstepOnceWhileItMoves) {
  for (int moment = 0; moment < 40; ++moment) {
    for (const float first : {0.0F, 0.45F, 0.55F, 1.0F}) {
      RawCharacter raw = rig(walk_to_run());
      raw.clips[4].events = {{"left", 0.2F}, {"right", 0.4F}};
      Actor actor(raw, {.pose_work = PoseWork::kNone});
      must(actor->set("speed", first));
      must(actor.run(static_cast<float>(moment) / 40, 7)->set("speed", 1 - first));
      EXPECT_TRUE(actor.run(2, 100).heard().starts_with("left right left right "))
          << moment << ' ' << first;
    }
  }
}

TEST(Layer, OneThatCannotMoveTheFeetHasNoFootsteps) {
  RawCharacter raw{.joints = {{"hips"}, {"spine", 0}, {"LeftFoot", 0}, {"RightFoot", 0}}};
  raw.clips = {{.name = "chop",
                .duration_seconds = 1,
                .events = {{"footstep", 0.5F}},
                .foot_markers = {{0.5F}}}};
  const AnimatorLayer layers[] = {{.mask_root = "spine"}, {.mask_root = "LeftFoot"}};
  Actor actor(raw, {.layers = layers});
  must(actor->play("chop", {.layer = 1}));
  must(actor->play("chop", {.layer = 2}));
  ASSERT_EQ(actor.run(1).events.size(), 1U);
  EXPECT_EQ(actor.events[0].layer, 2U);
}

}  // namespace
}  // namespace osteon::test
