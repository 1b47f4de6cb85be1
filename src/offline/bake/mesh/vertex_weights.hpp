#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// Palette indices, strictly increasing.
using BoneSet = std::vector<std::uint32_t>;

/// A mesh's influences in the form that skinning uses: bones index the palette and are strictly
/// increasing, and each vertex's weights are positive and sum to 1.
class VertexWeights {
 public:
  VertexWeights(const RawMesh& mesh, std::span<const std::uint32_t> palette_index_of_bone);

  [[nodiscard]] std::uint32_t vertex_count() const {
    return static_cast<std::uint32_t>(starts_.size() - 1);
  }
  [[nodiscard]] std::span<const Influence> of(std::uint32_t vertex) const {
    return std::span(influences_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }
  /// Every bone that one of `vertices` has.
  [[nodiscard]] BoneSet bones_of(std::span<const std::uint32_t> vertices) const;
  /// The most bones that one of `vertices` has.
  [[nodiscard]] std::uint32_t max_influences(std::span<const std::uint32_t> vertices) const;

 private:
  void add_vertex(std::span<const Influence> sorted_by_bone);

  std::vector<Influence> influences_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace osteon
