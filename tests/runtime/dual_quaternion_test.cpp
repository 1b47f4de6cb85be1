// What is special to dual quaternions. skinning_test.cpp has what both methods share.
#include "osteon/dual_quaternion.hpp"

#include <cmath>
#include <numbers>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

using DualQuaternions = SimdTest;
OSTEON_ON_EVERY_SIMD(DualQuaternions);

constexpr reference::Method kDual = reference::Method::kDualQuaternion;
constexpr std::size_t kBarRings = 9;
constexpr std::size_t kBarSides = 12;

/// A bar of radius 1 from x = 0 to 1, whose weight passes evenly from one joint to the other.
Baked bar(const Transform& first, const Transform& second) {
  RawMesh mesh{.influences_per_vertex = 2};
  mesh.bones = {{0}, {1}};
  for (std::size_t ring = 0; ring < kBarRings; ++ring) {
    const float along = static_cast<float>(ring) / (kBarRings - 1);
    for (std::size_t side = 0; side < kBarSides; ++side) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / kBarSides;
      mesh.positions.push_back({along, std::cos(angle), std::sin(angle)});
      mesh.influences.insert(mesh.influences.end(), {{0, 1 - along}, {1, along}});
    }
  }
  return Baked(
      {.joints = {{"first", kNoJoint, first}, {"second", kNoJoint, second}}, .meshes = {mesh}},
      {.keep_vertex_order = true});
}

/// The share of its area, seen along x, that the bar's thinnest ring keeps.
double least_cross_section(const std::vector<Vec3>& positions) {
  const double whole = kBarSides * std::sin(2 * std::numbers::pi / kBarSides);
  double least = HUGE_VAL;
  for (std::size_t ring = 0; ring < kBarRings; ++ring) {
    double area = 0;
    for (std::size_t side = 0; side < kBarSides; ++side) {
      const Vec3& a = positions[ring * kBarSides + side];
      const Vec3& b = positions[ring * kBarSides + (side + 1) % kBarSides];
      area += a.y * b.z - a.z * b.y;
    }
    least = std::fmin(least, area / whole);
  }
  return least;
}

/// Where the point (0.5, 1, 0) goes, which follows both joints equally.
Vec3 middle_of_bar(const Transform& first, const Transform& second, Simd simd) {
  return Frame(bar(first, second).asset, simd, kDual).skin().positions[kBarRings / 2 * kBarSides];
}

TEST_P(DualQuaternions, ATwistedBarKeepsItsCrossSection) {
  const Baked twisted = bar({}, {.rotation = turn(kAxisX, 170)});
  EXPECT_NEAR(least_cross_section(Frame(twisted.asset, GetParam(), kDual).skin().positions), 1,
              1e-5);
  // Linear skinning leaves the squared cosine of 85 degrees.
  EXPECT_NEAR(least_cross_section(Frame(twisted.asset, GetParam()).skin().positions), 0.0076, 1e-4);
}

TEST_P(DualQuaternions, BonesBlendTheShortWayRound) {
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const double radians = degrees * std::numbers::pi / 180;
    EXPECT_TRUE(is_near(middle_of_bar({.rotation = turn(kAxisX, degrees - 80)},
                                      {.rotation = turn(kAxisX, degrees + 80)}, GetParam()),
                        {0.5, std::cos(radians), std::sin(radians)}))
        << degrees;
  }
}

TEST_P(DualQuaternions, NegatingABoneChangesNothing) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    RawCharacter character = random_rig(random);
    character.meshes.push_back(random_mesh(random, character, {.influences = 1 + seed % 6}));
    const Baked baked(character, {.keep_vertex_order = seed >= 6});
    Frame frame(baked.asset, GetParam(), kDual);
    const Vertices before = frame.skin();
    for (std::size_t index = 0; index < frame.dual_quaternions.size(); index += 2) {
      auto& [real, dual, axes] = frame.dual_quaternions[index];
      for (Vec4* q : {&real, &dual, &axes[0], &axes[1], &axes[2]}) {
        *q = {-q->x, -q->y, -q->z, -q->w};
      }
    }
    EXPECT_EQ(frame.skin().positions, before.positions) << seed;
    EXPECT_EQ(frame.skin().normals, before.normals) << seed;
  }
}

TEST_P(DualQuaternions, ScaleBlendsLinearly) {
  EXPECT_TRUE(is_near(middle_of_bar({}, {.scale = {2, 3, 1}}, GetParam()), {0.75, 2, 0}));
  EXPECT_TRUE(is_near(middle_of_bar({}, {.scale = {0, 0, 0}}, GetParam()), {0.25, 0.5, 0}));
}

TEST_P(DualQuaternions, ScalingMirroringOrMovingTheWholeDoesTheSameToTheSkin) {
  const Baked bent = bar({.rotation = turn(kAxisY, 30), .scale = {1, 2, 1}},
                         {.translation = kAxisY, .rotation = turn(kAxisZ, 120)});
  const std::vector<Vec3> plain = Frame(bent.asset, GetParam(), kDual).skin().positions;
  for (const Vec3& scale : {Vec3{3, 3, 3}, Vec3{-1, 1, 1}, Vec3{-0.01F, -0.01F, -0.01F}}) {
    Frame frame(bent.asset, GetParam(), kDual);
    for (Mat3x4& matrix : frame.palette) {
      for (std::size_t column = 0; column < 4; ++column) {
        matrix.rows[0][column] *= scale.x;
        matrix.rows[1][column] *= scale.y;
        matrix.rows[2][column] *= scale.z;
      }
      matrix.rows[2][3] += 5;
    }
    ASSERT_TRUE(succeeds(build_dual_quaternions(frame.palette, frame.dual_quaternions)));
    const std::vector<Vec3> moved = frame.skin().positions;
    for (std::size_t v = 0; v < plain.size(); ++v) {
      const auto [x, y, z] = plain[v];
      ASSERT_TRUE(is_near(moved[v], {x * scale.x, y * scale.y, z * scale.z + 5})) << scale.x;
    }
  }
}

TEST_P(DualQuaternions, OneBoneActsAsItsMatrixEvenIfThatIsFlat) {
  for (const Vec3& scale : {Vec3{2, -3, 0.5F}, Vec3{1, 1, 0}, Vec3{0, 2, 0}, Vec3{0, 0, 0}}) {
    const Baked baked(one_vertex({{1, 2, 3}, turn(kAxisY, 140), scale}));
    const auto [x, y, z] = Frame(baked.asset).skin().positions[0];
    EXPECT_TRUE(is_near(Frame(baked.asset, GetParam(), kDual).skin().positions[0], {x, y, z}));
  }
}

TEST_P(DualQuaternions, AShortSpanFailsAndWritesNothing) {
  const Baked baked(one_vertex({.translation = kAxisX}));
  const Mesh mesh = baked.asset.mesh(0);
  const std::vector<Mat3x4> palette(2, Frame(baked.asset).palette[0]);
  std::vector<DualQuaternionBone> one(1);
  const std::vector<DualQuaternionBone> none;
  std::vector<Vec3> positions(1);
  for (const Status& status :
       {build_dual_quaternions(palette, one), skin(mesh, none, {}, {positions}, GetParam()),
        skinned_bounds(mesh, none, {}).status()}) {
    EXPECT_TRUE(fails_with(Code::kBufferTooSmall, status));
  }
  EXPECT_EQ(one[0].dual, Vec4{});
  EXPECT_EQ(positions[0], Vec3{});
}

}  // namespace
}  // namespace osteon::test
