#pragma once

#include <span>
#include <vector>

#include "runtime/format/graph_format.hpp"

namespace osteon {

struct Triangulation {
  std::vector<format::BlendTriangle> triangles;  ///< Counter-clockwise.
  std::vector<format::BlendEdge> edges;          ///< Those that are not between two triangles.
};

/// Joins distinct points, nearest first. Points on a line, even roughly, give a chain of edges.
Triangulation triangulate(std::span<const format::BlendPoint> points);

}  // namespace osteon
