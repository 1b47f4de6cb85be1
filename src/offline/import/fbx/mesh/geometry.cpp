#include "offline/import/fbx/mesh/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "offline/raw/maths.hpp"

namespace osteon::fbx {
namespace {

/// The nodes that make up one kind of attribute.
struct LayerKind {
  std::string_view element, values, indices;
  std::string_view description;
  std::size_t width;
};

constexpr LayerKind kNormals{"LayerElementNormal", "Normals", "NormalsIndex", "normal", 3};
constexpr LayerKind kTangents{"LayerElementTangent", "Tangents", "TangentsIndex", "tangent", 3};
constexpr LayerKind kBinormals{"LayerElementBinormal", "Binormals", "BinormalsIndex", "binormal",
                               3};
constexpr LayerKind kUvs{"LayerElementUV", "UV", "UVIndex", "texture coordinate", 2};
constexpr LayerKind kColors{"LayerElementColor", "Colors", "ColorIndex", "colour", 4};

enum class Mapping : std::uint8_t { kCorner, kPoint, kPolygon, kWhole };

Vec3 vec3_at(const double* v) { return {from_glm(v[0]), from_glm(v[1]), from_glm(v[2])}; }
Vec2 flipped_uv_at(const double* v) { return {from_glm(v[0]), from_glm(1 - v[1])}; }
Vec4 vec4_at(const double* v) {
  return {from_glm(v[0]), from_glm(v[1]), from_glm(v[2]), from_glm(v[3])};
}

std::int64_t layer_number(const Node* layer) {
  return layer->values.empty() ? 0 : layer->values[0].integer;
}

class GeometryReader {
 public:
  GeometryReader(const Node& node, const WarningHandler& warn, MeshBudget& budget)
      : node_(node), warn_(warn), budget_(budget) {}

  PolygonMesh read() {
    read_points();
    read_polygons();
    if (mesh_.corner_points.empty()) {
      return std::move(mesh_);
    }
    read_material_slots();
    read_normals();
    for (const Node* layer : layers(kUvs)) {
      if (auto set = spread(*layer, kUvs, flipped_uv_at, Vec2{0, 1}); !set.empty()) {
        mesh_.uv_sets.push_back(std::move(set));
        mesh_.uv_set_names.push_back(layer->text_of("Name"));
      }
    }
    for (const Node* layer : layers(kColors)) {
      if (auto set = spread(*layer, kColors, vec4_at, Vec4{1, 1, 1, 1}); !set.empty()) {
        mesh_.color_sets.push_back(std::move(set));
      }
    }
    read_tangents();
    return std::move(mesh_);
  }

 private:
  void read_points() {
    const std::vector<double> numbers = node_.numbers_of("Vertices");
    if (numbers.size() % 3 != 0) {
      throw Error(fmt::format("its positions are {} numbers, not three a vertex", numbers.size()));
    }
    budget_.spend(numbers.size(), sizeof(double));
    mesh_.points.resize(numbers.size() / 3);
    for (std::size_t i = 0; i < mesh_.points.size(); ++i) {
      mesh_.points[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    }
    const auto fits = [](double x) { return std::abs(x) <= std::numeric_limits<float>::max(); };
    if (!std::ranges::all_of(numbers, fits)) {
      throw Error("a position is too large");
    }
  }

  /// A polygon's last index has its bits flipped.
  void read_polygons() {
    const std::vector<std::int32_t> indices = node_.integers_of("PolygonVertexIndex");
    budget_.spend(indices.size(), 3 * sizeof(std::uint32_t));
    mesh_.corner_points.resize(indices.size());
    for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
      const std::int32_t index = indices[corner];
      const auto point = static_cast<std::uint32_t>(index < 0 ? ~index : index);
      if (point >= mesh_.points.size()) {
        throw Error(fmt::format("a polygon uses vertex {}, but there are only {}", point,
                                mesh_.points.size()));
      }
      mesh_.corner_points[corner] = point;
      if (index < 0 || corner + 1 == indices.size()) {
        mesh_.polygon_starts.push_back(corner + 1);
      }
    }
  }

  void read_material_slots() {
    const Node* layer = node_.find("LayerElementMaterial");
    if (layer) {
      const std::vector<std::int32_t> slots = layer->integers_of("Materials");
      mesh_.material_slots.assign(slots.begin(), slots.end());
      if (!slots.empty() && layer->text_of("MappingInformationType") == "AllSame") {
        mesh_.material_slots.resize(1);
      }
    }
    const std::uint32_t last = mesh_.material_slots.empty() ? 0 : mesh_.material_slots.back();
    mesh_.material_slots.resize(mesh_.polygon_count(), last);
  }

  void read_normals() {
    mesh_.normals = first_vectors(kNormals);
    if (mesh_.normals.empty()) {
      if (const std::optional<Smoothing> smoothing = read_smoothing()) {
        mesh_.normals = smoothed_normals(mesh_, *smoothing);
      }
    }
  }

  [[nodiscard]] std::optional<Smoothing> read_smoothing() const {
    const Node* layer = node_.find("LayerElementSmoothing");
    if (!layer) {
      return std::nullopt;
    }
    const std::vector<std::int32_t> values = layer->integers_of("Smoothing");
    Smoothing smoothing;
    if (layer->text_of("MappingInformationType") != "ByEdge") {
      smoothing.polygon_groups.assign(values.begin(), values.end());
      return values.size() == mesh_.polygon_count() ? std::optional(smoothing) : std::nullopt;
    }
    const std::vector<std::int32_t> edges = node_.integers_of("Edges");
    if (edges.size() != values.size()) {
      return std::nullopt;
    }
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const auto corner = static_cast<std::uint32_t>(edges[edge]);
      if (values[edge] != 0 && corner < mesh_.corner_points.size()) {
        smoothing.smooth_edges.push_back(corner);
      }
    }
    return smoothing;
  }

