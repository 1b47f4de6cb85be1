#include "offline/import/mesh/vertices.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace osteon {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::uint32_t kNoVertex = 0xffffffff;

/// Keeps the runs of `width` values that `sources` lists. An absent attribute stays absent.
template <class T>
void gather(const Indices& sources, std::vector<T>& values, std::size_t width = 1) {
  if (values.empty()) {
    return;
  }
  std::vector<T> result;
  result.reserve(sources.size() * width);
  for (const std::uint32_t source : sources) {
    const auto run = std::span(values).subspan(source * width, width);
    result.insert(result.end(), run.begin(), run.end());
  }
  values = std::move(result);
}

void gather_morph_targets(const Indices& sources, RawMesh& mesh) {
  // Linked lists of each old vertex's copies, so that a target costs only as much as it moves.
  Indices first_copy(mesh.positions.size(), kNoVertex);
  Indices next_copy(sources.size());
  for (std::uint32_t vertex = 0; vertex < sources.size(); ++vertex) {
    next_copy[vertex] = std::exchange(first_copy[sources[vertex]], vertex);
  }
  Indices entry_of(sources.size());
  for (RawMorphTarget& target : mesh.morph_targets) {
    Indices vertices;
    for (std::uint32_t entry = 0; entry < target.vertices.size(); ++entry) {
      for (auto copy = first_copy[target.vertices[entry]]; copy != kNoVertex;
           copy = next_copy[copy]) {
        vertices.push_back(copy);
        entry_of[copy] = entry;
      }
    }
    std::ranges::sort(vertices);
    Indices entries(vertices.size());
    std::ranges::transform(vertices, entries.begin(), [&](auto copy) { return entry_of[copy]; });
    target.vertices = std::move(vertices);
    gather(entries, target.position_deltas);
    gather(entries, target.normal_deltas);
    gather(entries, target.tangent_deltas);
  }
}

/// Makes vertex i a copy of the old vertex `sources[i]`. The caller updates the triangles.
void gather_vertices(const Indices& sources, RawMesh& mesh) {
  gather_morph_targets(sources, mesh);
  gather(sources, mesh.positions);
  gather(sources, mesh.normals);
  gather(sources, mesh.tangents);
  gather(sources, mesh.influences, mesh.influences_per_vertex);
  for (std::vector<Vec2>& uvs : mesh.uv_sets) {
    gather(sources, uvs);
  }
  for (std::vector<Vec4>& colors : mesh.color_sets) {
    gather(sources, colors);
  }
}

/// A byte string for each vertex. Vertices are alike if their strings are.
using VertexKeys = std::vector<std::string>;

void append(std::uint32_t value, std::string& key) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append(float value, std::string& key) {
  value += 0.0F;  // Turns -0 into 0.
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append(const Vec2& v, std::string& key) {
  append(v.x, key);
  append(v.y, key);
}

void append(const Vec3& v, std::string& key) {
  append(Vec2{v.x, v.y}, key);
  append(v.z, key);
}

void append(const Vec4& v, std::string& key) {
  append(Vec3{v.x, v.y, v.z}, key);
  append(v.w, key);
}

template <class T>
void append_attribute(const std::vector<T>& values, VertexKeys& keys) {
  for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
    append(values[vertex], keys[vertex]);
  }
}

void append_influences(const RawMesh& mesh, VertexKeys& keys) {
  const std::size_t width = mesh.influences_per_vertex;
  std::vector<std::pair<std::uint32_t, float>> sorted;
  for (std::size_t vertex = 0; vertex < keys.size(); ++vertex) {
    sorted.clear();
    for (const Influence& influence : std::span(mesh.influences).subspan(vertex * width, width)) {
      if (influence.weight != 0) {
        sorted.emplace_back(influence.bone, influence.weight);
      }
    }
    std::ranges::sort(sorted, {}, [](const auto& pair) { return pair.first; });
    for (const auto& [bone, weight] : sorted) {
      append(bone, keys[vertex]);
      append(weight, keys[vertex]);
    }
    append(kNoVertex, keys[vertex]);
  }
}

void append_deltas(std::uint32_t target_index, const RawMorphTarget& target, VertexKeys& keys) {
  for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
    std::string& key = keys[target.vertices[entry]];
    append(target_index, key);
    for (const auto* deltas :
         {&target.position_deltas, &target.normal_deltas, &target.tangent_deltas}) {
      if (!deltas->empty()) {
        append((*deltas)[entry], key);
      }
    }
  }
}

Indices first_with_same_key(const VertexKeys& keys) {
  std::unordered_map<std::string_view, std::uint32_t> seen(keys.size());
  Indices first(keys.size());
  for (std::uint32_t vertex = 0; vertex < keys.size(); ++vertex) {
    first[vertex] = seen.try_emplace(keys[vertex], vertex).first->second;
  }
  return first;
}

}  // namespace

void weld_vertices(RawMesh& mesh) {
  VertexKeys keys(mesh.positions.size());
  append_attribute(mesh.positions, keys);
  append_attribute(mesh.normals, keys);
  append_attribute(mesh.tangents, keys);
  for (const std::vector<Vec2>& uvs : mesh.uv_sets) {
    append_attribute(uvs, keys);
  }
  for (const std::vector<Vec4>& colors : mesh.color_sets) {
    append_attribute(colors, keys);
  }
  append_influences(mesh, keys);
  for (std::uint32_t target = 0; target < mesh.morph_targets.size(); ++target) {
    append_deltas(target, mesh.morph_targets[target], keys);
  }
  const Indices first = first_with_same_key(keys);
  for (std::uint32_t& index : mesh.indices) {
    index = first[index];
  }
  remove_unused_vertices(mesh);
}

void remove_unused_vertices(RawMesh& mesh) {
  Indices renumbered(mesh.positions.size(), kNoVertex);
  for (const std::uint32_t index : mesh.indices) {
    renumbered[index] = 0;
  }
  Indices sources;
  for (std::uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
    if (renumbered[vertex] != kNoVertex) {
      renumbered[vertex] = static_cast<std::uint32_t>(sources.size());
      sources.push_back(vertex);
    }
  }
  if (sources.size() < mesh.positions.size()) {
    for (std::uint32_t& index : mesh.indices) {
      index = renumbered[index];
    }
    gather_vertices(sources, mesh);
  }
}

Indices split_vertices(std::span<const std::uint32_t> labels, RawMesh& mesh) {
  Indices sources(mesh.positions.size());
  std::iota(sources.begin(), sources.end(), 0);
  Indices vertex_labels(sources.size(), kNoVertex);
  std::unordered_map<std::uint64_t, std::uint32_t> copies;
  for (std::size_t corner = 0; corner < labels.size(); ++corner) {
    std::uint32_t& index = mesh.indices[corner];
    const std::uint32_t label = labels[corner];
    if (vertex_labels[index] == kNoVertex || vertex_labels[index] == label) {
      vertex_labels[index] = label;
      continue;
    }
    const auto [copy, is_new] = copies.try_emplace((std::uint64_t{index} << 32) | label,
                                                   static_cast<std::uint32_t>(sources.size()));
    if (is_new) {
      sources.push_back(index);
      vertex_labels.push_back(label);
    }
    index = copy->second;
  }
  if (!copies.empty()) {
    gather_vertices(sources, mesh);
  }
  return vertex_labels;
}

Indices first_at_same_position(const RawMesh& mesh) {
  VertexKeys keys(mesh.positions.size());
  append_attribute(mesh.positions, keys);
  return first_with_same_key(keys);
}

}  // namespace osteon
