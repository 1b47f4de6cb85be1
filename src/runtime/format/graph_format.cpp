#include "runtime/format/graph_format.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::format {
namespace {

bool is_number(float value) noexcept { return std::abs(value) <= kMaxGraphNumber; }
bool is_factor(float value) noexcept { return value >= 0 && value <= 1; }
bool is_optional(std::uint32_t index, std::uint32_t count) noexcept {
  return index < count || index == kNoIndex;
}

template <class Items, class Test>
bool all(const Items& items, Test test) noexcept {
  return std::all_of(items.begin(), items.end(), test);
}

/// Whether the owners' ranges cover `items` exactly once, so that checking them takes linear time.
template <class Owner, class T>
bool tile(const Array<Owner>& owners, Range<T> Owner::* range, const Array<T>& items) noexcept {
  std::uint64_t end = 0;
  for (const Owner& owner : owners) {
    if ((owner.*range).first != end) {
      return false;
    }
    end += (owner.*range).count;
  }
  return end == items.count;
}

bool is_in_bounds(const Graph& graph, const Bounds& bounds) noexcept {
  return bounds.holds_all(graph.parameters, graph.layers, graph.states, graph.transitions,
                          graph.conditions, graph.points, graph.triangles, graph.edges,
                          graph.masks) &&
         graph.parameter_names.is_valid(bounds, graph.parameters.count) &&
         graph.layer_names.is_valid(bounds, graph.layers.count) &&
         graph.state_names.is_valid(bounds, graph.states.count);
}

bool ranges_tile(const Graph& graph) noexcept {
  return tile(graph.layers, &GraphLayer::states, graph.states) &&
         tile(graph.layers, &GraphLayer::transitions, graph.transitions) &&
         tile(graph.layers, &GraphLayer::mask, graph.masks) &&
         tile(graph.transitions, &GraphTransition::conditions, graph.conditions) &&
         tile(graph.states, &GraphState::points, graph.points) &&
         tile(graph.states, &GraphState::triangles, graph.triangles) &&
         tile(graph.states, &GraphState::edges, graph.edges);
}

bool is_valid(const Graph& graph, const GraphState& state) noexcept {
  const auto joins_points = [&](const auto& corners) {
    return all(corners, [&](std::uint32_t point) { return point < state.points.count; });
  };
  const std::uint32_t parameters = graph.parameters.count;
  return all(state.triangles.of(graph.triangles), joins_points) &&
         all(state.edges.of(graph.edges), joins_points) &&
         is_optional(state.x_parameter, parameters) && is_optional(state.y_parameter, parameters) &&
         is_optional(state.speed_parameter, parameters) && is_number(state.speed) &&
         state.loop <= Loop::kPingPong && state.sync <= Sync::kOff;
}

bool is_valid(const Graph& graph, const GraphLayer& layer) noexcept {
  const auto joins_states = [&](const GraphTransition& transition) {
    return is_optional(transition.from, layer.states.count) && transition.to < layer.states.count &&
           is_number(transition.exit_time) && is_number(transition.duration_seconds) &&
           transition.duration_seconds >= 0 && transition.fade <= Fade::kInertial;
  };
  return layer.states.count > 0 && all(layer.transitions.of(graph.transitions), joins_states) &&
         (layer.mode == LayerMode::kAdditive ? is_number(layer.weight) : is_factor(layer.weight)) &&
         is_optional(layer.weight_parameter, graph.parameters.count) &&
         is_number(layer.reference_seconds) && layer.mode <= LayerMode::kAdditive &&
         layer.space <= LayerSpace::kModel;
}

}  // namespace

Status check(const Graph& graph, const Bounds& bounds, std::uint32_t clip_count,
             std::uint32_t mask_size) noexcept {
  if (!is_in_bounds(graph, bounds)) {
    return corrupt("the graph's data lies outside its section");
  }
  if (graph.layers.count == 0 || graph.layers.count > kMaxLayers || !ranges_tile(graph)) {
    return corrupt("the graph's counts disagree");
  }
  const auto valid_parameter = [](const GraphParameter& parameter) {
    return is_number(parameter.initial) && parameter.type <= ParameterType::kTrigger;
  };
  const auto valid_condition = [&](const GraphCondition& condition) {
    return condition.parameter < graph.parameters.count && is_number(condition.value) &&
           condition.compare <= Compare::kGreater;
  };
  const auto valid_point = [&](const BlendPoint& point) {
    return point.clip < clip_count && is_number(point.x) && is_number(point.y);
  };
  const auto valid_state = [&](const GraphState& state) { return is_valid(graph, state); };
  const auto valid_layer = [&](const GraphLayer& layer) {
    return is_valid(graph, layer) && is_optional(layer.reference_clip, clip_count) &&
           (layer.mask.count == 0 || layer.mask.count == mask_size);
  };
  if (!all(graph.parameters, valid_parameter) || !all(graph.conditions, valid_condition) ||
      !all(graph.points, valid_point) || !all(graph.states, valid_state) ||
      !all(graph.layers, valid_layer) || !all(graph.masks, is_factor)) {
    return corrupt("the graph holds an index or a number that is out of range");
  }
  return {};
}

}  // namespace osteon::format
