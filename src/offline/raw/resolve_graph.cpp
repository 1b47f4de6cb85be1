#include "offline/raw/resolve_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "offline/raw/hint.hpp"
#include "offline/raw/names.hpp"
#include "osteon/playback.hpp"

namespace osteon {
namespace {

using format::kNoIndex;

constexpr std::size_t kMaxBlendPoints = 128;

/// The names of one kind of item.
struct Index {
  template <class Item>
  Index(std::string_view item_kind, const std::vector<Item>& items)
      : kind(item_kind), names(names_of(items)) {
    for (std::uint32_t index = 0; index < names.size(); ++index) {
      first.emplace(names[index], index);
    }
  }

  std::string_view kind;
  std::vector<std::string_view> names;
  std::map<std::string_view, std::uint32_t> first;
};

class GraphResolver {
 public:
  GraphResolver(const RawGraph& graph, const RawCharacter& character)
      : graph_(graph),
        character_(character),
        clip_names_("clip", character.clips),
        parameter_names_("parameter", graph.parameters),
        mask_names_(names_of(character.joints)) {
    std::ranges::copy(names_of(character.channels), std::back_inserter(mask_names_));
  }

  ResolvedGraph resolve() && {
    require(!graph_.layers.empty() && graph_.layers.size() <= format::kMaxLayers, &graph_.layers,
            fmt::format("a graph needs from 1 to {} layers", format::kMaxLayers));
    require_distinct(parameter_names_, graph_.parameters);
    out_.parameters =
        resolve_each("parameter", graph_.parameters, &GraphResolver::resolve_parameter);
    out_.layers = resolve_each("layer", graph_.layers, &GraphResolver::resolve_layer);
    return std::move(out_);
  }

 private:
  void require(bool condition, const void* culprit, std::string_view cause) const {
    if (!condition) {
      throw GraphError(culprit, context_ + std::string(cause));
    }
  }

  /// Adds each item's name, or else its index, to the context that errors give.
  template <class Raw, class Resolved>
  std::vector<Resolved> resolve_each(std::string_view kind, const std::vector<Raw>& items,
                                     Resolved (GraphResolver::*resolve_one)(const Raw&)) {
    const std::string outer = context_;
    std::vector<Resolved> resolved;
    resolved.reserve(items.size());
    for (const Raw& item : items) {
      context_ = fmt::format("{}{} {}: ", outer, kind, resolved.size());
      if constexpr (requires { item.name; }) {
        if (!item.name.empty()) {
          context_ = fmt::format("{}{} '{}': ", outer, kind, item.name);
        }
      }
      resolved.push_back((this->*resolve_one)(item));
    }
    context_ = outer;
    return resolved;
  }

  template <class Item>
  void require_distinct(const Index& index, const std::vector<Item>& items) const {
    for (std::size_t item = 0; item < items.size(); ++item) {
      const std::string& name = items[item].name;
      require(!name.empty(), &name, fmt::format("{} {} needs a name", index.kind, item));
      require(index.first.at(name) == item, &name,
              fmt::format("two {}s are named '{}'", index.kind, name));
    }
  }

  [[nodiscard]] std::uint32_t find(const Index& index, const std::string& name) const {
    const auto found = index.first.find(name);
    if (found == index.first.end()) {
      throw GraphError(&name, context_ + unknown_name(index.kind, name, index.names));
    }
    return found->second;
  }

  /// The whole name of the joint or channel that a mask means.
  [[nodiscard]] std::string_view find_masked(const std::string& name) const {
    try {
      return mask_names_[require_name("joint or channel", name, mask_names_)];
    } catch (const Error& error) {
      throw GraphError(&name, context_ + error.what());
    }
  }

