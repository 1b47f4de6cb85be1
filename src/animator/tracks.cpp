// Starts tracks, and keeps what they play in line with the parameters and the clip set.
#include <cmath>

#include "animator/nodes/nodes.hpp"

namespace osteon::animation {
namespace {

/// Hides the change when a name comes to stand for another clip.
constexpr float kRebindSeconds = 0.2F;
/// A fade that has come less far than this began in the same instant, but for rounding.
constexpr float kUnseen = 1e-5F;

void choose_parts(const Instance& self, const Player& player) noexcept {
  visit_state(player.mix.kind, [&](auto node) { node.choose(self, player); });
  player.mix.coverage = player.mix.part_count > 0 ? 1 : 0;
}

void place_parts(const Instance& self, const Player& player) noexcept {
  visit_state(player.mix.kind, [&](auto node) { node.place(self, player); });
}

std::optional<double> stride_of(const Instance& self, const Player& player) noexcept {
  return visit_state(player.mix.kind, [&](auto node) { return node.stride(self, player); });
}

bool set_stride(const Instance& self, const std::optional<double>& phase,
                const Player& player) noexcept {
  return phase && visit_state(player.mix.kind,
                              [&](auto node) { return node.set_stride(self, *phase, player); });
}

/// Puts the newest track where it starts. `before` is the layer as it was.
void find_start(const Instance& self, const Start& next, Layer& before, Layer& layer) noexcept {
  const Player player = layer.player(layer.top());
  const Player old = before.player(before.top());
  const double length = length_seconds(self, player);
  const bool is_backward = speed_of(self, layer, layer.top()) < 0;
  const double clock = player.clock_seconds;
  const double seconds = next.seconds.value_or(length * next.lengths.value_or(is_backward ? 1 : 0));
  visit_state(player.mix.kind, [&](auto node) { node.seek(self, seconds, player); });
  if (std::any_of(layer.mixes.begin(),
                  layer.mixes.begin() + static_cast<std::ptrdiff_t>(layer.top()),
                  [](const Mix& mix) { return mix.kind == format::NodeKind::kBlend; })) {
    player.clock_seconds = clock;  // It is still in use.
  }
  const bool is_anew = old.track.source == player.track.source && old.track.key == player.track.key;
  if (!next.seconds && !next.lengths && next.fade_seconds > 0 && !is_anew &&
      set_stride(self, stride_of(self, old), player)) {
    player.track.started = 1;
  }
  place_parts(self, player);
  const double time =
      visit_state(player.mix.kind, [&](auto node) { return node.time_seconds(self, player); });
  // A loop's end is its start, so the time does not tell how much of it lies ahead.
  const double lengths = seconds >= length && player.track.started == 0 ? 1 : time / length;
  layer.state->played = length > 0 ? std::clamp(is_backward ? 1 - lengths : lengths, 0.0, 1.0) : 0;
}

bool has_same_clips(const Mix& a, const Mix& b) noexcept {
  return std::equal(
      a.parts().begin(), a.parts().end(), b.parts().begin(), b.parts().end(),
      [](const Part& own, const Part& other) { return own.clip.data == other.clip.data; });
}

/// Carries a clip's place over to the clip that replaces it. A blend space's is in cycles already.
void keep_place(const Instance& self, const Player& old, const Player& player) noexcept {
  const double length = length_seconds(self, old);
  if (player.mix.kind != format::NodeKind::kBlend && length > 0 &&
      !set_stride(self, stride_of(self, old), player)) {
    player.track.position *= length_seconds(self, player) / length;
  }
  place_parts(self, player);
}

}  // namespace

Track state_track(const Instance& self, std::uint32_t node) noexcept {
  while (self.graph->nodes[node].kind == format::NodeKind::kMachine) {
    ++node;
  }
  const format::GraphNode& own = self.graph->nodes[node];
  Track track{.key = own.key, .source = Source::kState, .loop = own.loop};
  track.owns_motion = own.owns_root_motion != 0 ? 1 : 0;
  return track;
}

const format::GraphNode* find_state(const Instance& self, const Layer& layer,
                                    std::uint32_t key) noexcept {
  if (layer.graph == nullptr) {
    return nullptr;
  }
  const std::span<const format::GraphNode> nodes = layer.graph->nodes.of(self.graph->nodes);
  const auto found = std::find_if(nodes.begin(), nodes.end(), [key](const format::GraphNode& node) {
    return node.key == key && node.kind != format::NodeKind::kMachine;
  });
  return found != nodes.end() ? &*found : nullptr;
}

void bind(const Instance& self, std::size_t track, Layer& layer) noexcept {
  const Player player = layer.player(track);
  player.mix = {};
  if (player.track.source == Source::kState) {
    player.mix.node = find_state(self, layer, player.track.key);
    player.mix.kind = player.mix.node->kind;
  } else if (player.track.source == Source::kClip) {
    player.mix.kind = format::NodeKind::kClip;
  }
  choose_parts(self, player);
  place_parts(self, player);
  if (player.track.source == Source::kFolded) {
    player.mix.coverage = static_cast<float>(player.track.position);
  }
}

void follow_parameters(const Instance& self, Layer& layer) noexcept {
  for (std::size_t track = 0; track < layer.count(); ++track) {
    if (visit_state(layer.mixes[track].kind, [](auto node) { return node.kFollowsParameters; })) {
      choose_parts(self, layer.player(track));
    }
  }
}

OSTEON_OUT_OF_LINE void refresh(const Instance& self, Layer& layer) noexcept {
  follow_parameters(self, layer);
  for (std::size_t track = 0; track < layer.count(); ++track) {
    place_parts(self, layer.player(track));
  }
}

OSTEON_OUT_OF_LINE void rebind(bool smooth, Instance& self) noexcept {
  const ClipTable* table = self.clips.table;
  self.generation = table != nullptr ? table->generation : 0;
  self.has_windows = table != nullptr ? table->has_windows : Access::has_windows(self.clips.asset);
  for (Layer& layer : self.layers) {
    LayerCopy before(layer);
    bool has_changed = false;
    for (std::size_t track = 0; track < layer.count(); ++track) {
      bind(self, track, layer);
      if (smooth && !has_same_clips(before.mixes[track], layer.mixes[track])) {
        keep_place(self, before.player(track), layer.player(track));
        has_changed = true;
      }
    }
    if (has_changed && before.shares().total > 0 && layer.shares().total > 0) {
      start_inertia(before, kRebindSeconds, layer, self);
    }
  }
}

OSTEON_OUT_OF_LINE StateChange start(const Start& next, Layer& layer, Instance& self) noexcept {
  LayerState& state = *layer.state;
  LayerCopy before(layer);
  StateChange change{.from = self.name_of(layer.mixes[layer.top()]), .layer = layer.index};
  if (state.tracks[layer.top()].is_one_shot != 0) {
    state.one_shot = change.one_shot = next.interrupts ? OneShot::kInterrupted : OneShot::kFinished;
  }
  state.one_shot = next.track.is_one_shot != 0 ? OneShot::kPlaying : state.one_shot;
  state.has_restarted = state.open_windows != 0 ? 1 : 0;
  for (Track& track : state.tracks) {
    track.is_one_shot = 0;
    track.owns_motion = next.interrupts || track.loop != Loop::kOnce ? 0 : track.owns_motion;
  }

  // An offset cannot stand for a change in how much of the layers below shows.
  LayerCopy alone(layer);
  alone.state->tracks[0] = next.track;
  bind(self, 0, alone);
  const bool is_inertial = next.fade == Fade::kInertial && next.fade_seconds > 0 &&
                           alone.mixes[0].coverage == 1 && layer.shares().total == 1;
  const bool is_cross = !is_inertial && next.fade_seconds > 0;
  if (!is_cross) {
    state.track_count = 0;
    state.tracks = {};
    state.inertia_seconds = state.inertia_elapsed_seconds = 0;
  } else if (layer.count() > 1 && state.tracks[layer.top()].fade_after(0) < kUnseen) {
    --state.track_count;  // It never showed.
  } else if (layer.count() == kMaxTracks) {
    fold(layer, self);
  }
  Track& track = state.tracks[state.track_count++];
  track = next.track;
  track.fade_seconds = track.fade_left_seconds = is_cross ? next.fade_seconds : 0;
  layer.mixes[layer.top()] = alone.mixes[0];
  find_start(self, next, before, layer);
  if (is_inertial) {
    start_inertia(before, next.fade_seconds, layer, self);
  } else if (is_cross) {
    store_guide(layer, self);
  }
  change.to = self.name_of(layer.mixes[layer.top()]);
  return change;
}

double speed_of(const Instance& self, const Layer& layer, std::size_t track) noexcept {
  const Mix& mix = layer.mixes[track];
  const double speed = double{layer.state->speed} * layer.state->tracks[track].speed * mix.rate;
  if (mix.node == nullptr) {
    return speed;
  }
  return speed * mix.node->speed *
         (mix.node->speed_parameter == kNoIndex ? 1 : self.values[mix.node->speed_parameter]);
}

float weight_of(const Instance& self, const Layer& layer) noexcept {
  if (layer.graph == nullptr || layer.graph->weight_parameter == kNoIndex) {
    return layer.state->weight;
  }
  const float weight = layer.state->weight * self.values[layer.graph->weight_parameter];
  return layer.additive ? std::clamp(weight, -format::kMaxGraphNumber, format::kMaxGraphNumber)
                        : std::clamp(weight, 0.0F, 1.0F);
}

}  // namespace osteon::animation
