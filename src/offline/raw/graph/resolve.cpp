#include "offline/raw/graph/resolve.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "offline/raw/graph/context.hpp"
#include "offline/raw/names.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace graph {
namespace {

using format::kNoIndex;
using format::NodeKind;

class Resolver : private Context {
 public:
  using Context::Context;

  ResolvedGraph resolve() && {
    require(!graph.layers.empty() && graph.layers.size() <= format::kMaxLayers, &graph.layers,
            fmt::format("a graph needs from 1 to {} layers", format::kMaxLayers));
    require_distinct("parameter", graph.parameters);
    require_distinct("solver", graph.solvers);
    for_each("parameter", graph.parameters, [&](auto& raw) { add_parameter(raw); });
    for_each("layer", graph.layers, [&](auto& raw) { add_layer(raw); });
    for_each("solver", graph.solvers, [&](const RawSolver& raw) {
      format::GraphNode node{};
      node.speed_parameter = kNoIndex;
      resolve_settings(raw.node, true, *this, node);
      add_node(raw.name, node);
    });
    place_inputs();
    return std::move(out);
  }

 private:
  /// A layer, or a state that holds states.
  struct Machine {
    std::uint32_t node;
    std::string prefix;
    const std::vector<RawTransition>* transitions;
    std::size_t depth;
  };

