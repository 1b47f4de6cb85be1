// Checks a saved state, so that no block can make an animator read out of bounds or hang.
#include <cmath>
#include <cstring>

#include "animator/instance.hpp"

namespace osteon {
namespace animation {
namespace {

bool within(double value, double low, double high) noexcept {
  return value >= low && value <= high;
}

/// A saved block need not be aligned.
template <class T>
T read(const std::byte* bytes) noexcept {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

bool are_finite_floats(std::span<const std::byte> bytes) noexcept {
  bool finite = true;
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(float)) {
    finite = std::isfinite(read<float>(&bytes[offset])) && finite;
  }
  return finite;
}

bool is_valid(const Instance& self, const Layer& layer, const Track& track,
              bool is_oldest) noexcept {
  return (track.source != Source::kState || find_state(self, layer, track.key) != nullptr) &&
         (track.source != Source::kFolded || (is_oldest && within(track.position, 0, 1))) &&
         (track.profile == kNoProfile || !profile_of(self, track).empty()) &&
         track.source <= Source::kFolded && track.loop <= Loop::kPingPong &&
         within(track.position, -kMaxPosition, kMaxPosition) && std::isfinite(track.speed) &&
         std::isfinite(track.fade_seconds) &&
         within(track.fade_left_seconds, 0, track.fade_seconds);
}

}  // namespace

bool is_valid(const Instance& self, const Layer& layer, const LayerState& state) noexcept {
  bool valid = state.track_count > 0 && state.one_shot <= OneShot::kInterrupted;
  for (std::size_t index = 0; valid && index < state.track_count; ++index) {
    valid = is_valid(self, layer, state.tracks[index], index == 0);
  }
  return valid && (layer.additive ? std::isfinite(state.weight) : within(state.weight, 0, 1)) &&
         std::isfinite(state.speed) && std::isfinite(state.inertia_seconds) &&
         within(state.inertia_elapsed_seconds, 0, state.inertia_seconds) &&
         within(state.played, 0, kMaxPosition) &&
         within(state.clock_seconds, -kMaxPosition, kMaxPosition) &&
         state.resume_source() != Source::kFolded &&
         (state.resume_source() != Source::kState ||
          find_state(self, layer, state.resume_key) != nullptr);
}

void adopt_state(Instance& self) noexcept {
  self.events.count = self.changes.count = self.called.count = 0;
  self.dropped_events = 0;
  self.motion = {};
  rebind(false, self);
  list_ops(self);
}

}  // namespace animation

std::span<const std::byte> Animator::state() const noexcept { return self_->state; }

std::span<const std::byte> Animator::logic() const noexcept {
  return self_->state.first(self_->logic_bytes);
}

Status Animator::restore(std::span<const std::byte> state) noexcept {
  using namespace animation;
  Instance& self = *self_;
  if ((state.size() != self.logic_bytes && state.size() != self.posed_bytes) ||
      read<StateHeader>(state.data()).signature != self.header->signature) {
    return {Code::kInvalidArgument, "the state is not that of an animator like this one"};
  }
  state = state.first(std::min(state.size(), self.state.size()));
  const std::span layers = state.subspan(sizeof(StateHeader));
  const std::size_t first_pose =
      self.stored_poses != nullptr ? static_cast<std::size_t>(self.stored_poses - self.state.data())
                                   : state.size();
  bool valid = read<StateHeader>(state.data()).paused <= 1 &&
               has_valid_warp(self, read<StateHeader>(state.data())) &&
               are_finite_floats(layers.subspan(self.layers.size() * sizeof(LayerState),
                                                self.value_count * sizeof(float))) &&
               are_finite_floats(state.subspan(std::min(first_pose, state.size())));
  for (const Layer& layer : self.layers) {
    valid =
        valid && is_valid(self, layer, read<LayerState>(&layers[layer.index * sizeof(LayerState)]));
  }
  if (!valid) {
    return {Code::kCorrupt, "the animator's state is damaged"};
  }
  std::memmove(self.state.data(), state.data(), state.size());
  adopt_state(self);
  for (Layer& layer : self.layers) {
    find_window_clip(self, layer);
  }
  return {};
}

}  // namespace osteon
