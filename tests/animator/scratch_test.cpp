#include <deque>

#include "rig.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// Two clips that each hold every joint still, so that all of a pose comes from their constants.
RawCharacter two_stances(std::uint32_t joints) {
  Random random(joints);
  RawCharacter raw = random_rig(random, {.joints = joints});
  for (const char* name : {"a", "b"}) {
    RawClip& clip = raw.clips.emplace_back(RawClip{name, 1});
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(joints); ++joint) {
      clip.joints.push_back({joint, held(random.vector(1)), held(random.rotation(85))});
    }
  }
  return raw;
}

/// One character twice: with no options, and with scratch memory that nothing else touches.
struct Twins {
  explicit Twins(std::uint32_t joints) : baked(two_stances(joints), kCoarse) {}

  Baked baked;
  Buffer scratch = Buffer::create(Animator::scratch_bytes(baked.asset.skeleton())).value();
  Animator plain = make_animator(baked.asset);
  Animator lent = make_animator(baked.asset, {.scratch = scratch.bytes()});
};

TEST(AnimatorScratch, SkeletonsOfAnySizeTakeTurnsOnOneStack) {
  std::deque<Twins> all;
  for (const std::uint32_t joints : {5, 23, 64, 72, 73, 90}) {
    all.emplace_back(joints);
  }
  for (int frame = 0; frame < 24; ++frame) {
    const PlayOptions options{.fade_seconds = 1,
                              .fade = frame == 16 ? Fade::kInertial : Fade::kCross};
    for (const auto animator : {&Twins::plain, &Twins::lent}) {
      for (Twins& twins : all) {
        if (frame % 4 == 0) {
          must((twins.*animator).play(frame % 8 == 0 ? "a" : "b", options));
        }
        must((twins.*animator).update(kFrame));
      }
    }
    for (const Twins& twins : all) {
      const ConstPoseView pose = twins.plain.pose();
      for (JointIndex joint = 0; joint < static_cast<JointIndex>(pose.joint_count()); ++joint) {
        ASSERT_TRUE(pose.get(joint) == twins.lent.pose().get(joint))
            << "frame " << frame << ", joint " << joint << " of " << pose.joint_count();
      }
    }
  }
}

TEST(AnimatorScratch, RefusesKernelsThatThisProcessorLacks) {
  const Baked baked(rig());
  const Simd missing = is_supported(Simd::kNeon) ? Simd::kAvx2 : Simd::kNeon;
  EXPECT_EQ(Animator::create(baked.asset, {.simd = missing}).status().code, Code::kUnsupported);
}

}  // namespace
}  // namespace osteon::test
