#include "runtime/format/graph_format.hpp"

#include "runtime/format/graph_checks.hpp"

namespace osteon::format {
namespace {

bool is_in_bounds(const Graph& graph, const Bounds& bounds) noexcept {
  return bounds.holds_all(graph.parameters, graph.layers, graph.nodes, graph.transitions,
                          graph.conditions, graph.blends, graph.points, graph.triangles,
                          graph.edges, graph.settings, graph.joint_lists, graph.profiles,
                          graph.masks) &&
         graph.parameter_names.is_valid(bounds, graph.parameters.count) &&
         graph.layer_names.is_valid(bounds, graph.layers.count) &&
         graph.node_names.is_valid(bounds, graph.nodes.count) &&
         graph.causes.is_valid(bounds, graph.transitions.count) &&
         graph.window_names.is_valid(bounds, graph.window_names.ends.count) &&
         graph.later_clips.is_valid(bounds, graph.later_clips.ends.count);
}

bool ranges_tile(const Graph& graph) noexcept {
  return graph.first_solver() <= graph.nodes.count &&
         tile(graph.layers, &GraphLayer::nodes, graph.first_solver()) &&
         tile(graph.layers, &GraphLayer::transitions, graph.transitions.count) &&
         tile(graph.layers, &GraphLayer::mask, graph.masks.count) &&
         tile(graph.transitions, &GraphTransition::conditions, graph.conditions.count) &&
         tile(graph.transitions, &GraphTransition::profile, graph.profiles.count);
}

bool are_parameters(const Graph& graph) noexcept {
  std::uint32_t index = 0;
  std::uint32_t next_input = graph.parameters.count;
  return all(graph.parameters, [&](const GraphParameter& own) {
    const bool is_followed = own.input != index++;
    return is_number(own.initial) && is_number(own.seconds) && own.seconds >= 0 &&
           own.type <= ParameterType::kTrigger &&
           (!is_followed || (own.input == next_input++ && own.type == ParameterType::kFloat));
  });
}

bool is_valid_list(const Graph& graph, Range<std::uint32_t> list, const FieldInfo& field,
                   const GraphLimits& limits) noexcept {
  if (std::uint64_t{list.first} + list.count > graph.settings.count) {
    return false;
  }
  for (std::uint32_t index = 0; index < list.count; ++index) {
    const bool is_clip =
        field.type == Field::kClips || (field.type == Field::kTags && index % 2 == 1);
    const std::uint32_t others =
        field.type == Field::kJoints ? limits.joints : graph.parameters.count;
    const std::uint32_t end = is_clip ? limits.clips : others;
    if (graph.settings[list.first + index] >= end) {
      return false;
    }
  }
  return true;
}

bool is_valid(const Graph& graph, const GraphNode& node, const FieldInfo& field,
              const GraphLimits& limits) noexcept {
  const auto within = [&](float value) { return value >= field.least && value <= field.most; };
  const auto index = [&] { return graph.settings_of<std::uint32_t>(node, field.offset); };
  switch (field.type) {
    case Field::kJoint:
      return index() < limits.joints;
    case Field::kOptionalJoint:
      return is_optional(index(), limits.joints);
    case Field::kChain:
    case Field::kLimbs: {
      const auto [first, count] = graph.settings_of<Range<JointIndex>>(node, field.offset);
      return within(static_cast<float>(count)) &&
             std::uint64_t{first} + count <= graph.joint_lists.count;
    }
    case Field::kClips:
    case Field::kParameters:
    case Field::kJoints:
    case Field::kTags:
      return is_valid_list(graph, graph.settings_of<Range<std::uint32_t>>(node, field.offset),
                           field, limits);
    case Field::kClip:
      return index() < limits.clips;
    case Field::kParameter:
      return index() < graph.parameters.count;
    case Field::kNumber:
      return within(graph.settings_of<float>(node, field.offset));
    case Field::kVector:
      return all(graph.settings_of<std::array<float, 3>>(node, field.offset), is_number);
    case Field::kColliders: {
      const auto& list = graph.settings_of<Range<std::uint32_t>>(node, field.offset);
      const std::span solvers = graph.nodes.span().subspan(graph.first_solver());
      bool valid = within(static_cast<float>(list.count)) &&
                   std::uint64_t{list.first} + list.count <= graph.settings.count;
      for (std::uint32_t entry = 0; valid && entry < list.count; ++entry) {
        const std::uint32_t solver = graph.settings[list.first + entry];
        valid = solver < solvers.size() && is_collider(solvers[solver].kind);
      }
      return valid;
    }
    case Field::kWeight: {
      const auto& weight = graph.settings_of<NodeWeight>(node, field.offset);
      return is_number(weight.factor) && is_optional(weight.parameter, graph.parameters.count) &&
             is_optional(weight.channel, limits.channels);
    }
  }
  return false;
}

bool is_valid(const Graph& graph, std::uint32_t index, const GraphLimits& limits) noexcept {
  const GraphNode& node = graph.nodes[index];
  const KindInfo* info = info_of(node.kind);
  if (node.key != key_of(graph.node_names[index]) || !is_number(node.speed) ||
      !is_optional(node.speed_parameter, graph.parameters.count) || node.loop > Loop::kPingPong ||
      (node.kind == NodeKind::kMachine ? node.end <= index + 1 : node.end != index + 1) ||
      (info != nullptr && info->is_solver) != (index >= graph.first_solver())) {
    return false;
  }
  if (info != nullptr) {
    return node.data + std::uint64_t{info->size} / sizeof(std::uint32_t) <= graph.settings.count &&
           all(info->fields,
               [&](const auto& field) { return is_valid(graph, node, field, limits); });
  }
  if (node.kind == NodeKind::kClip || node.kind == NodeKind::kBlend) {
    return node.data < (node.kind == NodeKind::kClip ? limits.clips : graph.blends.count);
  }
  return node.kind <= NodeKind::kEmpty && node.data == 0;
}

bool machines_nest(const Graph& graph, const GraphLayer& layer) noexcept {
  std::array<std::uint32_t, kMaxNesting + 1> ends{layer.nodes.first + layer.nodes.count};
  std::size_t depth = 0;
  for (std::uint32_t index = layer.nodes.first; index < ends[0]; ++index) {
    while (index == ends[depth]) {
      --depth;
    }
    const GraphNode& node = graph.nodes[index];
    if (node.end > ends[depth] || (node.kind == NodeKind::kMachine && depth == kMaxNesting)) {
      return false;
    }
    if (node.kind == NodeKind::kMachine) {
      ends[++depth] = node.end;
    }
  }
  return true;
}

bool is_valid(const Graph& graph, const GraphLayer& layer, const GraphLimits& limits) noexcept {
  const auto is_own = [&](std::uint32_t node) {
    return node - layer.nodes.first < layer.nodes.count;
  };
  const auto joins_nodes = [&](const GraphTransition& each) {
    return (each.machine == kNoIndex || is_own(each.machine)) &&
           (each.from == kNoIndex || is_own(each.from)) && is_own(each.to) && has_timing(each) &&
           is_number(each.offset) &&
           (each.profile.count == 0 || each.profile.count == limits.joints + limits.channels);
  };
  return is_layer(layer, graph.parameters.count, limits) && machines_nest(graph, layer) &&
         all(layer.transitions.of(graph.transitions), joins_nodes);
}

}  // namespace

Status check(const Graph& graph, const Bounds& bounds, const GraphLimits& limits) noexcept {
  if (!is_in_bounds(graph, bounds)) {
    return kGraphOutside;
  }
  if (graph.layers.count == 0 || graph.layers.count > kMaxLayers || !ranges_tile(graph)) {
    return kGraphMiscounted;
  }
  const GraphLimits slots{limits.clips + graph.later_clips.ends.count, limits.joints,
                          limits.channels};
  bool valid = are_parameters(graph) && are_spaces(graph, graph.blends, slots.clips) &&
               are_conditions(graph.conditions, std::uint64_t{graph.parameters.count} +
                                                    graph.window_names.ends.count) &&
               all(graph.blends,
                   [](const GraphBlend& own) {
                     return own.points.count > 0 && own.pace <= Pace::kBeyond;
                   }) &&
               all(graph.joint_lists, [&](JointIndex joint) { return joint < limits.joints; }) &&
               all(graph.profiles, [](float factor) { return factor >= 1 && is_number(factor); }) &&
               all(graph.masks, is_factor);
  for (std::uint32_t node = 0; valid && node < graph.nodes.count; ++node) {
    valid = is_valid(graph, node, slots);
  }
  return valid &&
                 all(graph.layers, [&](const auto& layer) { return is_valid(graph, layer, slots); })
             ? Status{}
             : kGraphOutOfRange;
}

}  // namespace osteon::format
