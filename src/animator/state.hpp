// What changes in an Animator. There is no pointer, no padding and no bool, so any bytes can be
// read as these types and equal states have equal bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/playback.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon::animation {

using format::kNoIndex;

inline constexpr std::size_t kMaxTracks = 4;
inline constexpr std::size_t kMaxParts = 3;

enum class Source : std::uint8_t {
  kEmpty,   ///< Lets the layers below show.
  kClip,    ///< `position` is seconds within the clip.
  kSynced,  ///< A blend space. `position` counts cycles, and does not wrap.
  kFree,    ///< A blend space out of step. `position` counts seconds, and does not wrap.
  kFolded,  ///< The layer's stored pose.
};

/// One clip of a track.
struct Part {
  std::uint32_t clip = 0;  ///< Counts through the asset's clips, and then each library's.
  float weight = 0;
  float time_seconds = 0;
};

/// One thing that a layer plays. It fades in over the tracks before it.
struct Track {
  double position = 0;
  double clock_seconds = 0;  ///< Of a synced blend space, for its clips that run free.
  double played = 0;         ///< In its own lengths, for exit times.
  double fade_left_seconds = 0;
  float fade_seconds = 0;
  float speed = 1;
  float coverage = 0;              ///< How much of the layers below it hides.
  std::uint32_t state = kNoIndex;  ///< An index into all of the graph's states.
  Source source = Source::kEmpty;
  Loop loop = Loop::kRepeat;
  std::uint8_t started = 0;
  std::uint8_t returning = 0;
  std::uint32_t part_count = 0;
  std::array<Part, kMaxParts> part_slots{};
  std::uint32_t reserved = 0;

  [[nodiscard]] std::span<Part> parts() noexcept { return {part_slots.data(), part_count}; }
  [[nodiscard]] std::span<const Part> parts() const noexcept {
    return {part_slots.data(), part_count};
  }
  [[nodiscard]] bool is_blend() const noexcept {
    return source == Source::kSynced || source == Source::kFree;
  }
  /// How far it has faded in, `seconds` from now.
  [[nodiscard]] float fade_after(double seconds) const noexcept {
    const double left = fade_left_seconds - seconds;
    return left > 0 ? static_cast<float>(1 - left / fade_seconds) : 1;
  }
};
static_assert(sizeof(Track) == 96);

struct LayerState {
  float weight = 1;
  float speed = 1;
  float inertia_seconds = 0;  ///< The length of an inertial transition, or 0.
  float inertia_elapsed_seconds = 0;
  std::uint64_t track_count = 1;
  std::array<Track, kMaxTracks> track_slots{};

  [[nodiscard]] bool is_idle() const noexcept {
    return track_count == 1 && track_slots[0].source == Source::kEmpty;
  }

  [[nodiscard]] std::span<Track> tracks() noexcept {
    return {track_slots.data(), static_cast<std::size_t>(track_count)};
  }
  [[nodiscard]] std::span<const Track> tracks() const noexcept {
    return {track_slots.data(), static_cast<std::size_t>(track_count)};
  }
};

/// Each track's share of its layer, and their sum.
struct Shares {
  std::array<float, kMaxTracks> of_track{};
  float total = 0;
};

inline Shares shares_after(std::span<const Track> tracks, double seconds) noexcept {
  if (tracks.size() == 1) {
    return {{tracks[0].coverage}, tracks[0].coverage};
  }
  Shares shares;
  float left = 1;
  float shown = 0;  // Of the layers below. Summing this keeps a full cover at exactly 1.
  for (std::size_t index = tracks.size(); index-- > 0;) {
    const float fade = index == 0 ? 1 : tracks[index].fade_after(seconds);
    shares.of_track[index] = left * fade * tracks[index].coverage;
    shown += left * fade * (1 - tracks[index].coverage);
    shares.total += shares.of_track[index];
    left *= 1 - fade;
  }
  if (shown == 0 || shares.total > 1) {
    shares.total = 1;
  }
  return shares;
}

/// The block is a header, the layers, the parameters, and then these poses of each layer.
enum class Stored : std::uint8_t { kFolded, kOffset, kVelocity };
inline constexpr std::size_t kStoredPoses = 3;

struct StateHeader {
  std::uint64_t signature = 0;  ///< A hash of what the animator was made from.
  std::uint64_t paused = 0;
};

}  // namespace osteon::animation
