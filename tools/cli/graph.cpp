#include <fmt/core.h>

#include <array>

#include "command.hpp"
#include "console.hpp"
#include "model.hpp"
#include "osteon/playback.hpp"
#include "runtime/graph_format.hpp"
#include "text.hpp"

namespace osteon::cli {
namespace {

using format::kNoIndex;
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

/// Nodes are numbered, so names appear only in labels.
class DotWriter {
 public:
  DotWriter(const Asset& asset, const format::Graph& graph) : asset_(asset), graph_(graph) {}

  [[nodiscard]] std::string write() const {
    std::string dot = fmt::format(
        "digraph {{\n  rankdir=LR\n  label={}\n  fontname=Helvetica\n"
        "  node [shape=box, style=rounded, fontname=Helvetica]\n"
        "  edge [fontname=Helvetica, fontsize=11]\n",
        label(describe_parameters()));
    for (std::uint32_t layer = 0; layer < graph_.layers.count; ++layer) {
      dot += write_layer(layer);
    }
    return dot + "}\n";
  }

 private:
  [[nodiscard]] std::string write_layer(std::uint32_t index) const {
    const format::GraphLayer& layer = graph_.layers[index];
    const std::uint32_t first = layer.states.first;
    std::string dot =
        fmt::format("  subgraph cluster_{0} {{\n    label={1}\n    start{0} [shape=point]\n", index,
                    label(describe_layer(index)));
    for (std::uint32_t state = first; state < first + layer.states.count; ++state) {
      dot += fmt::format("    s{} [label={}]\n", state, label(describe_state(state)));
    }
    dot += fmt::format("    start{} -> s{}\n", index, first);
    bool has_any = false;
    for (const format::GraphTransition& each : layer.transitions.of(graph_.transitions)) {
      const bool from_any = each.from == kNoIndex;
      if (from_any && !std::exchange(has_any, true)) {
        dot += fmt::format("    any{} [label=\"any state\", style=\"rounded,dashed\"]\n", index);
      }
      dot +=
          fmt::format("    {}{} -> s{} [label={}]\n", from_any ? "any" : "s",
                      from_any ? index : first + each.from, first + each.to, label(describe(each)));
    }
    return dot + "  }\n";
  }

  [[nodiscard]] Lines describe_parameters() const {
    Lines lines(graph_.parameters.count);
    for (std::uint32_t index = 0; index < lines.size(); ++index) {
      const format::GraphParameter& parameter = graph_.parameters[index];
      const std::array<std::string, 3> kinds = {
          fmt::format("float, {:g} at first", parameter.initial),
          fmt::format("bool, {} at first", parameter.initial != 0), "trigger"};
      lines[index] = fmt::format("{}: {}", graph_.parameter_names[index],
                                 kinds[static_cast<std::size_t>(parameter.type)]);
    }
    return lines;
  }

  [[nodiscard]] Lines describe_layer(std::uint32_t index) const {
    const format::GraphLayer& layer = graph_.layers[index];
    const std::string_view name = graph_.layer_names[index];
    Lines lines{name.empty() ? fmt::format("layer {}", index) : std::string(name)};
    if (layer.mode == LayerMode::kAdditive) {
      lines.push_back(layer.reference_clip == kNoIndex
                          ? "additive"
                          : fmt::format("additive against {} at {:g} s",
                                        clip_name(layer.reference_clip), layer.reference_seconds));
    }
    if (layer.space == LayerSpace::kModel) {
      lines.emplace_back("in model space");
    }
    add_product("weight", layer.weight, layer.weight_parameter, lines);
    add_mask(layer.mask.of(graph_.masks), lines);
    return lines;
  }

