#include "rig.hpp"

namespace osteon::test {
namespace {

RawClip turned(const std::string& name, const Quat& hips, const Quat& chest) {
  return {name, 1, {{kHips, {}, held(hips)}, {kChest, {}, held(chest)}}};
}

TEST(Layer, AMaskGivesExactlyTheLayerInsideAndTheBaseOutside) {
  RawCharacter raw = rig();
  raw.clips.push_back(turned("wave", turn(kAxisX, 20), turn(kAxisZ, 70)));
  const AnimatorLayer layers[] = {{.name = "upper", .mask_root = "chest"}};
  Actor actor(raw, {.layers = layers});
  must(actor->play("run"));
  must(actor->play("wave", {.layer = actor->find_layer("upper").value()}));
  actor.run(0.25F);

  Frame frame(actor.baked.asset);
  EXPECT_EQ(actor->pose().get(kChest), frame.sample(5, 0.25F).pose.get(kChest));
  EXPECT_EQ(actor->pose().get(kHips), frame.sample(4, 0.25F).pose.get(kHips));
  EXPECT_EQ(actor->pose().get(kLeg), frame.pose.get(kLeg));
}

TEST(Layer, WeighsItsEventsAndCostsNothingAtZero) {
  const AnimatorLayer layers[] = {{.mask_root = "chest", .weight = 0.5F}};
  Actor actor(rig(), {.layers = layers});
  must(actor->play("a"));
  must(actor->play("walk", {.layer = 1}));
  EXPECT_NEAR(actor.run(0.5F).x(kChest), 0.25, kClose);
  ASSERT_EQ(actor.heard(), "left ");
  EXPECT_EQ(actor.events[0].weight, 0.5F);
  EXPECT_EQ(actor.events[0].layer, 1U);
  EXPECT_EQ(actor.placement, RootMotion{});

  must(actor->set_layer_weight(1, 0));
  EXPECT_EQ(actor.run(1).heard(), "left ");
  EXPECT_EQ(actor->ops().size(), 1U);
}

TEST(Layer, FadesInAndOutOverTheBaseAndNotOverRest) {
  const AnimatorLayer layers[] = {{}};
  Actor actor(rig(), {.layers = layers});
  must(actor->play("b"));
  must(actor.run(1)->play("c", {.fade_seconds = 1, .layer = 1}));
  EXPECT_NEAR(actor.run(0.5F).x(), 3, kClose);
  must(actor.run(0.5F)->stop(1, 1));
  EXPECT_NEAR(actor.run(0.5F).x(), 3, kClose);
  EXPECT_NEAR(actor.run(0.5F).x(), 2, kClose);
}

TEST(Layer, AFullBodyLayerTakesOverRootMotion) {
  const AnimatorLayer layers[] = {{.weight = 0.25F}};
  Actor actor(rig(), {.layers = layers});
  must(actor->play("walk"));
  must(actor->play("run", {.layer = 1}));
  EXPECT_NEAR(actor.run(1, 10).placement.translation.z, 0.75 * 1 + 0.25 * 5, kClose);
}

TEST(Layer, AdditiveIsBaseTimesInverseReferenceTimesPose) {
  // The pose is the reference, a quarter turn about x, times a quarter turn about y.
  const Quat pose{0.5F, 0.5F, 0.5F, 0.5F};
  RawCharacter raw = rig({{},
                          {{.name = "base", .states = {{"base", "base"}}},
                           {.name = "lean",
                            .mode = LayerMode::kAdditive,
                            .reference_clip = "reference",
                            .states = {{"lean", "lean"}}}}});
  raw.clips = {turned("base", {}, turn(kAxisZ, 90)), turned("reference", {}, turn(kAxisX, 90)),
               turned("lean", {}, pose)};
  Actor actor(raw);
  const auto chest = [&] { return actor.run(kFrame)->pose().get(kChest); };
  EXPECT_TRUE(same_rotation(chest().rotation, {-0.5F, 0.5F, 0.5F, 0.5F}));
  EXPECT_TRUE(is_near(chest().translation, {0, 1, 0}));
  must(actor->set_layer_weight(1, 0));
  EXPECT_TRUE(same_rotation(chest().rotation, turn(kAxisZ, 90)));
  must(actor->set_layer_weight(1, 1));
  must(actor->play("reference"));
  EXPECT_TRUE(same_rotation(chest().rotation, pose));
}

TEST(Layer, AdditiveCountsFromTheFirstFrameByDefault) {
  const AnimatorLayer layers[] = {{.weight = 0.5F, .mode = LayerMode::kAdditive}};
  Actor actor(rig(), {.layers = layers});
  must(actor->play("b"));
  must(actor->play("run", {.layer = 1}));
  EXPECT_NEAR(actor.run(0.3F).x(kLeg), 0.25, kClose);
  EXPECT_NEAR(actor.x(), 2, kClose);
  EXPECT_EQ(actor.placement, RootMotion{});
}

TEST(Layer, AModelSpaceAimDoesNotSwayWithTheHips) {
  RawCharacter raw = rig();
  raw.clips = {{"sway", 1, {{kHips, {}, ramp(turn(kAxisZ, -40), turn(kAxisZ, 40), 1)}}},
               turned("aim", turn(kAxisY, 30), turn(kAxisY, 60))};
  const AnimatorLayer layers[] = {{.mask_root = "chest", .space = LayerSpace::kModel}};
  Actor actor(raw, {.layers = layers});
  must(actor->play("sway"));
  must(actor->play("aim", {.layer = 1}));
  for (const double degrees : {-20, 0, 20}) {
    Mat3x4 model[3];
    must(local_to_model(actor.baked.asset.skeleton(), actor.run(0.25F)->pose(), model));
    const auto& rows = model[kChest].rows;
    EXPECT_TRUE(is_near({rows[0][2], rows[1][2], rows[2][2]}, {1, 0, 0}, kClose));
    EXPECT_TRUE(is_near({rows[0][1], rows[1][1], rows[2][1]}, {0, 1, 0}, kClose));
    EXPECT_NEAR(rows[0][3], -std::sin(degrees * std::numbers::pi / 180), kClose);
  }
}

}  // namespace
}  // namespace osteon::test
