#include "animator/nodes/nodes.hpp"

namespace osteon::animation {
namespace {

double wanted_seconds(const Instance& self, const Player& player) noexcept {
  const auto& own = self.graph->settings_of<format::ScrubSettings>(*player.mix.node);
  const double range = double{own.to} - own.from;
  const double share = range != 0 ? (double{self.values[own.by]} - own.from) / range : 0;
  return std::clamp(share, 0.0, 1.0) * ClipNode::length_seconds(self, player);
}

}  // namespace

void ScrubNode::choose(const Instance& self, const Player& player) noexcept {
  const ClipRef clip =
      self.clips.slot(self.graph->settings_of<format::ScrubSettings>(*player.mix.node).clip);
  player.mix.part_slots[0] = {clip, 1};
  player.mix.part_count = clip.data != nullptr ? 1 : 0;
  player.mix.rate = 0;  // Time alone gets it nowhere.
}

void ScrubNode::seek(const Instance& self, double /*seconds*/, const Player& player) noexcept {
  player.track.loop = Loop::kOnce;
  player.track.position = wanted_seconds(self, player);
}

double ScrubNode::step(double /*seconds*/, const Player& player,
                       const TrackOutput& output) noexcept {
  const double change = wanted_seconds(output.self, player) - player.track.position;
  const double lengths = ClipNode::step(change, player, output);
  return change < 0 ? -lengths : lengths;
}

}  // namespace osteon::animation
