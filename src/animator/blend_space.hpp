// Finds the clips of a blend space that play at a position.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/format/graph_format.hpp"

namespace osteon::format {

struct BlendPosition {
  double x, y;
};

/// The points that play. Their weights are positive and add up to 1.
struct BlendMix {
  std::uint32_t count = 0;
  std::array<std::uint32_t, 3> points{};  ///< They count from the blend space's first point.
  std::array<float, 3> weights{};
};

/// `parameters` has a value, which may be any float, for each of the graph's.
BlendPosition position_of(const GraphBlend& space, const float* parameters) noexcept;

BlendMix mix_of(const Graph& graph, const GraphBlend& space,
                const BlendPosition& position) noexcept;

}  // namespace osteon::format
