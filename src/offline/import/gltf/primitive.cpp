#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>

#include "offline/import/gltf/compression/compression.hpp"
#include "offline/import/gltf/parts.hpp"

namespace osteon::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t kTriangles = 4;
constexpr std::uint32_t kTriangleStrip = 5;
constexpr std::uint32_t kTriangleFan = 6;

// Repeated corners only join one strip to the next, so those triangles are dropped.
Indices unroll(const Indices& corners, std::uint32_t mode) {
  Indices triangles;
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    const bool is_strip = mode == kTriangleStrip;
    const std::uint32_t a = corners[is_strip ? i : i + 1];
    const std::uint32_t b = corners[is_strip ? i + 1 + i % 2 : i + 2];
    const std::uint32_t c = corners[is_strip ? i + 2 - i % 2 : 0];
    if (a != b && b != c && c != a) {
      triangles.insert(triangles.end(), {a, b, c});
    }
  }
  return triangles;
}

/// Renumbers `indices` to leave out unused vertices, and returns the old numbers of the others.
/// Many primitives may share one large accessor, so the cost does not depend on its size.
Indices compact(std::uint32_t highest, Indices& indices) {
  Indices used;
  if (highest / 8 > indices.size()) {
    used = indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
      index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
  }
  Indices numbers(std::size_t{highest} + 1);
  for (const std::uint32_t index : indices) {
    numbers[index] = 1;
  }
  for (std::uint32_t vertex = 0; vertex <= highest; ++vertex) {
    if (numbers[vertex] != 0) {
      numbers[vertex] = static_cast<std::uint32_t>(used.size());
      used.push_back(vertex);
    }
  }
  for (std::uint32_t& index : indices) {
    index = numbers[index];
  }
  return used;
}