  /// Names each joint whose factor is not its parent's, and each channel that is let through.
  void add_mask(std::span<const float> mask, Lines& lines) const {
    const Skeleton skeleton = asset_.skeleton();
    for (std::uint32_t index = 0; index < mask.size(); ++index) {
      const bool is_joint = index < skeleton.joint_count();
      const JointIndex parent = is_joint ? skeleton.parents()[index] : kNoJoint;
      if (mask[index] != (parent == kNoJoint ? 0 : mask[parent])) {
        const auto channel = static_cast<ChannelIndex>(index - skeleton.joint_count());
        lines.push_back(fmt::format("mask: {} {:g}",
                                    is_joint ? skeleton.joint_name(static_cast<JointIndex>(index))
                                             : skeleton.channel_name(channel),
                                    mask[index]));
      }
    }
  }

  [[nodiscard]] Lines describe_state(std::uint32_t index) const {
    const format::GraphState& state = graph_.states[index];
    const std::span<const format::BlendPoint> points = state.points.of(graph_.points);
    Lines lines{std::string(graph_.state_names[index])};
    if (state.x_parameter == kNoIndex) {
      lines.push_back(points.empty() ? "(empty)" : "clip " + clip_name(points[0].clip));
    } else {
      const bool planar = state.y_parameter != kNoIndex;
      constexpr std::array kSyncs = {"", " (phase sync)", " (no sync)"};
      lines.push_back(fmt::format("blend by {}{}{}{}", graph_.parameter_names[state.x_parameter],
                                  planar ? ", " : "", graph_.parameter_names[state.y_parameter],
                                  kSyncs[static_cast<std::size_t>(state.sync)]));
      lines.reserve(lines.size() + points.size());
      for (const format::BlendPoint& point : points) {
        lines.push_back(fmt::format("{} at {:g}{}", clip_name(point.clip), point.x,
                                    planar ? fmt::format(", {:g}", point.y) : ""));
      }
    }
    if (state.loop != Loop::kRepeat) {
      lines.emplace_back(state.loop == Loop::kOnce ? "once" : "ping-pong");
    }
    add_product("speed", state.speed, state.speed_parameter, lines);
    return lines;
  }

  [[nodiscard]] Lines describe(const format::GraphTransition& transition) const {
    Lines lines;
    lines.reserve(transition.conditions.count + 2);
    for (const format::GraphCondition& condition : transition.conditions.of(graph_.conditions)) {
      lines.push_back(describe(condition));
    }
    if (transition.exit_time >= 0) {
      lines.push_back(fmt::format("after {:g}%", transition.exit_time * 100));
    }
    lines.push_back(fmt::format("{:g} s{}", transition.duration_seconds,
                                transition.fade == Fade::kInertial ? ", inertial" : ""));
    return lines;
  }

  [[nodiscard]] std::string describe(const format::GraphCondition& condition) const {
    const std::string_view name = graph_.parameter_names[condition.parameter];
    if (graph_.parameters[condition.parameter].type != ParameterType::kFloat) {
      return fmt::format("{}{}", holds(condition, 1) ? "" : "!", name);
    }
    constexpr std::array kSigns = {"<", "<=", "==", "!=", ">=", ">"};
    return fmt::format("{} {} {:g}", name, kSigns[static_cast<std::size_t>(condition.compare)],
                       condition.value);
  }

  void add_product(const char* what, float factor, std::uint32_t parameter, Lines& lines) const {
    if (parameter != kNoIndex) {
      lines.push_back(fmt::format("{} {:g} * {}", what, factor, graph_.parameter_names[parameter]));
    } else if (factor != 1) {
      lines.push_back(fmt::format("{} {:g}", what, factor));
    }
  }

  [[nodiscard]] std::string clip_name(std::uint32_t clip) const {
    return display_name(asset_.clip(clip).name());
  }

  const Asset& asset_;
  const format::Graph& graph_;
};

class GraphCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({model_argument(file_)});
  }

  void run() override {
    const Model model = load_model(file_, settings_);
    const format::Graph* const graph = model.asset.graph();
    if (graph == nullptr) {
      throw Error(file_.string() + ": it has no graph; give a model one with --graph FILE");
    }
    print_result(DotWriter(model.asset, *graph).write());
  }

 private:
  std::filesystem::path file_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace osteon::cli
