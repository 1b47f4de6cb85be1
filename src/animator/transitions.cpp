// Starts tracks, and runs each layer's state machine.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "animator/core.hpp"

namespace osteon::animation {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

/// A layer that takes this many transitions in one step spends the rest of it where it is.
constexpr std::uint32_t kMaxTransitions = 1 << 16;

/// Played past an exit time, so that rounding cannot leave an event there uncrossed.
constexpr double kOvershootSeconds = 1e-9;

bool is_met(const format::GraphCondition& condition, float parameter) noexcept {
  switch (condition.compare) {
    case Compare::kLess:
      return parameter < condition.value;
    case Compare::kLessOrEqual:
      return parameter <= condition.value;
    case Compare::kEqual:
      return parameter == condition.value;
    case Compare::kNotEqual:
      return parameter != condition.value;
    case Compare::kGreaterOrEqual:
      return parameter >= condition.value;
    case Compare::kGreater:
      return parameter > condition.value;
  }
  return false;
}

double seconds_until_a_fade_ends(const LayerState& layer) noexcept {
  double seconds = kNever;
  for (const Track& track : layer.tracks().subspan(1)) {
    seconds = std::min(seconds, track.fade_left_seconds);
  }
  return seconds;
}

}  // namespace

Track Core::state_track(std::uint32_t index) const noexcept {
  const format::GraphState& own = graph->states[index];
  Track track{.state = index, .loop = own.loop};
  if (own.points.count > 0) {
    const Source blend = own.sync == Sync::kOff ? Source::kFree : Source::kSynced;
    track.source = own.points.count == 1 ? Source::kClip : blend;
    track.coverage = 1;
    choose_parts(track);
  }
  return track;
}

void Core::start(Track track, const PlayOptions& options) noexcept {
  LayerState& layer = layers[options.layer];
  track.loop = options.loop.value_or(track.loop);
  track.speed = options.speed;
  seek(speed_of(layer, track) < 0 ? length_seconds(track) : 0, track);
  track.played = 0;

  // An offset cannot stand for a change in how much of the layers below shows.
  const bool inertial = options.fade == Fade::kInertial && options.fade_seconds > 0 &&
                        track.coverage == 1 && shares_after(layer.tracks(), 0).total == 1;
  if (inertial || options.fade_seconds == 0) {
    const LayerState before = layer;
    layer = {.weight = before.weight, .speed = before.speed, .track_slots = {track}};
    if (inertial) {
      store_inertia(options.layer, before);
      layer.inertia_seconds = options.fade_seconds;
    }
    return;
  }
  if (layer.track_count > 1 && layer.tracks().back().fade_after(0) == 0) {
    --layer.track_count;  // It never showed.
  } else if (layer.track_count == kMaxTracks) {
    fold(options.layer);
  }
  track.fade_seconds = options.fade_seconds;
  track.fade_left_seconds = options.fade_seconds;
  layer.track_slots[layer.track_count++] = track;
}

/// Of the transitions whose conditions hold, the first that is due, or else the next to be.
const format::GraphTransition* Core::next_transition(std::size_t layer) const noexcept {
  const format::GraphLayer& machine = *setups[layer].graph;
  const Track& track = layers[layer].tracks().back();
  const std::uint32_t current =
      track.state == kNoIndex ? kNoIndex : track.state - machine.states.first;
  const auto holds = [this](const format::GraphCondition& condition) {
    return is_met(condition, parameters[condition.parameter]);
  };
  const format::GraphTransition* next = nullptr;
  for (const format::GraphTransition& transition : machine.transitions.of(graph->transitions)) {
    if (transition.from == kNoIndex ? transition.to == current : transition.from != current) {
      continue;
    }
    const auto conditions = transition.conditions.of(graph->conditions);
    if (!std::all_of(conditions.begin(), conditions.end(), holds)) {
      continue;
    }
    if (transition.exit_time <= track.played) {
      return &transition;
    }
    next = next != nullptr && next->exit_time <= transition.exit_time ? next : &transition;
  }
  return next;
}

