// A mesh as FBX has it: polygons whose corners share points, and carry all other attributes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offline/import/fbx/budget.hpp"
#include "offline/raw/maths.hpp"
#include "osteon/raw.hpp"

namespace osteon::fbx {

/// Every index is in range. Attributes have one value a corner, or none.
struct PolygonMesh {
  std::vector<glm::dvec3> points;
  std::vector<std::uint32_t> corner_points;
  std::vector<std::uint32_t> polygon_starts{0};  ///< Ends with the number of corners.
  std::vector<std::uint32_t> material_slots;     ///< One a polygon; may be past the last material.
  std::vector<Vec3> normals;
  std::vector<Vec4> tangents;
  std::vector<std::vector<Vec2>> uv_sets;
  std::vector<std::string_view> uv_set_names;
  std::vector<std::vector<Vec4>> color_sets;

  [[nodiscard]] std::size_t polygon_count() const { return polygon_starts.size() - 1; }
};

/// How a PolygonMesh moves. The members are RawMesh's, but over points instead of vertices.
struct Deformation {
  std::vector<RawBone> bones;
  std::uint32_t influences_per_point = 0;
  std::vector<Influence> influences{};
  std::vector<RawMorphTarget> morph_targets{};
  SkinMethod method = SkinMethod::kLinear;
};

/// Which edges are smooth: FBX gives either a mask of groups for each polygon, or a list.
struct Smoothing {
  std::vector<std::uint32_t> polygon_groups;
  std::vector<std::uint32_t> smooth_edges;  ///< Each as the corner that it starts from.
};

/// A normal for each corner.
std::vector<Vec3> smoothed_normals(const PolygonMesh& mesh, const Smoothing& smoothing);

/// Triangulates a mesh into one RawMesh for each material slot that it uses, with the slot as its
/// `material`. A slot from `slot_count` on counts as the first.
std::vector<RawMesh> split_by_material(const PolygonMesh& mesh, const Deformation& deformation,
                                       std::size_t slot_count, const WarningHandler& warn,
                                       MeshBudget& budget);

}  // namespace osteon::fbx
