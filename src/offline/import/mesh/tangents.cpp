#include "offline/import/mesh/tangents.hpp"

#include <tuple>

#include "offline/import/mesh/triangle.hpp"
#include "offline/import/mesh/vertices.hpp"

namespace osteon {
namespace {

enum UvWinding : std::uint32_t { kRight, kLeft, kUnknown };

/// The directions in which a triangle's texture goes right and up. Zero if it has no texture area.
struct TextureAxes {
  glm::dvec3 right;
  glm::dvec3 up;
};

TextureAxes texture_axes(const RawMesh& mesh, std::size_t uv_set, std::size_t first) {
  const auto uv = [&](std::size_t corner) {
    const Vec2& value = mesh.uv_sets[uv_set][mesh.indices[first + corner]];
    return glm::dvec2(value.x, -value.y);
  };
  const glm::dvec2 a = uv(1) - uv(0);
  const glm::dvec2 b = uv(2) - uv(0);
  const double sign = glm::sign(a.x * b.y - b.x * a.y);
  const Triangle triangle(mesh.positions, mesh.indices, first);
  return {.right = (triangle.edge(0, 1) * b.y - triangle.edge(0, 2) * a.y) * sign,
          .up = (triangle.edge(0, 2) * a.x - triangle.edge(0, 1) * b.x) * sign};
}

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

std::vector<std::uint32_t> corner_handedness(const RawMesh& mesh, std::size_t uv_set) {
  std::vector<std::uint32_t> corners(mesh.indices.size(), kUnknown);
  std::vector<std::uint32_t> vertices(mesh.positions.size(), kRight);
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const TextureAxes axes = texture_axes(mesh, uv_set, first);
    for (std::size_t corner = first; corner < first + 3; ++corner) {
      const std::uint32_t vertex = mesh.indices[corner];
      const double side = glm::dot(to_glm(mesh.normals[vertex]), glm::cross(axes.right, axes.up));
      if (side != 0) {
        corners[corner] = vertices[vertex] = side > 0 ? kRight : kLeft;
      }
    }
  }
  // A degenerate triangle is no reason to split a vertex.
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    if (corners[corner] == kUnknown) {
      corners[corner] = vertices[mesh.indices[corner]];
    }
  }
  return corners;
}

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
  const std::vector<std::uint32_t> handedness =
      split_vertices(corner_handedness(mesh, uv_set), mesh);
  // As in MikkTSpace, corners that agree share a tangent whether or not they share an index.
  const std::vector<std::uint32_t> groups = first_alike(mesh, [&](std::uint32_t vertex) {
    const auto [x, y, z] = mesh.normals[vertex];
    const Vec2& uv = mesh.uv_sets[uv_set][vertex];
    return std::tuple(x, y, z, uv.x, uv.y, handedness[vertex]);
  });
  std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0));
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Triangle triangle(mesh.positions, mesh.indices, first);
    const glm::dvec3 right = texture_axes(mesh, uv_set, first).right;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t vertex = mesh.indices[first + corner];
      sums[groups[vertex]] +=
          in_plane(to_glm(mesh.normals[vertex]), right) * triangle.angle(corner);
    }
  }
  mesh.tangents.resize(sums.size());
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    const glm::dvec3 normal = to_glm(mesh.normals[vertex]);
    const Vec3 axis = from_glm(tangent_near(normal, sums[groups[vertex]]));
    mesh.tangents[vertex] = {axis.x, axis.y, axis.z, handedness[vertex] == kLeft ? -1.0F : 1.0F};
  }
  for (RawMorphTarget& target : mesh.morph_targets) {
    add_tangent_deltas(mesh, target);
  }
}

}  // namespace osteon
