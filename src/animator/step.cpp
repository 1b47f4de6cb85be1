// Moves a layer's tracks and fades through time.
#include <cmath>

#include "animator/nodes/nodes.hpp"

namespace osteon::animation {
namespace {

/// Advances the fades, and drops the tracks that one has finished covering.
void step_fades(double seconds, Layer& layer) noexcept {
  LayerState& state = *layer.state;
  std::ptrdiff_t first = 0;
  for (std::size_t index = 1; index < layer.count(); ++index) {
    float& left = state.tracks[index].fade_left_seconds;
    left = static_cast<float>(std::max(left - seconds, 0.0));
    first = left == 0 ? static_cast<std::ptrdiff_t>(index) : first;
  }
  if (first > 0) {
    std::copy(state.tracks.begin() + first, state.tracks.end(), state.tracks.begin());
    std::copy(layer.mixes.begin() + first, layer.mixes.end(), layer.mixes.begin());
    state.track_count = static_cast<std::uint8_t>(state.track_count - first);
  }
}

void step_inertia(double seconds, const Layer& layer) noexcept {
  if (LayerState& state = *layer.state; state.inertia_seconds > 0) {
    const double elapsed = state.inertia_elapsed_seconds + seconds;
    const bool lasts = !layer.is_idle() && elapsed < state.inertia_seconds;
    state.inertia_elapsed_seconds = lasts ? static_cast<float>(elapsed) : 0;
    state.inertia_seconds = lasts ? state.inertia_seconds : 0;
  }
}

/// Of a track that plays once and is fading out. Only a clip's end is known ahead.
double seconds_to_the_end(const Instance& self, const Layer& layer, std::size_t track) noexcept {
  const Mix& mix = layer.mixes[track];
  const double speed = speed_of(self, layer, track);
  if (mix.kind != format::NodeKind::kClip || mix.part_count == 0 || speed == 0) {
    return 0;
  }
  const double end = speed > 0 ? mix.part_slots[0].clip.data->duration_seconds : 0;
  constexpr double kRounding = 1e-7;
  const double seconds = (end - layer.state->tracks[track].position) / speed;
  return seconds > kRounding ? seconds : 0;
}

/// The newest track that owns the root motion and still has some, or the count.
std::size_t find_owner(const Instance& self, const Layer& layer) noexcept {
  for (std::size_t track = layer.count(); layer.count() > 1 && track-- > 0;) {
    if (layer.state->tracks[track].owns_motion != 0 &&
        (track == layer.top() || seconds_to_the_end(self, layer, track) > 0)) {
      return track;
    }
  }
  return layer.count();
}

void step_track(double seconds, double& clock_seconds, const TrackOutput& output) noexcept {
  Layer& layer = output.layer;
  LayerState& state = *layer.state;
  const Player player{state.tracks[output.track], layer.mixes[output.track], clock_seconds};
  if (player.mix.part_count == 0) {
    return;
  }
  const double own_seconds = seconds * speed_of(output.self, layer, output.track);
  const double lengths = visit_state(
      player.mix.kind, [&](auto node) { return node.step(own_seconds, player, output); });
  if (output.track == layer.top()) {
    state.played = std::clamp(state.played + lengths, 0.0, kMaxPosition);
  }
}

/// Returns how much of the root motion of the layers below it hid.
OSTEON_OUT_OF_LINE float step_fading_tracks(double seconds, Layer& layer, const LayerOutput& output,
                                            MotionMix& mix, Instance& self) noexcept {
  // Fades are straight, so the weights halfway are their means.
  const Shares shares = layer.shares_after(seconds / 2, layer.count());
  Shares motion_shares = shares;
  if (const std::size_t owner = find_owner(self, layer); owner < layer.count()) {
    motion_shares = {.total = 1};
    motion_shares.of_track[owner] = 1;
  }
  const std::size_t first_event = self.events.count;
  const double clock_before = layer.state->clock_seconds;
  for (std::size_t track = 0; track < layer.count(); ++track) {
    // Blend spaces share the clock, which goes at the pace of the newest.
    double clock = clock_before;
    step_track(seconds, clock,
               {self, layer, track, shares.of_track[track] * output.event_weight,
                output.motion_weight > 0 ? motion_shares.of_track[track] : 0, mix, first_event});
    if (layer.mixes[track].kind == format::NodeKind::kBlend) {
      layer.state->clock_seconds = clock;
    }
  }
  step_fades(seconds, layer);
  return motion_shares.total;
}

}  // namespace

double seconds_of_even_mix(const Instance& self, const Layer& layer) noexcept {
  const std::size_t owner = find_owner(self, layer);
  double seconds = owner < layer.top() ? seconds_to_the_end(self, layer, owner) : kNever;
  for (std::size_t track = 1; track < layer.count(); ++track) {
    seconds = std::min<double>(seconds, layer.state->tracks[track].fade_left_seconds);
  }
  return seconds;
}

void step(double seconds, Layer& layer, LayerOutput& output, Instance& self) noexcept {
  if (layer.is_idle()) {
    return;
  }
  MotionMix mix;
  float coverage = layer.mixes[0].coverage;
  if (layer.count() == 1) {
    step_track(seconds, layer.state->clock_seconds,
               {self, layer, 0, output.event_weight, output.motion_weight, mix, self.events.count});
  } else {
    coverage = step_fading_tracks(seconds, layer, output, mix, self);
  }
  step_inertia(seconds, layer);
  if (output.motion_weight > 0) {
    const float weight = output.motion_weight * coverage;
    output.covered_seconds += weight * seconds;
    if (weight == 1 && !output.moves) {
      output.motion.translation = mix.translation();
      output.motion.rotation = mix.rotation;
    } else {
      output.motion = compose(output.motion, blend({}, {mix.translation(), mix.rotation}, weight));
    }
    output.moves = true;
  }
}

}  // namespace osteon::animation
