// Says what an animator plays.
#include "animator/nodes/nodes.hpp"

namespace osteon {

using animation::Layer;

std::uint32_t Animator::layer_count() const noexcept {
  return static_cast<std::uint32_t>(self_->layers.size());
}

Result<std::uint32_t> Animator::find_layer(std::string_view name) const noexcept {
  for (const Layer& layer : self_->layers) {
    if (layer.name == name) {
      return layer.index;
    }
  }
  return Status{Code::kNotFound, "no layer has that name"};
}

LayerStatus Animator::layer_status(std::uint32_t layer) const noexcept {
  if (layer >= layer_count()) {
    return {};
  }
  const animation::Instance& self = *self_;
  Layer& own = self.layers[layer];
  const animation::LayerState& state = *own.state;
  const animation::Player player = own.player(own.top());
  const double length = length_seconds(self, player);
  const double time = animation::visit_state(
      player.mix.kind, [&](auto node) { return node.time_seconds(self, player); });
  LayerStatus status{.name = self.name_of(player.mix),
                     .time_seconds = static_cast<float>(std::clamp(time, 0.0, length)),
                     .duration_seconds = static_cast<float>(length),
                     .fading = own.count() > 1 || state.inertia_seconds > 0,
                     .finished = player.track.loop == Loop::kOnce && player.track.started != 0 &&
                                 (speed_of(self, own, own.top()) < 0 ? time <= 0 : time >= length),
                     .one_shot = state.one_shot};
  if (own.count() > 1) {
    status.from = self.name_of(own.mixes[own.top() - 1]);
    status.fade = player.track.fade_after(0);
  } else if (status.fading) {
    status.fade = state.inertia_elapsed_seconds / state.inertia_seconds;
  }
  return status;
}

bool Animator::is_open(std::string_view window) const noexcept {
  return std::any_of(self_->layers.begin(), self_->layers.end(),
                     [&](const Layer& layer) { return animation::is_open(layer, window); });
}

std::size_t Animator::playing(std::span<PlayingClip> clips) const noexcept {
  std::size_t count = 0;
  for (const Layer& layer : self_->layers) {
    const animation::Shares shares = layer.shares();
    for (std::size_t track = 0; track < layer.count(); ++track) {
      const animation::Mix& mix = layer.mixes[track];
      for (const animation::Part& part : mix.parts()) {
        const float weight = weight_of(*self_, layer) * shares.of_track[track] * part.weight;
        if (weight != 0 && count++ < clips.size()) {
          clips[count - 1] = {part.clip.name(), self_->name_of(mix.node), part.time_seconds, weight,
                              layer.index};
        }
      }
    }
  }
  return count;
}

}  // namespace osteon
