#include "offline/bake/graph/triangulation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace osteon {
namespace {

using format::BlendEdge;
using format::BlendPoint;
using format::BlendTriangle;

class ScaledPlane {
 public:
  explicit ScaledPlane(std::span<const BlendPoint> points)
      : points_(points), width_(extent(&BlendPoint::x)), height_(extent(&BlendPoint::y)) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(points_.size()); }

  /// Of the steps from `origin` to `a` and to `b`. Each axis counts in its own extent, since one
  /// may be a speed and the other an angle.
  [[nodiscard]] double dot(std::uint32_t origin, std::uint32_t a, std::uint32_t b) const {
    return dx(origin, a) * dx(origin, b) / (width_ * width_) +
           dy(origin, a) * dy(origin, b) / (height_ * height_);
  }
  [[nodiscard]] double cross(std::uint32_t origin, std::uint32_t a, std::uint32_t b) const {
    return (dx(origin, a) * dy(origin, b) - dy(origin, a) * dx(origin, b)) / (width_ * height_);
  }

  [[nodiscard]] bool passes_a_point(const BlendEdge& edge) const {
    constexpr double kStraightRadians = 1e-3;
    for (std::uint32_t point = 0; point < size(); ++point) {
      if (std::abs(cross(point, edge[0], edge[1])) <
          -kStraightRadians * dot(point, edge[0], edge[1])) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool intersect(const BlendEdge& a, const BlendEdge& b) const {
    return cross(a[0], a[1], b[0]) * cross(a[0], a[1], b[1]) < 0 &&
           cross(b[0], b[1], a[0]) * cross(b[0], b[1], a[1]) < 0;
  }

  [[nodiscard]] bool encloses_a_point(const BlendTriangle& triangle) const {
    const auto [a, b, c] = triangle;
    for (std::uint32_t point = 0; point < size(); ++point) {
      if (cross(point, a, b) > 0 && cross(point, b, c) > 0 && cross(point, c, a) > 0) {
        return true;
      }
    }
    return false;
  }

 private:
  [[nodiscard]] double dx(std::uint32_t from, std::uint32_t to) const {
    return double{points_[to].x} - points_[from].x;
  }
  [[nodiscard]] double dy(std::uint32_t from, std::uint32_t to) const {
    return double{points_[to].y} - points_[from].y;
  }
  [[nodiscard]] double extent(float BlendPoint::* axis) const {
    const auto [least, most] = std::ranges::minmax(points_, {}, axis);
    return most.*axis > least.*axis ? double{most.*axis} - least.*axis : 1;
  }

  std::span<const BlendPoint> points_;
  double width_;
  double height_;
};

BlendEdge edge_between(std::uint32_t a, std::uint32_t b) {
  return {std::min(a, b), std::max(a, b)};
}

std::set<BlendEdge> shortest_edges(const ScaledPlane& plane) {
  std::set<std::pair<double, BlendEdge>> by_length;
  for (std::uint32_t a = 0; a < plane.size(); ++a) {
    for (std::uint32_t b = a + 1; b < plane.size(); ++b) {
      by_length.emplace(plane.dot(a, b, b), edge_between(a, b));
    }
  }
  std::set<BlendEdge> edges;
  for (const auto& candidate : by_length) {
    const BlendEdge& edge = candidate.second;
    if (!plane.passes_a_point(edge) && std::ranges::none_of(edges, [&](const BlendEdge& kept) {
          return plane.intersect(edge, kept);
        })) {
      edges.insert(edge);
    }
  }
  return edges;
}

}  // namespace

Triangulation triangulate(std::span<const BlendPoint> points) {
  if (points.size() < 2) {
    return {};
  }
  const ScaledPlane plane(points);
  const std::set<BlendEdge> edges = shortest_edges(plane);
  Triangulation result;
  std::map<BlendEdge, int> uses;
  for (const auto& [a, b] : edges) {
    for (std::uint32_t c = b + 1; c < plane.size(); ++c) {
      const BlendTriangle triangle =
          plane.cross(a, b, c) > 0 ? BlendTriangle{a, b, c} : BlendTriangle{a, c, b};
      if (edges.contains({a, c}) && edges.contains({b, c}) && !plane.encloses_a_point(triangle)) {
        result.triangles.push_back(triangle);
        ++uses[{a, b}];
        ++uses[{a, c}];
        ++uses[{b, c}];
      }
    }
  }
  std::ranges::copy_if(edges, std::back_inserter(result.edges),
                       [&](const BlendEdge& edge) { return uses[edge] < 2; });
  return result;
}

}  // namespace osteon
