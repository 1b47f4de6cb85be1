// The rules of MikkTSpace, on meshes small enough to work out by hand.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "offline/import/mesh/tangents.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"

namespace osteon::test {
namespace {

/// Two triangles share the edge from the origin along y. The texture goes right along x in the
/// first, and along (1, -1) in the second. All normals are z.
RawMesh two_leaves() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 1, 0}},
          .normals = std::vector<Vec3>(4, kAxisZ),
          .uv_sets = {{{0, 0}, {1, 0}, {0, -1}, {-1, 0}}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

Vec4 tangent_at(std::size_t corner, RawMesh mesh) {
  generate_tangents(0, mesh);
  return mesh.tangents.at(mesh.indices.at(corner));
}

TEST(MikkTangents, WeighCornersByTheirAngleInThePlaneOfTheNormal) {
  // A right angle for (1, 0), and half of one for (1, -1).
  const double half = std::sqrt(0.5);
  const double length = std::hypot(2 + half, half);
  RawMesh mesh = two_leaves();
  for (const float height : {0.0F, 3.0F}) {
    mesh.positions[3].z = height;
    EXPECT_TRUE(is_near(xyz(tangent_at(0, mesh)), {(2 + half) / length, -half / length, 0}));
  }
}

TEST(MikkTangents, AreNotSharedByTrianglesThatOnlyTouch) {
  RawMesh mesh = two_leaves();
  mesh.positions.push_back({0, 2, 0});
  mesh.normals.push_back(kAxisZ);
  mesh.uv_sets[0].push_back({0, -2});
  mesh.indices[4] = 4;
  EXPECT_EQ(tangent_at(0, mesh), (Vec4{1, 0, 0, 1}));
  EXPECT_TRUE(is_near(xyz(tangent_at(3, mesh)), {std::sqrt(0.5), -std::sqrt(0.5), 0}));
}

TEST(MikkTangents, TakeTheirSignFromTheTextureAlone) {
  RawMesh mesh = two_leaves();
  mesh.normals.assign(4, {0, 0, -1});
  EXPECT_EQ(tangent_at(1, mesh), (Vec4{1, 0, 0, 1}));
}

TEST(MikkTangents, ADegenerateTriangleTakesThoseOfItsNeighbours) {
  RawMesh mesh = two_leaves();
  mesh.uv_sets = {{{0, 0}, {-1, 0}, {0, -1}, {0, -2}}};
  mesh.indices.insert(mesh.indices.end(), {1, 1, 2});
  generate_tangents(0, mesh);
  ASSERT_EQ(mesh.positions.size(), 4);
  for (std::size_t vertex = 0; vertex < 3; ++vertex) {
    EXPECT_EQ(mesh.tangents[vertex], (Vec4{-1, 0, 0, -1}));
  }
}

}  // namespace
}  // namespace osteon::test
