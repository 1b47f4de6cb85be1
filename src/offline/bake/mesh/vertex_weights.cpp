#include "offline/bake/mesh/vertex_weights.hpp"

#include <algorithm>

namespace osteon {

VertexWeights::VertexWeights(const RawMesh& mesh,
                             std::span<const std::uint32_t> palette_index_of_bone) {
  const std::size_t width = mesh.influences_per_vertex;
  std::vector<Influence> used;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    used.clear();
    if (width == 0) {
      used.push_back({palette_index_of_bone[0], 1});
    }
    for (const Influence& raw : std::span(mesh.influences).subspan(vertex * width, width)) {
      if (raw.weight > 0) {
        used.push_back({palette_index_of_bone[raw.bone], raw.weight});
      }
    }
    std::ranges::sort(used, {}, [](const Influence& i) { return std::pair(i.bone, i.weight); });
    add_vertex(used);
  }
}

void VertexWeights::add_vertex(std::span<const Influence> sorted_by_bone) {
  double total = 0;
  for (const Influence& influence : sorted_by_bone) {
    total += influence.weight;
  }
  for (auto next = sorted_by_bone.begin(); next != sorted_by_bone.end();) {
    const std::uint32_t bone = next->bone;
    double sum = 0;
    for (; next != sorted_by_bone.end() && next->bone == bone; ++next) {
      sum += next->weight;
    }
    if (const auto weight = static_cast<float>(sum / total); weight > 0) {
      influences_.push_back({bone, weight});
    }
  }
  starts_.push_back(influences_.size());
}

BoneSet VertexWeights::bones_of(std::span<const std::uint32_t> vertices) const {
  BoneSet bones;
  for (const std::uint32_t vertex : vertices) {
    for (const Influence& influence : of(vertex)) {
      bones.push_back(influence.bone);
    }
  }
  std::ranges::sort(bones);
  bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
  return bones;
}

std::uint32_t VertexWeights::max_influences(std::span<const std::uint32_t> vertices) const {
  std::size_t most = 0;
  for (const std::uint32_t vertex : vertices) {
    most = std::max(most, of(vertex).size());
  }
  return static_cast<std::uint32_t>(most);
}

}  // namespace osteon
