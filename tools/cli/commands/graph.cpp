#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
#include "osteon/bake.hpp"

namespace osteon::cli {
namespace {

using Lines = std::vector<std::string>;

/// A Graphviz string that shows exactly these lines.
std::string label(const Lines& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    text += &line == lines.data() ? "" : "\\n";
    for (const char letter : printable(line)) {
      text += letter == '"' || letter == '\\' ? "\\" : "";
      text += letter == '&' ? "&amp;" : std::string(1, letter);
    }
  }
  return text + '"';
}

void add_product(const char* what, float factor, const std::string& parameter, Lines& lines) {
  if (!parameter.empty()) {
    lines.push_back(fmt::format("{} {:g} * {}", what, factor, parameter));
  } else if (factor != 1) {
    lines.push_back(fmt::format("{} {:g}", what, factor));
  }
}

std::string describe_parameter(const RawParameter& parameter) {
  const std::array<std::string, 3> kinds = {
      fmt::format("float, {:g} at first", parameter.initial),
      fmt::format("bool, {} at first", parameter.initial != 0), "trigger"};
  return fmt::format("{}: {}", parameter.name, kinds[static_cast<std::size_t>(parameter.type)]);
}

Lines describe_layer(const RawLayer& layer, std::size_t index) {
  Lines lines{layer.name.empty() ? fmt::format("layer {}", index) : layer.name};
  if (layer.mode == LayerMode::kAdditive) {
    lines.push_back(layer.reference_clip.empty()
                        ? "additive"
                        : fmt::format("additive against {} at {:g} s",
                                      display_name(layer.reference_clip), layer.reference_seconds));
  }
  if (layer.space == LayerSpace::kModel) {
    lines.emplace_back("in model space");
  }
  add_product("weight", layer.weight, layer.weight_parameter, lines);
  lines.reserve(lines.size() + layer.mask.size());
  for (const RawMaskPart& part : layer.mask) {
    lines.push_back(fmt::format("mask: {} {:g}", part.name, part.weight));
  }
  return lines;
}

std::string describe_node(const RawNode& node) {
  std::string text = node.kind;
  for (const RawSetting& setting : node.settings) {
    for (const std::string& name : setting.names) {
      text += ' ' + name;
    }
  }
  return text;
}

Lines describe_state(const RawState& state) {
  const RawBlendSpace& blend = state.blend;
  Lines lines{state.name};
  if (!state.node.kind.empty()) {
    lines.push_back(describe_node(state.node));
  } else if (blend.x.empty()) {
    lines.push_back(state.clip.empty() ? "(empty)" : "clip " + display_name(state.clip));
  } else {
    const bool planar = !blend.y.empty();
    constexpr std::array kSyncs = {"", " (phase sync)", " (no sync)"};
    lines.push_back(fmt::format("blend by {}{}{}{}", blend.x, planar ? ", " : "", blend.y,
                                kSyncs[static_cast<std::size_t>(blend.sync)]));
    lines.reserve(lines.size() + blend.points.size());
    for (const RawBlendPoint& point : blend.points) {
      lines.push_back(fmt::format("{} at {:g}{}", display_name(point.clip), point.x,
                                  planar ? fmt::format(", {:g}", point.y) : ""));
    }
  }
  if (state.loop != Loop::kRepeat) {
    lines.emplace_back(state.loop == Loop::kOnce ? "once" : "ping-pong");
  }
  add_product("speed", state.speed, state.speed_parameter, lines);
  return lines;
}

Lines describe_transition(const RawGraph& graph, const RawTransition& transition) {
  Lines lines = describe_conditions(graph, transition);
  if (transition.offset) {
    lines.push_back(fmt::format("from {:g}%", *transition.offset * 100));
  }
  lines.push_back(fmt::format("{:g} s{}", transition.duration_seconds,
                              transition.fade == Fade::kInertial ? ", inertial" : ""));
  return lines;
}

/// Numbers the states and machines as it goes, so names appear only in labels.
class MachineWriter {
 public:
  /// Each state's number, or for a machine its first state's.
  using Numbers = std::map<std::string, std::size_t>;

  explicit MachineWriter(const RawGraph& graph) : graph_(graph) {}

  template <class Machine>
  Numbers write(const Machine& machine, const Lines& title, std::string& dot) {
    const std::size_t index = machines_++;
    dot += fmt::format("  subgraph cluster_{0} {{\n    label={1}\n    start{0} [shape=point]\n",
                       index, label(title));
    const std::size_t first = states_;
    Numbers numbers;
    for (const RawState& state : machine.states) {
      numbers.emplace(state.name, states_);
      if (state.states.empty()) {
        dot += fmt::format("    s{} [label={}]\n", states_++, label(describe_state(state)));
        continue;
      }
      for (const auto& [name, number] : write(state, {state.name}, dot)) {
        numbers.emplace(state.name + '.' + name, number);
      }
    }
    dot += fmt::format("    start{} -> s{}\n", index, first);
    bool has_any = false;
    for (const RawTransition& each : machine.transitions) {
      const bool from_any = each.from.empty();
      if (from_any && !std::exchange(has_any, true)) {
        dot += fmt::format("    any{} [label=\"any state\", style=\"rounded,dashed\"]\n", index);
      }
      Lines lines = describe_transition(graph_, each);
      const auto source = std::ranges::find(machine.states, each.from, &RawState::name);
      if (source != machine.states.end() && !source->states.empty()) {
        lines.push_back("from all of " + each.from);
      }
      dot += fmt::format("    {}{} -> s{} [label={}]\n", from_any ? "any" : "s",
                         from_any ? index : numbers[each.from], numbers[each.to], label(lines));
    }
    dot += "  }\n";
    return numbers;
  }

 private:
  const RawGraph& graph_;
  std::size_t machines_ = 0;
  std::size_t states_ = 0;
};

std::string write_dot(const RawGraph& graph) {
  Lines parameters(graph.parameters.size());
  std::ranges::transform(graph.parameters, parameters.begin(), describe_parameter);
  for (const RawSolver& solver : graph.solvers) {
    parameters.push_back(solver.name + ": " + describe_node(solver.node));
  }
  std::string dot = fmt::format(
      "digraph {{\n  rankdir=LR\n  label={}\n  fontname=Helvetica\n"
      "  node [shape=box, style=rounded, fontname=Helvetica]\n"
      "  edge [fontname=Helvetica, fontsize=11]\n",
      label(parameters));
  MachineWriter writer(graph);
  for (std::size_t layer = 0; layer < graph.layers.size(); ++layer) {
    writer.write(graph.layers[layer], describe_layer(graph.layers[layer], layer), dot);
  }
  return dot + "}\n";
}

class GraphCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({model_argument(file_)});
  }

  void run() override {
    const Model model = load_model(file_, settings_);
    if (!model.asset.has_graph()) {
      throw Error(file_.string() + ": it has no graph; give a model one with --graph FILE");
    }
    print_result(write_dot(unbake_graph(model.asset)));
  }

 private:
  std::filesystem::path file_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace osteon::cli
