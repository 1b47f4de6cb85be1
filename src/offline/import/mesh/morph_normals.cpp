#include "offline/import/mesh/morph_normals.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "offline/import/mesh/triangle.hpp"
#include "offline/import/mesh/vertices.hpp"
#include "offline/rig/posable_rig.hpp"

namespace osteon {
namespace {

bool lacks_normals(const RawMorphTarget& target) {
  return target.normal_deltas.empty() && !target.vertices.empty();
}

/// Works in time with the vertices that a target moves, and not with the whole mesh.
class NormalTurner {
 public:
  NormalTurner(std::span<const std::uint32_t> groups, const RawMesh& mesh)
      : mesh_(mesh),
        groups_(groups),
        corners_(groups.size()),
        positions_(mesh.positions),
        moves_(groups.size()) {
    for (std::uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
      corners_[groups[mesh.indices[corner]]].push_back(corner);
    }
    unmorphed_.reserve(groups.size());
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
      unmorphed_.push_back(average_normal(group));
    }
  }

  RawMorphTarget with_normals(const RawMorphTarget& target) {
    for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
      move(target.vertices[entry], target.position_deltas[entry]);
    }
    RawMorphTarget result{.name = target.name, .channel = target.channel};
    for (const auto& [vertex, delta] : normal_deltas(target)) {
      if (moves_[vertex] != Vec3{} || delta != Vec3{}) {
        result.vertices.push_back(vertex);
        result.position_deltas.push_back(moves_[vertex]);
        result.normal_deltas.push_back(delta);
      }
    }
    for (const std::uint32_t vertex : target.vertices) {
      move(vertex, {});
    }
    return result;
  }

 private:
  static void keep_distinct(std::vector<std::uint32_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  }

  void move(std::uint32_t vertex, const Vec3& delta) {
    moves_[vertex] = delta;
    positions_[vertex] = from_glm(to_glm(mesh_.positions[vertex]) + to_glm(delta));
  }

  /// Zero where the triangles have no area.
  [[nodiscard]] glm::dvec3 average_normal(std::uint32_t group) const {
    glm::dvec3 sum(0);
    for (const std::uint32_t corner : corners_[group]) {
      const Triangle triangle(positions_, mesh_.indices, corner - corner % 3);
      sum += triangle.normal() * triangle.angle(corner % 3);
    }
    return unit_or(sum, glm::dvec3(0));
  }

  /// The groups of the triangles that `target` may tilt.
  [[nodiscard]] std::vector<std::uint32_t> groups_around(const RawMorphTarget& target) const {
    std::vector<std::uint32_t> moved(target.vertices.size());
    std::ranges::transform(target.vertices, moved.begin(),
                           [&](auto vertex) { return groups_[vertex]; });
    keep_distinct(moved);
    std::vector<std::uint32_t> around;
    for (const std::uint32_t group : moved) {
      for (const std::uint32_t corner : corners_[group]) {
        for (const std::uint32_t vertex :
             std::span(mesh_.indices).subspan(corner - corner % 3, 3)) {
          around.push_back(groups_[vertex]);
        }
      }
    }
    keep_distinct(around);
    return around;
  }

  /// By increasing vertex.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, Vec3>> normal_deltas(
      const RawMorphTarget& target) const {
    std::vector<std::pair<std::uint32_t, Vec3>> deltas;
    for (const std::uint32_t group : groups_around(target)) {
      const glm::dvec3 before = unmorphed_[group];
      const glm::dvec3 after = average_normal(group);
      const glm::dvec3 normal = to_glm(mesh_.normals[group]);
      const Vec3 delta =
          before != after ? from_glm(swing(before, after) * normal - normal) : Vec3{};
      for (const std::uint32_t corner : corners_[group]) {
        deltas.emplace_back(mesh_.indices[corner], delta);
      }
    }
    std::ranges::sort(deltas, {}, &std::pair<std::uint32_t, Vec3>::first);
    deltas.erase(std::unique(deltas.begin(), deltas.end()), deltas.end());
    return deltas;
  }

  const RawMesh& mesh_;
  std::span<const std::uint32_t> groups_;
  std::vector<std::vector<std::uint32_t>> corners_;  // Of each group.
  std::vector<glm::dvec3> unmorphed_;                // Each group's average normal.
  std::vector<Vec3> positions_;                      // With the current target applied.
  std::vector<Vec3> moves_;
};

}  // namespace

void generate_morph_normals(std::span<const std::uint32_t> groups, RawMesh& mesh) {
  if (std::ranges::none_of(mesh.morph_targets, lacks_normals)) {
    return;
  }
  NormalTurner turner(groups, mesh);
  for (RawMorphTarget& target : mesh.morph_targets) {
    if (lacks_normals(target)) {
      target = turner.with_normals(target);
    }
  }
}

void generate_morph_normals(RawMesh& mesh) {
  if (std::ranges::any_of(mesh.morph_targets, lacks_normals)) {
    const auto normal_of = [&](std::uint32_t vertex) {
      const auto [x, y, z] = mesh.normals[vertex];
      return std::tuple(x, y, z);
    };
    generate_morph_normals(first_alike(mesh, normal_of), mesh);
  }
}

}  // namespace osteon
