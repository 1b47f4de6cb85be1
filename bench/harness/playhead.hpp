#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace osteon::bench {

inline constexpr float kFrameSeconds = 1 / 60.0F;

/// Where one character is in each of two looping clips, and how much of the second it shows.
struct Playhead {
  std::array<float, 2> seconds{};
  float weight = 0;

  /// Moves a clip on by one frame at 60 Hz, and returns its time.
  float advance(std::size_t clip, float duration_seconds) {
    const float next = seconds[clip] + kFrameSeconds;
    seconds[clip] = next <= duration_seconds ? next : 0;
    return seconds[clip];
  }
};

/// Playheads that are spread evenly, with no two neighbours alike and no weight of 0 or 1.
inline std::vector<Playhead> scattered_playheads(std::size_t count,
                                                 const std::array<float, 2>& durations) {
  std::vector<Playhead> playheads(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto share = [index](double step) {
      return static_cast<float>(std::fmod(static_cast<double>(index + 1) * step, 1));
    };
    playheads[index] = {{durations[0] * share(0.8191725), durations[1] * share(0.6710436)},
                        0.1F + 0.8F * share(0.5497005)};
  }
  return playheads;
}

}  // namespace osteon::bench
