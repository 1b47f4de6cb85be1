#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "offline/import/frames.hpp"
#include "offline/import/mesh/morph_normals.hpp"
#include "offline/import/mesh/normals.hpp"
#include "offline/import/mesh/tangents.hpp"
#include "offline/import/mesh/vertices.hpp"
#include "offline/import/mesh/weights.hpp"
#include "offline/import/mesh/winding.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Two squares side by side, from x = -1 to 1, that face +z until the outer edges are raised.
RawMesh open_book(float raised = 0) {
  return {
      .positions = {{-1, 0, raised}, {-1, 1, raised}, {}, kAxisY, {1, 0, raised}, {1, 1, raised}},
      .indices = {0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3},
      .bones = {{}}};
}

// Pitfall: closed lips must still open, and merging never counts a weight twice.
TEST(Weld, MergesOnlyVerticesThatAlsoMoveAlike) {
  RawMesh mesh{.positions = {{}, {-0.0F, 0, 0}, {}, {}, {}, {}},
               .indices = {0, 1, 2, 3, 4, 5},
               .bones = {{0}, {1}},
               .influences_per_vertex = 2,
               .morph_targets = {{"open", 0, {3, 4, 5}, {kAxisY, kAxisY, kAxisZ}}}};
  for (int vertex = 0; vertex < 6; ++vertex) {
    mesh.influences.push_back({0, 0.5F});
    mesh.influences.push_back({1, vertex == 2 ? 0.25F : 0.5F});
  }
  std::swap(mesh.influences[2], mesh.influences[3]);
  weld_vertices(mesh);
  EXPECT_THAT(mesh.indices, ElementsAre(0, 0, 1, 2, 2, 3));
  ASSERT_EQ(mesh.influences.size(), 8);
  EXPECT_EQ(mesh.influences[0], (Influence{0, 0.5F}));
  EXPECT_THAT(mesh.morph_targets[0].vertices, ElementsAre(2, 3));
  EXPECT_THAT(mesh.morph_targets[0].position_deltas, ElementsAre(kAxisY, kAxisZ));
}

TEST(Weld, UndoesSplittingAndNoCornerMoves) {
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    RawCharacter character = random_character(seed);
    RawMesh& mesh = character.meshes[0];
    Random random(seed);
    mesh.indices.resize(90);
    std::ranges::generate(mesh.indices, [&] { return random.below(mesh.positions.size()); });
    const auto corners = [&] {
      validate(character);
      const reference::Skinned skin =
          reference::skin(mesh, reference::pose(character, character.clips[0], 0.4));
      std::vector<reference::Point> result;
      for (const std::uint32_t index : mesh.indices) {
        result.insert(result.end(),
                      {skin.positions[index], skin.normals[index], skin.tangents[index]});
      }
      return result;
    };
    const auto expected = corners();
    remove_unused_vertices(mesh);
    const std::size_t used = mesh.positions.size();
    std::vector<std::uint32_t> labels(90);
    std::iota(labels.begin(), labels.end(), 0);
    split_vertices(labels, mesh);
    EXPECT_EQ(mesh.positions.size(), 90);
    EXPECT_EQ(corners(), expected);
    weld_vertices(mesh);
    EXPECT_EQ(mesh.positions.size(), used);
    EXPECT_EQ(corners(), expected);
  }
}

TEST(Normals, AGentleFoldIsSmoothEvenAcrossASeam) {
  RawMesh mesh = open_book(0.5F);
  split_vertices(std::vector<std::uint32_t>{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}, mesh);
  generate_normals(Shading::kSmooth, mesh);
  ASSERT_EQ(mesh.normals.size(), 8);
  for (const std::size_t on_fold : {2, 3, 6, 7}) {
    EXPECT_TRUE(is_near(mesh.normals[on_fold], {0, 0, 1}));
  }
}

TEST(Normals, FlatShadingAndSharpFoldsKeepEachFacesOwn) {
  for (const auto& [shading, slope] : {std::pair{Shading::kFlat, 0.5F}, {Shading::kSmooth, 2.0F}}) {
    RawMesh mesh = open_book(slope);
    generate_normals(shading, mesh);
    const double length = std::hypot(slope, 1);
    for (std::size_t corner = 0; corner < 12; ++corner) {
      EXPECT_TRUE(is_near(mesh.normals.at(mesh.indices[corner]),
                          {(corner < 6 ? slope : -slope) / length, 0, 1 / length}));
    }
  }
}

