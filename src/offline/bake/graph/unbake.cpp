#include <algorithm>
#include <string>

#include "osteon/bake.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon {
namespace {

/// Turns indices back into names. The name of kNoIndex is empty, as any past the count is.
class GraphUnbaker {
 public:
  GraphUnbaker(const Asset& asset, const format::Graph& graph) : asset_(asset), graph_(graph) {}

  [[nodiscard]] RawGraph unbake() const {
    RawGraph raw{.parameters = std::vector<RawParameter>(graph_.parameters.count),
                 .layers = std::vector<RawLayer>(graph_.layers.count)};
    for (std::uint32_t index = 0; index < graph_.parameters.count; ++index) {
      const format::GraphParameter& own = graph_.parameters[index];
      raw.parameters[index] = {parameter(index), own.type, own.initial};
    }
    for (std::uint32_t index = 0; index < graph_.layers.count; ++index) {
      raw.layers[index] = layer(index);
    }
    return raw;
  }

 private:
  [[nodiscard]] std::string parameter(std::uint32_t index) const {
    return std::string(graph_.parameter_names[index]);
  }

  [[nodiscard]] std::string clip(std::uint32_t index) const {
    return std::string(index == format::kNoIndex ? "" : asset_.clip(index).name());
  }

  [[nodiscard]] RawLayer layer(std::uint32_t index) const {
    const format::GraphLayer& own = graph_.layers[index];
    RawLayer raw{.name = std::string(graph_.layer_names[index]),
                 .mode = own.mode,
                 .space = own.space,
                 .weight = own.weight,
                 .weight_parameter = parameter(own.weight_parameter),
                 .mask = mask(own.mask.of(graph_.masks)),
                 .reference_clip = clip(own.reference_clip),
                 .reference_seconds = own.reference_seconds,
                 .states = std::vector<RawState>(own.states.count),
                 .transitions = std::vector<RawTransition>(own.transitions.count)};
    for (std::uint32_t each = 0; each < own.states.count; ++each) {
      raw.states[each] = state(own.states.first + each);
    }
    std::ranges::transform(own.transitions.of(graph_.transitions), raw.transitions.begin(),
                           [&](const auto& each) { return transition(each, raw.states); });
    return raw;
  }

  /// Each joint whose factor is not its parent's, and each channel that is let through.
  [[nodiscard]] std::vector<RawMaskPart> mask(std::span<const float> factors) const {
    const Skeleton skeleton = asset_.skeleton();
    std::vector<RawMaskPart> parts;
    for (std::uint32_t index = 0; index < factors.size(); ++index) {
      const bool is_joint = index < skeleton.joint_count();
      const JointIndex parent = is_joint ? skeleton.parents()[index] : kNoJoint;
      if (factors[index] != (parent == kNoJoint ? 0 : factors[parent])) {
        const auto channel = static_cast<ChannelIndex>(index - skeleton.joint_count());
        parts.push_back({std::string(is_joint ? skeleton.joint_name(static_cast<JointIndex>(index))
                                              : skeleton.channel_name(channel)),
                         factors[index]});
      }
    }
    if (parts.empty() && !factors.empty()) {  // With no part, it would let everything through.
      parts.push_back({std::string(skeleton.joint_name(0)), 0});
    }
    return parts;
  }

  [[nodiscard]] RawState state(std::uint32_t index) const {
    const format::GraphState& own = graph_.states[index];
    const std::span<const format::BlendPoint> points = own.points.of(graph_.points);
    RawState raw{.name = std::string(graph_.state_names[index]),
                 .loop = own.loop,
                 .speed = own.speed,
                 .speed_parameter = parameter(own.speed_parameter)};
    if (own.x_parameter == format::kNoIndex) {
      raw.clip = clip(points.empty() ? format::kNoIndex : points[0].clip);
      return raw;
    }
    raw.blend = {parameter(own.x_parameter), parameter(own.y_parameter),
                 std::vector<RawBlendPoint>(points.size()), own.sync};
    std::ranges::transform(points, raw.blend.points.begin(), [this](const auto& point) {
      return RawBlendPoint{clip(point.clip), point.x, point.y};
    });
    return raw;
  }

  [[nodiscard]] RawTransition transition(const format::GraphTransition& own,
                                         std::span<const RawState> states) const {
    RawTransition raw{.from = own.from == format::kNoIndex ? "" : states[own.from].name,
                      .to = states[own.to].name,
                      .when = std::vector<RawCondition>(own.conditions.count),
                      .duration_seconds = own.duration_seconds,
                      .fade = own.fade};
    if (own.exit_time >= 0) {
      raw.exit_time = own.exit_time;
    }
    std::ranges::transform(
        own.conditions.of(graph_.conditions), raw.when.begin(), [this](const auto& each) {
          return RawCondition{parameter(each.parameter), each.compare, each.value};
        });
    return raw;
  }

  const Asset& asset_;
  const format::Graph& graph_;
};

}  // namespace

RawGraph unbake_graph(const Asset& asset) {
  const format::Graph* graph = Access::graph(asset);
  return graph == nullptr ? RawGraph{} : GraphUnbaker(asset, *graph).unbake();
}

}  // namespace osteon