  /// Where no clip has foot markers, they all share a phase.
  [[nodiscard]] Sync sync_of(const RawBlendSpace& space) const {
    const bool has_markers = std::ranges::any_of(space.points, [this](const auto& point) {
      return !character_.clips[find(clip_names_, point.clip)].foot_markers.empty();
    });
    const Sync sync = known(space.sync, Sync::kOff, "sync mode");
    return sync == Sync::kMarkers && !has_markers ? Sync::kPhase : sync;
  }

  /// kNoIndex for no name.
  [[nodiscard]] std::uint32_t find_parameter(const std::string& name, ParameterType last) const {
    if (name.empty()) {
      return kNoIndex;
    }
    const std::uint32_t index = find(parameter_names_, name);
    require(graph_.parameters[index].type <= last, &name,
            fmt::format("parameter '{}' must be a float{} to be used here", name,
                        last == ParameterType::kBool ? " or a bool" : ""));
    return index;
  }

  float number(const float& value, std::string_view what, float least = -format::kMaxGraphNumber,
               float most = format::kMaxGraphNumber) const {
    require(value >= least && value <= most, &value,
            fmt::format("{} must be from {:g} to {:g}, not {:g}", what, least, most, value));
    return value;
  }

  template <class Enum>
  Enum known(const Enum& value, Enum last, std::string_view what) const {
    require(value <= last, &value, fmt::format("its {} is unknown", what));
    return value;
  }

  format::GraphParameter resolve_parameter(const RawParameter& raw) {
    require(raw.type == ParameterType::kFloat || raw.initial == 0 || raw.initial == 1, &raw.initial,
            "a bool or trigger starts as 0 or 1");
    return {number(raw.initial, "its value"), known(raw.type, ParameterType::kTrigger, "type"), {}};
  }

  std::vector<format::BlendPoint> resolve_points(const RawState& state) const {
    const RawBlendSpace& blend = state.blend;
    if (blend.points.empty() && blend.x.empty() && blend.y.empty()) {
      if (state.clip.empty()) {
        return {};
      }
      return {{find(clip_names_, state.clip), 0, 0}};
    }
    require(state.clip.empty(), &state.clip, "a state holds a clip or a blend space, not both");
    require(!blend.x.empty(), &state, "a blend space needs a parameter to blend by");
    require(blend.x != blend.y, &blend.y, "a blend space's two parameters must differ");
    require(!blend.points.empty() && blend.points.size() <= kMaxBlendPoints, &state,
            fmt::format("a blend space needs from 1 to {} clips", kMaxBlendPoints));
    std::vector<format::BlendPoint> points;
    points.reserve(blend.points.size());
    for (const RawBlendPoint& point : blend.points) {
      require(point.y == 0 || !blend.y.empty(), &point.y,
              fmt::format("clip '{}' has a y, but there is no second parameter", point.clip));
      points.push_back({find(clip_names_, point.clip), number(point.x, "a clip's position"),
                        number(point.y, "a clip's position")});
      const auto twin = std::ranges::find_if(blend.points, [&](const RawBlendPoint& other) {
        return other.x == point.x && other.y == point.y;
      });
      require(&*twin == &point, &point,
              fmt::format("clips '{}' and '{}' are at the same position", twin->clip, point.clip));
    }
    return points;
  }

  format::GraphState resolve_state(const RawState& raw) {
    return {append(resolve_points(raw), out_.points),
            {},
            {},
            find_parameter(raw.blend.x, ParameterType::kFloat),
            find_parameter(raw.blend.y, ParameterType::kFloat),
            find_parameter(raw.speed_parameter, ParameterType::kFloat),
            number(raw.speed, "its speed"),
            known(raw.loop, Loop::kPingPong, "loop mode"),
            sync_of(raw.blend),
            {}};
  }

