#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "offline/import/gltf/parts.hpp"

namespace osteon::gltf {
namespace {

struct Deltas {
  Accessor accessor;
  std::vector<Vec3>* values;
};

/// The mesh's vertices that the deltas may move. Sparse targets cost only what they hold.
std::vector<std::uint32_t> find_candidates(const std::vector<Deltas>& attributes, Rows rows) {
  std::vector<std::uint32_t> vertices;
  for (const Deltas& deltas : attributes) {
    if (!deltas.accessor.is_only_sparse()) {
      vertices.resize(rows.size());
      std::iota(vertices.begin(), vertices.end(), 0U);
      return vertices;
    }
    for (const std::uint32_t row : deltas.accessor.sparse_rows()) {
      const auto found = std::ranges::lower_bound(rows, row);
      if (found != rows.end() && *found == row) {
        vertices.push_back(static_cast<std::uint32_t>(found - rows.begin()));
      }
    }
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

void drop_unmoved(const std::vector<Deltas>& attributes, std::vector<std::uint32_t>& vertices) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    bool moves = false;
    for (const Deltas& deltas : attributes) {
      const Vec3 delta = (*deltas.values)[i];
      (*deltas.values)[kept] = delta;
      moves = moves || delta != Vec3{};
    }
    vertices[kept] = vertices[i];
    kept += moves ? 1 : 0;
  }
  vertices.resize(kept);
  vertices.shrink_to_fit();
  for (const Deltas& deltas : attributes) {
    deltas.values->resize(kept);
    deltas.values->shrink_to_fit();
  }
}

}  // namespace

RawMorphTarget read_morph_target(Json target, std::uint32_t vertex_count, Rows rows,
                                 const RawMesh& mesh, Document& document) {
  RawMorphTarget result;
  std::vector<Deltas> attributes;
  const auto add = [&](std::string_view name, std::vector<Vec3>& values) {
    // Some releases of UniVRM write -1 for what a target lacks.
    if (const Json index = target[name]; index && index.number() != -1) {
      attributes.push_back({Accessor(index, document), &values});
      if (const std::uint32_t count = attributes.back().accessor.count(); count != vertex_count) {
        index.fail(fmt::format("has {} values for {} vertices", count, vertex_count));
      }
    }
  };
  add("POSITION", result.position_deltas);
  if (!mesh.normals.empty()) {
    add("NORMAL", result.normal_deltas);
  }
  if (!mesh.tangents.empty()) {
    add("TANGENT", result.tangent_deltas);
  }
  for (const std::string_view name : target.keys()) {
    if (name != "POSITION" && name != "NORMAL" && name != "TANGENT") {
      document.warn(fmt::format("morphing of {} is left out", name));
    }
  }

  result.vertices = find_candidates(attributes, rows);
  std::vector<std::uint32_t> source_rows(result.vertices.size());
  std::ranges::transform(result.vertices, source_rows.begin(),
                         [&](std::uint32_t vertex) { return rows[vertex]; });
  for (const Deltas& deltas : attributes) {
    *deltas.values = deltas.accessor.read<Vec3>(source_rows);
  }
  drop_unmoved(attributes, result.vertices);
  result.position_deltas.resize(result.vertices.size());
  return result;
}

}  // namespace osteon::gltf
