// Foot plants, foot locking, and stride and orientation warping, on the sample character.
#include <algorithm>
#include <cmath>
#include <utility>

#include "osteon/combine.hpp"
#include "osteon/edit.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/vector_math.hpp"
#include "rig.hpp"

namespace osteon::test {
namespace {

/// The walk lasts 1 s.
constexpr float kWalkSpeed = 1.28F;
RawSolver foot_lock() { return {"lock", {"foot_lock"}}; }
RawSolver stride_warp() { return {"stride", {"stride_warp", {{"speed", {"speed"}}}}}; }
RawSolver orientation_warp() { return {"strafe", {"orientation_warp", {{"angle", {"angle"}}}}}; }

/// The sample's walk alone. Its root goes `pace` times as far as its feet do.
RawCharacter stroller(std::vector<RawSolver> solvers = {}, float pace = 1) {
  static const RawCharacter kSample = [] {
    RawCharacter raw = import_model(OSTEON_DATA_DIR "/character.glb");
    std::erase_if(raw.clips, [](const RawClip& clip) { return clip.name != "walk"; });
    raw.meshes.clear();
    extract_root_motion({}, raw);
    return raw;
  }();
  RawCharacter raw = kSample;
  raw.clips[0].root_motion = {ramp({}, Vec3{0, 0, kWalkSpeed * pace}, 1)};
  raw.graph = {{{"speed", ParameterType::kFloat, kWalkSpeed}, {"angle"}},
               {{.states = {{.name = "go", .clip = "walk"}}}},
               std::move(solvers)};
  return raw;
}

Mat3x4 model_of(const Skeleton& skeleton, const Animator& animator, std::string_view joint) {
  std::vector<Mat3x4> model(skeleton.joint_count());
  must(local_to_model(skeleton, animator.pose(), model));
  return model.at(skeleton.find_joint(joint));
}

/// Over 3 s, the mean speed over the ground of the slower toe, in metres a second.
float stance_speed(const Skeleton& skeleton, Animator& animator, int rate = 60) {
  const Space space = skeleton.space();
  RootMotion place;
  std::array<Vec3, 2> toes;
  float total = 0;
  for (int step = -rate; step < 3 * rate; ++step) {
    must(animator.update(1.0F / static_cast<float>(rate)));
    place = compose(place, animator.root_motion());
    float least = INFINITY;
    for (const std::size_t side : {0U, 1U}) {
      const Mat3x4 model = model_of(skeleton, animator, side == 0 ? "LeftToes" : "RightToes");
      const Vec3 toe =
          reject(compose(place, {model.translation()}).translation, unit_vector(space.up));
      least = std::min(least, distance(toe, std::exchange(toes[side], toe)));
    }
    total += step >= 0 ? least : 0;
  }
  return total / 3 / static_cast<float>(space.units_per_metre);
}

float stance_speed(const RawCharacter& raw, int rate = 60) {
  const Baked baked(raw);
  Animator animator = make_animator(baked.asset);
  return stance_speed(baked.asset.skeleton(), animator, rate);
}

/// Two feet that take turns. Each swings for 0.4 s of every second, the left from 0.1 s on.
RawCharacter shuffler(float stride, float lift, bool starts_in_a_t_pose) {
  RawCharacter raw = stroller();
  raw.clips = {{"shuffle", 6}};
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(raw.joints.size()); ++joint) {
    const std::string& name = raw.joints[joint].name;
    if (name != "LeftUpperLeg" && name != "RightUpperLeg") {
      continue;
    }
    const Vec3 rest = raw.joints[joint].rest.translation;
    RawTrack<Vec3> path{.times = {0}, .values = {rest + Vec3{0, -0.3F, -5}}};
    path = starts_in_a_t_pose ? path : RawTrack<Vec3>{};
    for (int frame = starts_in_a_t_pose ? 1 : 0; frame <= 360; ++frame) {
      const float time = static_cast<float>(frame) / 60;
      const float cycles = time + (name == "LeftUpperLeg" ? 0.9F : 0.4F);
      const float swing = std::min((cycles - std::floor(cycles)) / 0.4F, 1.0F);
      path.times.push_back(time);
      path.values.push_back(
          rest + Vec3{0, 4 * lift * swing * (1 - swing), stride * (std::floor(cycles) + swing)});
    }
    raw.clips[0].joints.push_back({joint, path});
  }
  return raw;
}

TEST(FootPlants, FindsEachLandingAndLiftOffOfStridesAndShuffles) {
  for (const RawCharacter& raw :
       {shuffler(1.2F, 0.1F, false), shuffler(1.2F, 0.1F, true), shuffler(0.3F, 0.01F, true)}) {
    std::vector<FootPlant> plants = find_foot_plants({}, raw, raw.clips[0]);
    std::erase_if(plants, [](const FootPlant& plant) { return plant.foot != Foot::kLeft; });
    ASSERT_EQ(plants.size(), 7U);
    EXPECT_FALSE(plants.front().landing_seconds || plants.back().lift_off_seconds);
    for (std::size_t step = 0; step < 6; ++step) {
      EXPECT_NEAR(plants[step].lift_off_seconds.value_or(-1), static_cast<double>(step) + 0.1,
                  0.02);
      EXPECT_NEAR(plants[step + 1].landing_seconds.value_or(-1), static_cast<double>(step) + 0.5,
                  0.02);
    }
  }
}

TEST(FootPlants, FindsAShortStepJustAfterALongOne) {
  RawCharacter raw = shuffler(1.2F, 0.1F, false);
  RawTrack<Vec3>& left = raw.clips[0].joints[0].translation;
  const Vec3 rest = left.values[0];
  left = {.times = {0.1F, 0.4F, 0.6F, 0.8F},
          .values = {rest, rest + Vec3{0, 0, 2}, rest + Vec3{0, 0, 2}, rest + Vec3{0, 0, 2.15F}}};
  const std::vector<FootPlant> plants = find_foot_plants({}, raw, raw.clips[0]);
  ASSERT_EQ(std::ranges::count(plants, Foot::kLeft, &FootPlant::foot), 3);
  EXPECT_NEAR(plants[1].lift_off_seconds.value_or(-1), 0.6, 0.02);
  EXPECT_NEAR(plants[2].landing_seconds.value_or(-1), 0.8, 0.02);
}

TEST(FootLock, StopsTheSlideAtAnyRate) {
  // A root that is a tenth too fast drags a planted toe at 12.8 cm/s.
  EXPECT_GT(stance_speed(stroller({}, 1.1F)), 0.12F);
  for (const int rate : {20, 60, 240}) {
    EXPECT_LT(stance_speed(stroller({foot_lock()}, 1.1F), rate), 0.025F) << rate;
  }
}

TEST(FootLock, WorksInOtherAxesAndAfterUnbaking) {
  RawCharacter raw = stroller({foot_lock()}, 1.1F);
  const float expected = stance_speed(raw);
  change_basis(basis_to(Axis::kZ, Handedness::kLeft, 100), raw);
  EXPECT_NEAR(stance_speed(raw), expected, 2e-3);
  EXPECT_NEAR(stance_speed(unbake(Baked(raw).asset)), expected, 2e-3);
}

TEST(FootLock, HoldsTheToesOfAnotherBody) {
  const RawCharacter source = stroller({foot_lock()}, 1.1F);
  RawCharacter giant{.joints = source.joints};
  change_basis({.scale = 2}, giant);
  const Baked library(source);
  const Baked body(giant);
  const Buffer map = bake_retarget_map(source, giant, find_rig_map(source, giant));
  Animator animator = make_animator(
      library.asset,
      {.body = AnimatorBody{body.asset.skeleton(), RetargetMap::open(map.bytes()).value()}});
  EXPECT_NEAR(stance_speed(body.asset.skeleton(), animator), 2 * stance_speed(source), 4e-3);
}

TEST(FootLock, LeavesAWalkInPlaceAlone) {
  Actor locked(stroller({foot_lock()}, 0));
  Actor plain(stroller({}, 0));
  const Skeleton skeleton = plain.baked.asset.skeleton();
  for (int step = 0; step < 120; ++step) {
    EXPECT_LT(distance(model_of(skeleton, locked.run(kFrame).animator, "LeftToes").translation(),
                       model_of(skeleton, plain.run(kFrame).animator, "LeftToes").translation()),
              0.02F);
  }
}

TEST(FootLock, RollsBackAndNeedsNoPoseInBetween) {
  Actor actor(stroller({foot_lock()}, 1.1F));
  const auto toe = [&] {
    return model_of(actor.baked.asset.skeleton(), actor.animator, "LeftToes").translation();
  };
  actor.run(0.25F, 16);
  const std::vector<std::byte> saved(actor->state().begin(), actor->state().end());
  actor.run(0.125F, 8);
  const Vec3 expected = toe();
  actor.run(0);
  EXPECT_EQ(toe(), expected);
  must(actor->restore(saved));
  actor.run(0.125F, 8);
  EXPECT_EQ(toe(), expected);
  must(actor->restore(saved));
  for (int step = 0; step < 8; ++step) {
    must(actor->advance(kFrame));
  }
  actor.run(0);
  EXPECT_LT(distance(toe(), expected), 1e-5);
  actor->reset_solvers();
  actor.run(0);
  EXPECT_GT(distance(toe(), expected), 0.015);
}

TEST(FootLock, SaysWhatIsWrongWithItsSettings) {
  EXPECT_THROW(validate(stroller({foot_lock(), stride_warp()})), Error);
  EXPECT_THROW(validate(stroller({{"", {"foot_lock", {{"left", {"LeftLowerLeg", "LeftFoot"}}}}}})),
               Error);
  EXPECT_THROW(
      validate(stroller({{"", {"stride_warp", {{"speed", {"speed"}}, {"weight", {"smile"}}}}}})),
      Error);
  RawGraph graph = walk_to_run();
  graph.solvers = {foot_lock()};
  Actor legless(rig(graph));
  ASSERT_EQ(legless.baked.warnings.size(), 1U);
  EXPECT_NE(legless.baked.warnings[0].find("no two legs"), std::string::npos);
  EXPECT_NEAR(legless.run(0.25F).x(kChest), 0.25, kClose);
}

TEST(StrideWarp, TravelsAtTheWantedSpeedWithinItsLimitAndKeepsTheFeetDown) {
  const float unwarped = stance_speed(stroller());
  for (const auto& [wanted, speed] : {std::pair(1.0F, 1.0F),
                                      {1.5F, 1.5F},
                                      {0.1F, 0.7F * kWalkSpeed},
                                      {9.0F, 1.3F * kWalkSpeed}}) {
    Actor actor(stroller({stride_warp()}));
    Actor server(stroller({stride_warp()}), {.pose_work = PoseWork::kNone});
    must(actor->set("speed", wanted));
    must(server->set("speed", wanted));
    EXPECT_NEAR(actor.run(1, 60).placement.translation.z, speed, kClose);
    EXPECT_NEAR(server.run(1, 7).placement.translation.z, speed, kClose);
    EXPECT_LT(stance_speed(actor.baked.asset.skeleton(), actor.animator), 1.3F * unwarped + 0.01F)
        << wanted;
  }
}

TEST(OrientationWarp, TravelsAtAnAngleWhileTheHeadFacesAhead) {
  Actor plain(stroller());
  const Skeleton skeleton = plain.baked.asset.skeleton();
  const Quat head = to_rotation(model_of(skeleton, plain.run(1, 60).animator, "Head"));
  const Mat3x4 foot = model_of(skeleton, plain.animator, "RightToes");
  Actor actor(stroller({stride_warp(), orientation_warp()}));
  must(actor->set("angle", 60.0F));
  actor.run(1, 60);
  EXPECT_LT(distance(actor.placement.translation, Vec3{0.866025F, 0, 0.5F} * kWalkSpeed), kClose);
  EXPECT_TRUE(same_rotation(actor.placement.rotation, {}));
  EXPECT_TRUE(same_rotation(to_rotation(model_of(skeleton, actor.animator, "Head")), head));
  EXPECT_LT(distance(model_of(skeleton, actor.animator, "RightToes").translation(),
                     rotate(turn(kAxisY, 60), foot.translation())),
            kClose);
  EXPECT_LT(stance_speed(skeleton, actor.animator), stance_speed(stroller()) + 0.01F);
}

}  // namespace
}  // namespace osteon::test
