// Runs a step: decides when each layer leaves its state, and advances it from one such moment to
// the next, so that the outcome does not depend on the step's size.
#include <cmath>
#include <utility>

#include "animator/nodes/nodes.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

/// A layer that stops this often in one step spends the rest of it where it is.
constexpr std::uint32_t kMaxStops = 1 << 16;

/// Played past an exit time, so that rounding cannot leave an event there uncrossed.
constexpr double kOvershootSeconds = 1e-9;

/// A way out of what a layer plays: a transition, or with none the end of a one-shot.
struct Exit {
  const format::GraphTransition* transition = nullptr;
  double played = kNever;  ///< When it comes.
};

bool is_met(const format::GraphCondition& condition, float value) noexcept {
  switch (condition.compare) {
    case Compare::kLess:
      return value < condition.value;
    case Compare::kLessOrEqual:
      return value <= condition.value;
    case Compare::kEqual:
      return value == condition.value;
    case Compare::kNotEqual:
      return value != condition.value;
    case Compare::kGreaterOrEqual:
      return value >= condition.value;
    case Compare::kGreater:
      return value > condition.value;
  }
  return false;
}

/// One layer, through one step.
class Machine {
 public:
  Machine(Instance& self, Layer& layer) noexcept
      : self_(self), graph_(*self.graph), layer_(layer) {}

  /// Whether the layer will only play on.
  [[nodiscard]] bool is_quiet() const noexcept {
    return layer_.count() == 1 && !has_windows() && layer_.state->tracks[0].is_one_shot == 0 &&
           layer_.mixes[0].kind != format::NodeKind::kMatch && next_transition().played == kNever;
  }

  OSTEON_OUT_OF_LINE LayerOutput run(double seconds, LayerOutput output) noexcept {
    const std::uint32_t states = layer_.graph != nullptr ? layer_.graph->nodes.count : 0;
    std::uint32_t taken_at_once = 0;  // More than there are states is a cycle.
    for (std::uint32_t stops = 0;; ++stops) {
      const bool may_stop = self_.header->paused == 0 && stops < kMaxStops;
      settle(output);
      const Exit next =
          may_stop && (taken_at_once < states || track().is_one_shot != 0) ? next_exit() : Exit{};
      // One that is due starts from the pose on screen, before blends follow their parameters.
      if (next.played > layer_.state->played) {
        refresh(self_, layer_);
        settle(output);
        const double wait = seconds_until(next);
        const double edge = may_stop && seconds > 0 && self_.has_windows && states > 0
                                ? seconds_to_an_edge(self_, layer_)
                                : kNever;
        const double whole = std::min(seconds, std::min(wait, edge) + kOvershootSeconds);
        play_for(whole, output);
        if (std::min(wait, edge) > seconds) {
          break;
        }
        seconds -= whole;
        taken_at_once = std::min(wait, edge) > 0 ? 0 : taken_at_once;
        if (edge + kOvershootSeconds < wait ||
            (next.transition != nullptr && !holds(*next.transition))) {
          continue;
        }
      }
      take(next.transition);
      ++taken_at_once;
    }
    settle(output);
    if (layer_.count() > 1) {
      refresh(self_, layer_);  // An older blend space went by a clock of its own.
    }
    return output;
  }

 private:
  [[nodiscard]] bool has_windows() const noexcept {
    return self_.has_windows || layer_.state->open_windows != 0;
  }
  [[nodiscard]] const Track& track() const noexcept { return layer_.state->tracks[layer_.top()]; }

  [[nodiscard]] bool contains(std::uint32_t node, std::uint32_t state) const noexcept {
    return state >= node && state < graph_.nodes[node].end;
  }

  [[nodiscard]] bool holds(const format::GraphTransition& transition) const noexcept {
    const auto conditions = transition.conditions.of(graph_.conditions);
    return std::all_of(conditions.begin(), conditions.end(), [this](const auto& condition) {
      const std::uint32_t count = graph_.parameters.count;
      return is_met(condition,
                    condition.parameter < count
                        ? value_seen(self_, condition.parameter, layer_, elapsed_)
                        : static_cast<float>(
                              is_open(layer_, graph_.window_names[condition.parameter - count])));
    });
  }

  [[nodiscard]] bool is_trigger(const format::GraphCondition& condition) const noexcept {
    return condition.parameter < graph_.parameters.count &&
           graph_.parameters[condition.parameter].type == ParameterType::kTrigger;
  }

