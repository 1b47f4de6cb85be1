#include "osteon/edit.hpp"

#include <gmock/gmock.h>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace osteon::test {
namespace {

void expect_in_basis(const Basis& basis, double scale, const std::vector<reference::Point>& old,
                     const std::vector<reference::Point>& changed) {
  ASSERT_EQ(old.size(), changed.size());
  for (std::size_t index = 0; index < old.size(); ++index) {
    const auto along = [&](Axis axis) {
      const auto number = static_cast<std::size_t>(axis);
      return old[index][number % 3] * (number < 3 ? scale : -scale);
    };
    const reference::Point expected{along(basis.x), along(basis.y), along(basis.z)};
    EXPECT_LT(reference::distance(expected, changed[index]), 1e-4 * scale);
  }
}

// Pitfall: one conversion must reach vertices, morphs, rest pose, offsets and keys together.
TEST(ChangeBasis, ThePosedSkinIsTheOldOneInTheNewBasis) {
  const Basis z_up_centimetres{Axis::kX, Axis::kZ, Axis::kNegativeY, 0.01};
  const Basis left_handed{Axis::kZ, Axis::kY, Axis::kX, 3};
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Basis& basis = seed % 2 == 0 ? z_up_centimetres : left_handed;
    const RawCharacter old = random_character(seed);
    RawCharacter changed = old;
    change_basis(basis, changed);
    const auto skin_of = [](const RawCharacter& character) {
      return reference::skin(character.meshes[0],
                             reference::pose(character, character.clips[0], 0.37));
    };
    const reference::Skinned before = skin_of(old);
    const reference::Skinned after = skin_of(changed);
    expect_in_basis(basis, basis.scale, before.positions, after.positions);
    expect_in_basis(basis, 1, before.normals, after.normals);
    expect_in_basis(basis, 1, before.tangents, after.tangents);
    EXPECT_EQ(after.tangent_signs[0], before.tangent_signs[0] * (seed % 2 == 0 ? 1 : -1));
  }
}

TEST(ChangeBasis, OnlyAMirrorReversesTriangles) {
  RawCharacter character = arm();
  character.meshes = {{.positions = {kAxisX, kAxisY, kAxisZ}, .indices = {0, 1, 2}, .bones = {{}}}};
  change_basis({Axis::kY, Axis::kZ, Axis::kX}, character);
  EXPECT_THAT(character.meshes[0].indices, testing::ElementsAre(0, 1, 2));
  change_basis({.z = Axis::kNegativeZ}, character);
  EXPECT_THAT(character.meshes[0].indices, testing::ElementsAre(0, 2, 1));
}

TEST(ChangeBasis, RefusesRepeatedAxesAndBadScales) {
  RawCharacter character = arm();
  EXPECT_THROW(change_basis({.y = Axis::kNegativeX}, character), Error);
  EXPECT_THROW(change_basis({.scale = 0}, character), Error);
}

TEST(LimitInfluences, KeepsTheHeaviestAndSaysHowFarAVertexMoves) {
  RawCharacter character =
      arm({{.joint = 1, .translation = {.times = {0, 1}, .values = {{1, 0, 0}, {5, 0, 0}}}}});
  character.meshes = {{.positions = {{}},
                       .bones = {{1}, {0}, {0}},
                       .influences_per_vertex = 3,
                       .influences = {{0, 2}, {1, 3}, {2, 5}}}};
  EXPECT_THROW(limit_influences(0, character), Error);
  EXPECT_EQ(limit_influences(3, character), 0);
  // A fifth of the vertex followed the hand, which goes 5 m out.
  EXPECT_NEAR(limit_influences(2, character), 1, 1e-6);
  const std::vector<Influence>& kept = character.meshes[0].influences;
  ASSERT_EQ(kept.size(), 2);
  EXPECT_EQ(kept[0].bone, 2);
  EXPECT_FLOAT_EQ(kept[0].weight, 0.625F);
  EXPECT_FLOAT_EQ(kept[1].weight, 0.375F);
}

/// One vertex, 1 m from a joint for each weight. In the clip, joint `n` rises by `rises[n]`.
RawCharacter pulled_vertex(const std::vector<float>& weights, const std::vector<float>& rises) {
  RawCharacter character{.clips = {{"pull", 1}}, .meshes = {{.positions = {kAxisX}}}};
  RawMesh& mesh = character.meshes[0];
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    character.joints.emplace_back();
    character.clips[0].joints.push_back(
        {joint, {.times = {0, 1}, .values = {{}, {0, rises[index], 0}}}});
    mesh.bones.push_back({joint});
    mesh.influences.push_back({mesh.influences_per_vertex++, weights[index]});
  }
  return character;
}

TEST(LimitInfluences, HandsALostBonesWeightToOneThatMovesLikeIt) {
  RawCharacter character = pulled_vertex({0.5F, 0.3F, 0.2F}, {0, 1, 1});
  // Dividing by the sum alone would give 0.375, and miss by 125 mm.
  EXPECT_LT(limit_influences(2, character), 1e-3);
  for (const Influence& influence : character.meshes[0].influences) {
    EXPECT_NEAR(influence.weight, 0.5, 1e-3);
  }
}

TEST(Influences, MoreThanFourStayOnlyWhereTheBoundNeedsThem) {
  const auto kept = [](float fifth, float rise, bool keep_all = false) {
    const Baked baked(pulled_vertex({0.25F, 0.25F, 0.25F, 0.25F, fifth}, {0, 0, 0, 0, rise}),
                      {.max_error = 1e-4, .keep_all_influences = keep_all});
    return baked.asset.mesh(0).max_influences();
  };
  EXPECT_EQ(kept(1e-6F, 1), 4U);
  EXPECT_EQ(kept(1e-6F, 1, true), 5U);
  EXPECT_EQ(kept(1e-6F, 200), 5U);  // The clip would show the loss.
  EXPECT_EQ(kept(1e-3F, 0), 5U);    // So might a later one.
}

TEST(Influences, FewerThanAVertexHasStillSumToOne) {
  const Baked baked(pulled_vertex({0.3F, 0.5F, 0.2F}, {0, 0, 0}));
  Influence two[2];
  baked.asset.mesh(0).influences(0, two);
  EXPECT_FLOAT_EQ(two[0].weight, 0.625F);
  EXPECT_FLOAT_EQ(two[1].weight, 0.375F);
}

}  // namespace
}  // namespace osteon::test