  format::GraphCondition resolve_condition(const RawCondition& raw) {
    const std::uint32_t parameter = find(parameter_names_, raw.parameter);
    const bool tests_a_flag =
        (raw.compare == Compare::kEqual || raw.compare == Compare::kNotEqual) &&
        (raw.value == 0 || raw.value == 1);
    require(tests_a_flag || graph_.parameters[parameter].type == ParameterType::kFloat, &raw,
            fmt::format("'{0}' is not a float; test it as '{0}' or '!{0}'", raw.parameter));
    return {parameter,
            number(raw.value, "its value"),
            known(raw.compare, Compare::kGreater, "comparison"),
            {}};
  }

  format::GraphTransition resolve_transition(const RawTransition& raw) {
    return {raw.from.empty() ? kNoIndex : find(state_names_, raw.from),
            find(state_names_, raw.to),
            append(resolve_each("condition", raw.when, &GraphResolver::resolve_condition),
                   out_.conditions),
            raw.exit_time ? number(*raw.exit_time, "its exit time", 0) : -1,
            number(raw.duration_seconds, "its duration", 0),
            known(raw.fade, Fade::kInertial, "fade"),
            {}};
  }

  [[nodiscard]] std::vector<float> resolve_mask(const std::vector<RawMaskPart>& parts) const {
    if (parts.empty()) {
      return {};
    }
    const std::size_t joint_count = character_.joints.size();
    std::map<std::string_view, float> weights;
    for (const RawMaskPart& part : parts) {
      const std::string_view name = find_masked(part.name);
      require(weights.emplace(name, number(part.weight, "a mask's weight", 0, 1)).second, &part,
              fmt::format("its mask names '{}' twice", name));
    }
    std::vector<float> mask(mask_names_.size());
    for (std::size_t index = 0; index < mask.size(); ++index) {
      if (const auto named = weights.find(mask_names_[index]); named != weights.end()) {
        mask[index] = named->second;
      } else if (index < joint_count && character_.joints[index].parent != kNoJoint) {
        mask[index] = mask[character_.joints[index].parent];
      }
    }
    return mask;
  }

  format::GraphLayer resolve_layer(const RawLayer& raw) {
    const bool additive = raw.mode == LayerMode::kAdditive;
    const bool has_reference = !raw.reference_clip.empty();
    require(raw.name.empty() || std::ranges::count(graph_.layers, raw.name, &RawLayer::name) == 1,
            &raw.name, "another layer has the same name");
    require(!raw.states.empty(), &raw, "a layer needs at least one state");
    require(additive || !has_reference, &raw.reference_clip,
            "only an additive layer has a reference clip");
    require(has_reference || raw.reference_seconds == 0, &raw.reference_seconds,
            "a reference time needs a reference clip");
    const std::uint32_t reference =
        has_reference ? find(clip_names_, raw.reference_clip) : kNoIndex;
    state_names_ = Index("state", raw.states);
    require_distinct(state_names_, raw.states);
    return {append(resolve_each("state", raw.states, &GraphResolver::resolve_state), out_.states),
            append(resolve_each("transition", raw.transitions, &GraphResolver::resolve_transition),
                   out_.transitions),
            append(resolve_mask(raw.mask), out_.masks),
            additive ? number(raw.weight, "its weight") : number(raw.weight, "its weight", 0, 1),
            find_parameter(raw.weight_parameter, ParameterType::kBool),
            reference,
            number(raw.reference_seconds, "its reference time", 0,
                   has_reference ? character_.clips[reference].duration_seconds : 0),
            known(raw.mode, LayerMode::kAdditive, "mode"),
            known(raw.space, LayerSpace::kModel, "space"),
            {}};
  }

  const RawGraph& graph_;
  const RawCharacter& character_;
  Index clip_names_;
  Index parameter_names_;
  std::vector<std::string_view> mask_names_;             ///< Joints, then channels.
  Index state_names_{"state", std::vector<RawState>()};  ///< Those of the layer being resolved.
  std::string context_;
  ResolvedGraph out_;
};

}  // namespace

ResolvedGraph resolve_graph(const RawGraph& graph, const RawCharacter& character) {
  return GraphResolver(graph, character).resolve();
}

}  // namespace osteon
