// The public calls: each checks its arguments and hands over to the Core.
#include "osteon/animator.hpp"

#include <algorithm>
#include <cmath>

#include "animator/core.hpp"
#include "runtime/core/access.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {
namespace {

using animation::Core;
using animation::kNoIndex;
using animation::Source;
using animation::Track;

constexpr Status kNoLayer = {Code::kInvalidArgument, "there is no layer with that index"};
constexpr Status kNoParameter = {Code::kInvalidArgument, "there is no parameter with that index"};
constexpr Status kBadSpeed = {Code::kInvalidArgument, "a speed is not finite"};
constexpr Status kBadStep = {Code::kInvalidArgument,
                             "a step is negative or not finite; to go back, set a speed"};

bool is_duration(float seconds) noexcept { return seconds >= 0 && std::isfinite(seconds); }

Status start(const Track& track, const PlayOptions& options, Core& core) noexcept {
  if (options.layer >= core.layers.size()) {
    return kNoLayer;
  }
  if (!is_duration(options.fade_seconds)) {
    return {Code::kInvalidArgument, "a fade's length is negative or not finite"};
  }
  if (!std::isfinite(options.speed)) {
    return kBadSpeed;
  }
  if (options.loop.value_or(Loop::kOnce) > Loop::kPingPong) {
    return {Code::kInvalidArgument, "there is no such way to loop"};
  }
  core.start(track, options);
  core.list_ops();
  return {};
}

/// A track of the first clip that `matches`.
std::optional<Track> clip_track(const Core& core, const auto& matches) noexcept {
  for (std::uint32_t index = 0, count = core.clip_count(); index < count; ++index) {
    if (matches(core.clip(index))) {
      Track track{.coverage = 1, .source = Source::kClip, .part_count = 1};
      track.part_slots[0] = {index, 1};
      return track;
    }
  }
  return std::nullopt;
}

}  // namespace

Status Animator::play(std::string_view name, const PlayOptions& options) noexcept {
  if (options.layer >= layer_count()) {
    return kNoLayer;
  }
  if (const format::GraphLayer* machine = core_->setups[options.layer].graph) {
    const auto [first, count] = machine->states;
    for (std::uint32_t state = first; state < first + count; ++state) {
      if (core_->graph->state_names[state] == name) {
        return start(core_->state_track(state), options, *core_);
      }
    }
  }
  const auto track = clip_track(*core_, [&](const Clip& clip) { return clip.name() == name; });
  return track ? start(*track, options, *core_)
               : Status{Code::kNotFound, "no clip, and no state of the layer, has that name"};
}

Status Animator::play(const Clip& clip, const PlayOptions& options) noexcept {
  const auto track = clip_track(
      *core_, [&](const Clip& own) { return &Access::data(own) == &Access::data(clip); });
  return track ? start(*track, options, *core_)
               : Status{Code::kNotFound, "the clip is in neither the asset nor its clip_libraries"};
}

Status Animator::stop(std::uint32_t layer, float fade_seconds) noexcept {
  return start({}, {.fade_seconds = fade_seconds, .layer = layer}, *core_);
}

Status Animator::seek(float time_seconds, std::uint32_t layer) noexcept {
  if (layer >= layer_count()) {
    return kNoLayer;
  }
  if (!std::isfinite(time_seconds)) {
    return {Code::kInvalidArgument, "a time is not finite"};
  }
  core_->seek(time_seconds, core_->layers[layer].tracks().back());
  core_->list_ops();
  return {};
}

Status Animator::set_speed(float speed, std::uint32_t layer) noexcept {
  if (layer >= layer_count()) {
    return kNoLayer;
  }
  if (!std::isfinite(speed)) {
    return kBadSpeed;
  }
  core_->layers[layer].speed = speed;
  return {};
}

Status Animator::set_layer_weight(std::uint32_t layer, float weight) noexcept {
  if (layer >= layer_count()) {
    return kNoLayer;
  }
  const Status status = (core_->setups[layer].additive ? check_add : check_overlay)(weight, 0, {});
  if (status.ok()) {
    core_->layers[layer].weight = weight;
  }
  return status;
}

void Animator::set_paused(bool paused) noexcept { core_->header->paused = paused ? 1 : 0; }

bool Animator::paused() const noexcept { return core_->header->paused != 0; }

std::uint32_t Animator::layer_count() const noexcept {
  return static_cast<std::uint32_t>(core_->layers.size());
}

Result<std::uint32_t> Animator::find_layer(std::string_view name) const noexcept {
  for (std::uint32_t layer = 0; layer < layer_count(); ++layer) {
    if (core_->setups[layer].name == name) {
      return layer;
    }
  }
  return Status{Code::kNotFound, "no layer has that name"};
}

