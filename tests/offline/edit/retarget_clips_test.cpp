#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "offline/edit/retarget_measures.hpp"
#include "osteon/edit.hpp"
#include "osteon/import.hpp"
#include "support/build.hpp"

namespace osteon::test::retargeting {
namespace {

void expect_below(const Worst& worst, double limit, const char* what) {
  EXPECT_LT(worst.value, limit) << what << " in " << worst.where;
}

void expect_faithful(const Errors& errors) {
  expect_below(errors.limb_degrees, 10, "limb direction");
  expect_below(errors.turn_degrees, 15, "turn");
  expect_below(errors.slide, 0.02, "foot slide");
}

/// The farthest that a joint of one character's clip gets from where it is in another's.
double farthest(const RawCharacter& a, const RawClip& own, const RawCharacter& b,
                const RawClip& other) {
  double result = 0;
  for (const double time : {0.0, 0.2, 0.5, 0.8}) {
    const Posed first = reference::pose(a, own, time);
    const Posed second = reference::pose(b, other, time);
    for (std::size_t joint = 0; joint < a.joints.size(); ++joint) {
      result = std::max(result, reference::distance(first.position(joint), second.position(joint)));
    }
  }
  return result;
}

class RetargetClips : public testing::Test {
 protected:
  RetargetClips() : hero_(import_model(OSTEON_DATA_DIR "/character.glb")), other_(hero_) {
    other_.clips.clear();
    for (RawJoint& joint : other_.joints) {
      joint.name += "_b";
    }
  }

  RawJoint& joint(JointIndex index) { return other_.joints[index]; }
  void lengthen(JointIndex index, float factor) {
    Vec3& offset = joint(index).rest.translation;
    offset = {offset.x * factor, offset.y * factor, offset.z * factor};
  }

