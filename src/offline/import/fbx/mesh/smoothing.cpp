#include <algorithm>
#include <numeric>

#include "offline/import/fbx/mesh/polygon_mesh.hpp"
#include "offline/import/mesh/triangle.hpp"

namespace osteon::fbx {
namespace {

/// One polygon's side of an edge. Its corners are in the order of their points.
struct EdgeSide {
  std::uint64_t points;
  std::uint32_t low_corner;
  std::uint32_t high_corner;
  std::uint32_t groups;
};

/// Sets of corners that share a normal.
class Fans {
 public:
  explicit Fans(std::size_t corners) : parents_(corners) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t corner) {
    while (parents_[corner] != corner) {
      parents_[corner] = parents_[parents_[corner]];
      corner = parents_[corner];
    }
    return corner;
  }

  void join(std::uint32_t a, std::uint32_t b) { parents_[find(a)] = find(b); }

 private:
  std::vector<std::uint32_t> parents_;
};

Fans join_across_smooth_edges(const PolygonMesh& mesh, const Smoothing& smoothing) {
  const bool by_group = !smoothing.polygon_groups.empty();
  std::vector<EdgeSide> sides(mesh.corner_points.size());
  for (std::size_t polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
    const std::uint32_t end = mesh.polygon_starts[polygon + 1];
    for (std::uint32_t corner = mesh.polygon_starts[polygon]; corner < end; ++corner) {
      const std::uint32_t next = corner + 1 < end ? corner + 1 : mesh.polygon_starts[polygon];
      const auto [low, high] =
          std::ranges::minmax(corner, next, {}, [&](auto i) { return mesh.corner_points[i]; });
      sides[corner] = {std::uint64_t{mesh.corner_points[low]} << 32 | mesh.corner_points[high], low,
                       high, by_group ? smoothing.polygon_groups[polygon] : 0};
    }
  }
  for (const std::uint32_t corner : smoothing.smooth_edges) {
    sides[corner].groups = 1;
  }
  std::ranges::sort(sides, {}, &EdgeSide::points);
  Fans fans(sides.size());
  for (std::size_t i = 1; i < sides.size(); ++i) {
    const EdgeSide& a = sides[i - 1];
    const EdgeSide& b = sides[i];
    if (a.points == b.points && (by_group ? a.groups & b.groups : a.groups | b.groups) != 0) {
      fans.join(a.low_corner, b.low_corner);
      fans.join(a.high_corner, b.high_corner);
    }
  }
  return fans;
}

}  // namespace

std::vector<Vec3> smoothed_normals(const PolygonMesh& mesh, const Smoothing& smoothing) {
  Fans fans = join_across_smooth_edges(mesh, smoothing);
  const auto at = [&](std::uint32_t corner) { return mesh.points[mesh.corner_points[corner]]; };
  std::vector<glm::dvec3> sums(mesh.corner_points.size(), glm::dvec3(0));
  for (std::size_t polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
    const std::uint32_t first = mesh.polygon_starts[polygon];
    const std::uint32_t end = mesh.polygon_starts[polygon + 1];
    glm::dvec3 area(0);
    for (std::uint32_t corner = first + 2; corner < end; ++corner) {
      area += glm::cross(at(corner - 1) - at(first), at(corner) - at(first));
    }
    for (std::uint32_t corner = first; corner < end; ++corner) {
      sums[fans.find(corner)] += area;
    }
  }
  std::vector<Vec3> normals(sums.size());
  for (std::uint32_t corner = 0; corner < normals.size(); ++corner) {
    normals[corner] = from_glm(unit_or(sums[fans.find(corner)], glm::dvec3(0)));
  }
  return normals;
}

}  // namespace osteon::fbx
