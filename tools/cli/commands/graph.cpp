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

Lines describe_state(const RawState& state) {
  const RawBlendSpace& blend = state.blend;
  Lines lines{state.name};
  if (blend.x.empty()) {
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

std::string describe_condition(const RawGraph& graph, const RawCondition& condition) {
  const auto& [name, compare, value] = condition;
  const auto parameter = std::ranges::find(graph.parameters, name, &RawParameter::name);
  const bool is_equality = compare == Compare::kEqual || compare == Compare::kNotEqual;
  if (parameter->type != ParameterType::kFloat && is_equality) {
    const bool wants_set = (compare == Compare::kEqual) == (value == 1);
    return fmt::format("{}{}", wants_set ? "" : "!", name);
  }
  constexpr std::array kSigns = {"<", "<=", "==", "!=", ">=", ">"};
  return fmt::format("{} {} {:g}", name, kSigns[static_cast<std::size_t>(compare)], value);
}

Lines describe_transition(const RawGraph& graph, const RawTransition& transition) {
  Lines lines;
  lines.reserve(transition.when.size() + 2);
  for (const RawCondition& condition : transition.when) {
    lines.push_back(describe_condition(graph, condition));
  }
  if (transition.exit_time) {
    lines.push_back(fmt::format("after {:g}%", *transition.exit_time * 100));
  }
  lines.push_back(fmt::format("{:g} s{}", transition.duration_seconds,
                              transition.fade == Fade::kInertial ? ", inertial" : ""));
  return lines;
}

/// States are numbered from `first`, so names appear only in labels.
std::string write_layer(const RawGraph& graph, std::size_t index, std::size_t first) {
  const RawLayer& layer = graph.layers[index];
  std::string dot =
      fmt::format("  subgraph cluster_{0} {{\n    label={1}\n    start{0} [shape=point]\n", index,
                  label(describe_layer(layer, index)));
  std::map<std::string, std::size_t> numbers;
  for (std::size_t state = 0; state < layer.states.size(); ++state) {
    numbers.emplace(layer.states[state].name, first + state);
    dot += fmt::format("    s{} [label={}]\n", first + state,
                       label(describe_state(layer.states[state])));
  }
  dot += fmt::format("    start{} -> s{}\n", index, first);
  bool has_any = false;
  for (const RawTransition& each : layer.transitions) {
    const bool from_any = each.from.empty();
    if (from_any && !std::exchange(has_any, true)) {
      dot += fmt::format("    any{} [label=\"any state\", style=\"rounded,dashed\"]\n", index);
    }
    dot += fmt::format("    {}{} -> s{} [label={}]\n", from_any ? "any" : "s",
                       from_any ? index : numbers.at(each.from), numbers.at(each.to),
                       label(describe_transition(graph, each)));
  }
  return dot + "  }\n";
}

std::string write_dot(const RawGraph& graph) {
  Lines parameters(graph.parameters.size());
  std::ranges::transform(graph.parameters, parameters.begin(), describe_parameter);
  std::string dot = fmt::format(
      "digraph {{\n  rankdir=LR\n  label={}\n  fontname=Helvetica\n"
      "  node [shape=box, style=rounded, fontname=Helvetica]\n"
      "  edge [fontname=Helvetica, fontsize=11]\n",
      label(parameters));
  std::size_t states = 0;
  for (std::size_t layer = 0; layer < graph.layers.size(); ++layer) {
    dot += write_layer(graph, layer, states);
    states += graph.layers[layer].states.size();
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