  RawCharacter hero_;
  RawCharacter other_;  // The same rig under other names, for a test to change.
  Humanoid parts_ = find_humanoid(hero_);
  RigMap map_ = find_rig_map(hero_, hero_);
};

TEST_F(RetargetClips, ARenamedRigMovesAsTheSourceDoes) {
  RigMap used;
  add_clips(hero_, other_, {}, {.on_map = [&](const RigMap& map) { used = map; }});
  EXPECT_EQ(used, map_);
  for (std::size_t i = 0; i < hero_.clips.size(); ++i) {
    const Posed own = reference::pose(hero_, hero_.clips[i], 0.2);
    const Posed other = reference::pose(other_, other_.clips.at(i), 0.2);
    for (const JointPair& pair : map_.pairs) {
      EXPECT_LT(reference::distance(own.position(pair.source), other.position(pair.target)), 1e-3)
          << hero_.clips[i].name << ", " << hero_.joints[pair.source].name;
    }
  }
}

TEST_F(RetargetClips, OtherRestPoseProportionsAndFacing) {
  for (const HumanoidSide& side : {parts_.left, parts_.right}) {
    joint(side.upper_arm).rest.rotation = turn(kAxisZ, side.hand == parts_.left.hand ? -40 : 40);
    lengthen(side.thigh, 1.8F);
    lengthen(side.shin, 0.6F);
    lengthen(side.hand, 1.5F);
  }
  joint(0).rest.rotation = turn(kAxisY, 180);
  joint(0).rest.scale = {100, 100, 100};
  const Errors errors = measure(hero_, other_, map_);
  expect_faithful(errors);
  expect_below(errors.stretch, 1e-5, "stretch");
  EXPECT_GT(errors.plants, 0);
}

TEST_F(RetargetClips, MirroringScalesChangeNothing) {
  RawCharacter plain = other_;
  // Mirroring the hips' axes, and each child's back again, leaves every joint in its place.
  joint(parts_.hips).rest.scale.x = -1;
  for (RawJoint& child : other_.joints) {
    if (child.parent == parts_.hips) {
      Transform& rest = child.rest;
      rest.translation.x *= -1;
      rest.rotation = {rest.rotation.x, -rest.rotation.y, -rest.rotation.z, rest.rotation.w};
      rest.scale.x *= -1;
    }
  }
  add_clips(hero_, plain, {}, {.map = map_});
  add_clips(hero_, other_, {}, {.map = map_});
  EXPECT_LT(farthest(plain, plain.clips.back(), other_, other_.clips.back()), 1e-4);
}

TEST_F(RetargetClips, ARestPoseInMidStrideChangesNothing) {
  RawCharacter plain = other_;
  joint(parts_.hips).rest.rotation = turn(kAxisY, 12);
  joint(parts_.spine[0]).rest.rotation = turn(kAxisX, 20);
  joint(parts_.left.shin).rest.rotation = turn(kAxisX, 70);
  joint(parts_.right.foot).rest.rotation = turn(kAxisX, -30);
  joint(parts_.left.hand).rest.rotation = turn(kAxisX, 40);
  add_clips(hero_, plain, {}, {.map = map_});
  add_clips(hero_, other_, {}, {.map = map_});
  EXPECT_LT(farthest(plain, plain.clips.back(), other_, other_.clips.back()), 0.005);
}

TEST_F(RetargetClips, TheSourcesUpAxisAndUnitChangeNothing) {
  RawCharacter plain = other_;
  add_clips(hero_, plain, {}, {.map = map_});
  change_basis(basis_to(Axis::kZ, Handedness::kRight, 100), hero_);
  add_clips(hero_, other_, {}, {.map = map_});
  EXPECT_LT(farthest(plain, plain.clips.back(), other_, other_.clips.back()), 1e-3);
}

TEST_F(RetargetClips, AFootOnAControlFollowsItsShin) {
  const Point ankle = reference::pose(other_).position(parts_.left.foot);
  joint(parts_.left.foot).parent = kNoJoint;
  joint(parts_.left.foot).rest.translation = {
      static_cast<float>(ankle[0]), static_cast<float>(ankle[1]), static_cast<float>(ankle[2])};
  const Errors errors = measure(hero_, other_, map_);
  expect_faithful(errors);
  expect_below(errors.stretch, 0.005, "stretch");
}

TEST_F(RetargetClips, TravelScalesWithTheLegsAndEventsStay) {
  RawClip& clip = hero_.clips[0];
  clip.root_motion.translation = {.times = {0, clip.duration_seconds}, .values = {{}, {0, 0, 3}}};
  clip.events = {{"shout", 0.25F, "loud"}};
  joint(0).rest.scale = {0.5F, 0.5F, 0.5F};
  add_clips(hero_, other_, {}, {.map = map_});
  EXPECT_NEAR(other_.clips.at(0).root_motion.translation.values.back().z, 1.5, 1e-4);
  EXPECT_EQ(other_.clips[0].events.at(0).payload, "loud");
}

TEST_F(RetargetClips, AMapWithoutPartsServesAnyCreature) {
  const RawCharacter source =
      arm({{.rotation = {.times = {0, 1}, .values = {{}, turn(kAxisZ, 90)}}}});
  RawCharacter tail{.joints = {{"base", kNoJoint, {.rotation = turn(kAxisZ, -90)}},
                               {"tip", 0, {.translation = {0, 2, 0}}}}};
  EXPECT_THROW(add_clips(source, tail), Error);
  EXPECT_THROW(add_clips(source, tail, {}, {.map = RigMap{{{0, 7}}}}), Error);
  add_clips(source, tail, {}, {.map = RigMap{{{0, 0}, {1, 1}}}});
  const Posed end = reference::pose(tail, tail.clips.at(0), 1);
  EXPECT_LT(reference::distance(end.position(1), Vec3{0, 2, 0}), 1e-5);
}

TEST(RetargetCorpus, EveryClipSetFitsEveryRig) {
  const char* corpus = std::getenv("OSTEON_CORPUS");
  if (!corpus) {
    GTEST_SKIP() << "OSTEON_CORPUS is not set";
  }
  // The first four give clips, and the last five take them.
  const std::array paths{"bvh/cmu-01-01/01_01.bvh",
                         "fbx/locomotions/locomotions.fbx",
                         "gltf/mannequin/AnimationLibrary_Godot_Standard.gltf",
                         "gltf/knight/Knight.glb",
                         "gltf/lumberjack/lumberjack.glb",
                         "gltf/morph-skin/Woman.glb",
                         "fbx/kenney-character/maya_kenney_character_7700_binary.fbx"};
  std::vector<RawCharacter> files(paths.size());
  std::ranges::transform(paths, files.begin(), [&](const char* path) {
    return import_model(std::filesystem::path(corpus) / path);
  });
  for (std::size_t from = 0; from < 4; ++from) {
    for (std::size_t to = 2; to < files.size(); ++to) {
      SCOPED_TRACE(std::string(paths[from]) + " onto " + paths[to]);
      const Errors errors = measure(files[from], files[to]);
      expect_faithful(errors);
      EXPECT_GT(errors.plants, 0);
      if (from != to) {
        expect_below(errors.stretch, 0.005, "stretch");
        expect_below(errors.straying, 0.06, "straying joint");
      }
      if (from >= 2 && to < 4) {  // Only these rest standing level.
        expect_below(errors.rest_turn_degrees, 15, "turn from rest");
      }
    }
  }
  for (const RawCharacter& file : files) {
    RawCharacter same = file;
    add_clips(file, same, {}, {.map = find_rig_map(file, file)});
    EXPECT_LT(farthest(file, file.clips.back(), same, same.clips.back()), 1e-5);
  }
}

}  // namespace
}  // namespace osteon::test::retargeting