  /// A looping state that is past an exit time meets it again in each loop.
  [[nodiscard]] double next_crossing(double exit_time) const noexcept {
    const double played = layer_.state->played;
    const bool is_missed =
        exit_time > 0 && played > exit_time && track().loop != Loop::kOnce && played < kMaxPosition;
    return is_missed ? exit_time + std::ceil(played - exit_time - 1e-6) : exit_time;
  }

  /// Of the transitions whose conditions hold, the first that is due, or else the next to be.
  [[nodiscard]] Exit next_transition() const noexcept {
    if (layer_.graph == nullptr) {
      return {};
    }
    const format::GraphNode* node = layer_.mixes[layer_.top()].node;
    const auto current =
        node != nullptr ? static_cast<std::uint32_t>(node - graph_.nodes.data()) : kNoIndex;
    Exit next;
    bool is_held = false;  // By a transition from any state, against the later ones.
    for (const format::GraphTransition& own : layer_.graph->transitions.of(graph_.transitions)) {
      const bool is_any = own.from == kNoIndex;
      const std::uint32_t source = is_any ? own.machine : own.from;
      if ((source != current && source != kNoIndex && !contains(source, current)) ||
          (is_any && is_held) || !holds(own)) {
        continue;
      }
      if (is_any && contains(own.to, current)) {
        const auto conditions = own.conditions.of(graph_.conditions);
        is_held = own.exit_time < 0 && !conditions.empty() &&
                  std::none_of(
                      conditions.begin(), conditions.end(),
                      [this](const auto& each) { return is_trigger(each); });
      } else if (is_any || own.exit_time < 0 || own.from == current ||
                 graph_.nodes[current].is_final != 0) {
        const double played = next_crossing(own.exit_time);
        if (played <= layer_.state->played) {
          return {&own, played};
        }
        next = played < next.played ? Exit{&own, played} : next;
      }
    }
    return next;
  }

  [[nodiscard]] double lengths_a_second() const noexcept {
    const double length = length_seconds(self_, layer_.player(layer_.top()));
    return length > 0 ? std::abs(speed_of(self_, layer_, layer_.top())) / length : kNever;
  }

  [[nodiscard]] Exit next_exit() const noexcept {
    const Exit next = next_transition();
    if (track().is_one_shot == 0 || next.played <= layer_.state->played) {
      return next;
    }
    const double played =
        1 - std::min(fade_out_seconds() * std::min(lengths_a_second(), kMaxPosition), 0.5);
    return played < next.played ? Exit{nullptr, played} : next;
  }

  [[nodiscard]] float fade_out_seconds() const noexcept {
    return static_cast<float>(layer_.state->fade_out_milliseconds) / 1000;
  }

  [[nodiscard]] double seconds_until(const Exit& exit) const noexcept {
    if (exit.played == kNever) {
      return kNever;
    }
    const double rate = lengths_a_second();
    return rate > 0 ? (exit.played - layer_.state->played) / rate : kNever;
  }

  [[nodiscard]] Start resume() const noexcept {
    const LayerState& state = *layer_.state;
    Start next{.track = {.key = state.resume_key, .source = state.resume_source()},
               .fade_seconds = fade_out_seconds(),
               .interrupts = layer_.mixes[layer_.top()].part_count == 0};
    if (state.resume_source() == Source::kState) {
      next.track = state_track(
          self_, static_cast<std::uint32_t>(find_state(self_, layer_, state.resume_key) -
                                            graph_.nodes.data()));
    }
    return next;
  }

  [[nodiscard]] Start follow(const format::GraphTransition& own) noexcept {
    for (const format::GraphCondition& condition : own.conditions.of(graph_.conditions)) {
      if (is_trigger(condition) &&
          condition.value == (condition.compare == Compare::kEqual ? 1 : 0)) {
        take_trigger(condition.parameter, layer_, self_);
      }
    }
    Start next{state_track(self_, own.to), own.duration_seconds, own.fade};
    next.lengths = own.offset >= 0 ? std::optional<double>(own.offset) : std::nullopt;
    next.interrupts = own.exit_time < 0 || own.conditions.count > 0 || track().is_one_shot != 0;
    if (own.profile.count > 0) {
      next.track.profile = static_cast<std::uint8_t>(
          std::min<std::uint32_t>(own.profile.first / own.profile.count, kNoProfile));
    }
    return next;
  }

