#include "runtime/format/graph_v1.hpp"

#include <new>

#include "runtime/core/access.hpp"
#include "runtime/format/graph_checks.hpp"

namespace osteon::format {
namespace {

constexpr Graph kNoGraph{};

/// Lays arrays out after a Graph. Without memory it only counts.
class Writer {
 public:
  explicit Writer(std::byte* memory) noexcept : memory_(memory) {}

  /// Empty while counting.
  template <class T>
  std::span<T> take(Array<T>& array, std::uint32_t count) noexcept {
    const std::size_t first = size_;
    size_ += (count * sizeof(T) + 3) / 4 * 4;
    if (memory_ == nullptr) {
      return {};
    }
    array = {static_cast<std::uint32_t>(memory_ + first - reinterpret_cast<std::byte*>(&array)),
             count};
    return {reinterpret_cast<T*>(memory_ + first), count};
  }

  template <class T>
  void copy(const Array<T>& from, Array<T>& to) noexcept {
    const std::span<T> room = take(to, from.count);
    std::copy_n(from.begin(), room.size(), room.begin());
  }

  void copy(const Names& from, Names& to) noexcept {
    copy(from.text, to.text);
    copy(from.ends, to.ends);
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  std::byte* memory_;
  std::size_t size_ = sizeof(Graph);
};

/// Each state gets the blend space of its own number, though only those that blend use it.
void translate_states(const GraphV1& old, std::span<GraphNode> nodes, std::span<GraphBlend> blends,
                      std::span<GraphParameter> parameters) noexcept {
  std::uint32_t next_input = old.parameters.count;
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    const ParameterV1& own = old.parameters[index];
    parameters[index] = {
        own.initial, 0, own.type == ParameterType::kFloat ? next_input++ : index, own.type, {}};
  }
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    const StateV1& own = old.states[index];
    blends[index] = {own.points,      own.triangles, own.edges,   own.x_parameter,
                     own.y_parameter, own.sync,      Pace::kNone, {}};
    nodes[index] = {key_of(old.state_names[index]),
                    index + 1,
                    0,
                    own.speed_parameter,
                    own.speed,
                    NodeKind::kEmpty,
                    own.loop,
                    0,
                    0};
    if (own.points.count > 0) {
      const bool is_clip = own.points.count == 1 && own.x_parameter == kNoIndex;
      nodes[index].kind = is_clip ? NodeKind::kClip : NodeKind::kBlend;
      nodes[index].data = is_clip ? old.points[own.points.first].clip : index;
    }
  }
}

std::size_t translate(const GraphV1& old, std::byte* memory) noexcept {
  Graph unused{};
  Graph& graph = memory != nullptr ? *new (memory) Graph{} : unused;
  Writer writer(memory);
  const std::span parameters = writer.take(graph.parameters, old.parameters.count);
  const std::span nodes = writer.take(graph.nodes, old.states.count);
  translate_states(old, nodes, writer.take(graph.blends, old.states.count), parameters);
  const std::span transitions = writer.take(graph.transitions, old.transitions.count);
  std::size_t layer = 0;
  for (std::uint32_t index = 0; index < transitions.size(); ++index) {
    while (index - old.layers[layer].transitions.first >= old.layers[layer].transitions.count) {
      ++layer;
    }
    const std::uint32_t first = old.layers[layer].nodes.first;
    const TransitionV1& own = old.transitions[index];
    transitions[index] = {kNoIndex,
                          own.from == kNoIndex ? kNoIndex : first + own.from,
                          first + own.to,
                          own.conditions,
                          {},
                          own.exit_time,
                          -1,
                          own.duration_seconds,
                          own.fade,
                          {}};
  }
  writer.copy(old.layers, graph.layers);
  writer.copy(old.conditions, graph.conditions);
  writer.copy(old.points, graph.points);
  writer.copy(old.triangles, graph.triangles);
  writer.copy(old.edges, graph.edges);
  writer.copy(old.masks, graph.masks);
  writer.copy(old.parameter_names, graph.parameter_names);
  writer.copy(old.layer_names, graph.layer_names);
  writer.copy(old.state_names, graph.node_names);
  return writer.size();
}

}  // namespace

Status check(const GraphV1& graph, const Bounds& bounds, const GraphLimits& limits) noexcept {
  if (!bounds.holds_all(graph.parameters, graph.layers, graph.states, graph.transitions,
                        graph.conditions, graph.points, graph.triangles, graph.edges,
                        graph.masks) ||
      !graph.parameter_names.is_valid(bounds, graph.parameters.count) ||
      !graph.layer_names.is_valid(bounds, graph.layers.count) ||
      !graph.state_names.is_valid(bounds, graph.states.count)) {
    return kGraphOutside;
  }
  if (graph.layers.count == 0 || graph.layers.count > kMaxLayers ||
      !tile(graph.layers, &GraphLayer::nodes, graph.states.count) ||
      !tile(graph.layers, &GraphLayer::transitions, graph.transitions.count) ||
      !tile(graph.layers, &GraphLayer::mask, graph.masks.count) ||
      !tile(graph.transitions, &TransitionV1::conditions, graph.conditions.count)) {
    return kGraphMiscounted;
  }
  const auto valid_parameter = [](const ParameterV1& parameter) {
    return is_number(parameter.initial) && parameter.type <= ParameterType::kTrigger;
  };
  const auto valid_state = [&](const StateV1& state) {
    return is_optional(state.speed_parameter, graph.parameters.count) && is_number(state.speed) &&
           state.loop <= Loop::kPingPong;
  };
  const auto valid_layer = [&](const GraphLayer& layer) {
    const auto* first = graph.transitions.data() + layer.transitions.first;
    return is_layer(layer, graph.parameters.count, limits) &&
           std::all_of(first, first + layer.transitions.count, [&](const TransitionV1& each) {
             return is_optional(each.from, layer.nodes.count) && each.to < layer.nodes.count &&
                    has_timing(each);
           });
  };
  const bool valid = all(graph.parameters, valid_parameter) && all(graph.states, valid_state) &&
                     are_conditions(graph.conditions, graph.parameters.count) &&
                     are_spaces(graph, graph.states, limits.clips) &&
                     all(graph.layers, valid_layer) && all(graph.masks, is_factor);
  return valid ? Status{} : kGraphOutOfRange;
}

std::size_t translation_bytes(const Asset& asset) noexcept {
  const GraphV1* old = Access::graph_v1(asset);
  return old != nullptr ? translate(*old, nullptr) : 0;
}

const Graph& current_graph(const Asset& asset, std::span<std::byte> memory) noexcept {
  if (const GraphV1* old = Access::graph_v1(asset)) {
    translate(*old, memory.data());
    return *reinterpret_cast<const Graph*>(memory.data());
  }
  return Access::graph(asset) != nullptr ? *Access::graph(asset) : kNoGraph;
}

}  // namespace osteon::format
