#include "rig.hpp"

namespace osteon::test {
namespace {

/// States `a`, `b` and `c`, and transitions that all take `fade_seconds`.
RawCharacter machine(std::vector<RawTransition> transitions, float fade_seconds = 0) {
  for (RawTransition& transition : transitions) {
    transition.duration_seconds = fade_seconds;
  }
  return rig({{{"x"}, {"armed", ParameterType::kBool}, {"hit", ParameterType::kTrigger}},
              {{.name = "base",
                .states = {{"a", "a"}, {"b", "b"}, {"c", "c"}},
                .transitions = std::move(transitions)}}});
}

std::string_view state_after(Actor& actor, float seconds = kFrame) {
  return actor.run(seconds)->layer_status().name;
}

TEST(Machine, EveryConditionMustHoldAndTheFirstTransitionWins) {
  Actor actor(machine({{"a", "b", {{"x", Compare::kGreater, 1}, {"armed"}}},
                       {"a", "c", {{"x", Compare::kGreaterOrEqual, 2}}}}));
  must(actor->set("x", 1.5F));
  EXPECT_EQ(state_after(actor), "a");
  must(actor->set("armed", true));
  must(actor->set("x", 1.0F));
  EXPECT_EQ(state_after(actor), "a");
  must(actor->set("x", 2.0F));
  EXPECT_EQ(state_after(actor), "b");
  EXPECT_NEAR(actor.x(), 2, kClose);
}

TEST(Machine, ListsItsParametersWithTheNumbersThatMatter) {
  Actor actor(machine({{"a", "b", {{"x", Compare::kGreater, 7}}},
                       {"b", "a", {{"x", Compare::kLess, -2}, {"hit"}}}}));
  ASSERT_EQ(actor->parameter_count(), 3U);
  const ParameterInfo x = actor->parameter_info(ParameterIndex{0});
  EXPECT_EQ(std::tuple(x.name, x.type, x.min, x.max),
            std::tuple("x", ParameterType::kFloat, -2.0F, 7.0F));
  const ParameterInfo hit = actor->parameter_info(ParameterIndex{2});
  EXPECT_EQ(std::tuple(hit.name, hit.type, hit.min, hit.max),
            std::tuple("hit", ParameterType::kTrigger, 0.0F, 1.0F));
  EXPECT_EQ(actor->parameter_info(ParameterIndex{3}).name, "");
}

TEST(Machine, ATriggerWaitsAndIsTakenOnce) {
  Actor actor(machine({{"a", "b", {{"hit"}, {"armed"}}}, {"b", "c", {{"hit"}}}}));
  must(actor->trigger("hit"));
  EXPECT_EQ(state_after(actor), "a");
  must(actor->set("armed", true));
  EXPECT_EQ(state_after(actor), "b");
  EXPECT_EQ(state_after(actor), "b");
  must(actor->trigger("hit"));
  EXPECT_EQ(state_after(actor), "c");
}

TEST(Machine, AnExitTimeHandsTheRestOfTheStepOn) {
  for (const int steps : {1, 7}) {
    Actor actor(machine({{.from = "a", .to = "b", .exit_time = 2.5F}}));
    EXPECT_EQ(state_after(actor, 2.25F), "a");
    EXPECT_EQ(actor.run(0.625F, steps)->layer_status().name, "b");
    EXPECT_NEAR(actor->layer_status().time_seconds, 0.375, 1e-5) << steps;
  }
}

TEST(Machine, AnyStateLeavesEveryStateButItsTarget) {
  Actor actor(machine({{"", "c", {{"armed"}}}}, 1));
  must(actor->play("b"));
  must(actor.run(1)->set("armed", true));
  EXPECT_NEAR(actor.run(0.5F, 8).x(), 3, kClose);
  EXPECT_EQ(state_after(actor, 0.25F), "c");
  EXPECT_NEAR(actor->layer_status().time_seconds, 0.75, 1e-5);
}

TEST(Machine, PausedTakesNoTransition) {
  Actor actor(machine({{"a", "b", {{"hit"}}}}));
  actor->set_paused(true);
  must(actor->trigger("hit"));
  EXPECT_EQ(state_after(actor), "a");
  actor->set_paused(false);
  EXPECT_EQ(state_after(actor), "b");
}

TEST(Machine, ACycleOfInstantTransitionsEnds) {
  for (const float fade : {0.0F, 0.2F}) {
    Actor actor(machine({{"a", "b", {{"armed"}}}, {"b", "c"}, {"c", "a"}}, fade));
    must(actor->set("armed", true));
    EXPECT_NEAR(actor.run(1, 64).run(1e9F).x(), 2.5, 1.5 + kClose);
    must(actor->set("armed", false));
    EXPECT_NEAR(actor.run(1, 64).x(), 1, kClose);
  }
}

TEST(Machine, AHugeStepThroughExitTimesEnds) {
  Actor actor(machine({{"a", "b", {}, 1.0F}, {"b", "a", {}, 1.0F}}));
  EXPECT_NEAR(actor.run(1e9F).x(), 1.5, 0.5 + kClose);
}

}  // namespace
}  // namespace osteon::test
