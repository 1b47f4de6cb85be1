#include <algorithm>

#include "rig.hpp"

namespace osteon::test {
namespace {

TEST(BlendSpace, OneDimensionMixesNeighboursAndClamps) {
  const RawBlendSpace line{.x = "x", .points = {{"c", 3}, {"a", -1}, {"b", 1}}};
  Actor actor(rig({{{"x"}}, {{.name = "base", .states = {{.name = "s", .blend = line}}}}}));
  for (const auto& [x, hips] : {std::pair{-9.0F, 1.0}, {0, 1.5}, {1, 2}, {2.5F, 3.5}, {9, 4}}) {
    must(actor->set("x", x));
    EXPECT_NEAR(actor.run(kFrame).x(), hips, kClose) << x;
    EXPECT_EQ(actor->ops().size(), x == 0 || x == 2.5F ? 3U : 1U) << x;
  }
}

TEST(BlendSpace, TwoDimensionsMixATriangleAndClamp) {
  const RawBlendSpace plane{"x", "y", {{"a", 0, 0}, {"b", 1, 0}, {"c", 0, 1}}};
  Actor actor(rig({{{"x"}, {"y"}}, {{.name = "base", .states = {{.name = "s", .blend = plane}}}}}));
  const Vec3 cases[] = {{0, 0, 1}, {0.25F, 0.5F, 2.75F}, {1, 1, 3}, {0.5F, -7, 1.5F}, {-1, 9, 4}};
  for (const auto& [x, y, hips] : cases) {
    must(actor->set("x", x));
    must(actor->set("y", y));
    EXPECT_NEAR(actor.run(kFrame).x(), hips, kClose) << x << ", " << y;
  }
}

TEST(BlendSpace, HalfWalkAndHalfRunMakeACycleOfTheMeanLength) {
  Actor actor(rig(walk_to_run()));
  must(actor->set("speed", 0.5F));
  EXPECT_NEAR(actor.run(0.2F).x(kChest), 0.5 * 0.25, kClose);
  EXPECT_NEAR(actor.x(kLeg), 0.5 * 0.25, kClose);
  EXPECT_NEAR(actor.run(0.8F, 7).x(kChest), 0.5 * 0.25, kClose);
  EXPECT_NEAR(actor->layer_status().duration_seconds, 0.8, 1e-6);
  // A cycle covers the mean of 1 m and 3 m.
  EXPECT_NEAR(actor.placement.translation.z, 1.25 * 2, kClose);
}

TEST(BlendSpace, StaysInStepForAThousandCycles) {
  Actor actor(rig(walk_to_run()));
  double cycles = 0;
  for (int frame = 0; cycles < 1000; ++frame) {
    const float run =
        std::clamp(0.5F + 0.7F * std::sin(0.37F * static_cast<float>(frame)), 0.0F, 1.0F);
    must(actor->set("speed", run));
    must(actor->advance(0.125F));
    cycles += 0.125 / (1 + (double{0.6F} - 1) * run);
  }
  must(actor->set("speed", 0.5F));
  actor.run(0);
  EXPECT_NEAR(2 * actor.x(kChest), std::fmod(cycles, 1), kClose);
  EXPECT_NEAR(2 * actor.x(kLeg), std::fmod(cycles, 1), kClose);
}

TEST(BlendSpace, GivesOneFootstepForEachPlantWithItsClipsWeight) {
  for (const auto& [speed, clip, weight] : {std::tuple{0.0F, "walk", 1.0},
                                            {0.25F, "walk", 0.75},
                                            {0.75F, "run", 0.75},
                                            {1, "run", 1}}) {
    Actor actor(rig(walk_to_run()));
    must(actor->set("speed", speed));
    EXPECT_EQ(actor.run(2 * (1 - 0.4F * speed), 50).heard(), "left right left right ") << speed;
    for (const AnimatorEvent& fired : actor.events) {
      EXPECT_EQ(fired.event.payload, clip);
      EXPECT_NEAR(fired.weight, weight, 1e-6);
    }
  }
}

TEST(BlendSpace, UnsynchronisedClipsKeepTheirRatesAndTheirEvents) {
  Actor actor(rig(walk_to_run(Sync::kOff)));
  must(actor->set("speed", 0.5F));
  EXPECT_NEAR(actor.run(0.3F).x(kChest), 0.5 * 0.3, kClose);
  EXPECT_NEAR(actor.x(kLeg), 0.5 * 0.5, kClose);
  ASSERT_EQ(actor.heard(), "left left ");
  EXPECT_EQ(actor.events[0].event.payload, "run");
}

TEST(BlendSpace, AClipWithoutStepsLeavesThePaceAlone) {
  RawCharacter raw = rig(walk_to_run());
  raw.clips[4].foot_markers = {{0, Foot::kLeft}, {0.3F, Foot::kRight}};
  Actor actor(raw);
  must(actor->set("speed", 0.5F));
  // After 0.75 s the 1 s walk is there, and the 0.6 s run is a quarter into its second lap.
  EXPECT_NEAR(2 * actor.run(0.75F).x(kChest), 0.75, kClose);
  EXPECT_NEAR(2 * actor.x(kLeg), 0.25, kClose);
}

TEST(BlendSpace, MarkersLandTheSameFootTogether) {
  RawCharacter raw = rig(walk_to_run());
  raw.clips[3].foot_markers = {{0.1F, Foot::kLeft}, {0.5F, Foot::kRight}};
  raw.clips[4].foot_markers = {{0.12F, Foot::kRight}, {0.36F, Foot::kLeft}};
  Actor actor(raw);
  must(actor->set("speed", 0.5F));
  int checked = 0;
  for (int frame = 0; frame < 200; ++frame) {
    // From the right foot to the left, the walk goes from 0.5 to 1.1 and the run from 0.2 to 0.6.
    const double walk = 2 * actor.run(kFrame).x(kChest);
    if (walk > 0.5) {
      ASSERT_NEAR(2 * actor.x(kLeg), 0.2 + (walk - 0.5) * 0.4 / 0.6, kClose) << frame;
      ++checked;
    }
  }
  EXPECT_GT(checked, 50);
}

}  // namespace
}  // namespace osteon::test
