// Turns polygons with attributes on their corners into indexed triangles.
#include <fmt/format.h>

#include <algorithm>

#include <utility>

#include "offline/import/fbx/mesh/polygon_mesh.hpp"
#include "offline/import/fbx/mesh/triangulate.hpp"

namespace osteon::fbx {
namespace {

constexpr std::uint32_t kNone = 0xffffffff;
/// How many of a point's vertices a corner is compared with; the tip of a cone has very many.
constexpr std::size_t kMaxCandidates = 32;

template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const std::uint32_t> picks) {
  std::vector<T> picked(values.empty() ? 0 : picks.size());
  for (std::size_t i = 0; i < picked.size(); ++i) {
    picked[i] = values[picks[i]];
  }
  return picked;
}

class Splitter {
 public:
  Splitter(const PolygonMesh& mesh, const Deformation& deformation, MeshBudget& budget)
      : mesh_(mesh), deformation_(deformation), budget_(budget) {}

  std::vector<RawMesh> split(std::size_t slot_count, const WarningHandler& warn) {
    budget_.spend(mesh_.corner_points.size() + mesh_.points.size(), 3 * sizeof(std::uint32_t));
    assign_parts(slot_count, warn);
    make_vertices();
    make_triangles(warn);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      copy_attributes(part_corners_[part], parts_[part]);
      copy_skin(part_corners_[part], parts_[part]);
    }
    last_targets_.resize(parts_.size());
    for (const RawMorphTarget& target : deformation_.morph_targets) {
      copy_morph_target(target);
    }
    std::ranges::sort(parts_, {}, &RawMesh::material);
    return std::move(parts_);
  }

 private:
  struct Vertex {
    std::uint32_t part;
    std::uint32_t index;  ///< In its part.
    std::uint32_t corner;
  };

  void assign_parts(std::size_t slot_count, const WarningHandler& warn) {
    std::vector<std::uint32_t> slot_parts(std::max<std::size_t>(slot_count, 1), kNone);
    corner_parts_.assign(mesh_.corner_points.size(), kNone);
    std::size_t lines = 0;
    for (std::size_t polygon = 0; polygon < mesh_.polygon_count(); ++polygon) {
      const std::uint32_t first = mesh_.polygon_starts[polygon];
      const std::uint32_t size = mesh_.polygon_starts[polygon + 1] - first;
      if (size < 3) {
        ++lines;
        continue;
      }
      const std::uint32_t wanted = mesh_.material_slots[polygon];
      const std::uint32_t slot = wanted < slot_count ? wanted : 0;
      if (slot_parts[slot] == kNone) {
        slot_parts[slot] = static_cast<std::uint32_t>(parts_.size());
        budget_.spend(1, sizeof(RawMesh));
        parts_.push_back({.material = slot});
      }
      std::fill_n(corner_parts_.begin() + first, size, slot_parts[slot]);
    }
    if (lines > 0) {
      warn(fmt::format("points and lines are left out ({} of them)", lines));
    }
  }

  [[nodiscard]] bool alike(std::uint32_t a, std::uint32_t b) const {
    const auto same = [&](const auto& values) { return values.empty() || values[a] == values[b]; };
    return corner_parts_[a] == corner_parts_[b] && same(mesh_.normals) &&
           std::ranges::all_of(mesh_.uv_sets, same) && same(mesh_.tangents) &&
           std::ranges::all_of(mesh_.color_sets, same);
  }

  /// Vertices are in the order of their points, which keeps morph targets sorted.
  void make_vertices() {
    std::vector<std::uint32_t> first_corners(mesh_.points.size(), kNone);
    std::vector<std::uint32_t> next_corners(corner_parts_.size());
    for (auto corner = static_cast<std::uint32_t>(corner_parts_.size()); corner-- > 0;) {
      if (corner_parts_[corner] != kNone) {
        next_corners[corner] = std::exchange(first_corners[mesh_.corner_points[corner]], corner);
      }
    }
    part_corners_.resize(parts_.size());
    corner_vertices_.resize(corner_parts_.size());
    point_starts_.reserve(mesh_.points.size() + 1);
    for (const std::uint32_t first : first_corners) {
      point_starts_.push_back(vertices_.size());
      for (std::uint32_t corner = first; corner != kNone; corner = next_corners[corner]) {
        corner_vertices_[corner] = vertex_for(corner);
      }
    }
    point_starts_.push_back(vertices_.size());
  }

  std::uint32_t vertex_for(std::uint32_t corner) {
    const std::size_t count = std::min(vertices_.size() - point_starts_.back(), kMaxCandidates);
    for (const Vertex& vertex : std::span(vertices_).last(count)) {
      if (alike(vertex.corner, corner)) {
        return vertex.index;
      }
    }
    const std::uint32_t part = corner_parts_[corner];
    const auto index = static_cast<std::uint32_t>(part_corners_[part].size());
    part_corners_[part].push_back(corner);
    vertices_.push_back({part, index, corner});
    return index;
  }