LayerStatus Animator::layer_status(std::uint32_t layer) const noexcept {
  if (layer >= layer_count()) {
    return {};
  }
  const animation::LayerState& playing = core_->layers[layer];
  const Track& track = playing.tracks().back();
  LayerStatus status{.fading = playing.track_count > 1 || playing.inertia_seconds > 0};
  if (track.state != kNoIndex) {
    status.name = core_->graph->state_names[track.state];
  } else if (track.source == Source::kClip) {
    status.name = core_->clip(track.part_slots[0].clip).name();
  }
  const double length = core_->length_seconds(track);
  double time = track.source == Source::kSynced ? track.position * length : track.position;
  if (track.is_blend() && track.loop != Loop::kOnce && length > 0) {
    const double lap = std::floor(time / length);
    time -= lap * length;
    time = track.loop == Loop::kPingPong && std::fmod(lap, 2) != 0 ? length - time : time;
  }
  status.time_seconds = static_cast<float>(std::clamp(time, 0.0, length));
  status.duration_seconds = static_cast<float>(length);
  status.finished = track.loop == Loop::kOnce && track.started != 0 &&
                    (core_->speed_of(playing, track) < 0 ? time <= 0 : time >= length);
  return status;
}

std::uint32_t Animator::parameter_count() const noexcept {
  return static_cast<std::uint32_t>(core_->parameters.size());
}

ParameterInfo Animator::parameter_info(ParameterIndex parameter) const noexcept {
  const auto index = static_cast<std::uint32_t>(parameter);
  if (index >= parameter_count()) {
    return {};
  }
  const format::Graph& graph = *core_->graph;
  ParameterInfo info{graph.parameter_names[index], graph.parameters[index].type};
  const auto span_value = [&](std::uint32_t user, float value) {
    if (user == index) {
      info.min = std::min(info.min, value);
      info.max = std::max(info.max, value);
    }
  };
  span_value(index, graph.parameters[index].initial);
  for (const format::GraphState& state : graph.states) {
    for (const format::BlendPoint& point : state.points.of(graph.points)) {
      span_value(state.x_parameter, point.x);
      span_value(state.y_parameter, point.y);
    }
  }
  for (const format::GraphCondition& condition : graph.conditions) {
    span_value(condition.parameter, condition.value);
  }
  return info;
}

Result<ParameterIndex> Animator::find_parameter(std::string_view name) const noexcept {
  const std::uint32_t index = core_->graph ? core_->graph->parameter_names.find(name) : 0;
  if (index >= core_->parameters.size()) {
    return Status{Code::kNotFound, "no parameter has that name"};
  }
  return ParameterIndex{index};
}

Result<float> Animator::get(ParameterIndex parameter) const noexcept {
  const auto index = static_cast<std::size_t>(parameter);
  if (index >= core_->parameters.size()) {
    return kNoParameter;
  }
  return core_->parameters[index];
}

Status Animator::set(ParameterIndex parameter, float value) noexcept {
  const auto index = static_cast<std::size_t>(parameter);
  if (index >= core_->parameters.size()) {
    return kNoParameter;
  }
  if (!std::isfinite(value)) {
    return {Code::kInvalidArgument, "a parameter's value is not finite"};
  }
  const bool is_flag = core_->graph->parameters[index].type != ParameterType::kFloat;
  core_->parameters[index] = is_flag && value != 0 ? 1 : value;
  return {};
}

Status Animator::set(std::string_view name, float value) noexcept {
  const Result<ParameterIndex> parameter = find_parameter(name);
  return parameter.ok() ? set(parameter.value(), value) : parameter.status();
}

Status Animator::advance(float step_seconds) noexcept {
  if (!is_duration(step_seconds)) {
    return kBadStep;
  }
  core_->advance(paused() ? 0 : step_seconds);
  return {};
}

Status Animator::advance_all(std::span<Animator> animators, float step_seconds,
                             std::span<CrowdMember> members) noexcept {
  if (!is_duration(step_seconds)) {
    return kBadStep;
  }
  if (!members.empty() && members.size() != animators.size()) {
    return {Code::kInvalidArgument, "there must be one crowd member for each animator, or none"};
  }
  // A Core says where its arrays are, so it is fetched sooner than they.
  constexpr std::size_t kAhead = 3;
  for (std::size_t index = 0; index < animators.size(); ++index) {
    if (index + 2 * kAhead < animators.size()) {
      animators[index + 2 * kAhead].core_->prefetch_self();
    }
    if (index + kAhead < animators.size()) {
      animators[index + kAhead].core_->prefetch_arrays();
    }
    Animator& animator = animators[index];
    animator.core_->advance(animator.paused() ? 0 : step_seconds);
    if (!members.empty()) {
      members[index].ops = animator.ops();
    }
  }
  return {};
}

Status Animator::update(float step_seconds) noexcept {
  const Status status = advance(step_seconds);
  if (!status.ok() || Access::values(core_->pose) == nullptr) {
    return status;
  }
  return evaluate(core_->asset.skeleton(), ops(), core_->scratch, core_->pose);
}

PoseView Animator::pose() noexcept { return core_->pose; }

ConstPoseView Animator::pose() const noexcept { return core_->pose; }

std::span<const PoseOp> Animator::ops() const noexcept { return {core_->ops, core_->op_count}; }

std::span<const AnimatorEvent> Animator::events() const noexcept {
  return core_->events.first(core_->event_count);
}

std::uint64_t Animator::dropped_events() const noexcept { return core_->dropped_events; }

RootMotion Animator::root_motion() const noexcept { return core_->motion; }

std::span<const std::byte> Animator::state() const noexcept { return core_->state; }

Status Animator::restore(std::span<const std::byte> state) noexcept {
  return core_->restore(state);
}

}  // namespace osteon