TEST(Normals, AMorphTurnsGeneratedNormalsAndTangents) {
  RawCharacter character = arm();
  character.channels = {{"fold", 1}};
  RawMesh& mesh = character.meshes.emplace_back(open_book());
  mesh.uv_sets = {{{0, 1}, {0, 0}, {1, 1}, {1, 0}, {2, 1}, {2, 0}}};
  mesh.morph_targets = {{"fold", 0, {4, 5}, {kAxisZ, kAxisZ}}};
  generate_normals(Shading::kFlat, mesh);
  generate_tangents(0, mesh);
  validate(character);
  const reference::Skinned skin = reference::skin(mesh, reference::pose(character));
  const float half = std::sqrt(0.5F);
  EXPECT_TRUE(is_near(kAxisZ, skin.normals[mesh.indices[1]]));
  EXPECT_TRUE(is_near({-half, 0, half}, skin.normals[mesh.indices[6]]));
  EXPECT_TRUE(is_near({half, 0, half}, skin.tangents[mesh.indices[6]]));
}

TEST(Frames, OnlyACubicTrackWithAKeyOnEveryFrameBecomesLinear) {
  const auto after = [](std::vector<float> frames, float rate_hz) {
    const std::vector<float> zeros(frames.size());
    std::ranges::for_each(frames, [&](float& time) { time /= rate_hz; });
    RawClip clip{.channels = {{0, {Interpolation::kCubic, frames, zeros, zeros, zeros}}}};
    straighten_frames(clip);
    return clip.channels[0].value.interpolation;
  };
  EXPECT_EQ(after({0, 1, 2, 3, 4, 5}, 24), Interpolation::kLinear);
  EXPECT_EQ(after({0, 1, 2, 3, 4, 5}, 4), Interpolation::kCubic);
  EXPECT_EQ(after({0, 1, 2, 3, 4, 20}, 24), Interpolation::kCubic);
}

TEST(Normals, ZeroAndLongOnesAreRepaired) {
  RawMesh mesh = open_book();
  mesh.normals.resize(6);
  mesh.normals[1] = {0, 3, 0};
  repair_normals(mesh);
  EXPECT_THAT(mesh.normals, ElementsAre(kAxisZ, kAxisY, kAxisZ, kAxisZ, kAxisZ, kAxisZ));
}

