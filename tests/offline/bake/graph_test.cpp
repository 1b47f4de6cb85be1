#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

#include "animator/blend_space.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/graph_format.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/graph.hpp"

namespace osteon::test {
namespace {

RawCharacter with_blend_space(std::vector<RawBlendPoint> points) {
  RawCharacter character = arm({{}});
  character.graph = {
      .parameters = {{"x"}, {"y"}},
      .layers = {{.states = {{.name = "mix", .blend = {"x", "y", std::move(points)}}}}}};
  return character;
}

/// Where the mix's points average out.
Vec2 position_played(const format::Graph& graph, Vec2 wanted) {
  const format::BlendMix mix = mix_of(
      graph, graph.blends[0], position_of(graph.blends[0], std::array{wanted.x, wanted.y}.data()));
  Vec2 sum{};
  float total = 0;
  for (std::uint32_t index = 0; index < mix.count; ++index) {
    EXPECT_GT(mix.weights[index], 0);
    sum.x += mix.weights[index] * graph.points[mix.points[index]].x;
    sum.y += mix.weights[index] * graph.points[mix.points[index]].y;
    total += mix.weights[index];
  }
  EXPECT_NEAR(total, 1, 1e-6);
  return sum;
}

/// Up to a dozen points: scattered, on a grid (so collinear and cocircular), or on one line.
std::vector<RawBlendPoint> random_points(std::uint32_t shape, std::mt19937& random) {
  std::uniform_real_distribution<float> anywhere(-2, 2);
  std::vector<int> cells(16);
  std::iota(cells.begin(), cells.end(), 0);
  std::shuffle(cells.begin(), cells.end(), random);
  std::vector<RawBlendPoint> points(1 + random() % 12);
  for (std::size_t index = 0; index < points.size(); ++index) {
    const std::div_t cell = std::div(cells[index], 4);
    const auto along = static_cast<float>(cells[index]);
    const std::array<Vec2, 3> shapes = {
        {{anywhere(random), anywhere(random)},
         {static_cast<float>(cell.quot) * 0.7F, static_cast<float>(cell.rem) * 0.3F},
         {along * 0.1F, along * -0.3F}}};
    points[index] = {"move", shapes[shape].x, shapes[shape].y};
  }
  return points;
}

TEST(Graph, ABlendSpacePlaysTheNearestPositionInItsHull) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> anywhere(-3, 3);
  for (std::uint32_t round = 0; round < 150; ++round) {
    const std::vector<RawBlendPoint> points = random_points(round % 3, random);
    const Baked baked(with_blend_space(points));
    const format::Graph& graph = *Access::graph(baked.asset);
    for (int query = 0; query < 100; ++query) {
      const Vec2 wanted{anywhere(random), anywhere(random)};
      const Vec2 played = position_played(graph, wanted);
      // A mix of the points is the nearest one only if no point lies beyond it, toward the goal.
      for (const RawBlendPoint& point : points) {
        ASSERT_LT((wanted.x - played.x) * (point.x - played.x) +
                      (wanted.y - played.y) * (point.y - played.y),
                  5e-3)
            << "round " << round;
      }
    }
    for (std::uint32_t point = 0; point < points.size(); ++point) {
      const format::BlendMix mix =
          mix_of(graph, graph.blends[0], {points[point].x, points[point].y});
      ASSERT_EQ(mix.count, 1U) << "round " << round;
      ASSERT_EQ(mix.points[0], point);
    }
  }
}

TEST(Graph, ABlendSpaceTakesAnyFloat) {
  const Baked baked(with_blend_space({{"move", 3}, {"move", -1}, {"move", 1}}));
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(position_played(*Access::graph(baked.asset), {kInfinity, 0}).x, 3);
  EXPECT_EQ(position_played(*Access::graph(baked.asset), {-1e30F, 0}).x, -1);
  EXPECT_EQ(position_played(*Access::graph(baked.asset), {std::nanf(""), kInfinity}).x, 0);
}

TEST(Graph, TheInnerSubtreeOfAMaskCounts) {
  const Baked baked({.joints = {{"hips"}, {"chest", 0}, {"arm", 1}, {"hand", 2}, {"head", 1}},
                     .channels = {{"blink"}, {"smile"}},
                     .graph = {.layers = {{.mask = {{"arm", 0.25F}, {"chest"}, {"smile", 0.5F}},
                                           .states = {{"empty"}}}}}});
  const auto& masks = Access::graph(baked.asset)->masks;
  EXPECT_EQ(std::vector(masks.begin(), masks.end()),
            (std::vector<float>{0, 1, 0.25F, 0.25F, 1, 0, 0.5F}));
}

TEST(Graph, ValidationNoticesARenamedClip) {
  RawCharacter character = with_blend_space({{"move"}});
  character.clips[0].name = "Rig|Move";
  try {
    validate(character);
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "layer 0: state 'mix': no clip 'move'; did you mean 'Rig|Move'?");
  }
}

TEST(Graph, OpeningRefusesEveryIndexAndNumberOutOfRange) {
  RawCharacter character = arm({{}});
  character.graph = busy_graph(character);
  const Baked baked(character);
  const format::Graph& graph = *Access::graph(baked.asset);
  // These are all of the section but its names, and no word of them may be a NaN or that large.
  const std::byte* const file = baked.file.bytes().data();
  const auto* const first = reinterpret_cast<const std::byte*>(&graph);
  const auto* const end = reinterpret_cast<const std::byte*>(graph.masks.end());
  constexpr std::uint32_t kWild = 0x7fffffff;
  for (const std::byte* word = first; word < end; word += sizeof kWild) {
    Buffer copy = copy_of(baked.file.bytes());
    std::memcpy(copy.bytes().data() + (word - file), &kWild, sizeof kWild);
    format::seal(copy.bytes());
    EXPECT_FALSE(Asset::open(copy.bytes()).ok()) << "at " << word - first;
  }
}

}  // namespace
}  // namespace osteon::test
