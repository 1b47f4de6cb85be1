#include "offline/import/mesh/tangents.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "offline/import/mesh/triangle.hpp"
#include "offline/import/mesh/vertices.hpp"

namespace osteon {
namespace {

constexpr std::uint32_t kNone = 0xffffffff;

std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}
std::uint32_t previous_corner(std::uint32_t corner) { return next_corner(next_corner(corner)); }

/// The unit direction of `v` in the plane across `normal`, or zero.
glm::dvec3 in_plane(const glm::dvec3& normal, const glm::dvec3& v) {
  return unit_or(across(v, glm::normalize(normal)), glm::dvec3(0), 1e-6 * glm::length(v));
}

/// As `in_plane`, but some direction in the plane instead of zero.
glm::dvec3 tangent_near(const glm::dvec3& normal, const glm::dvec3& v) {
  if (const glm::dvec3 tangent = in_plane(normal, v); tangent != glm::dvec3(0)) {
    return tangent;
  }
  return in_plane(normal, std::abs(normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1));
}

/// How a triangle lies in the texture.
struct Mapping {
  glm::dvec3 right{0};  ///< Where the texture goes right. Zero if the triangle has no area in it.
  float side = 0;       ///< -1 if it is mirrored there, 1 if not, or 0 while that is unknown.
  bool is_collapsed = false;  ///< Two of its corners are in one place.
};

Mapping map_triangle(const RawMesh& mesh, std::size_t uv_set, std::size_t first) {
  const Triangle triangle(mesh.positions, mesh.indices, first);
  for (std::size_t corner = 0; corner < 3; ++corner) {
    if (triangle.edge(corner, corner + 1) == glm::dvec3(0)) {
      return {.is_collapsed = true};
    }
  }
  const auto uv = [&](std::size_t corner) {
    const Vec2& value = mesh.uv_sets[uv_set][mesh.indices[first + corner]];
    return glm::dvec2(value.x, -value.y);
  };
  const glm::dvec2 a = uv(1) - uv(0);
  const glm::dvec2 b = uv(2) - uv(0);
  const double side = glm::sign(a.x * b.y - b.x * a.y);
  return {(triangle.edge(0, 1) * b.y - triangle.edge(0, 2) * a.y) * side, from_glm(side)};
}

/// The corners around one vertex that share a tangent.
struct Fan {
  glm::dvec3 sum{0};
  float side = 1;
};

/// MikkTSpace's rule: corners of one position, normal and UV share a tangent if their triangles
/// are joined by edges and are mirrored alike. It is their mean, weighted by the corners' angles.
class FanFinder {
 public:
  FanFinder(const RawMesh& mesh, std::size_t uv_set)
      : mesh_(mesh),
        welded_(first_alike(mesh,
                            [&](std::uint32_t vertex) {
                              const auto [x, y, z] = mesh.normals[vertex];
                              const Vec2& uv = mesh.uv_sets[uv_set][vertex];
                              return std::tuple(x, y, z, uv.x, uv.y);
                            })),
        across_(mesh.indices.size(), kNone),
        fan_of_(mesh.indices.size(), kNone) {
    mappings_.reserve(mesh.indices.size() / 3);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      mappings_.push_back(map_triangle(mesh, uv_set, first));
    }
    pair_edges();
    for (std::uint32_t corner = 0; corner < fan_of_.size(); ++corner) {
      if (fan_of_[corner] == kNone && mappings_[corner / 3].right != glm::dvec3(0)) {
        grow_fan(corner);
      }
    }
    place_the_rest();
  }

  [[nodiscard]] std::span<const Fan> fans() const { return fans_; }
  [[nodiscard]] std::span<const std::uint32_t> fan_of_each_corner() const { return fan_of_; }

 private:
  [[nodiscard]] std::uint32_t vertex_at(std::uint32_t corner) const {
    return welded_[mesh_.indices[corner]];
  }

