// Feet and hips, seen through foot plants and root motion.
#include <gtest/gtest.h>

#include <algorithm>

#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/rig_map.hpp"
#include "support/reference.hpp"

namespace osteon::test {
namespace {

class Landmarks : public testing::Test {
 protected:
  Landmarks() : named_(import_model(OSTEON_DATA_DIR "/character.glb")), numbered_(named_) {
    for (std::size_t joint = 0; joint < numbered_.joints.size(); ++joint) {
      numbered_.joints[joint].name = "Bone" + std::to_string(joint);
    }
  }

  [[nodiscard]] JointIndex joint(std::string_view name) const {
    const auto found = std::ranges::find(named_.joints, name, &RawJoint::name);
    return static_cast<JointIndex>(found - named_.joints.begin());
  }

  /// The footsteps of every clip.
  static std::vector<std::pair<float, std::string>> steps(RawCharacter character,
                                                          const FootPlantOptions& options = {}) {
    detect_foot_plants(options, character);
    std::vector<std::pair<float, std::string>> found;
    for (const RawClip& clip : character.clips) {
      for (const RawEvent& event : clip.events) {
        found.emplace_back(event.time_seconds, event.payload);
      }
    }
    return found;
  }

  RawCharacter named_;
  RawCharacter numbered_;
};

TEST_F(Landmarks, FeetNeedNoNames) {
  const auto expected = steps(named_, {"LeftFoot", "RightFoot"});
  ASSERT_EQ(expected.size(), 4U);  // Each foot once, in the walk and in the run.
  EXPECT_EQ(steps(named_), expected);
  EXPECT_EQ(steps(numbered_), expected);
  EXPECT_EQ(steps(numbered_, {.left_foot = numbered_.joints[joint("LeftFoot")].name}), expected);
}

TEST_F(Landmarks, StatedRolesWinOverNames) {
  RawCharacter misnamed = named_;
  for (RawJoint& each : misnamed.joints) {
    each.role = each.name;
  }
  std::swap(misnamed.joints[joint("LeftFoot")].name, misnamed.joints[joint("RightFoot")].name);
  EXPECT_EQ(find_humanoid(misnamed).left.foot, joint("LeftFoot"));
}

TEST_F(Landmarks, ACameraHighAboveIsNoPartOfTheBody) {
  const auto expected = steps(named_);
  named_.joints.push_back({"Camera", kNoJoint, {{0, 400, 0}}});
  EXPECT_EQ(steps(named_), expected);
}

TEST_F(Landmarks, OfTwoRigsTheOneThatMovesCounts) {
  for (const bool is_first : {true, false}) {
    RawCharacter both{.clips = named_.clips};
    for (const std::string space : {"a:", "b:"}) {
      const auto first = static_cast<JointIndex>(both.joints.size());
      for (RawJoint copy : named_.joints) {
        copy.name = space + copy.name;
        copy.parent += copy.parent == kNoJoint ? 0 : first;
        both.joints.push_back(copy);
      }
    }
    for (RawClip& clip : both.clips) {
      clip.channels.clear();
      for (RawJointTracks& tracks : clip.joints) {
        tracks.joint += is_first ? 0 : static_cast<JointIndex>(named_.joints.size());
      }
    }
    EXPECT_EQ(steps(both).size(), steps(named_).size());
    extract_root_motion({}, both);
    EXPECT_FALSE(std::ranges::find(both.clips, "walk", &RawClip::name)->root_motion.empty());
  }
}

TEST_F(Landmarks, OneJointCannotBeBothFeet) {
  EXPECT_THROW(steps(named_, {"LeftFoot", "LeftFoot"}), Error);
  EXPECT_THROW(steps(named_, {.left_foot = "RightFoot"}), Error);
}

TEST_F(Landmarks, PaceNeedsNoNames) {
  RawClip walk = *std::ranges::find(numbered_.clips, "walk", &RawClip::name);
  const double travel = reference::pose(numbered_, walk, 1).position(joint("Root"))[2];
  ASSERT_GT(travel, 1);
  std::erase_if(walk.joints, [&](const RawJointTracks& own) { return own.joint == joint("Root"); });
  pace_clip({}, numbered_, walk);
  ASSERT_FALSE(walk.root_motion.empty());
  EXPECT_NEAR(walk.root_motion.translation.values.back().z, travel, 0.02);
}

TEST_F(Landmarks, ACreaturesFeetAreFoundByName) {
  // With its arms shrunk to nothing, the character is no humanoid.
  for (const auto& [left, right] : {std::pair("LeftFoot", "RightFoot"),
                                    {"hindfoot.L", "hindfoot.R"},
                                    {"L_ANKLE", "R_ANKLE"},
                                    {"lfoot", "rfoot"},
                                    {"backleft_foot", "backright_foot"}}) {
    RawCharacter creature = numbered_;
    for (const char* arm : {"LeftShoulder", "RightShoulder"}) {
      creature.joints[joint(arm)].rest.scale = {0, 0, 0};
    }
    ASSERT_THROW(find_humanoid(creature), Error);
    EXPECT_TRUE(steps(creature).empty());
    creature.joints[joint("Ponytail1")].name = "foot_ik.L";
    creature.joints[joint("LeftFoot")].name = left;
    creature.joints[joint("RightFoot")].name = right;
    EXPECT_EQ(steps(creature), steps(named_)) << left;
  }
}

TEST_F(Landmarks, TheHipsAreTheBodysBesideALargerBranch) {
  // A crane with two long arms stands on the root, and has more joints than the body.
  for (std::size_t link = 0; link < 100; ++link) {
    const auto parent = static_cast<JointIndex>(numbered_.joints.size() - (link == 50 ? 50 : 1));
    numbered_.joints.push_back({"", link == 0 ? joint("Root") : parent, {{0, 0.01F, 0}}});
  }
  const RawTrack<Vec3> path{.times = {0, 1}, .values = {{0, 1, 0}, {0, 1, 2}}};
  numbered_.clips = {{"slide", 1, {{joint("Hips"), path}}}};
  extract_root_motion({}, numbered_);
  ASSERT_FALSE(numbered_.clips[0].root_motion.empty());
  EXPECT_NEAR(numbered_.clips[0].root_motion.translation.values.back().z, 2, 1e-6);
}

}  // namespace
}  // namespace osteon::test
