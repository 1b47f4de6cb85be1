// Motion warping: a vault whose window lands on a target.
#include <cmath>
#include <cstring>
#include <numbers>
#include <random>

#include "osteon/vector_math.hpp"
#include "rig.hpp"

namespace osteon::test {
namespace {

/// It runs up at 2 m/s, is in the air from 0.31 s to 0.93 s, and stands from then on unless it
/// `runs_on` at 1 m/s.
RawCharacter vaulter(bool runs_on = false, float window_end = 0.93F) {
  RawCharacter character = rig();
  RawClip& vault = character.clips.emplace_back(still("vault", 0, 1.43F));
  const Vec3 landing{0.3F, 0.5F, 2.4F};
  vault.root_motion.translation = {
      .times = {0, 0.31F, 0.6F, 0.93F, 1.43F},
      .values = {
          {}, {0, 0, 0.62F}, {0, 1, 1.5F}, landing, landing + Vec3{runs_on ? 0.5F : 0, 0, 0}}};
  vault.root_motion.rotation = {.times = {0.31F, 0.93F}, .values = {{}, turn(kAxisY, 90)}};
  vault.events = {{"air", 0.31F, "", window_end}};
  return character;
}

void move_for(float seconds, int rate, Animator& animator, Placement& place) {
  for (long step = std::lround(seconds * static_cast<float>(rate)); step > 0; --step) {
    must(animator.advance(1.0F / static_cast<float>(rate)));
    place.move(animator.root_motion());
  }
}

testing::AssertionResult stands_on(const Placement& place, const Placement& target) {
  const float metres = length(place.seen_from(target.translation).translation);
  const Quat gap = conjugate(target.rotation) * place.rotation;
  const double degrees = 2 * std::asin(std::hypot(gap.x, gap.y, gap.z)) * 180 / std::numbers::pi;
  return testing::AssertionResult(metres < 1e-4 && degrees < 0.01)
         << metres << " m and " << degrees << " degrees away";
}

constexpr Placement kLedge{{-1, 1.2, 3.5}, {0, 0.25881904F, 0, 0.9659258F}};  // Turned 30 degrees.

TEST(MotionWarp, LandsOnAnyTargetAtAnyRate) {
  const Baked baked(vaulter());
  std::mt19937 random(7);
  const auto any = [&](double most) {
    return (static_cast<double>(random() % 2001) / 1000 - 1) * most;
  };
  for (int trial = 0; trial < 30; ++trial) {
    const Placement start{{any(5000), any(10), any(5000)}, turn(kAxisY, any(180))};
    const auto [x, y, z] = start.translation;
    const Placement target{{x + any(4), y + any(1), z + any(4)}, turn(kAxisY, any(180))};
    for (const int rate : {1, 20, 60, 240}) {
      Animator animator = make_animator(baked.asset, {.pose_work = PoseWork::kNone});
      must(animator.play("walk"));
      must(animator.play("vault", {.fade_seconds = 0.4F, .loop = Loop::kOnce, .speed = 1.1F}));
      must(animator.warp("air", start, target));
      Placement place = start;
      move_for(1, rate, animator, place);
      EXPECT_TRUE(stands_on(place, target)) << trial << " at " << rate;
      EXPECT_FALSE(animator.is_warping());
    }
  }
}

TEST(MotionWarp, LeavesTheMotionAroundItsWindowAlone) {
  for (const int rate : {20, 60, 240}) {
    Actor actor(vaulter(true));
    must(actor->play("vault", {.loop = Loop::kOnce}));
    must(actor->warp("air", {}, kLedge));
    Placement place;
    move_for(0.3F, rate, actor.animator, place);
    EXPECT_NEAR(place.translation.z, 0.6, kClose);
    EXPECT_NEAR(place.translation.x, 0, kClose);
    move_for(0.9F, rate, actor.animator, place);
    // 0.27 s on from the landing, straight ahead.
    EXPECT_NEAR(place.translation.x, -1 + 0.27 * 0.5, kClose) << rate;
    EXPECT_NEAR(place.translation.z, 3.5 + 0.27 * std::sqrt(0.75), kClose) << rate;
  }
}

TEST(MotionWarp, AOneShotLandsThoughItFadesOutMeanwhile) {
  for (const int rate : {20, 60, 240}) {
    Actor actor(vaulter(true, 1.43F));
    must(actor->play("a"));
    must(actor->play_once("vault"));
    must(actor->warp("air", {}, kLedge));
    Placement place;
    move_for(2, rate, actor.animator, place);
    EXPECT_TRUE(stands_on(place, kLedge)) << rate;
  }
}

TEST(MotionWarp, FollowsATargetThatMovesWithNoJump) {
  Actor actor(vaulter());
  must(actor->play("vault", {.loop = Loop::kOnce}));
  Placement place;
  Placement target = kLedge;
  for (int step = 0; step < 240; ++step) {
    if (step < 150) {
      target.translation.x += 0.002;
      must(actor->warp("air", place, target));
    }
    move_for(1.0F / 240, 240, actor.animator, place);
    EXPECT_LT(length(actor->root_motion().translation), 0.05F) << step;
  }
  EXPECT_TRUE(stands_on(place, target));
}

TEST(MotionWarp, TravelsInTheLogic) {
  Actor server(vaulter(), {.pose_work = PoseWork::kNone});
  must(server->play("vault", {.loop = Loop::kOnce}));
  must(server->warp("air", {}, kLedge));
  Placement place;
  move_for(0.5F, 60, server.animator, place);
  Animator client = make_animator(server.baked.asset);
  must(client.restore(server->logic()));
  EXPECT_TRUE(client.is_warping());
  move_for(0.5F, 20, client, place);
  EXPECT_TRUE(stands_on(place, kLedge));

  std::vector<std::byte> damaged(server->logic().begin(), server->logic().end());
  std::memset(&damaged[8], 0xff, 24);
  EXPECT_TRUE(fails_with(Code::kCorrupt, client.restore(damaged)));
}

TEST(MotionWarp, EndsWhenItIsCancelledOrInterrupted) {
  Actor actor(vaulter());
  must(actor->play("vault", {.loop = Loop::kOnce}));
  must(actor->warp("air", {}, kLedge));
  actor->cancel_warp();
  EXPECT_LT(distance(actor.run(1, 20).placement.translation, {0.3F, 0.5F, 2.4F}), kClose);

  must(actor->play("vault", {.loop = Loop::kOnce}));
  must(actor->warp("air", {}, kLedge));
  must(actor->play("a", 0.5F));
  EXPECT_FALSE(actor.run(kFrame)->is_warping());
}

TEST(MotionWarp, RefusesWhatItCannotLand) {
  Actor actor(vaulter());
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->warp("air", {}, kLedge)));
  must(actor->play("vault", {.loop = Loop::kOnce}));
  EXPECT_TRUE(fails_with(Code::kNotFound, actor->warp("water", {}, kLedge)));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->warp("air", {}, kLedge, 1)));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->warp("air", {}, {{NAN, 0, 0}})));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->warp("air", {{}, {0, 0, 0, 0}}, kLedge)));
  EXPECT_TRUE(fails_with(Code::kNotFound, actor.run(1)->warp("air", {}, kLedge)));
  EXPECT_FALSE(actor->is_warping());
}

}  // namespace
}  // namespace osteon::test
