// Clips, bodies and states that come from elsewhere.
#include "offline/rig/figure.hpp"
#include "osteon/animated_character.hpp"
#include "osteon/rig_map.hpp"
#include "osteon/vector_math.hpp"
#include "rig.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon::test {
namespace {

Baked pack_of(std::vector<RawClip> clips) {
  RawCharacter raw = rig();
  raw.clips = std::move(clips);
  return Baked(raw, {.clips_only = true});
}

TEST(ClipSet, PacksComeAndGoInMidFadeWithNoPop) {
  Actor actor(
      rig({.layers = {{.states = {{"a", "a"}, {"late", "late"}}}}, .later_clips = {"late"}}));
  const Baked pack = pack_of({still("b", 6, 2), still("late", 9), still("extra", 7)});
  ClipSet clips = ClipSet::create(actor.baked.asset).value();
  must(actor->use(clips));
  must(actor.run(1)->play("b", 1));
  EXPECT_NEAR(actor.run(0.5F).x(), 1.5, kClose);
  must(clips.add(pack.asset));
  EXPECT_NEAR(actor.run(0).x(), 1.5, kClose);
  EXPECT_NEAR(actor.run(0.5F, 32).x(), 6, kClose);
  EXPECT_NEAR(actor->layer_status().time_seconds, 1.5, 1e-5);
  must(actor->play("late"));
  EXPECT_NEAR(actor.run(1).x(), 9, kClose);
  must(clips.bind("a", clips.find("extra").value()));
  must(actor->play("a"));
  EXPECT_NEAR(actor.run(1).x(), 7, kClose);
  must(clips.remove(pack.asset));
  EXPECT_NEAR(actor.run(0).x(), 7, kClose);
  EXPECT_NEAR(actor.run(1).x(), 1, kClose);
  EXPECT_TRUE(fails_with(Code::kNotFound, actor->play("extra")));
  EXPECT_TRUE(fails_with(Code::kNotFound, clips.remove(pack.asset)));
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, clips.add(Baked(arm()).asset)));
}

TEST(Restore, AnyAnimatorTakesAnyOthersState) {
  const Baked baked(rig());
  const Baked pack = pack_of({still("extra", 7)});
  for (const PoseWork from : {PoseWork::kPose, PoseWork::kOps, PoseWork::kNone}) {
    for (const PoseWork to : {PoseWork::kPose, PoseWork::kOps, PoseWork::kNone}) {
      Animator source = make_animator(baked.asset, {from});
      Animator target =
          make_animator(baked.asset, {.pose_work = to, .clip_libraries = {&pack.asset, 1}});
      for (const char* name : {"a", "b", "c", "walk", "run"}) {
        must(source.play(
            name, {.fade_seconds = 1, .fade = name[0] == 'b' ? Fade::kInertial : Fade::kCross}));
        must(source.advance(0.125F));
        must(target.restore(source.state()));
        must(target.update(0));
        EXPECT_TRUE(std::ranges::equal(source.logic(), target.logic()));
      }
    }
  }
}

TEST(Save, OutlivesAPatch) {
  // Version 1, as words: "speed" is 0.5, and layer "base" is a quarter through "move".
  const std::uint32_t frozen[] = {0x5641534f,
                                  1,
                                  1,
                                  1,
                                  0,
                                  format::key_of("speed"),
                                  0x3f000000,
                                  0x3f000000,
                                  0,
                                  0x3fd00000,
                                  0,
                                  0x3fd00000,
                                  0,
                                  0,
                                  format::key_of("base"),
                                  format::key_of("move"),
                                  0,
                                  0x3f800000,
                                  0x3f800000,
                                  0x3f800000,
                                  0,
                                  0x01010001};
  static_assert(format::key_of("a") == 0xe40c292c);
  RawCharacter patched = rig(walk_to_run());
  patched.clips.insert(patched.clips.begin(), still("new", 3));
  patched.graph.parameters.insert(patched.graph.parameters.begin(),
                                  {"added", ParameterType::kFloat, 7});
  patched.graph.layers[0].states.insert(patched.graph.layers[0].states.begin(), {"new", "new"});
  Actor old(rig(walk_to_run()));
  must(old->load(std::as_bytes(std::span(frozen))));
  std::vector<std::byte> saved(old->save_bytes());
  must(old->save(saved));

  Actor actor(patched);
  must(actor->load(saved));
  EXPECT_NEAR(actor.run(0).x(), 0.5, kClose);
  EXPECT_NEAR(actor->layer_status().time_seconds, 0.2, 1e-5);
  EXPECT_EQ(actor->get(ParameterIndex{0}).value(), 7);
  for (std::size_t size = 0; size < saved.size(); ++size) {
    EXPECT_TRUE(fails_with(Code::kCorrupt, actor->load(std::span(saved).first(size))));
  }
}