  /// Tangents that are incomplete are left to be generated.
  void read_tangents() {
    const std::vector<Vec3> tangents = first_vectors(kTangents);
    const std::vector<Vec3> binormals = first_vectors(kBinormals);
    if (mesh_.normals.empty() || tangents.empty() || binormals.empty()) {
      return;
    }
    budget_.spend(tangents.size(), sizeof(Vec4));
    mesh_.tangents.resize(tangents.size());
    for (std::size_t corner = 0; corner < tangents.size(); ++corner) {
      const glm::dvec3 tangent = unit_or(to_glm(tangents[corner]), glm::dvec3(0));
      const double side =
          glm::dot(glm::cross(to_glm(mesh_.normals[corner]), tangent), to_glm(binormals[corner]));
      if (tangent == glm::dvec3(0)) {
        mesh_.tangents.clear();
        return;
      }
      const Vec3 unit = from_glm(tangent);
      mesh_.tangents[corner] = {unit.x, unit.y, unit.z, side < 0 ? -1.0F : 1.0F};
    }
  }

  [[nodiscard]] std::vector<const Node*> layers(const LayerKind& kind) const {
    std::vector<const Node*> found;
    for (const Node& child : node_.children) {
      if (child.name == kind.element) {
        found.push_back(&child);
      }
    }
    std::ranges::sort(found, {}, [](const Node* n) { return std::pair(layer_number(n), n); });
    return found;
  }

  std::vector<Vec3> first_vectors(const LayerKind& kind) {
    const std::vector<const Node*> found = layers(kind);
    return found.empty() ? std::vector<Vec3>() : spread(*found[0], kind, vec3_at, Vec3{});
  }

  /// Some exporters name no mapping, or one that the number of entries belies.
  [[nodiscard]] std::optional<Mapping> mapping_of(const Node& layer, std::size_t entries) const {
    const std::string_view name = layer.text_of("MappingInformationType");
    if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") {
      return Mapping::kPoint;
    }
    if (name == "AllSame") {
      return Mapping::kWhole;
    }
    if (name == "ByPolygonVertex" || entries == mesh_.corner_points.size()) {
      return Mapping::kCorner;
    }
    if (name == "ByPolygon") {
      return Mapping::kPolygon;
    }
    return entries == mesh_.points.size() ? std::optional(Mapping::kPoint) : std::nullopt;
  }

  [[nodiscard]] std::size_t entry_of(Mapping mapping, std::size_t polygon,
                                     std::size_t corner) const {
    switch (mapping) {
      case Mapping::kCorner:
        return corner;
      case Mapping::kPoint:
        return mesh_.corner_points[corner];
      case Mapping::kPolygon:
        return polygon;
      default:
        return 0;
    }
  }

  /// A layer's value for each corner, or nothing if it has none.
  template <class T>
  std::vector<T> spread(const Node& layer, const LayerKind& kind, T (*convert)(const double*),
                        const T& fallback) {
    const std::vector<double> numbers = layer.numbers_of(kind.values);
    const std::size_t count = numbers.size() / kind.width;
    if (count == 0) {
      return {};
    }
    const std::vector<std::int32_t> indices = layer.text_of("ReferenceInformationType") == "Direct"
                                                  ? std::vector<std::int32_t>()
                                                  : layer.integers_of(kind.indices);
    budget_.spend(numbers.size() + indices.size(), 1);
    const std::size_t entries = indices.empty() ? count : indices.size();
    const std::optional<Mapping> mapping = mapping_of(layer, entries);
    if (!mapping) {
      warn_(fmt::format("{}s that do not say what they belong to are left out", kind.description));
      return {};
    }
    budget_.spend(mesh_.corner_points.size(), sizeof(T));
    std::vector<T> result(mesh_.corner_points.size(), fallback);
    std::size_t missing = 0;
    for (std::size_t corner = 0, polygon = 0; corner < result.size(); ++corner) {
      polygon += corner == mesh_.polygon_starts[polygon + 1] ? 1 : 0;
      const std::size_t entry = entry_of(*mapping, polygon, corner);
      if (entry >= entries) {
        ++missing;
        continue;
      }
      const std::int64_t index =
          indices.empty() ? static_cast<std::int64_t>(entry) : indices[entry];
      if (index >= static_cast<std::int64_t>(count)) {
        throw Error(fmt::format("a polygon uses {} {}, but there are only {}", kind.description,
                                index, count));
      }
      // A negative index marks a corner that the artist gave no value.
      if (index >= 0) {
        result[corner] = convert(&numbers[static_cast<std::size_t>(index) * kind.width]);
      }
    }
    if (missing > 0) {
      warn_(fmt::format("{} of {} polygon corners lack a {}", missing, result.size(),
                        kind.description));
    }
    return result;
  }

  const Node& node_;
  const WarningHandler& warn_;
  MeshBudget& budget_;
  PolygonMesh mesh_;
};

}  // namespace

PolygonMesh read_geometry(const Node& geometry, const WarningHandler& warn, MeshBudget& budget) {
  return GeometryReader(geometry, warn, budget).read();
}

}  // namespace osteon::fbx