  void make_triangles(const WarningHandler& warn) {
    std::vector<glm::dvec3> outline;
    bool exact = true;
    for (std::size_t polygon = 0; polygon < mesh_.polygon_count(); ++polygon) {
      const std::uint32_t first = mesh_.polygon_starts[polygon];
      if (corner_parts_[first] != kNone) {
        outline.resize(mesh_.polygon_starts[polygon + 1] - first);
        for (std::size_t i = 0; i < outline.size(); ++i) {
          outline[i] = mesh_.points[mesh_.corner_points[first + i]];
        }
        exact = triangulate(outline, first, parts_[corner_parts_[first]].indices) && exact;
      }
    }
    for (RawMesh& part : parts_) {
      part.indices = gather(corner_vertices_, part.indices);
    }
    if (!exact) {
      warn("a polygon is too intricate, and its triangles may overlap; export it triangulated");
    }
  }

  void copy_attributes(std::span<const std::uint32_t> corners, RawMesh& part) {
    budget_.spend(corners.size(),
                  sizeof(Vec4) * (3 + mesh_.uv_sets.size() + mesh_.color_sets.size()));
    part.positions.reserve(corners.size());
    for (const std::uint32_t corner : corners) {
      part.positions.push_back(from_glm(mesh_.points[mesh_.corner_points[corner]]));
    }
    part.normals = gather(mesh_.normals, corners);
    part.tangents = gather(mesh_.tangents, corners);
    for (const std::vector<Vec2>& set : mesh_.uv_sets) {
      part.uv_sets.push_back(gather(set, corners));
    }
    for (const std::vector<Vec4>& set : mesh_.color_sets) {
      part.color_sets.push_back(gather(set, corners));
    }
  }

  void copy_skin(std::span<const std::uint32_t> corners, RawMesh& part) {
    const std::size_t width = deformation_.influences_per_point;
    budget_.spend(corners.size(), width * sizeof(Influence));
    budget_.spend(deformation_.bones.size(), sizeof(RawBone));
    part.bones = deformation_.bones;
    part.method = deformation_.method;
    part.influences_per_vertex = deformation_.influences_per_point;
    part.influences.reserve(corners.size() * width);
    for (const std::uint32_t corner : corners) {
      const auto slots =
          std::span(deformation_.influences).subspan(mesh_.corner_points[corner] * width, width);
      part.influences.insert(part.influences.end(), slots.begin(), slots.end());
    }
  }

  /// Only the parts that a target moves get it.
  void copy_morph_target(const RawMorphTarget& source) {
    for (std::size_t delta = 0; delta < source.vertices.size(); ++delta) {
      const std::size_t first = point_starts_[source.vertices[delta]];
      const std::size_t count = point_starts_[source.vertices[delta] + 1] - first;
      budget_.spend(count, sizeof(std::uint32_t) + 2 * sizeof(Vec3));
      for (const Vertex& vertex : std::span(vertices_).subspan(first, count)) {
        std::vector<RawMorphTarget>& targets = parts_[vertex.part].morph_targets;
        if (std::exchange(last_targets_[vertex.part], &source) != &source) {
          budget_.spend(1, sizeof(RawMorphTarget) + source.name.size());
          targets.push_back({.name = source.name, .channel = source.channel});
        }
        targets.back().vertices.push_back(vertex.index);
        targets.back().position_deltas.push_back(source.position_deltas[delta]);
        if (!source.normal_deltas.empty() && !mesh_.normals.empty()) {
          targets.back().normal_deltas.push_back(source.normal_deltas[delta]);
        }
      }
    }
  }

  const PolygonMesh& mesh_;
  const Deformation& deformation_;
  MeshBudget& budget_;
  std::vector<RawMesh> parts_;
  std::vector<std::vector<std::uint32_t>> part_corners_;  ///< A corner for each vertex of a part.
  std::vector<const RawMorphTarget*> last_targets_;       ///< The latest that each part got.
  std::vector<std::uint32_t> corner_parts_;               ///< kNone in points and lines.
  std::vector<std::uint32_t> corner_vertices_;
  std::vector<Vertex> vertices_;
  std::vector<std::size_t> point_starts_;  ///< Where each point's `vertices_` begin.
};

}  // namespace

std::vector<RawMesh> split_by_material(const PolygonMesh& mesh, const Deformation& deformation,
                                       std::size_t slot_count, const WarningHandler& warn,
                                       MeshBudget& budget) {
  return Splitter(mesh, deformation, budget).split(slot_count, warn);
}

}  // namespace osteon::fbx
