#include <algorithm>
#include <string>

#include "osteon/bake.hpp"
#include "runtime/format/graph_v1.hpp"

namespace osteon {
namespace {

using format::kNoIndex;
using format::NodeKind;

/// Turns indices back into names. The name of kNoIndex is empty, as any past the count is.
class GraphUnbaker {
 public:
  GraphUnbaker(const Asset& asset, const format::Graph& graph)
      : asset_(asset), skeleton_(asset.skeleton()), graph_(graph) {}

  [[nodiscard]] RawGraph unbake() const {
    RawGraph raw;
    for (std::uint32_t index = 0; index < graph_.parameters.count; ++index) {
      const format::GraphParameter& own = graph_.parameters[index];
      const bool is_trigger = own.type == ParameterType::kTrigger;
      raw.parameters.push_back({parameter(index), own.type, own.initial,
                                is_trigger ? 0 : own.seconds, is_trigger ? own.seconds : 0});
    }
    for (std::uint32_t index = 0; index < graph_.layers.count; ++index) {
      raw.layers.push_back(layer(index));
    }
    for (std::uint32_t index = graph_.first_solver(); index < graph_.nodes.count; ++index) {
      raw.solvers.push_back({std::string(graph_.node_names[index]), node(graph_.nodes[index])});
    }
    for (std::uint32_t index = 0; index < graph_.later_clips.ends.count; ++index) {
      raw.later_clips.emplace_back(graph_.later_clips[index]);
    }
    return raw;
  }

 private:
  [[nodiscard]] std::string parameter(std::uint32_t index) const {
    const std::uint32_t count = graph_.parameters.count;
    return std::string(index < count ? graph_.parameter_names[index]
                                     : graph_.window_names[index - count]);
  }

  [[nodiscard]] std::string clip(std::uint32_t slot) const {
    const std::uint32_t count = asset_.clip_count();
    return std::string(slot < count ? asset_.clip(slot).name() : graph_.later_clips[slot - count]);
  }

  /// Past the joints, a channel's.
  [[nodiscard]] std::string joint(std::uint32_t index) const {
    const std::uint32_t count = skeleton_.joint_count();
    return std::string(index < count
                           ? skeleton_.joint_name(static_cast<JointIndex>(index))
                           : skeleton_.channel_name(static_cast<ChannelIndex>(index - count)));
  }

  /// As it is called inside `machine`.
  [[nodiscard]] std::string state_name(std::uint32_t index, std::uint32_t machine) const {
    const std::string_view whole = graph_.node_names[index];
    const std::size_t prefix = machine == kNoIndex ? 0 : graph_.node_names[machine].size() + 1;
    return std::string(whole.substr(std::min(prefix, whole.size())));
  }

  [[nodiscard]] RawLayer layer(std::uint32_t index) const {
    const format::GraphLayer& own = graph_.layers[index];
    RawLayer raw{.name = std::string(graph_.layer_names[index]),
                 .mode = own.mode,
                 .space = own.space,
                 .weight = own.weight,
                 .weight_parameter = parameter(own.weight_parameter),
                 .mask = parts(own.mask.of(graph_.masks), 0),
                 .reference_clip = clip(own.reference_clip),
                 .reference_seconds = own.reference_seconds};
    if (raw.mask.empty() && own.mask.count > 0) {  // With no part, it would let everything through.
      raw.mask.push_back({joint(0), 0});
    }
    fill_machine(own, kNoIndex, raw);
    return raw;
  }

  template <class Machine>
  void fill_machine(const format::GraphLayer& layer, std::uint32_t machine, Machine& raw) const {
    const bool is_layer = machine == kNoIndex;
    const std::uint32_t end =
        is_layer ? layer.nodes.first + layer.nodes.count : graph_.nodes[machine].end;
    for (std::uint32_t index = is_layer ? layer.nodes.first : machine + 1; index < end;
         index = graph_.nodes[index].end) {
      raw.states.push_back(state(index, machine));
      if (graph_.nodes[index].kind == NodeKind::kMachine) {
        fill_machine(layer, index, raw.states.back());
      }
    }
    for (const format::GraphTransition& own : layer.transitions.of(graph_.transitions)) {
      if (own.machine == machine) {
        raw.transitions.push_back(transition(own));
      }
    }
  }

  /// Each joint whose value is not its parent's, and each channel whose value is not `unnamed`.
  [[nodiscard]] std::vector<RawMaskPart> parts(std::span<const float> values, float unnamed) const {
    std::vector<RawMaskPart> named;
    for (std::uint32_t index = 0; index < values.size(); ++index) {
      const JointIndex parent =
          index < skeleton_.joint_count() ? skeleton_.parents()[index] : kNoJoint;
      if (values[index] != (parent == kNoJoint ? unnamed : values[parent])) {
        named.push_back({joint(index), values[index]});
      }
    }
    return named;
  }

