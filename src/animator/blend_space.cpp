#include "animator/blend_space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace osteon::format {
namespace {

using Position = BlendPosition;

Position operator-(const BlendPoint& point, const Position& origin) noexcept {
  return {point.x - origin.x, point.y - origin.y};
}
double cross(const Position& a, const Position& b) noexcept { return a.x * b.y - a.y * b.x; }
double dot(const Position& a, const Position& b) noexcept { return a.x * b.x + a.y * b.y; }

double coordinate(const float* parameters, std::uint32_t index) noexcept {
  if (index == kNoIndex || std::isnan(parameters[index])) {
    return 0;
  }
  return std::clamp(parameters[index], -kMaxGraphNumber, kMaxGraphNumber);
}

/// `shares` are not negative, and not all zero.
BlendMix normalized(const BlendTriangle& points, const std::array<double, 3>& shares) noexcept {
  BlendMix mix;
  const double total = shares[0] + shares[1] + shares[2];
  for (std::size_t corner = 0; corner < 3; ++corner) {
    if (const auto weight = static_cast<float>(shares[corner] / total); weight > 0) {
      mix.points[mix.count] = points[corner];
      mix.weights[mix.count++] = weight;
    }
  }
  return mix;
}

BlendMix nearest_on_edges(std::span<const BlendPoint> points, std::span<const BlendEdge> edges,
                          const Position& position) noexcept {
  // Distances are taken less that of the first point, so that far positions keep their precision.
  const Position origin{points[0].x, points[0].y};
  const Position target{position.x - origin.x, position.y - origin.y};
  double least = std::numeric_limits<double>::infinity();
  BlendEdge nearest{};
  double share = 0;
  for (const BlendEdge& edge : edges) {
    const Position start = points[edge[0]] - origin;
    const Position side = points[edge[1]] - Position{points[edge[0]].x, points[edge[0]].y};
    const double length = dot(side, side);
    const double along =
        length > 0 ? std::clamp(-dot(points[edge[0]] - position, side) / length, 0.0, 1.0) : 0;
    const Position foot{start.x + along * side.x, start.y + along * side.y};
    if (const double distance = dot(foot, foot) - 2 * dot(foot, target); distance < least) {
      least = distance;
      nearest = edge;
      share = along;
    }
  }
  return normalized({nearest[0], nearest[1], 0}, {1 - share, share, 0});
}

}  // namespace

BlendPosition position_of(const GraphBlend& space, const float* parameters) noexcept {
  return {coordinate(parameters, space.x_parameter), coordinate(parameters, space.y_parameter)};
}

BlendMix mix_of(const Graph& graph, const GraphBlend& space,
                const BlendPosition& position) noexcept {
  if (space.points.count == 1) {
    return {1, {}, {1, 0, 0}};
  }
  const std::span<const BlendPoint> points = space.points.of(graph.points);
  if (space.y_parameter == kNoIndex) {
    for (const auto [from, to] : space.edges.of(graph.edges)) {
      if ((points[from].x - position.x) * (points[to].x - position.x) < 0) {
        const auto share = static_cast<float>((position.x - points[from].x) /
                                              (double{points[to].x} - points[from].x));
        if (share > 0 && share < 1) {
          return {2, {from, to, 0}, {1 - share, share, 0}};
        }
      }
    }
  }
  for (const BlendTriangle& triangle : space.triangles.of(graph.triangles)) {
    const Position a = points[triangle[0]] - position;
    const Position b = points[triangle[1]] - position;
    const Position c = points[triangle[2]] - position;
    // Neighbours get exactly opposite areas for the side that they share, so there are no cracks.
    const std::array areas{cross(b, c), cross(c, a), cross(a, b)};
    if (areas[0] >= 0 && areas[1] >= 0 && areas[2] >= 0 && areas[0] + areas[1] + areas[2] > 0) {
      return normalized(triangle, areas);
    }
  }
  return nearest_on_edges(points, space.edges.of(graph.edges), position);
}

}  // namespace osteon::format
