// Rollback, servers and crowds, on a character that uses everything at once.
#include <random>

#include "rig.hpp"
#include "support/heap.hpp"

namespace osteon::test {
namespace {

RawCharacter busy_character() {
  RawCharacter raw = rig(walk_to_run());
  raw.clips[4].root_motion.rotation = ramp({}, turn(kAxisY, 30), 0.6F);
  raw.clips[4].joints[0].rotation = ramp(turn(kAxisX, 10), turn(kAxisZ, 50), 0.6F);
  raw.graph.parameters.push_back({"hit", ParameterType::kTrigger});
  RawLayer& base = raw.graph.layers[0];
  base.states.push_back({.name = "flinch", .clip = "run", .loop = Loop::kOnce});
  base.transitions = {{.to = "flinch", .when = {{"hit"}}, .fade = Fade::kInertial},
                      {.from = "flinch", .to = "move", .exit_time = 0.8F}};
  raw.graph.layers.push_back({.name = "aim",
                              .space = LayerSpace::kModel,
                              .weight = 0.7F,
                              .mask = {{"chest"}},
                              .states = {{"aim", "walk"}}});
  raw.graph.layers.push_back(
      {.name = "breathe", .mode = LayerMode::kAdditive, .states = {{"breathe", "run"}}});
  return raw;
}

/// Gives the animator a frame of input, the same for the same seed, and returns the frame's length.
float steer(Animator& animator, unsigned seed) {
  std::minstd_rand random(seed * 2654435761U);
  random.discard(2);
  must(animator.set("speed", static_cast<float>(random() % 12) / 10));
  if (random() % 40 == 0) {
    must(animator.trigger("hit"));
  }
  if (random() % 6 == 0) {
    must(animator.play(random() % 2 == 0 ? "walk" : "run",
                       {.fade_seconds = 0.4F,
                        .layer = static_cast<std::uint32_t>(random() % 3),
                        .fade = random() % 4 == 0 ? Fade::kInertial : Fade::kCross}));
  }
  return static_cast<float>(random() % 40) / 1000;
}

/// The bits of what frames gave.
struct Trace {
  template <class T>
  static void append(const T& value, std::string& bits) {
    bits.append(reinterpret_cast<const char*>(&value), sizeof(value));
  }

  Trace(Animator& animator, unsigned first_frame, unsigned frames) {
    for (unsigned frame = first_frame; frame < first_frame + frames; ++frame) {
      must(animator.update(steer(animator, frame)));
      append(animator.root_motion(), motion);
      for (const AnimatorEvent& fired : animator.events()) {
        append(fired.weight, events.append(fired.event.name));
      }
      for (JointIndex joint = 0; joint < animator.pose().joint_count(); ++joint) {
        append(animator.pose().get(joint), poses);
      }
    }
  }

  bool operator==(const Trace&) const = default;

  std::string motion, events, poses;
};

TEST(Rollback, GivesTheSameBitsInThisAnimatorAndInAnother) {
  Actor actor(busy_character());
  for (unsigned frame = 0; frame < 200; frame += 25) {
    const Trace lead_in(actor.animator, frame, 25);
    const Buffer saved = copy_of(actor->state());
    const Trace first(actor.animator, 500, 1000);
    const Buffer end = copy_of(actor->state());
    ASSERT_GT(first.events.size(), 100U);

    Actor other(busy_character());
    for (Animator* animator : {&actor.animator, &other.animator}) {
      must(animator->restore(saved.bytes()));
      EXPECT_TRUE(Trace(*animator, 500, 1000) == first) << frame;
      EXPECT_TRUE(std::ranges::equal(animator->state(), end.bytes())) << frame;
    }
  }
}

TEST(Rollback, RefusesAnotherCharactersState) {
  Actor actor(busy_character());
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->restore(Actor()->state())));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, actor->restore(actor->state().first(8))));
}

TEST(Update, AllocatesNothing) {
  if (!can_count_allocations()) {
    GTEST_SKIP() << "the heap cannot be watched";
  }
  Actor actor(busy_character());
  const Buffer saved = copy_of(actor->state());
  const std::size_t before = allocation_count();
  for (unsigned frame = 0; frame < 1000; ++frame) {
    must(actor->update(steer(actor.animator, frame)));
  }
  must(actor->restore(saved.bytes()));
  EXPECT_EQ(allocation_count(), before);
}

