// Version 1 of the GRPH section, which has flat state machines. It is played by translating it.
#pragma once

#include <cstddef>

#include "osteon/asset.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon::format {

struct ParameterV1 {
  float initial;
  ParameterType type;
  std::uint8_t reserved[3];
};

struct StateV1 {
  Range<BlendPoint> points;  ///< None for an empty state, one for a clip.
  Range<BlendTriangle> triangles;
  Range<BlendEdge> edges;
  std::uint32_t x_parameter, y_parameter, speed_parameter;
  float speed;
  Loop loop;
  Sync sync;
  std::uint8_t reserved[2];
};

struct TransitionV1 {
  std::uint32_t from, to;  ///< They count from the layer's first state.
  Range<GraphCondition> conditions;
  float exit_time, duration_seconds;
  Fade fade;
  std::uint8_t reserved[3];
};

struct GraphV1 {
  Array<ParameterV1> parameters;
  Array<GraphLayer> layers;
  Array<StateV1> states;
  Array<TransitionV1> transitions;
  Array<GraphCondition> conditions;
  Array<BlendPoint> points;
  Array<BlendTriangle> triangles;
  Array<BlendEdge> edges;
  Array<float> masks;
  Names parameter_names, layer_names, state_names;
};

Status check(const GraphV1& graph, const Bounds& bounds, const GraphLimits& limits) noexcept;

/// The memory that `current_graph` needs, which is none unless the graph is of version 1.
OSTEON_API std::size_t translation_bytes(const Asset& asset) noexcept;

/// The asset's graph, or one with no layers. `memory` is zeroed, and aligned as a Graph is.
OSTEON_API const Graph& current_graph(const Asset& asset, std::span<std::byte> memory) noexcept;

}  // namespace osteon::format