  /// An edge is named by the corner that it leaves. Its partner runs the other way.
  void pair_edges() {
    const auto ends = [&](std::uint32_t edge) {
      return std::pair(vertex_at(edge), vertex_at(next_corner(edge)));
    };
    // Sorting edges by their lower vertex takes linear time, and leaves a few for each.
    std::vector<std::uint32_t> starts(welded_.size() + 1);
    for (std::uint32_t edge = 0; edge < across_.size(); ++edge) {
      const auto [from, to] = ends(edge);
      ++starts[std::min(from, to)];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<std::uint64_t, std::uint32_t>> edges(across_.size());
    for (std::uint32_t edge = 0; edge < across_.size(); ++edge) {
      const auto [from, to] = ends(edge);
      const std::uint64_t key = std::uint64_t{std::max(from, to)} * 2 + (from < to ? 0 : 1);
      edges[--starts[std::min(from, to)]] = {mappings_[edge / 3].is_collapsed ? 0 : key, edge};
    }
    for (std::size_t vertex = 0; vertex < welded_.size(); ++vertex) {
      const auto few =
          std::span(edges).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
      std::ranges::sort(few);
      std::size_t back = 0;
      for (const auto& [key, edge] : few) {
        if (key % 2 == 1) {
          continue;
        }
        while (back < few.size() && few[back].first <= key) {
          ++back;
        }
        if (back < few.size() && few[back].first == key + 1) {
          across_[edge] = few[back].second;
          across_[few[back++].second] = edge;
        }
      }
    }
  }

  /// Goes round the corner's vertex both ways, as far as triangles join.
  void grow_fan(std::uint32_t start) {
    fans_.push_back({.side = mappings_[start / 3].side});
    join(start);
    std::uint32_t edge = across_[start];
    while (edge != kNone && join(next_corner(edge))) {
      edge = across_[next_corner(edge)];
    }
    edge = across_[previous_corner(start)];
    while (edge != kNone && join(edge)) {
      edge = across_[previous_corner(edge)];
    }
  }

  /// Adds a corner to the newest fan if it fits. A triangle of unknown side takes the fan's.
  bool join(std::uint32_t corner) {
    Fan& fan = fans_.back();
    Mapping& mapping = mappings_[corner / 3];
    if (fan_of_[corner] != kNone || mapping.side == -fan.side) {
      return false;
    }
    mapping.side = fan.side;
    fan_of_[corner] = static_cast<std::uint32_t>(fans_.size() - 1);
    // The angle is measured in the plane of the vertex, not in that of the triangle.
    const glm::dvec3 normal = to_glm(mesh_.normals[mesh_.indices[corner]]);
    const Triangle triangle(mesh_.positions, mesh_.indices, corner - corner % 3);
    const glm::dvec3 a = across(triangle.edge(corner % 3, corner + 1), normal);
    const glm::dvec3 b = across(triangle.edge(corner % 3, corner + 2), normal);
    fan.sum +=
        in_plane(normal, mapping.right) * std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
    return true;
  }

  /// A degenerate triangle is no reason to split a vertex: it takes a fan that is there.
  void place_the_rest() {
    std::vector<std::uint32_t> at_vertex(welded_.size(), kNone);
    for (std::uint32_t corner = 0; corner < fan_of_.size(); ++corner) {
      for (const std::uint32_t vertex : {mesh_.indices[corner], vertex_at(corner)}) {
        at_vertex[vertex] = std::min(at_vertex[vertex], fan_of_[corner]);
      }
    }
    const auto empty = static_cast<std::uint32_t>(fans_.size());
    fans_.emplace_back();
    for (std::uint32_t corner = 0; corner < fan_of_.size(); ++corner) {
      if (fan_of_[corner] == kNone) {
        const std::uint32_t own = at_vertex[mesh_.indices[corner]];
        fan_of_[corner] = std::min(own != kNone ? own : at_vertex[vertex_at(corner)], empty);
      }
    }
  }

  const RawMesh& mesh_;
  std::vector<std::uint32_t> welded_;  // For each vertex, the first that is like it.
  std::vector<std::uint32_t> across_;  // For each edge, its partner.
  std::vector<std::uint32_t> fan_of_;
  std::vector<Mapping> mappings_;
  std::vector<Fan> fans_;
};

/// Keeps each tangent across its normal when the target turns that.
void add_tangent_deltas(const RawMesh& mesh, RawMorphTarget& target) {
  target.tangent_deltas.clear();
  for (std::size_t entry = 0; entry < target.normal_deltas.size(); ++entry) {
    const std::uint32_t vertex = target.vertices[entry];
    const glm::dvec3 normal = to_glm(mesh.normals[vertex]);
    const glm::dvec3 morphed = unit_or(normal + to_glm(target.normal_deltas[entry]), normal);
    const Vec4& stored = mesh.tangents[vertex];
    const glm::dvec3 tangent(stored.x, stored.y, stored.z);
    target.tangent_deltas.push_back(from_glm(tangent_near(morphed, tangent) - tangent));
  }
}

}  // namespace

void generate_tangents(std::size_t uv_set, RawMesh& mesh) {
  const FanFinder finder(mesh, uv_set);
  const std::vector<std::uint32_t> fans = split_vertices(finder.fan_of_each_corner(), mesh);
  mesh.tangents.resize(fans.size());
  for (std::size_t vertex = 0; vertex < fans.size(); ++vertex) {
    const Fan fan = fans[vertex] < finder.fans().size() ? finder.fans()[fans[vertex]] : Fan{};
    const Vec3 axis = from_glm(tangent_near(to_glm(mesh.normals[vertex]), fan.sum));
    mesh.tangents[vertex] = {axis.x, axis.y, axis.z, fan.side};
  }
  for (RawMorphTarget& target : mesh.morph_targets) {
    add_tangent_deltas(mesh, target);
  }
}

}  // namespace osteon