/// The n of an attribute named `prefix` and n.
std::optional<std::uint8_t> set_number(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix)) {
    return std::nullopt;
  }
  std::uint8_t number = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data() + prefix.size(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

/// Makes each xyz unit length or leaves it zero. False if one is not finite.
template <class Vector>
bool normalize_all(std::vector<Vector>& vectors) {
  for (Vector& v : vectors) {
    const float length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    if (!std::isfinite(length)) {
      return false;
    }
    if (length > 0) {
      v.x /= length;
      v.y /= length;
      v.z /= length;
    }
  }
  return true;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Json primitive, Document& document)
      : primitive_(primitive), attributes_(primitive.required("attributes")), document_(document) {}

  RawMesh read() && {
    const std::uint32_t mode = primitive_["mode"].integer(kTriangles);
    if (mode > kTriangleFan) {
      primitive_["mode"].fail("is not a known kind of primitive");
    }
    if (mode < kTriangles || !attributes_["POSITION"]) {
      document_.warn("points, lines and primitives with no positions are left out");
      return {};
    }
    if (const Json draco = primitive_.extension("KHR_draco_mesh_compression")) {
      draco_ = decode_draco(draco, document_);
    }
    const Accessor positions = open("POSITION");
    vertex_count_ = positions.count();
    mesh_.indices = draco_ ? std::move(draco_->indices) : read_triangles(mode);
    if (mesh_.indices.empty()) {
      document_.warn("primitives with no triangles are left out");
      return {};
    }
    const std::uint32_t highest = std::ranges::max(mesh_.indices);
    if (highest >= vertex_count_) {
      primitive_.fail(fmt::format("uses vertex {}, but has {} vertices", highest, vertex_count_));
    }
    rows_ = compact(highest, mesh_.indices);
    mesh_.positions = positions.read<Vec3>(rows_);
    read_directions();
    read_sets();
    for (const Json target : primitive_["targets"].elements()) {
      mesh_.morph_targets.push_back(
          read_morph_target(target, vertex_count_, rows_, mesh_, document_));
    }
    if (const Json material = primitive_["material"]) {
      mesh_.material = material.index(document_["materials"].size());
    }
    return std::move(mesh_);
  }

 private:
  Accessor open(std::string_view name) const {
    const bool is_compressed = draco_ && draco_->attributes.contains(name);
    return {attributes_.required(name), document_,
            is_compressed ? &draco_->attributes.at(name) : nullptr};
  }

  Accessor attribute(std::string_view name) const {
    Accessor accessor = open(name);
    if (accessor.count() != vertex_count_) {
      attributes_[name].fail(
          fmt::format("has {} values for {} vertices", accessor.count(), vertex_count_));
    }
    return accessor;
  }

  Indices read_triangles(std::uint32_t mode) const {
    Indices corners;
    if (const Json indices = primitive_["indices"]) {
      corners = Accessor(indices, document_).read_indices();
    } else {
      document_.spend(vertex_count_, 3 * sizeof(std::uint32_t));  // `compact` needs two more.
      corners.resize(vertex_count_);
      std::iota(corners.begin(), corners.end(), 0U);
    }
    if (mode != kTriangles) {
      document_.spend(corners.size(), 3 * sizeof(std::uint32_t));
      return unroll(corners, mode);
    }
    if (corners.size() % 3 != 0) {
      document_.warn("an incomplete triangle is left out");
      corners.resize(corners.size() / 3 * 3);
    }
    return corners;
  }

  // Without normals, glTF says to ignore tangents.
  void read_directions() {
    if (!attributes_["NORMAL"]) {
      return;
    }
    mesh_.normals = attribute("NORMAL").read<Vec3>(rows_);
    if (!normalize_all(mesh_.normals)) {
      document_.warn("normals that are not finite are replaced");
      mesh_.normals.clear();
    } else if (attributes_["TANGENT"]) {
      mesh_.tangents = attribute("TANGENT").read<Vec4>(rows_);
      if (!normalize_all(mesh_.tangents)) {
        document_.warn("tangents that are not finite are replaced");
        mesh_.tangents.clear();
      }
      for (Vec4& tangent : mesh_.tangents) {
        tangent.w = tangent.w < 0 ? -1.0F : 1.0F;
      }
    }
  }

  void read_sets() {
    std::vector<std::uint8_t> influence_sets;
    for (const std::string_view name : attributes_.keys()) {
      if (const auto uv_set = set_number(name, "TEXCOORD_")) {
        place_set(*uv_set, attribute(name).read<Vec2>(rows_), Vec2{}, mesh_.uv_sets);
      } else if (const auto color_set = set_number(name, "COLOR_")) {
        place_set(*color_set, read_colors(attribute(name)), Vec4{1, 1, 1, 1}, mesh_.color_sets);
      } else if (const auto influence_set = set_number(name, "JOINTS_")) {
        influence_sets.push_back(*influence_set);
      } else if (const auto weight_set = set_number(name, "WEIGHTS_")) {
        attributes_.required(fmt::format("JOINTS_{}", *weight_set));
      } else if (name != "POSITION" && name != "NORMAL" && name != "TANGENT") {
        document_.warn(fmt::format("the vertex attribute {} is left out", name));
      }
    }
    mesh_.influences_per_vertex = static_cast<std::uint32_t>(4 * influence_sets.size());
    document_.spend(rows_.size(), mesh_.influences_per_vertex * sizeof(Influence));
    mesh_.influences.resize(rows_.size() * mesh_.influences_per_vertex);
    for (std::size_t i = 0; i < influence_sets.size(); ++i) {
      read_influences(influence_sets[i], 4 * i);
    }
  }

  // Materials refer to sets by number, so a gap in the numbers is filled.
  template <class T>
  void place_set(std::size_t number, std::vector<T> values, T filler,
                 std::vector<std::vector<T>>& sets) {
    while (sets.size() < number) {
      document_.spend(rows_.size(), sizeof(T));
      sets.emplace_back(rows_.size(), filler);
    }
    sets.resize(std::max(sets.size(), number + 1));
    sets[number] = std::move(values);
  }

  std::vector<Vec4> read_colors(const Accessor& accessor) const {
    if (accessor.components() != 3) {
      return accessor.read<Vec4>(rows_);
    }
    std::vector<Vec4> colors;
    colors.reserve(rows_.size());
    for (const Vec3& rgb : accessor.read<Vec3>(rows_)) {
      colors.push_back({rgb.x, rgb.y, rgb.z, 1});
    }
    return colors;
  }

  // Exporters leave any number in a slot that weighs nothing, so only the others are checked.
  void read_influences(std::uint8_t set, std::size_t first_slot) {
    using Four = std::array<float, 4>;
    const Accessor joint_accessor = attribute(fmt::format("JOINTS_{}", set));
    const Accessor weight_accessor = attribute(fmt::format("WEIGHTS_{}", set));
    const std::vector<Four> joints = joint_accessor.read<Four>(rows_);
    const std::vector<Four> weights = weight_accessor.read<Four>(rows_);
    bool has_negative = false;
    for (std::size_t vertex = 0; vertex < rows_.size(); ++vertex) {
      Influence* const slots = &mesh_.influences[vertex * mesh_.influences_per_vertex + first_slot];
      for (std::size_t i = 0; i < 4; ++i) {
        const float joint = joints[vertex][i];
        const float weight = weights[vertex][i];
        if (!std::isfinite(weight)) {
          weight_accessor.fail("holds a weight that is not finite");
        }
        has_negative = has_negative || weight < 0;
        if (weight <= 0) {
          continue;
        }
        // Early Draco files hold these as quantised floats, so that 1 comes back as 1.002.
        const float whole = std::round(joint);
        if (const bool is_number =
                whole >= 0 && whole <= kNoJoint && std::abs(joint - whole) < 0.25F;
            !is_number) {
          joint_accessor.fail(fmt::format("holds {}, which is not a joint number", joint));
        }
        slots[i] = {static_cast<std::uint32_t>(whole), weight};
      }
    }
    if (has_negative) {
      document_.warn("negative skin weights are taken as zero");
    }
  }

  Json primitive_;
  Json attributes_;
  Document& document_;
  std::optional<DracoMesh> draco_;
  std::uint32_t vertex_count_ = 0;
  Indices rows_;
  RawMesh mesh_;
};

}  // namespace

RawMesh read_primitive(Json primitive, Document& document) {
  return PrimitiveReader(primitive, document).read();
}

}  // namespace osteon::gltf
