#include <algorithm>
#include <new>
#include <utility>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

TEST(Character, AndACrowdSkinEachMeshByItsOwnMethodUnlessToldOtherwise) {
  // Two copies of a vertex 1 m from an axis, half on a joint that turns 120 degrees about it.
  RawCharacter twisted{
      .joints = {{"still"}, {"turned", kNoJoint, {.rotation = turn(kAxisX, 120)}}}};
  twisted.meshes.assign(2, {.positions = {kAxisY},
                            .bones = {{0}, {1}},
                            .influences_per_vertex = 2,
                            .influences = {{0, 1}, {1, 1}}});
  twisted.meshes[1].method = SkinMethod::kDualQuaternion;
  const Baked baked(twisted);
  struct Case {
    std::optional<SkinMethod> method;
    float radii[2];
  };
  for (const Case& each : {Case{{}, {0.5F, 1}},
                           {SkinMethod::kLinear, {0.5F, 0.5F}},
                           {SkinMethod::kDualQuaternion, {1, 1}}}) {
    const Character character = Character::create(baked.asset, {.method = each.method}).value();
    Crowd crowd = Crowd::create(baked.asset, {.capacity = 1, .method = each.method}).value();
    for (std::uint32_t mesh = 0; mesh < 2; ++mesh) {
      std::vector<Vec3> alone(1);
      std::vector<Vec3> in_crowd(1);
      Mat3x4 palette[2];
      const PoseOp ops[] = {PoseOp::load(character.pose())};
      const CrowdMember members[] = {{ops}};
      const CrowdMesh meshes[] = {{mesh, {in_crowd}}};
      ASSERT_TRUE(succeeds(character.skin(mesh, {alone})));
      ASSERT_TRUE(succeeds(crowd.update(members, {.palettes = palette, .meshes = meshes})));
      EXPECT_NEAR(std::hypot(alone[0].y, alone[0].z), each.radii[mesh], 1e-6);
      EXPECT_NEAR(std::hypot(in_crowd[0].y, in_crowd[0].z), each.radii[mesh], 1e-6);
      EXPECT_GE(character.bounds().max.z, alone[0].z - 1e-6F);
    }
  }
}

TEST(Character, DoesWhatTheFreeFunctionsDo) {
  const Baked baked(random_character(1), kCoarse);
  Character created = Character::create(baked.asset).value();
  Character character = std::move(created);
  Frame frame(baked.asset);
  EXPECT_TRUE(std::ranges::equal(character.palette(), frame.palette));

  ASSERT_TRUE(succeeds(character.sample(baked.asset.clip(0), 0.25F)));
  EXPECT_TRUE(std::ranges::equal(character.model_matrices(), frame.sample(0, 0.25F).model));

  character.pose().set(0, {.translation = kAxisY});
  character.update_matrices();
  frame.pose.set(0, {.translation = kAxisY});
  Vertices vertices(baked.asset.mesh(0));
  ASSERT_TRUE(succeeds(character.skin(0, vertices.output())));
  EXPECT_EQ(vertices.positions, frame.update_matrices().skin().positions);

  EXPECT_TRUE(fails_with(Code::kInvalidArgument, character.skin(1, vertices.output())));
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch,
                         character.sample(Baked(random_character(2), kCoarse).asset.clip(0), 0)));
}

TEST(Character, UsesTheKernelsThatItIsGiven) {
  const Baked baked(random_character(1), kCoarse);
  Character character = Character::create(baked.asset, {.simd = Simd::kScalar}).value();
  Frame frame(baked.asset, Simd::kScalar);
  Vertices vertices(baked.asset.mesh(0));
  ASSERT_TRUE(succeeds(character.sample(baked.asset.clip(0), 0.25F)));
  ASSERT_TRUE(succeeds(character.skin(0, vertices.output())));
  EXPECT_EQ(vertices.positions, frame.sample(0, 0.25F).skin().positions);

  const Simd foreign = best_simd() == Simd::kNeon ? Simd::kAvx2 : Simd::kNeon;
  EXPECT_TRUE(
      fails_with(Code::kUnsupported, Character::create(baked.asset, {.simd = foreign}).status()));
}

TEST(Character, SkinsAndBoundsWithDualQuaternionsIfAsked) {
  const Baked baked(random_character(1), kCoarse);
  Character hero = Character::create(baked.asset, {.method = SkinMethod::kDualQuaternion}).value();
  Frame frame(baked.asset, Simd::kBest, reference::Method::kDualQuaternion);
  Vertices vertices(baked.asset.mesh(0));
  ASSERT_TRUE(hero.sample(baked.asset.clip(0), 0.25F).ok() && hero.skin(0, vertices.output()).ok());
  EXPECT_EQ(vertices.positions, frame.sample(0, 0.25F).skin().positions);
  EXPECT_NE(vertices.positions, Frame(baked.asset).sample(0, 0.25F).skin().positions);
  EXPECT_EQ(hero.bounds(), frame.bounds());
}

TEST(Character, BoundsHoldEveryMeshOrElseTheJoints) {
  RawCharacter raw = arm();
  const Box joints = Character::create(Baked(raw).asset).value().bounds();
  EXPECT_TRUE(is_near(joints.min, {0, 0, 0}));
  EXPECT_TRUE(is_near(joints.max, {1, 0, 0}));

  raw.meshes = {{.positions = {{5, 5, 5}}, .bones = {{0}}},
                {.positions = {{5, 7, 4}}, .bones = {{1}}}};
  const Box meshes = Character::create(Baked(raw).asset).value().bounds();
  EXPECT_TRUE(is_near(meshes.min, {5, 5, 4}, 1e-3));
  EXPECT_TRUE(is_near(meshes.max, {6, 7, 5}, 1e-3));
}

TEST(Allocator, GivesEachOwnerOneBlockAndGetsItBack) {
  struct Ledger {
    int blocks = 0;
    std::size_t bytes_held = 0;
  } ledger;
  const Allocator allocator{[](void* context, std::size_t size, std::size_t alignment) {
                              EXPECT_EQ(alignment, Buffer::kAlignment);
                              ++static_cast<Ledger*>(context)->blocks;
                              static_cast<Ledger*>(context)->bytes_held += size;
                              return ::operator new(size, std::align_val_t{Buffer::kAlignment});
                            },
                            [](void* context, void* memory, std::size_t size) {
                              static_cast<Ledger*>(context)->bytes_held -= size;
                              ::operator delete(memory, std::align_val_t{Buffer::kAlignment});
                            },
                            &ledger};
  const Baked baked(arm());
  EXPECT_TRUE(Character::create(baked.asset, {}, allocator).ok());
  EXPECT_TRUE(Pose::create(baked.asset.skeleton(), allocator).ok());
  EXPECT_EQ(ledger.blocks, 2);
  EXPECT_EQ(ledger.bytes_held, 0);
}

TEST(Allocator, RunningOutIsReported) {
  const Allocator empty{[](void*, std::size_t, std::size_t) -> void* { return nullptr; },
                        [](void*, void*, std::size_t) { ADD_FAILURE() << "nothing to release"; }};
  const Baked baked(arm());
  EXPECT_TRUE(fails_with(Code::kOutOfMemory, Buffer::create(1, empty).status()));
  EXPECT_TRUE(fails_with(Code::kOutOfMemory, Character::create(baked.asset, {}, empty).status()));
  EXPECT_TRUE(fails_with(Code::kOutOfMemory, Pose::create(baked.asset.skeleton(), empty).status()));
}

}  // namespace
}  // namespace osteon::test
