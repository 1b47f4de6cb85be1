#include "osteon/locomotion.hpp"

#include <gtest/gtest.h>

#include "osteon/combine.hpp"
#include "osteon/edit.hpp"
#include "osteon/vector_math.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"

namespace osteon::test {
namespace {

/// Hips that turn, lean and travel under a Z-up armature in centimetres, and a loose foot target.
RawCharacter wanderer() {
  RawCharacter character{
      .joints = {{"armature", kNoJoint, {{1, 0, 2}, turn(kAxisX, -90), {0.01F, 0.01F, 0.01F}}},
                 {"rig:hips", 0, {{0, 0, 90}}},
                 {"head", 1, {{10, 0, 70}}},
                 {"target", 0}}};
  const RawTrack<Vec3> path{.times = {0, 0.5F, 0.5F, 1},
                            .values = {{5, 0, 90}, {30, -60, 80}, {30, -70, 80}, {90, -99, 95}}};
  const RawTrack<Quat> turns{.times = {0, 0.4F, 1},
                             .values = {{}, turn({0.6F, 0, 0.8F}, 50), turn(kAxisZ, 120)}};
  character.clips.push_back({"wander", 1, {{1, path, turns}, {3, path}}});
  character.clips[0].events = {{"early", 0.1F}, {"late", 0.75F}};
  return character;
}

RootMotion motion_until(const Clip& clip, double time) {
  return root_motion(clip, Playhead{}.advance(time, clip.duration_seconds(), Loop::kOnce));
}

/// Root motion times the baked pose must be the source, at every joint that moves.
void expect_reproduces(const RawCharacter& source, const RawCharacter& extracted) {
  const Baked baked(extracted, {.max_error = 1e-4});
  Frame frame(baked.asset);
  for (const float time : times_at_240_hz(source.clips[0])) {
    const reference::Posed truth = reference::pose(source, source.clips[0], time);
    const RootMotion motion = motion_until(baked.asset.clip(0), time);
    frame.sample(0, time).update_matrices();
    for (std::size_t joint = 1; joint < source.joints.size(); ++joint) {
      const Vec3 found = compose(motion, {frame.model[joint].translation()}).translation;
      ASSERT_LE(reference::distance(truth.position(joint), found), 1e-4) << joint << " " << time;
    }
  }
}

TEST(RootMotionExtraction, ReproducesTheSourceForAnyAxes) {
  for (const RootAxes axes :
       {RootAxes{}, RootAxes{true, true, true, false}, RootAxes{false, false, false, true}}) {
    RawCharacter character = wanderer();
    extract_root_motion({.axes = axes}, character);
    ASSERT_FALSE(character.clips[0].root_motion.empty());
    expect_reproduces(wanderer(), character);
  }
}

TEST(RootMotionExtraction, LeavesTheHipsInPlaceButForTheirHeight) {
  RawCharacter character = wanderer();
  extract_root_motion({.joint = "hips"}, character);
  const reference::Point hips = reference::pose(character, character.clips[0], 1).position(1);
  EXPECT_LE(reference::distance(hips, Vec3{1.05F, 0.95F, 2}), 1e-5);
  const Baked baked(character);
  EXPECT_NEAR(motion_until(baked.asset.clip(0), 1).rotation.y, turn(kAxisY, 120).y, 1e-5);
}

TEST(RootMotionExtraction, RefusesWhatItCannotDo) {
  RawCharacter character = wanderer();
  EXPECT_THROW(extract_root_motion({.joint = "tail"}, character), Error);
  character.joints[0].rest.scale.x = 0.02F;
  EXPECT_THROW(extract_root_motion({}, character), Error);
}

TEST(RootMotionExtraction, SurvivesEdits) {
  RawCharacter source = wanderer();
  RawCharacter extracted = source;
  extract_root_motion({}, extracted);
  RawCharacter combined{.joints = source.joints};
  add_clips(extracted, combined, {});
  const Basis basis = basis_to(Axis::kZ, Handedness::kLeft, 2);
  change_basis(basis, source);
  change_basis(basis, combined);
  expect_reproduces(source, combined);

  const Baked whole(combined);
  trim_clip(0.625, 1, combined.clips[0]);
  const Baked part(combined);
  const Vec3 expected = root_motion(whole.asset.clip(0), {0.625, 1}).translation;
  const Vec3 found = motion_until(part.asset.clip(0), 1).translation;
  EXPECT_LE(reference::distance({found.x, found.y, found.z}, expected), 1e-4);
  ASSERT_EQ(part.asset.clip(0).event_count(), 1U);
  EXPECT_EQ(part.asset.clip(0).event(0).time_seconds, 0.125F);
}

/// A root on the floor, and hips with a chest and two legs.
RawCharacter figure(std::vector<RawClip> clips) {
  RawCharacter character{.joints = {{"root"}, {"hips", 0, {kAxisY}}}, .clips = std::move(clips)};
  for (const Vec3& bone : {Vec3{0, 0.2F, 0}, Vec3{0.1F, -0.3F, 0}, Vec3{-0.1F, -0.3F, 0}}) {
    for (int link = 0; link < 3; ++link) {
      const auto parent = static_cast<JointIndex>(link == 0 ? 1 : character.joints.size() - 1);
      character.joints.push_back({"", parent, {bone}});
    }
  }
  return character;
}

RawClip slide(JointIndex joint, const Vec3& from, const Vec3& to) {
  return {"slide", 1, {{joint, {.times = {0, 1}, .values = {from, to}}}}};
}

Vec3 hips_at(const RawCharacter& character, std::size_t clip, double time) {
  const auto [x, y, z] = reference::pose(character, character.clips[clip], time).position(1);
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

TEST(RootMotionExtraction, ARollKeepsItsHeadingAndATurnAfterItCounts) {
  for (const Vec3& axis : {kAxisX, kAxisZ}) {
    RawClip roll = slide(1, kAxisY, {0, 1, 3});
    RawTrack<Quat>& turns = roll.joints[0].rotation;
    for (int frame = 0; frame <= 30; ++frame) {
      const Quat lean = turn(cross(axis, kAxisY), frame < 20 ? 5 * std::sin(frame * 0.157) : 0);
      turns.times.push_back(static_cast<float>(frame) / 30);
      turns.values.push_back(frame <= 20 ? lean * turn(axis, 18 * frame)
                                         : turn(kAxisY, 9 * (frame - 20)));
    }
    RawCharacter character = figure({roll});
    extract_root_motion({}, character);
    expect_reproduces(figure({roll}), character);
    const Baked baked(character);
    for (int step = 0; step <= 80; ++step) {
      EXPECT_LT(std::abs(motion_until(baked.asset.clip(0), step / 120.0).rotation.y),
                turn(kAxisY, 12).y)
          << step;
    }
    EXPECT_NEAR(std::abs(motion_until(baked.asset.clip(0), 1).rotation.y), turn(kAxisY, 90).y,
                1e-3);
  }
}

TEST(RootMotionExtraction, AClipFromTheMiddleOfATakeStandsOnTheOrigin) {
  RawCharacter character = figure({slide(1, kAxisY, {4, 1, 8})});
  trim_clip(0.5, 0.75, character.clips[0]);
  extract_root_motion({}, character);
  EXPECT_LT(distance(hips_at(character, 0, 0.1), kAxisY), 1e-5);
  EXPECT_LT(distance(motion_until(Baked(character).asset.clip(0), 0.25).translation, {1, 0, 2}),
            1e-4);
}

TEST(RootMotionExtraction, ClipsThatJoinedStillJoin) {
  constexpr Vec3 kSeat{0, 0.5F, -0.4F};
  for (const bool root_moves : {false, true}) {
    RawCharacter character =
        figure({slide(1, kAxisY, kSeat), slide(1, kSeat, kSeat), slide(1, kSeat, kAxisY),
                slide(1, kAxisY, {0, 1, 2}), slide(0, {}, root_moves ? kAxisX : Vec3{})});
    extract_root_motion({}, character);
    for (std::size_t clip = 0; clip < 4; ++clip) {
      EXPECT_LT(distance(hips_at(character, clip, 1), hips_at(character, clip + 1, 0)), 1e-5)
          << clip << root_moves;
    }
  }
}

TEST(Validate, RefusesAnEventOutsideItsClip) {
  RawCharacter character = wanderer();
  character.clips[0].events[0].time_seconds = 1.5F;
  EXPECT_THROW(validate(character), Error);
}

}  // namespace
}  // namespace osteon::test
