#include <cmath>

#include "animator/nodes/nodes.hpp"
#include "animator/phase.hpp"

namespace osteon::animation {
namespace {

std::optional<Pacing> stride_pacing(const Player& player) noexcept {
  if (player.mix.part_count == 0 || player.mix.rate == 0) {
    return std::nullopt;
  }
  const Pacing pacing(*player.mix.part_slots[0].clip.data, player.track.loop, Sync::kMarkers);
  return pacing.has_steps() ? std::optional(pacing) : std::nullopt;
}

}  // namespace

void ClipNode::choose(const Instance& self, const Player& player) noexcept {
  Mix& mix = player.mix;
  ClipRef clip;
  if (mix.kind == format::NodeKind::kClip) {
    clip = mix.node != nullptr ? self.clips.slot(mix.node->data)
                               : self.clips.find({player.track.key, player.track.variant});
  }
  mix.part_slots[0] = {clip, 1};
  mix.part_count = clip.data != nullptr ? 1 : 0;
}

void ClipNode::place(const Instance& /*self*/, const Player& player) noexcept {
  player.mix.part_slots[0].time_seconds = static_cast<float>(player.track.position);
}

double ClipNode::length_seconds(const Instance& /*self*/, const Player& player) noexcept {
  return player.mix.part_count > 0 ? player.mix.part_slots[0].clip.data->duration_seconds : 0;
}

double ClipNode::time_seconds(const Instance& /*self*/, const Player& player) noexcept {
  return player.track.position;
}

void ClipNode::seek(const Instance& self, double seconds, const Player& player) noexcept {
  player.track.position = std::clamp(seconds, 0.0, length_seconds(self, player));
}

double ClipNode::step(double seconds, const Player& player, const TrackOutput& output) noexcept {
  Track& track = player.track;
  Part& part = player.mix.part_slots[0];
  const double duration = part.clip.data->duration_seconds;
  Playhead head{track.position, track.returning != 0, track.started != 0};
  const TimeSpan span = head.advance(seconds, duration, track.loop);
  track.position = head.time_seconds;
  track.returning = head.returning ? 1 : 0;
  track.started = head.started ? 1 : 0;
  part.time_seconds = static_cast<float>(head.time_seconds);
  report(part, span, {}, output);
  return duration > 0 ? std::abs(seconds) / duration : kMaxPosition;
}

std::optional<double> ClipNode::stride(const Instance& /*self*/, const Player& player) noexcept {
  const std::optional<Pacing> pacing = stride_pacing(player);
  return pacing ? std::optional(pacing->phase_at(player.track.position)) : std::nullopt;
}

bool ClipNode::set_stride(const Instance& /*self*/, double phase, const Player& player) noexcept {
  const std::optional<Pacing> pacing = stride_pacing(player);
  if (pacing) {
    player.track.position = pacing->time_at(phase, 0).seconds;
  }
  return pacing.has_value();
}

}  // namespace osteon::animation