double Core::seconds_until(const format::GraphTransition& transition,
                           const LayerState& layer) const noexcept {
  const Track& track = layer.tracks().back();
  const double left = (transition.exit_time - track.played) * length_seconds(track);
  const double speed = std::abs(speed_of(layer, track));
  if (left <= 0) {
    return 0;
  }
  return speed > 0 ? left / speed : kNever;
}

void Core::take(const format::GraphTransition& transition, std::uint32_t layer) noexcept {
  for (const format::GraphCondition& condition : transition.conditions.of(graph->conditions)) {
    if (graph->parameters[condition.parameter].type == ParameterType::kTrigger) {
      parameters[condition.parameter] = 0;
    }
  }
  start(state_track(setups[layer].graph->states.first + transition.to),
        {.fade_seconds = transition.duration_seconds, .layer = layer, .fade = transition.fade});
}

OSTEON_OUT_OF_LINE LayerOutput Core::advance_through_changes(double seconds,
                                                             LayerOutput output) noexcept {
  LayerState& layer = layers[output.layer];
  const format::GraphLayer* machine = header->paused == 0 ? setups[output.layer].graph : nullptr;
  std::uint32_t taken = 0;
  std::uint32_t taken_at_once = 0;  // More than there are states is a cycle.
  while (true) {
    const bool may_leave =
        machine != nullptr && taken < kMaxTransitions && taken_at_once < machine->states.count;
    const format::GraphTransition* next = may_leave ? next_transition(output.layer) : nullptr;
    // One that is due starts from the pose on screen, before blends follow their parameters.
    if (next == nullptr || next->exit_time > layer.tracks().back().played) {
      for (Track& track : layer.tracks()) {
        if (track.is_blend()) {
          choose_parts(track);
        }
      }
      const double wait = next ? seconds_until(*next, layer) : kNever;
      const double whole = std::min(seconds, wait + kOvershootSeconds);
      double left = whole;
      do {
        const double part = std::min(left, seconds_until_a_fade_ends(layer));
        step(part, layer, &output);
        left -= part;
      } while (left > 0);
      if (wait > seconds) {
        return output;
      }
      seconds -= whole;
      taken_at_once = wait > 0 ? 0 : taken_at_once;
    }
    take(*next, output.layer);
    ++taken;
    ++taken_at_once;
  }
}

void Core::advance_layer(double seconds, LayerOutput& output) noexcept {
  LayerState& layer = layers[output.layer];
  const bool may_leave =
      setups[output.layer].graph != nullptr && next_transition(output.layer) != nullptr;
  if (may_leave || layer.track_count > 1) {
    output = advance_through_changes(seconds, output);
    return;
  }
  if (layer.track_slots[0].is_blend()) {
    choose_parts(layer.track_slots[0]);
  }
  step(seconds, layer, &output);
}

void Core::prefetch_arrays() const noexcept {
  prefetch(setups.data(), setups.size_bytes());
  prefetch(header, sizeof(StateHeader));
  for (const LayerState& layer : layers) {
    prefetch(&layer, offsetof(LayerState, track_slots) + sizeof(Track));
  }
  prefetch(parameters.data(), parameters.size_bytes());
  prefetch(ops, op_count * sizeof(PoseOp));
}

OSTEON_INLINE_CALLEES void Core::advance(double seconds) noexcept {
  event_count = 0;
  dropped_events = 0;
  motion = {};
  for (std::uint32_t layer = 0; layer < layers.size(); ++layer) {
    const float weight = weight_of(layer);
    LayerOutput output{layer, std::abs(weight), setups[layer].hides_lower_layers() ? weight : 0};
    for (std::size_t above = layer + 1; above < layers.size(); ++above) {
      if (setups[above].hides_lower_layers()) {
        output.event_weight *= 1 - weight_of(above) * shares_after(layers[above].tracks(), 0).total;
      }
    }
    advance_layer(seconds, output);
    if (output.covered_seconds > 0) {
      const auto covered = static_cast<float>(std::min(output.covered_seconds / seconds, 1.0));
      motion = motion == RootMotion{} ? output.motion
                                      : compose(blend(motion, {}, covered), output.motion);
    }
  }
  list_ops();
}

}  // namespace osteon::animation
