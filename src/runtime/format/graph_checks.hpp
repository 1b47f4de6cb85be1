// What the checks of both versions of a graph share.
#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/format/graph_format.hpp"

namespace osteon::format {

inline constexpr Status kGraphOutside = corrupt("the graph's data lies outside its section");
inline constexpr Status kGraphMiscounted = corrupt("the graph's counts disagree");
inline constexpr Status kGraphOutOfRange =
    corrupt("the graph holds an index or a number that is out of range");

inline bool is_number(float value) noexcept { return std::abs(value) <= kMaxGraphNumber; }
inline bool is_factor(float value) noexcept { return value >= 0 && value <= 1; }
inline bool is_optional(std::uint32_t index, std::uint32_t count) noexcept {
  return index < count || index == kNoIndex;
}

template <class Items, class Test>
bool all(const Items& items, Test test) noexcept {
  return std::all_of(items.begin(), items.end(), test);
}

/// Whether the owners' ranges cover `count` items exactly once, so that checking takes linear time.
template <class Owner, class T>
bool tile(const Array<Owner>& owners, Range<T> Owner::* range, std::uint32_t count) noexcept {
  std::uint64_t end = 0;
  for (const Owner& owner : owners) {
    if ((owner.*range).first != end) {
      return false;
    }
    end += (owner.*range).count;
  }
  return end == count;
}

/// The points, triangles and edges of `spaces`, which are a graph's blend spaces.
template <class AnyGraph, class Space>
bool are_spaces(const AnyGraph& graph, const Array<Space>& spaces, std::uint32_t slots) noexcept {
  const auto is_space = [&](const Space& space) {
    const auto joins_points = [&](const auto& corners) {
      return all(corners, [&](std::uint32_t point) { return point < space.points.count; });
    };
    return all(space.triangles.of(graph.triangles), joins_points) &&
           all(space.edges.of(graph.edges), joins_points) && space.sync <= Sync::kOff &&
           is_optional(space.x_parameter, graph.parameters.count) &&
           is_optional(space.y_parameter, graph.parameters.count);
  };
  const auto is_point = [&](const BlendPoint& point) {
    return point.clip < slots && is_number(point.x) && is_number(point.y);
  };
  return tile(spaces, &Space::points, graph.points.count) &&
         tile(spaces, &Space::triangles, graph.triangles.count) &&
         tile(spaces, &Space::edges, graph.edges.count) && all(spaces, is_space) &&
         all(graph.points, is_point);
}

/// All of a layer but its nodes and transitions.
inline bool is_layer(const GraphLayer& layer, std::uint32_t parameters,
                     const GraphLimits& limits) noexcept {
  return layer.nodes.count > 0 &&
         (layer.mode == LayerMode::kAdditive ? is_number(layer.weight) : is_factor(layer.weight)) &&
         is_optional(layer.weight_parameter, parameters) &&
         is_optional(layer.reference_clip, limits.clips) && is_number(layer.reference_seconds) &&
         layer.mode <= LayerMode::kAdditive && layer.space <= LayerSpace::kModel &&
         (layer.mask.count == 0 || layer.mask.count == limits.joints + limits.channels);
}

inline bool are_conditions(const Array<GraphCondition>& conditions, std::uint64_t tested) noexcept {
  return all(conditions, [=](const GraphCondition& condition) {
    return condition.parameter < tested && is_number(condition.value) &&
           condition.compare <= Compare::kGreater;
  });
}

bool has_timing(const auto& transition) noexcept {
  return is_number(transition.exit_time) && is_number(transition.duration_seconds) &&
         transition.duration_seconds >= 0 && transition.fade <= Fade::kInertial;
}

}  // namespace osteon::format
