// Finds the clips of a blend space that play at a position.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/format/graph_format.hpp"

namespace osteon::format {

/// The points of a state that play. Their weights are positive and add up to 1.
struct BlendMix {
  std::uint32_t count = 0;                ///< 0 only for an empty state.
  std::array<std::uint32_t, 3> points{};  ///< They count from the state's first point.
  std::array<float, 3> weights{};
};

/// `parameters` has a value, which may be any float, for each of the graph's.
BlendMix mix_of(const Graph& graph, const GraphState& state,
                std::span<const float> parameters) noexcept;

}  // namespace osteon::format
