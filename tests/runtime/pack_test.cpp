// Clips that were baked apart from their character, before or after its meshes changed.
#include <algorithm>

#include "osteon/animator.hpp"
#include "runtime/format/format.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

RawJoint mesh_node(std::string name, JointIndex parent, const Vec3& place = {}) {
  return {.name = std::move(name), .parent = parent, .rest = {place}, .is_mesh_node = true};
}

/// The shoulder turns by 90 degrees, the sword slides 1 m along y, and "smile" goes to 1.
RawCharacter shipped() {
  RawCharacter raw =
      arm({{.joint = 0, .rotation = {.times = {0, 1}, .values = {{}, turn(kAxisZ, 90)}}},
           {.joint = 2, .translation = {.times = {0, 1}, .values = {kAxisX, {1, 1, 0}}}}});
  raw.joints.push_back(mesh_node("sword", 1, kAxisX));
  raw.joints.push_back(mesh_node("body", kNoJoint));
  raw.channels = {{"blink", 0.25F}, {"smile"}};
  raw.clips[0].channels = {{1, {.times = {0, 1}, .values = {0, 1}}}};
  return raw;
}

/// Mesh nodes come first, the sword has another name, and the channels have others between them.
RawCharacter patched() {
  return {.joints = {mesh_node("body_LOD1", kNoJoint),
                     mesh_node("armour", kNoJoint, kAxisZ),
                     {"shoulder"},
                     mesh_node("pad", 2, kAxisY),
                     {"hand", 2, {kAxisX}},
                     mesh_node("blade", 4, kAxisX)},
          .channels = {{"frown", 0.5F}, {"smile"}, {"blink", 0.25F}, {"smile"}}};
}

/// As a release that knew no mesh nodes baked it.
Buffer without_scene(const Baked& baked) {
  Buffer file = copy_of(baked.file.bytes());
  for (const format::Section& entry : format::section_table(file.bytes().data())) {
    if (entry.type == format::SectionType::kScene) {
      file.bytes()[reinterpret_cast<const std::byte*>(&entry) - file.bytes().data()] =
          std::byte{'_'};
    }
  }
  format::seal(file.bytes());
  return file;
}

void expect_patched_pose(const Character& hero) {
  EXPECT_TRUE(is_near(hero.model_matrices()[1].translation(), {0, 0, 1}));
  EXPECT_TRUE(is_near(hero.model_matrices()[3].translation(), {-1, 0, 0}, 2e-4));
  EXPECT_TRUE(is_near(hero.model_matrices()[4].translation(), {0, 1, 0}, 2e-4));
  EXPECT_TRUE(is_near(hero.model_matrices()[5].translation(), {-1, 2, 0}, 2e-4));
  const float expected[] = {0.5F, 1, 0.25F, 1};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    EXPECT_NEAR(hero.pose().channels()[channel], expected[channel], 1e-3);
  }
}

TEST(Pack, PlaysAfterMeshesAreAddedAndRenamed) {
  const Baked pack(shipped(), {.clips_only = true});
  const Baked model(patched());
  Character hero = Character::create(model.asset).value();
  ASSERT_TRUE(succeeds(hero.sample(pack.asset.clip(0), 1)));
  expect_patched_pose(hero);

  Animator animator = Animator::create(model.asset, {.clip_libraries = {&pack.asset, 1}}).value();
  ASSERT_TRUE(animator.play("move", {.loop = Loop::kOnce}).ok() && animator.update(2).ok());
  Character animated = Character::create(model.asset).value();
  ASSERT_TRUE(succeeds(animated.evaluate(animator.ops())));
  expect_patched_pose(animated);

  Crowd crowd = Crowd::create(model.asset, {.capacity = 1}).value();
  const CrowdMember member{animator.ops()};
  std::vector<Mat3x4> joints(6);
  ASSERT_TRUE(succeeds(crowd.update({&member, 1}, {.model_matrices = joints})));
  EXPECT_TRUE(is_near(joints[5].translation(), {-1, 2, 0}, 2e-4));

  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, sample(pack.asset.clip(0), 1, hero.pose())));
}

TEST(Pack, FilesThatMarkNoMeshNodesGoByTheOther) {
  RawCharacter next = patched();
  next.joints[0].name = "body";
  const Buffer old_pack = without_scene(Baked(shipped(), {.clips_only = true}));
  const Baked model(next);
  Character hero = Character::create(model.asset).value();
  ASSERT_TRUE(succeeds(hero.sample(Asset::open(old_pack.bytes()).value().clip(0), 1)));
  expect_patched_pose(hero);

  next.clips = {{"lift", 0, {{.joint = 2, .translation = {.times = {0}, .values = {kAxisY}}}}}};
  const Baked pack(next, {.clips_only = true});
  const Buffer old_model = without_scene(Baked(shipped()));
  Character veteran = Character::create(Asset::open(old_model.bytes()).value()).value();
  ASSERT_TRUE(succeeds(veteran.sample(pack.asset.clip(0), 0)));
  EXPECT_TRUE(is_near(veteran.model_matrices()[2].translation(), {2, 1, 0}));
}