  [[nodiscard]] RawState state(std::uint32_t index, std::uint32_t machine) const {
    const format::GraphNode& own = graph_.nodes[index];
    RawState raw{.name = state_name(index, machine),
                 .clip = own.kind == NodeKind::kClip ? clip(own.data) : "",
                 .loop = own.loop,
                 .speed = own.speed,
                 .speed_parameter = parameter(own.speed_parameter),
                 .owns_root_motion = own.owns_root_motion != 0,
                 .node = node(own)};
    if (own.kind == NodeKind::kBlend) {
      const format::GraphBlend& blend = graph_.blends[own.data];
      raw.blend = {parameter(blend.x_parameter),
                   parameter(blend.y_parameter),
                   {},
                   blend.sync,
                   blend.pace == format::Pace::kBeyond};
      for (const format::BlendPoint& point : blend.points.of(graph_.points)) {
        raw.blend.points.push_back({clip(point.clip), point.x, point.y});
      }
    }
    return raw;
  }

  [[nodiscard]] std::string list_item(format::Field type, std::size_t place,
                                      std::uint32_t index) const {
    using enum format::Field;
    if (type == kJoints) {
      return joint(index);
    }
    return type == kClips || (type == kTags && place % 2 == 1) ? clip(index) : parameter(index);
  }

  /// It has no key if it was left out.
  [[nodiscard]] RawSetting setting(const format::GraphNode& own,
                                   const format::FieldInfo& field) const {
    using format::Field;
    const auto read = [&]<class T>(const T& /*type*/) {
      return graph_.settings_of<T>(own, field.offset);
    };
    const std::uint32_t index = read(kNoIndex);
    RawSetting raw{std::string(field.key)};
    switch (field.type) {
      case Field::kJoint:
      case Field::kOptionalJoint:
        return index == kNoIndex ? RawSetting{} : RawSetting{raw.key, {joint(index)}};
      case Field::kChain:
      case Field::kLimbs:
        for (const JointIndex each : read(format::Range<JointIndex>{}).of(graph_.joint_lists)) {
          raw.names.push_back(joint(each));
        }
        break;
      case Field::kClips:
      case Field::kParameters:
      case Field::kJoints:
      case Field::kTags:
        for (const std::uint32_t each : read(format::Range<std::uint32_t>{}).of(graph_.settings)) {
          raw.names.push_back(list_item(field.type, raw.names.size(), each));
        }
        return raw.names.empty() ? RawSetting{} : raw;
      case Field::kClip:
      case Field::kParameter:
        raw.names = {field.type == Field::kClip ? clip(index) : parameter(index)};
        break;
      case Field::kNumber:
        raw.numbers = {read(0.0F)};
        break;
      case Field::kVector: {
        const auto [x, y, z] = read(Vec3{});
        raw.numbers = {x, y, z};
        break;
      }
      case Field::kColliders:
        for (const std::uint32_t solver :
             read(format::Range<std::uint32_t>{}).of(graph_.settings)) {
          raw.names.emplace_back(graph_.node_names[graph_.first_solver() + solver]);
        }
        return raw.names.empty() ? RawSetting{} : raw;
      case Field::kWeight: {
        const auto [factor, by, channel] = read(format::NodeWeight{});
        raw.numbers = {factor};
        if (by != kNoIndex || channel != kNoIndex) {
          raw.names = {by != kNoIndex ? parameter(by) : joint(skeleton_.joint_count() + channel)};
        }
        break;
      }
    }
    return raw;
  }

  [[nodiscard]] RawNode node(const format::GraphNode& own) const {
    const format::KindInfo* kind = format::info_of(own.kind);
    if (kind == nullptr) {
      return {};
    }
    RawNode raw{std::string(kind->name)};
    for (const format::FieldInfo& field : kind->fields) {
      if (RawSetting each = setting(own, field); !each.key.empty()) {
        raw.settings.push_back(std::move(each));
      }
    }
    return raw;
  }

  [[nodiscard]] RawTransition transition(const format::GraphTransition& own) const {
    const auto given = [](float value) { return value >= 0 ? std::optional(value) : std::nullopt; };
    RawTransition raw{.from = state_name(own.from, own.machine),
                      .to = state_name(own.to, own.machine),
                      .exit_time = given(own.exit_time),
                      .duration_seconds = own.duration_seconds,
                      .fade = own.fade,
                      .offset = given(own.offset),
                      .durations = parts(own.profile.of(graph_.profiles), 1)};
    for (RawMaskPart& part : raw.durations) {
      part.weight = own.duration_seconds / part.weight;
    }
    for (const format::GraphCondition& each : own.conditions.of(graph_.conditions)) {
      raw.when.push_back({parameter(each.parameter), each.compare, each.value});
    }
    return raw;
  }

  const Asset& asset_;
  Skeleton skeleton_;
  const format::Graph& graph_;
};

}  // namespace

RawGraph unbake_graph(const Asset& asset) {
  std::vector<std::byte> translation(format::translation_bytes(asset));
  return GraphUnbaker(asset, format::current_graph(asset, translation)).unbake();
}

}  // namespace osteon