  void take(const format::GraphTransition* transition) noexcept {
    StateChange change =
        start(transition != nullptr ? follow(*transition) : resume(), layer_, self_);
    change.seconds = static_cast<float>(elapsed_);
    change.cause = transition != nullptr ? Cause::kTransition : Cause::kOneShot;
    if (transition != nullptr) {
      change.condition =
          graph_.causes[static_cast<std::size_t>(transition - graph_.transitions.data())];
    }
    if (Log<StateChange>& log = self_.changes; log.count < log.capacity) {
      log.items[log.count++] = change;
    }
  }

  void settle(const LayerOutput& output) noexcept {
    if (has_windows()) {
      settle_windows(output.event_weight != 0, layer_, self_);
    }
  }

  void play_for(double seconds, LayerOutput& output) noexcept {
    elapsed_ += seconds;
    if (seconds > 0 && layer_.mixes[layer_.top()].kind == format::NodeKind::kMatch) {
      play_matched(seconds, layer_, output, self_);
      return;
    }
    do {
      const double part = std::min(seconds, seconds_of_even_mix(self_, layer_));
      step(part, layer_, output, self_);
      seconds -= part;
    } while (seconds > 0);
  }

  Instance& self_;
  const format::Graph& graph_;
  Layer& layer_;
  double elapsed_ = 0;
};

/// How much of a layer's events is heard through the layers above it.
float audibility(const Instance& self, const Layer& layer) noexcept {
  float share = 1;
  for (const Layer& above : self.layers.subspan(layer.index + 1)) {
    if (above.hides_lower_layers()) {
      share *= 1 - weight_of(self, above) * above.shares().total;
    }
  }
  return share;
}

}  // namespace

OSTEON_OUT_OF_LINE void fit_motion(const format::RetargetFit& fit, RootMotion& motion) noexcept {
  const Vec3 axis = rotate(fit.turn, {motion.rotation.x, motion.rotation.y, motion.rotation.z});
  motion = {rotate(fit.turn, motion.translation) * fit.scale,
            {axis.x, axis.y, axis.z, motion.rotation.w}};
}

OSTEON_INLINE_CALLEES void advance(double seconds, Instance& self) noexcept {
  self.events.count = 0;
  self.dropped_events = 0;
  self.motion = {};
  self.changes.count = std::exchange(self.called.count, 0);
  std::copy_n(self.called.items, self.changes.count, self.changes.items);
  if (self.clips.table != nullptr && self.clips.table->generation != self.generation) {
    rebind(true, self);
  }
  // A damped parameter's mean over the step is near its value halfway.
  const bool is_damping = follow_inputs(seconds / 2, self);
  const WarpStep warp = self.header->warp_window != 0 ? plan_warp(seconds, self) : WarpStep{};
  if (!self.matchers.empty()) {
    begin_steering(self);
  }
  bool is_moving = false;
  for (Layer& layer : self.layers) {
    const bool is_quiet = Machine(self, layer).is_quiet();
    if (is_quiet && layer.mixes[0].kind == format::NodeKind::kEmpty && layer.is_idle()) {
      continue;
    }
    const float weight = weight_of(self, layer);
    LayerOutput output{std::abs(weight) * audibility(self, layer),
                       layer.hides_lower_layers() ? weight : 0};
    if (is_quiet) {
      follow_parameters(self, layer);
      step(seconds, layer, output, self);
    } else {
      output = Machine(self, layer).run(seconds, output);
    }
    if (output.moves && std::exchange(is_moving, true)) {
      const auto covered =
          static_cast<float>(seconds > 0 ? std::min(output.covered_seconds / seconds, 1.0) : 0);
      self.motion = compose(blend(self.motion, {}, covered), output.motion);
    } else if (output.moves) {
      self.motion.translation = output.motion.translation;
      self.motion.rotation = output.motion.rotation;
    }
  }
  if (is_damping) {
    follow_inputs(seconds / 2, self);
    for (Layer& layer : self.layers) {
      refresh(self, layer);
    }
  }
  age_triggers(seconds, self);
  if (!self.matchers.empty()) {
    end_steering(seconds, self);
  }
  if (self.fit != nullptr) {
    fit_motion(*self.fit, self.motion);
  }
  if (warp.clip.data != nullptr) {
    apply_warp(warp, self);
  } else if (self.has_warps) {
    steer_by_warps(self);
  }
  if (!self.solver_floats.empty()) {
    advance_solvers(seconds, self);
  }
  list_ops(self);
}

}  // namespace osteon::animation
