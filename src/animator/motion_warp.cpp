// Lands a window of root motion on a target. Over the window, the character goes over from the path
// that it is on to the copy of the clip's path that ends on the target.
#include <cmath>

#include "animator/instance.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/format/clip_file.hpp"

namespace osteon {
namespace animation {
namespace {

/// `to`, in the frame of `from`.
RootMotion motion_between(const RootMotion& from, const RootMotion& to) noexcept {
  const Quat back = conjugate(from.rotation);
  return {rotate(back, to.translation - from.translation), normalize(back * to.rotation)};
}

bool is_unit(const Quat& rotation) noexcept {
  return std::abs(dot(rotation, rotation) - 1) < 0.01F;
}

bool is_target(const WarpTarget& target) noexcept {
  constexpr float kOverHalfATurn = 4;
  return length(target.translation) <= format::kMaxGraphNumber &&
         length(target.turn) < kOverHalfATurn;
}

bool plays_a_clip_forward(const Instance& self, const Layer& layer, std::size_t track) noexcept {
  const Mix& mix = layer.mixes[track];
  return mix.kind == format::NodeKind::kClip && mix.part_count > 0 &&
         layer.state->tracks[track].returning == 0 && speed_of(self, layer, track) >= 0;
}

void end_warp(Instance& self) noexcept {
  StateHeader& header = *self.header;
  for (Track& track : self.layers[header.warp_layer].state->tracks) {
    track.is_warped = 0;
  }
  header = {header.signature, header.paused};
}

/// The share of the correction that is left at a time. It starts and ends with no change of speed.
double correction_left(const WarpStep& step, double seconds) noexcept {
  if (seconds <= step.begin_seconds) {
    return 1;
  }
  const double left = (step.end_seconds - seconds) / (step.end_seconds - step.begin_seconds);
  return left * left * (3 - 2 * left);
}

}  // namespace

OSTEON_OUT_OF_LINE WarpStep plan_warp(double seconds, Instance& self) noexcept {
  const Layer& layer = self.layers[self.header->warp_layer];
  const std::size_t window = self.header->warp_window - 1U;
  for (std::size_t index = 0; index < layer.count(); ++index) {
    const Track& track = layer.state->tracks[index];
    if (track.is_warped == 0 || track.owns_motion == 0 ||
        !plays_a_clip_forward(self, layer, index)) {
      continue;
    }
    const ClipRef& clip = layer.mixes[index].part_slots[0].clip;
    const std::span<const format::Window> windows = ClipFile(clip.clip()).windows();
    const auto time_of = [&](std::uint32_t event) { return clip.data->events[event].time_seconds; };
    const double from = std::max(track.position, 0.0);
    if (window < windows.size() && from < time_of(windows[window].end)) {
      return {clip, from, from + seconds * speed_of(self, layer, index),
              time_of(windows[window].begin), time_of(windows[window].end)};
    }
  }
  end_warp(self);
  return {};
}

OSTEON_OUT_OF_LINE void apply_warp(const WarpStep& step, Instance& self) noexcept {
  WarpTarget& stored = self.header->warp_target;
  const RootMotion target{stored.translation, from_rotation_vector(stored.turn)};
  const auto rest_of_window = [&](double from) {
    RootMotion motion = root_motion(step.clip.clip(), {from, step.end_seconds});
    if (self.fit != nullptr) {
      fit_motion(*self.fit, motion);
    }
    return motion;
  };
  if (step.to_seconds >= step.end_seconds) {
    // What the step plays after the window sets out from the target.
    self.motion = compose(target, motion_between(rest_of_window(step.from_seconds), self.motion));
    end_warp(self);
    return;
  }
  const double before = correction_left(step, step.from_seconds);
  const double after = correction_left(step, step.to_seconds);
  if (after < before) {
    const RootMotion on_course =
        compose(target, motion_between(rest_of_window(step.to_seconds), {}));
    self.motion = blend(self.motion, on_course, static_cast<float>(1 - after / before));
  }
  const RootMotion left = motion_between(self.motion, target);
  stored = {left.translation,
            self.motion.rotation == Quat{} ? stored.turn : to_rotation_vector(left.rotation)};
  if (!is_target(stored)) {
    end_warp(self);
  }
}

bool has_valid_warp(const Instance& self, const StateHeader& header) noexcept {
  return header.warp_layer < self.layers.size() && is_target(header.warp_target);
}

}  // namespace animation

Status Animator::warp(std::string_view window, const Placement& now, const Placement& target,
                      std::uint32_t layer) noexcept {
  using namespace animation;
  Instance& self = *self_;
  if (layer >= std::min(layer_count(), 1U << 16) || !self.layers[layer].hides_lower_layers() ||
      !plays_a_clip_forward(self, self.layers[layer], self.layers[layer].top())) {
    return {Code::kInvalidArgument,
            "a warp needs a layer that gives root motion, and plays one clip forward"};
  }
  const RootMotion way =
      motion_between({{}, normalize(now.rotation)},
                     {target.seen_from(now.translation).translation, target.rotation});
  if (!is_unit(now.rotation) || !is_unit(target.rotation) || !is_target({way.translation})) {
    return {Code::kInvalidArgument, "a place is not finite, or its rotation is not of unit length"};
  }
  const Player player = self.layers[layer].player(self.layers[layer].top());
  const Clip clip = player.mix.part_slots[0].clip.clip();
  const std::span<const format::Window> windows = ClipFile(clip).windows();
  for (std::size_t index = 0; index < windows.size(); ++index) {
    if (const Event end = clip.event(windows[index].end);
        end.name == window && player.track.position < end.time_seconds) {
      end_warp(self);
      self.header->warp_window = static_cast<std::uint8_t>(index + 1);
      self.header->warp_layer = static_cast<std::uint16_t>(layer);
      self.header->warp_target = {way.translation, to_rotation_vector(way.rotation)};
      player.track.is_warped = player.track.owns_motion = 1;
      return {};
    }
  }
  return {Code::kNotFound, "the layer's clip has no window of that name that has yet to end"};
}

bool Animator::is_warping() const noexcept { return self_->header->warp_window != 0; }

void Animator::cancel_warp() noexcept { animation::end_warp(*self_); }

}  // namespace osteon