  template <class Raw>
  void for_each(std::string_view kind, const std::vector<Raw>& items, const auto& visit) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      std::string_view name;
      if constexpr (requires { items[index].name; }) {
        name = items[index].name;
      }
      const Within within(*this, kind, name, index);
      visit(items[index]);
    }
  }

  template <class Item>
  void require_distinct(std::string_view kind, const std::vector<Item>& items) const {
    const Index index(kind, names_of(items));
    for (std::size_t item = 0; item < items.size(); ++item) {
      const std::string& name = items[item].name;
      require(!name.empty(), &name, fmt::format("{} {} needs a name", kind, item));
      require(index.first.at(name) == item, &name,
              fmt::format("two {}s are named '{}'", kind, name));
    }
  }

  void add_parameter(const RawParameter& raw) {
    require(raw.type == ParameterType::kFloat || raw.initial == 0 || raw.initial == 1, &raw.initial,
            "a bool or trigger starts as 0 or 1");
    require(raw.half_life_seconds == 0 || raw.type == ParameterType::kFloat, &raw.half_life_seconds,
            "only a float has a half-life");
    require(raw.lifetime_seconds == 0 || raw.type == ParameterType::kTrigger, &raw.lifetime_seconds,
            "only a trigger has a lifetime");
    out.parameters.push_back({number(raw.initial, "its value"),
                              number(raw.half_life_seconds, "its half-life", 0) +
                                  number(raw.lifetime_seconds, "its lifetime", 0),
                              0,
                              known(raw.type, ParameterType::kTrigger, "type"),
                              {}});
  }

  /// The pose on screen must follow from the state, so a blend's parameters change only at a step.
  void place_inputs() {
    std::vector<bool> blends(out.parameters.size());
    for (const format::GraphBlend& blend : out.blends) {
      blends[blend.x_parameter] = true;
      blends[blend.y_parameter == kNoIndex ? blend.x_parameter : blend.y_parameter] = true;
    }
    auto next = static_cast<std::uint32_t>(blends.size());
    for (std::uint32_t index = 0; index < blends.size(); ++index) {
      const bool is_followed = blends[index] || graph.parameters[index].half_life_seconds > 0;
      out.parameters[index].input = is_followed ? next++ : index;
    }
  }

  std::uint32_t add_node(const std::string& name, format::GraphNode node) {
    node.key = format::key_of(name);
    node.end = static_cast<std::uint32_t>(out.nodes.size() + 1);
    out.nodes.push_back(node);
    out.node_names.push_back(name);
    return node.end - 1;
  }

  void add_states(const std::vector<RawState>& states, const Machine& machine) {
    require_distinct("state", states);
    machines_.push_back(machine);
    for_each("state", states, [&](const RawState& raw) { add_state(raw, machine); });
  }

  void add_state(const RawState& raw, const Machine& machine) {
    const bool blends = !raw.blend.points.empty() || !raw.blend.x.empty() || !raw.blend.y.empty();
    require(!blends || raw.clip.empty(), &raw.clip,
            "a state holds a clip or a blend space, not both");
    const std::array holds{blends || !raw.clip.empty(), !raw.states.empty(),
                           !raw.node.kind.empty()};
    require(std::ranges::count(holds, true) <= 1, &raw,
            "a state holds only one of clips, states and a node");
    require(raw.transitions.empty() || !raw.states.empty(), &raw, "its transitions need states");
    format::GraphNode node{
        .key = 0,
        .end = 0,
        .data = 0,
        .speed_parameter = find_parameter(raw.speed_parameter, ParameterType::kFloat),
        .speed = number(raw.speed, "its speed"),
        .kind = raw.states.empty() ? NodeKind::kEmpty : NodeKind::kMachine,
        .loop = known(raw.loop, Loop::kPingPong, "loop mode"),
        .owns_root_motion = static_cast<std::uint8_t>(raw.owns_root_motion),
        .is_final = 1};
    if (blends || !raw.clip.empty()) {
      node.kind = blends ? NodeKind::kBlend : NodeKind::kClip;
      node.data = blends ? resolve_blend(raw, *this) : find(clips, raw.clip);
    } else if (!raw.node.kind.empty()) {
      resolve_settings(raw.node, false, *this, node);
    }
    const std::string name = machine.prefix + raw.name;
    const std::uint32_t index = add_node(name, node);
    const auto [twin, is_new] = keys_.emplace(out.nodes[index].key, index);
    require(is_new, &raw.name,
            fmt::format("'{}' and '{}' cannot be told apart; rename one",
                        out.node_names[twin->second], name));
    if (!raw.states.empty()) {
      require(machine.depth < format::kMaxNesting, &raw,
              fmt::format("machines nest at most {} deep", format::kMaxNesting));
      add_states(raw.states, {index, name + '.', &raw.transitions, machine.depth + 1});
      out.nodes[index].end = static_cast<std::uint32_t>(out.nodes.size());
    }
  }

  /// A name that is no parameter's may be that of a window in any clip.
  std::uint32_t find_tested(const std::string& name) {
    if (const std::uint32_t index = find(tested_, name); index < graph.parameters.size()) {
      return index;
    }
    const auto window = std::ranges::find(out.window_names, name) - out.window_names.begin();
    if (window == std::ssize(out.window_names)) {
      out.window_names.push_back(name);
    }
    return static_cast<std::uint32_t>(std::ssize(graph.parameters) + window);
  }

  void add_condition(const RawCondition& raw) {
    const std::uint32_t tested = find_tested(raw.parameter);
    const bool tests_a_flag =
        (raw.compare == Compare::kEqual || raw.compare == Compare::kNotEqual) &&
        (raw.value == 0 || raw.value == 1);
    require(tests_a_flag || (tested < graph.parameters.size() &&
                             graph.parameters[tested].type == ParameterType::kFloat),
            &raw, fmt::format("'{0}' is not a float; test it as '{0}' or '!{0}'", raw.parameter));
    out.conditions.push_back({tested,
                              number(raw.value, "its value"),
                              known(raw.compare, Compare::kGreater, "comparison"),
                              {}});
  }

  /// A value for each joint and channel. What `parts` leave out has `unnamed`.
  [[nodiscard]] std::vector<float> spread(const std::vector<RawMaskPart>& parts,
                                          std::string_view what, float unnamed, float most) const {
    std::map<std::string_view, float> values;
    for (const RawMaskPart& part : parts) {
      const std::string_view name = joints_and_channels[find_part(part.name)];
      require(values.emplace(name, number(part.weight, what, 0, most)).second, &part,
              fmt::format("its mask names '{}' twice", name));
    }
    std::vector<float> all(parts.empty() ? 0 : joints_and_channels.size(), unnamed);
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (const auto named = values.find(joints_and_channels[index]); named != values.end()) {
        all[index] = named->second;
      } else if (index < character.joints.size() && character.joints[index].parent != kNoJoint) {
        all[index] = all[character.joints[index].parent];
      }
    }
    return all;
  }

  [[nodiscard]] std::vector<float> profile_of(const RawTransition& raw) const {
    constexpr float kAtOnce = 1e6F;
    require(raw.durations.empty() || raw.fade == Fade::kCross, &raw,
            "only a cross fade has durations for parts");
    require(raw.durations.empty() ||
                out.profiles.size() < format::kMaxProfiles * joints_and_channels.size(),
            &raw,
            fmt::format("at most {} transitions have durations for parts", format::kMaxProfiles));
    const float whole = raw.duration_seconds;
    std::vector<float> profile = spread(raw.durations, "a part's duration", whole, whole);
    for (float& factor : profile) {
      factor = factor * kAtOnce > whole ? whole / factor : kAtOnce;
    }
    return profile;
  }

  void add_transitions(const Machine& machine, std::uint32_t first) {
    const bool is_layer = machine.node == kNoIndex;
    const std::size_t end = is_layer ? out.nodes.size() : out.nodes[machine.node].end;
    std::vector<std::string_view> names(out.node_names.begin() + first,
                                        out.node_names.begin() + static_cast<std::ptrdiff_t>(end));
    for (std::string_view& name : names) {
      name.remove_prefix(machine.prefix.size());
    }
    const Index states("state", names);
    for_each("transition", *machine.transitions, [&](const RawTransition& raw) {
      const std::uint32_t from = raw.from.empty() ? kNoIndex : first + find(states, raw.from);
      const std::uint32_t to = first + find(states, raw.to);
      const auto conditions = static_cast<std::uint32_t>(out.conditions.size());
      for_each("condition", raw.when, [&](auto& each) { add_condition(each); });
      const float duration = number(raw.duration_seconds, "its duration", 0);
      out.transitions.push_back({machine.node,
                                 from,
                                 to,
                                 {conditions, static_cast<std::uint32_t>(raw.when.size())},
                                 append(profile_of(raw), out.profiles),
                                 raw.exit_time ? number(*raw.exit_time, "its exit time", 0) : -1,
                                 raw.offset ? number(*raw.offset, "its offset", 0, 1) : -1,
                                 duration,
                                 known(raw.fade, Fade::kInertial, "fade"),
                                 {}});
      out.causes.push_back(fmt::to_string(fmt::join(describe_conditions(graph, raw), " && ")));
      // A trigger may never come, so a state that waits for one can be its machine's last.
      const bool goes_on = std::ranges::none_of(raw.when, [&](const RawCondition& each) {
        return std::ranges::any_of(graph.parameters, [&](const RawParameter& own) {
          return own.name == each.parameter && own.type == ParameterType::kTrigger;
        });
      });
      for (std::uint32_t node = from;
           goes_on && !is_layer && from != kNoIndex && node < out.nodes[from].end; ++node) {
        out.nodes[node].is_final = 0;
      }
    });
  }

  /// Poses that are each measured from themselves add nothing.
  void require_a_reference(const RawLayer& raw, std::span<const format::GraphBlend> blends) const {
    const auto is_still = [&](const format::BlendPoint& point) {
      const auto moves = [](const RawJointTracks& own) {
        return varies(own.translation) || varies(own.rotation) || varies(own.scale);
      };
      return point.clip < character.clips.size() &&
             std::ranges::none_of(character.clips[point.clip].joints, moves) &&
             std::ranges::none_of(
                 character.clips[point.clip].channels, [](auto& own) { return varies(own.value); });
    };
    for (const format::GraphBlend& blend : blends) {
      require(!std::ranges::all_of(
                  std::span(out.points).subspan(blend.points.first, blend.points.count), is_still),
              &raw,
              "it blends still poses, and would add each one's difference from itself; name the "
              "neutral one as its 'reference'");
    }
  }

  void add_layer(const RawLayer& raw) {
    const bool additive = raw.mode == LayerMode::kAdditive;
    const bool has_reference = !raw.reference_clip.empty();
    require(raw.name.empty() || std::ranges::count(graph.layers, raw.name, &RawLayer::name) == 1,
            &raw.name, "another layer has the same name");
    require(!raw.states.empty(), &raw, "a layer needs at least one state");
    require(additive || !has_reference, &raw.reference_clip,
            "only an additive layer has a reference clip");
    require(has_reference || raw.reference_seconds == 0, &raw.reference_seconds,
            "a reference time needs a reference clip");
    const std::uint32_t reference = has_reference ? find(clips, raw.reference_clip) : kNoIndex;
    const auto first_node = static_cast<std::uint32_t>(out.nodes.size());
    const auto first_transition = static_cast<std::uint32_t>(out.transitions.size());
    const std::size_t first_blend = out.blends.size();
    machines_.clear();
    keys_.clear();
    add_states(raw.states, {kNoIndex, "", &raw.transitions, 0});
    // A machine comes before those inside it, and so its transitions win.
    add_transitions(machines_[0], first_node);
    for (const Machine& machine : std::span(machines_).subspan(1)) {
      const Within within(*this, "state", out.node_names[machine.node], 0);
      add_transitions(machine, machine.node + 1);
    }
    if (additive && !has_reference) {
      require_a_reference(raw, std::span(out.blends).subspan(first_blend));
    }
    out.layers.push_back(
        {{first_node, static_cast<std::uint32_t>(out.nodes.size()) - first_node},
         {first_transition, static_cast<std::uint32_t>(out.transitions.size()) - first_transition},
         append(spread(raw.mask, "a mask's weight", 0, 1), out.masks),
         additive ? number(raw.weight, "its weight") : number(raw.weight, "its weight", 0, 1),
         find_parameter(raw.weight_parameter, ParameterType::kBool),
         reference,
         number(raw.reference_seconds, "its reference time", 0,
                reference < character.clips.size() ? character.clips[reference].duration_seconds
                                                   : format::kMaxGraphNumber),
         known(raw.mode, LayerMode::kAdditive, "mode"),
         known(raw.space, LayerSpace::kModel, "space"),
         {}});
  }

  [[nodiscard]] Index parameters_and_windows() const {
    std::vector<std::string_view> names = parameters.names;
    for (const RawClip& clip : character.clips) {
      for (const RawEvent& event : clip.events) {
        if (event.end_seconds && std::ranges::count(names, event.name) == 0) {
          names.push_back(event.name);
        }
      }
    }
    return {names.size() > parameters.names.size() ? "parameter or window" : "parameter", names};
  }

  Index tested_ = parameters_and_windows();
  // Of the layer that is being resolved.
  std::vector<Machine> machines_;
  std::map<std::uint32_t, std::uint32_t> keys_;
};

}  // namespace
}  // namespace graph

std::vector<std::string> describe_conditions(const RawGraph& graph,
                                             const RawTransition& transition) {
  constexpr std::array kSigns = {"<", "<=", "==", "!=", ">=", ">"};
  std::vector<std::string> words;
  for (const auto& [name, compare, value] : transition.when) {
    const auto parameter = std::ranges::find(graph.parameters, name, &RawParameter::name);
    const bool is_float =
        parameter != graph.parameters.end() && parameter->type == ParameterType::kFloat;
    if (!is_float && (compare == Compare::kEqual || compare == Compare::kNotEqual)) {
      words.push_back(((compare == Compare::kEqual) == (value == 1) ? "" : "!") + name);
    } else {
      words.push_back(
          fmt::format("{} {} {:g}", name, kSigns[static_cast<std::size_t>(compare)], value));
    }
  }
  if (transition.exit_time) {
    words.push_back(fmt::format("after {:g}%", *transition.exit_time * 100));
  }
  return words;
}

ResolvedGraph resolve_graph(const RawGraph& graph, const RawCharacter& character) {
  return graph::Resolver(graph, character).resolve();
}

}  // namespace osteon
