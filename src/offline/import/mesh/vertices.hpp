// Merges, splits and removes vertices, keeping every attribute, weight and morph delta in step.
// The mesh's array sizes and indices must be valid.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// Merges vertices that agree in every attribute, weight and morph delta, in linear time.
void weld_vertices(RawMesh& mesh);

/// Removes the vertices that no triangle uses. The others keep their order.
void remove_unused_vertices(RawMesh& mesh);

/// Appends copies of vertices until the corners that share one also share a label.
/// Takes a label for each index, and returns one for each vertex.
std::vector<std::uint32_t> split_vertices(std::span<const std::uint32_t> labels, RawMesh& mesh);

/// For each vertex, the first one that is in the same place.
std::vector<std::uint32_t> first_at_same_position(const RawMesh& mesh);

/// For each vertex, the first one that is in the same place and has an equal `key(vertex)`.
template <class Key>
std::vector<std::uint32_t> first_alike(const RawMesh& mesh, const Key& key) {
  std::vector<std::uint32_t> firsts = first_at_same_position(mesh);
  std::map<std::pair<std::uint32_t, std::invoke_result_t<Key, std::uint32_t>>, std::uint32_t>
      others;
  for (std::uint32_t vertex = 0; vertex < firsts.size(); ++vertex) {
    if (key(vertex) != key(firsts[vertex])) {
      firsts[vertex] = others.try_emplace({firsts[vertex], key(vertex)}, vertex).first->second;
    }
  }
  return firsts;
}

}  // namespace osteon