TEST(Normals, AMorphWithoutAnyTurnsTheAuthoredOnesAndItsNeighbours) {
  RawMesh mesh = open_book();
  mesh.normals.assign(6, kAxisZ);
  mesh.normals[4] = {0, 0.6F, 0.8F};
  mesh.morph_targets = {{"fold", 0, {4, 5}, {kAxisZ, kAxisZ}}, {"own", 0, {0}, {kAxisZ}, {kAxisX}}};
  generate_morph_normals(mesh);
  const RawMorphTarget& fold = mesh.morph_targets[0];
  ASSERT_THAT(fold.vertices, ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(fold.position_deltas, ElementsAre(Vec3{}, Vec3{}, kAxisZ, kAxisZ));
  // The page turns by 45 degrees, and the crease by half of that.
  EXPECT_TRUE(is_near(fold.normal_deltas[0], {-0.3826834F, 0, 0.9238795F - 1}));
  EXPECT_TRUE(is_near(fold.normal_deltas[2], {-0.5656854F, 0, 0.5656854F - 0.8F}));
  EXPECT_THAT(mesh.morph_targets[1].normal_deltas, ElementsAre(kAxisX));
}

TEST(Tangents, DoNotDependOnWhichCornersShareAnIndex) {
  RawMesh shared = open_book();
  shared.normals.assign(6, kAxisZ);
  shared.uv_sets = {{{0, 1}, {0, 0}, {1, 1}, {1, 0}, {2, 1.5F}, {2, 0.5F}}};
  RawMesh apart = shared;
  std::vector<std::uint32_t> labels(apart.indices.size());
  std::iota(labels.begin(), labels.end(), 0);
  split_vertices(labels, apart);
  generate_tangents(0, shared);
  generate_tangents(0, apart);
  ASSERT_EQ(apart.positions.size(), 12);
  for (std::size_t corner = 0; corner < 12; ++corner) {
    EXPECT_EQ(apart.tangents[apart.indices[corner]], shared.tangents[shared.indices[corner]]);
  }
}

TEST(Tangents, AMirroredTextureSplitsItsSeam) {
  RawMesh mesh = open_book();
  mesh.normals.assign(6, kAxisZ);
  mesh.uv_sets = {std::vector<Vec2>(6), {{1, 1}, {1, 0}, {0, 1}, {0, 0}, {1, 1}, {1, 0}}};
  RawMesh untextured = mesh;
  generate_tangents(1, mesh);
  EXPECT_EQ(mesh.positions.size(), 8);
  for (std::size_t corner = 0; corner < 12; ++corner) {
    const float side = corner < 6 ? -1 : 1;
    EXPECT_EQ(mesh.tangents.at(mesh.indices[corner]), (Vec4{side, 0, 0, side}));
  }
  generate_tangents(0, untextured);
  EXPECT_EQ(untextured.tangents, std::vector<Vec4>(6, {1, 0, 0, 1}));
}

TEST(Winding, IsReversedWhereTheRestPoseMirrors) {
  RawCharacter character = arm();
  character.joints[0].rest.scale.x = character.joints[1].rest.scale.y = -1;
  character.meshes.assign(2, open_book());
  character.meshes[1].bones[0].joint = 1;
  reverse_mirrored_triangles(character);
  EXPECT_EQ(character.meshes[0].indices[1], 3);
  EXPECT_EQ(character.meshes[1].indices, open_book().indices);
}

TEST(Winding, FollowsTheHeavierSideInAMeshThatIsPartlyMirrored) {
  RawCharacter character = arm();
  character.joints[1].rest.scale.y = -1;
  RawMesh& mesh =
      character.meshes.emplace_back(RawMesh{.positions = std::vector<Vec3>(4),
                                            .indices = {0, 1, 2, 1, 2, 3},
                                            .bones = {{0}, {1}},
                                            .influences_per_vertex = 1,
                                            .influences = {{0, 1}, {0, 1}, {1, 1}, {1, 1}}});
  reverse_mirrored_triangles(character);
  EXPECT_THAT(mesh.indices, testing::ElementsAre(0, 1, 2, 1, 3, 2));
}

class Weights : public testing::Test {
 protected:
  /// The influences of one vertex at x = 1, after import. Bone i is bound at x = i.
  std::vector<Influence> finish(const std::vector<Influence>& influences, std::uint32_t most = 4) {
    RawCharacter character = arm();
    character.joints[0].rest.translation.z = 24;
    character.joints[1].rest.translation.y = 1;
    RawMesh& mesh = character.meshes.emplace_back(
        RawMesh{.positions = {kAxisX},
                .bones = {{0}, {1}},
                .influences_per_vertex = static_cast<std::uint32_t>(influences.size()),
                .influences = influences});
    mesh.bones[1].offset.rows[0][3] = -1;
    const auto warn = [&](const std::string& message) { warnings_ += message; };
    repair_weights(warn, mesh);
    validate(character);
    limit_weights(most, warn, character);
    return mesh.influences;
  }

  std::string warnings_;
};

// Pitfall: weights that sum to 0.98 put a vertex half a metre off at 24 m.
TEST_F(Weights, AreMergedAndNormalised) {
  EXPECT_THAT(finish({{1, 0.245F}, {0, 0.245F}, {77, 0}, {1, 0.245F}, {1, 0.245F}}),
              ElementsAre(Influence{1, 0.75F}, Influence{0, 0.25F}));
  EXPECT_EQ(warnings_, "");
}

TEST_F(Weights, AreNormalisedAgainAfterDroppingSome) {
  EXPECT_THAT(finish({{0, 0.75F}, {1, 0.25F}}, 1), ElementsAre(Influence{0, 1}));
  EXPECT_THAT(warnings_, HasSubstr("250.00 mm"));
}

TEST_F(Weights, AVertexWithNoneFollowsItsNearestBone) {
  EXPECT_THAT(finish({{0, 0}, {0, -1}}), ElementsAre(Influence{1, 1}));
  EXPECT_THAT(warnings_, testing::AllOf(HasSubstr("negative"), HasSubstr("nearest bone")));
}

TEST_F(Weights, BadOnesAreNotHidden) {
  EXPECT_THROW(finish({{0, 1}, {1, std::nanf("")}}), Error);
  EXPECT_THROW(finish({{2, 1}}), Error);
}

}  // namespace
}  // namespace osteon::test
