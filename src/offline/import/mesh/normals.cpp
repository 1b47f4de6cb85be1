#include "offline/import/mesh/normals.hpp"

#include <algorithm>

#include "offline/import/mesh/morph_normals.hpp"
#include "offline/import/mesh/triangle.hpp"
#include "offline/import/mesh/vertices.hpp"

namespace osteon {
namespace {

using Indices = std::vector<std::uint32_t>;

// A corner is sharp if its face leans over 50 degrees from the average there. A cube's lean 55.
constexpr double kSharpCosine = 0.643;

/// A normal for each vertex: the average over the corners of all vertices in its group.
/// Groups are numbered below the vertex count.
std::vector<Vec3> average_normals(std::span<const Vec3> positions, const Indices& indices,
                                  const Indices& groups) {
  std::vector<glm::dvec3> sums(positions.size(), glm::dvec3(0));
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    const Triangle triangle(positions, indices, first);
    const glm::dvec3 normal = triangle.normal();
    for (std::size_t corner = 0; corner < 3; ++corner) {
      sums[groups[indices[first + corner]]] += normal * triangle.angle(corner);
    }
  }
  std::vector<Vec3> normals;
  normals.reserve(groups.size());
  for (const std::uint32_t group : groups) {
    normals.push_back(from_glm(unit_or(sums[group], {0, 1, 0})));
  }
  return normals;
}

/// Gives each sharp corner a vertex of its own. Returns the groups that then share a normal.
Indices split_sharp_corners(Shading shading, RawMesh& mesh) {
  constexpr std::uint32_t kSmoothLabel = 0;
  const std::vector<Vec3> smooth =
      average_normals(mesh.positions, mesh.indices, first_at_same_position(mesh));
  Indices labels(mesh.indices.size());
  for (std::uint32_t first = 0; first < labels.size(); first += 3) {
    const glm::dvec3 face = Triangle(mesh.positions, mesh.indices, first).normal();
    for (std::uint32_t corner = first; corner < first + 3; ++corner) {
      const bool sharp = shading == Shading::kFlat ||
                         glm::dot(face, to_glm(smooth[mesh.indices[corner]])) < kSharpCosine;
      labels[corner] = sharp && face != glm::dvec3(0) ? first + 1 : kSmoothLabel;
    }
  }
  const Indices vertex_labels = split_vertices(labels, mesh);

  Indices groups = first_at_same_position(mesh);
  const auto none = static_cast<std::uint32_t>(groups.size());
  Indices first_smooth(groups.size(), none);
  for (std::uint32_t vertex = 0; vertex < groups.size(); ++vertex) {
    std::uint32_t group = vertex;
    if (vertex_labels[vertex] == kSmoothLabel) {
      group = first_smooth[groups[vertex]] = std::min(first_smooth[groups[vertex]], vertex);
    }
    groups[vertex] = group;
  }
  return groups;
}

}  // namespace

void generate_normals(Shading shading, RawMesh& mesh) {
  const Indices groups = split_sharp_corners(shading, mesh);
  mesh.normals = average_normals(mesh.positions, mesh.indices, groups);
  for (RawMorphTarget& target : mesh.morph_targets) {
    target.normal_deltas.clear();
    target.tangent_deltas.clear();
  }
  generate_morph_normals(groups, mesh);
}

void repair_normals(RawMesh& mesh) {
  std::vector<Vec3> averages;
  for (std::size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
    Vec3& normal = mesh.normals[vertex];
    if (normal != Vec3{}) {
      normal = from_glm(glm::normalize(to_glm(normal)));
      continue;
    }
    if (averages.empty()) {
      averages = average_normals(mesh.positions, mesh.indices, first_at_same_position(mesh));
    }
    normal = averages[vertex];
  }
}

}  // namespace osteon