TEST(Server, GetsTheSameEventsAndRootMotionWithNoPose) {
  Actor client(busy_character());
  const Trace expected(client.animator, 0, 1000);
  for (const PoseWork work : {PoseWork::kOps, PoseWork::kNone}) {
    Animator server = make_animator(client.baked.asset, {.pose_work = work});
    const Trace trace(server, 0, 1000);
    EXPECT_TRUE(trace.events == expected.events);
    EXPECT_TRUE(trace.motion == expected.motion);
    EXPECT_EQ(server.ops().empty(), work == PoseWork::kNone);
  }
}

TEST(AnimatedCrowd, MatchesLoneAnimatorsAlsoAfterBeingCulled) {
  constexpr unsigned kCount = 5;
  const Baked baked(busy_character());
  Crowd crowd = Crowd::create(baked.asset, {.capacity = kCount}).value();
  std::vector<Animator> listed;
  std::vector<Animator> alone;
  for (unsigned index = 0; index < kCount; ++index) {
    listed.push_back(make_animator(baked.asset, {.pose_work = PoseWork::kOps}));
    alone.push_back(make_animator(baked.asset));
  }
  std::vector<CrowdMember> members(kCount);
  std::vector<Mat3x4> model(3 * kCount);
  for (unsigned frame = 0; frame < 300; ++frame) {
    const bool culled = frame % 20 >= 10;
    for (unsigned index = 0; index < kCount; ++index) {
      must(listed[index].advance(steer(listed[index], frame * kCount + index)));
      must(alone[index].update(steer(alone[index], frame * kCount + index)));
      members[index] = {.ops = listed[index].ops(), .culled = culled};
    }
    must(crowd.update(members, {.model_matrices = model}));
    for (unsigned index = 0; index < kCount && !culled; ++index) {
      Mat3x4 expected[3];
      must(local_to_model(baked.asset.skeleton(), alone[index].pose(), expected));
      for (const JointIndex joint : {kChest, kLeg}) {
        const Vec3 at = expected[joint].translation();
        ASSERT_TRUE(is_near(model[3 * index + joint].translation(), {at.x, at.y, at.z})) << frame;
      }
    }
  }
}

TEST(AnimatedCrowd, AdvancesAllAsItWouldEach) {
  constexpr unsigned kCount = 9;
  constexpr float kStride = 0.03F;
  const Baked baked(busy_character());
  std::vector<Animator> together;
  std::vector<Animator> alone;
  for (unsigned index = 0; index < kCount; ++index) {
    together.push_back(make_animator(baked.asset, {.pose_work = PoseWork::kOps}));
    alone.push_back(make_animator(baked.asset, {.pose_work = PoseWork::kOps}));
  }
  together[2].set_paused(true);
  alone[2].set_paused(true);
  std::vector<CrowdMember> members(kCount);
  for (unsigned frame = 0; frame < 100; ++frame) {
    for (unsigned index = 0; index < kCount; ++index) {
      static_cast<void>(steer(together[index], frame * kCount + index));
      static_cast<void>(steer(alone[index], frame * kCount + index));
      must(alone[index].advance(kStride));
    }
    // Refused calls change nothing.
    ASSERT_FALSE(Animator::advance_all(together, -kStride, members).ok());
    ASSERT_FALSE(Animator::advance_all(together, kStride, std::span(members).first(1)).ok());
    must(Animator::advance_all(together, kStride, members));
    for (unsigned index = 0; index < kCount; ++index) {
      ASSERT_TRUE(std::ranges::equal(together[index].state(), alone[index].state())) << frame;
      ASSERT_TRUE(together[index].root_motion() == alone[index].root_motion());
      ASSERT_EQ(members[index].ops.data(), together[index].ops().data());
      ASSERT_EQ(members[index].ops.size(), alone[index].ops().size());
    }
  }
}

}  // namespace
}  // namespace osteon::test