TEST(Body, PlaysAnothersGraphAtItsOwnSizeWithItsSolvers) {
  Figure library = dancer();
  library.raw.clips[0].root_motion.translation = ramp({}, Vec3{0, 0, 2}, 1);
  library.raw.graph = {
      .layers = {{.states = {{"move", "move"}}}},
      .solvers = {
          {"reach", {"two_bone", {{"joints", {"RightArm", "RightForeArm", "RightHand"}}}}}}};
  const Figure small = stick_figure({.prefix = "small_", .size = 0.5F});
  const Baked source(library.raw);
  const Baked body(small.raw);
  const Buffer map =
      bake_retarget_map(library.raw, small.raw, find_rig_map(library.raw, small.raw));
  AnimatedCharacter hero =
      AnimatedCharacter::create(source.asset, body.asset, RetargetMap::open(map.bytes()).value())
          .value();
  must(hero.animator.set_goal("reach", Goal{{-0.2F, 0.7F, 0.6F}, turn(kAxisY, 90)}));
  must(hero.update(0.5F));
  EXPECT_NEAR(hero.placement.translation.z, 0.5, kClose);
  const Mat3x4& hand = hero.character.model_matrices()[small["small_RightHand"]];
  EXPECT_TRUE(is_near(hand.translation(), {-0.2, 0.7, 0.1}, kClose));
  EXPECT_TRUE(is_near(column(hand, 2), {1, 0, 0}, kClose));
}

TEST(Fade, OutOfASpinNeverJumpsOnALayerOrBetweenTwo) {
  RawCharacter raw = rig();
  raw.clips.push_back({"spin", 1, {{kHips}}});
  for (int key = 0; key <= 8; ++key) {
    raw.clips.back().joints[0].rotation.times.push_back(static_cast<float>(key) / 8);
    raw.clips.back().joints[0].rotation.values.push_back(turn(kAxisY, 45 * key));
  }
  const AnimatorLayer layers[] = {{}};
  Actor actor(raw, {.layers = layers});
  for (const std::uint32_t layer : {0U, 1U}) {
    for (int start = 0; start < 32; ++start) {
      must(actor->play("spin", {.layer = layer, .start_seconds = static_cast<float>(start) / 32}));
      Quat last = actor.run(0)->pose().get(kHips).rotation;
      must(layer == 0 ? actor->play("a", 0.3F) : actor->stop(1, 0.3F));
      for (int frame = 0; frame < 20; ++frame) {
        const Quat now = actor.run(kFrame)->pose().get(kHips).rotation;
        ASSERT_GT(std::abs(dot(std::exchange(last, now), now)), turn(kAxisY, 25).w)
            << layer << ' ' << start;
      }
    }
  }
}

TEST(Fade, AnInertialOneTakesAnyScale) {
  for (const float scale : {0.0F, 1e-3F, -1.0F}) {
    RawCharacter raw = rig();
    raw.clips[1].joints[0].scale = ramp(Vec3{scale, scale, scale}, {1, 1, 1}, 0.2F);
    Actor actor(raw);
    must(actor->play("a"));
    must(actor->play("b", {.fade_seconds = 0.3F, .fade = Fade::kInertial}));
    for (int frame = 0; frame < 30; ++frame) {
      EXPECT_NEAR(actor.run(frame == 0 ? 0 : kFrame)->pose().get(kHips).scale.x, 1,
                  frame == 0 ? kClose : 0.5);
    }
  }
}

TEST(Additive, AWeightMultipliesTheAngleInEitherSpace) {
  for (const LayerSpace space : {LayerSpace::kLocal, LayerSpace::kModel}) {
    for (const double degrees : {0.001, 60.0, 179.0}) {
      RawCharacter raw = rig();
      raw.joints.push_back({"head", kChest, {{0, 5, 0}}});  // It makes the baker keep the angle.
      raw.clips[0].joints[0].rotation = held(turn(kAxisY, 90));
      raw.clips[1].joints.push_back({kChest, {}, ramp({}, turn(kAxisX, degrees), 1)});
      const AnimatorLayer layers[] = {{.mode = LayerMode::kAdditive, .space = space}};
      Actor actor(raw, {.layers = layers});
      must(actor->play("a"));
      must(actor->play("b", {.layer = 1, .loop = Loop::kOnce}));
      for (const float weight : {-3.0F, -0.5F, 0.25F, 1.0F, 2.0F, 3.5F}) {
        must(actor->set_layer_weight(1, weight));
        // Under hips that face +X, the model's x is the chest's z.
        EXPECT_TRUE(
            same_rotation(actor.run(1)->pose().get(kChest).rotation,
                          turn(space == LayerSpace::kLocal ? kAxisX : kAxisZ, degrees * weight)))
            << degrees << ' ' << weight;
      }
    }
  }
}

}  // namespace
}  // namespace osteon::test
