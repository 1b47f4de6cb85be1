// Checks a saved state, so that no block can make an animator read out of bounds or hang.
#include <cmath>
#include <cstring>

#include "animator/core.hpp"

namespace osteon::animation {
namespace {

bool within(double value, double low, double high) noexcept {
  return value >= low && value <= high;
}

bool has_its_parts(const Track& track) noexcept {
  switch (track.source) {
    case Source::kEmpty:
      return track.part_count == 0 && track.coverage == 0;
    case Source::kFolded:
      return track.part_count == 0 && within(track.coverage, 0, 1);
    case Source::kClip:
      return track.part_count == 1 && track.coverage == 1;
    case Source::kSynced:
    case Source::kFree:
      return within(track.part_count, 1, kMaxParts) && track.coverage == 1;
  }
  return false;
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

}  // namespace

bool Core::is_valid(const Track& track, const LayerSetup& setup) const noexcept {
  const bool in_layer =
      setup.graph != nullptr && track.state - setup.graph->states.first < setup.graph->states.count;
  if (!has_its_parts(track) || (track.state != kNoIndex && !in_layer) ||
      (track.is_blend() && (!in_layer || graph->states[track.state].points.count < 2))) {
    return false;
  }
  for (const Part& part : track.parts()) {
    if (part.clip >= clip_count() || part.weight == 0 || !within(part.weight, 0, 1) ||
        !std::isfinite(part.time_seconds)) {
      return false;
    }
  }
  return track.loop <= Loop::kPingPong && track.started <= 1 && track.returning <= 1 &&
         within(track.position, -kMaxPosition, kMaxPosition) &&
         within(track.clock_seconds, -kMaxPosition, kMaxPosition) &&
         within(track.played, 0, kMaxPosition) && std::isfinite(track.speed) &&
         std::isfinite(track.fade_seconds) &&
         within(track.fade_left_seconds, 0, track.fade_seconds);
}

bool Core::is_valid(const LayerState& layer, const LayerSetup& setup) const noexcept {
  if (layer.track_count < 1 || layer.track_count > kMaxTracks) {
    return false;
  }
  for (const Track& track : layer.tracks()) {
    if (!is_valid(track, setup)) {
      return false;
    }
  }
  return (setup.additive ? std::isfinite(layer.weight) : within(layer.weight, 0, 1)) &&
         std::isfinite(layer.speed) && std::isfinite(layer.inertia_seconds) &&
         within(layer.inertia_elapsed_seconds, 0, layer.inertia_seconds);
}

Status Core::restore(std::span<const std::byte> block) noexcept {
  if (block.size() != state.size() ||
      read<StateHeader>(block.data()).signature != header->signature) {
    return {Code::kInvalidArgument, "the state is not that of an animator like this one"};
  }
  // Only floats follow the layers: the parameters and the stored poses.
  const auto saved_layers = block.subspan(sizeof(StateHeader));
  bool valid = read<StateHeader>(block.data()).paused <= 1 &&
               are_finite_floats(saved_layers.subspan(layers.size_bytes()));
  for (std::size_t layer = 0; valid && layer < layers.size(); ++layer) {
    valid = is_valid(read<LayerState>(&saved_layers[layer * sizeof(LayerState)]), setups[layer]);
  }
  if (!valid) {
    return {Code::kCorrupt, "the animator's state is damaged"};
  }
  std::memmove(state.data(), block.data(), state.size());
  event_count = 0;
  dropped_events = 0;
  motion = {};
  list_ops();
  return {};
}

}  // namespace osteon::animation