TEST(Pack, ARealMismatchNamesItsFirstDifference) {
  const Baked pack(shipped(), {.clips_only = true});
  const auto expect = [&](const auto& edit, std::string_view joint, std::string_view cause) {
    RawCharacter raw = patched();
    edit(raw.joints);
    const Baked model(raw);
    const SkeletonDifference found = first_difference(pack.asset.skeleton(), model.asset.skeleton())
                                         .value_or(SkeletonDifference{});
    EXPECT_EQ(found.joint, joint);
    EXPECT_TRUE(std::string_view(found.cause).starts_with(cause)) << found.cause;
    EXPECT_TRUE(fails_with(Code::kSkeletonMismatch,
                           Character::create(model.asset).value().sample(pack.asset.clip(0), 0)));
  };
  using Joints = std::vector<RawJoint>;
  expect([](Joints& joints) { joints[4].name = "paw"; }, "hand", "is in the clips'");
  expect([](Joints& joints) { joints.push_back({"tail", 2}); }, "tail", "is in the character's");
  expect([](Joints& joints) { joints[4].rest.translation.y = 1e-3F; }, "hand", "has another rest");
  expect([](Joints& joints) { joints[4].parent = kNoJoint; }, "hand", "hangs from another");
  expect([](Joints& joints) { joints.pop_back(); }, "sword", "is in the clips'");
}

TEST(Pack, RepeatedMorphNamesStayWithTheirMeshes) {
  RawCharacter raw = arm({{.joint = 0}});
  raw.channels = {
      {"open", 0, "eye"}, {"open", 0, "head"}, {"open", 0, "teeth"}, {"fat", 0, "body"}};
  raw.clips[0].channels = {{1, {.times = {0}, .values = {1}}},
                           {2, {.times = {0}, .values = {0.5F}}}};
  const Baked pack(raw, {.clips_only = true});
  const auto expect = [&](std::vector<RawChannel> channels, const std::vector<float>& expected) {
    const Baked model({.joints = raw.joints, .channels = std::move(channels)});
    Character hero = Character::create(model.asset).value();
    ASSERT_TRUE(succeeds(hero.sample(pack.asset.clip(0), 0)));
    for (std::size_t channel = 0; channel < expected.size(); ++channel) {
      EXPECT_NEAR(hero.pose().channels()[channel], expected[channel], 1e-3) << channel;
    }
  };
  expect({{"open", 0, "teeth"}, {"open", 0, "head"}}, {0.5F, 1});
  expect({{"open", 0, "teeth"}, {"open", 0, "face"}, {"open", 0, "eye"}}, {0.5F, 1, 0});
  expect({{"fat", 0.75F, "body"}, {"open", 0, "head"}}, {0.75F, 1});
}

TEST(Pack, ARenamedPropIsFoundOrElseNamed) {
  RawCharacter raw = shipped();
  raw.joints.push_back(mesh_node("axe", 1, kAxisX));
  const Baked pack(raw, {.clips_only = true});
  const auto with_props = [&](std::initializer_list<const char*> names) {
    RawCharacter next = arm();
    for (const char* name : names) {
      next.joints.push_back(mesh_node(name, 1, kAxisX));
    }
    return next;
  };
  const Baked prefixed(with_props({"SM_axe", "SM_sword_LOD0", "SM_sword_LOD1"}));
  Character hero = Character::create(prefixed.asset).value();
  ASSERT_TRUE(succeeds(hero.sample(pack.asset.clip(0), 1)));
  EXPECT_TRUE(is_near(hero.pose().get(2).translation, {1, 0, 0}));
  EXPECT_TRUE(is_near(hero.pose().get(3).translation, {1, 1, 0}, 2e-4));
  EXPECT_TRUE(is_near(hero.pose().get(4).translation, {1, 1, 0}, 2e-4));

  for (const RawCharacter& next : {with_props({"axe", "club", "blade"}), with_props({"blade"})}) {
    const Baked model(next);
    EXPECT_EQ(first_difference(pack.asset.skeleton(), model.asset.skeleton())
                  .value_or(SkeletonDifference{})
                  .joint,
              "sword");
  }
}

TEST(Pack, MeshNodesAnywhereChangeNoBone) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    RawCharacter raw{.joints = std::vector<RawJoint>(19)};
    RawCharacter dressed;
    std::vector<JointIndex> places;
    for (JointIndex joint = 0; joint < 19; ++joint) {
      const JointIndex parent = joint == 0 ? kNoJoint : static_cast<JointIndex>(joint * 2 / 3);
      raw.joints[joint] = {"bone" + std::to_string(joint), parent, {random.vector(1)}};
      const JointIndex above = parent == kNoJoint ? kNoJoint : places[parent];
      while (random.vector(1).x > 0) {
        dressed.joints.push_back(mesh_node("bone" + std::to_string(joint), above));
      }
      places.push_back(static_cast<JointIndex>(dressed.joints.size()));
      dressed.joints.push_back({raw.joints[joint].name, above, raw.joints[joint].rest});
    }
    raw.clips = {random_clip(random, raw)};
    const Baked pack(raw, kCoarse);
    const Baked model(dressed);
    Character own = Character::create(pack.asset).value();
    Character other = Character::create(model.asset).value();
    ASSERT_TRUE(own.sample(pack.asset.clip(0), 0.3F).ok() &&
                other.sample(pack.asset.clip(0), 0.3F).ok());
    for (JointIndex joint = 0; joint < 19; ++joint) {
      EXPECT_EQ(other.pose().get(places[joint]), own.pose().get(joint)) << seed;
    }
  }
}

}  // namespace
}  // namespace osteon::test
