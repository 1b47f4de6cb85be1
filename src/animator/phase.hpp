// Maps the shared position of a blend space to a time in each of its clips.
#pragma once

#include <array>

#include "animator/instance.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::animation {

/// A time in a clip, after some whole passes over it.
struct ClipTime {
  double lap = 0;
  double seconds = 0;
};

/// How one clip follows a track's position.
class Pacing {
 public:
  /// Leaves it unset, since clearing a step's pacings took as long as using them.
  Pacing() noexcept = default;
  /// Uses the foot markers only if asked to, and if left and right take turns.
  Pacing(const format::Clip& clip, Loop loop, Sync sync) noexcept;

  [[nodiscard]] bool has_steps() const noexcept { return marker_count_ > 0; }
  /// The position, from 0 to 1, of a time in a clip that has steps.
  [[nodiscard]] double phase_at(double seconds) const noexcept;
  [[nodiscard]] double duration_seconds() const noexcept { return clip_->duration_seconds; }
  /// The mean length of a cycle, which with markers is two steps.
  [[nodiscard]] double cycle_seconds() const noexcept;
  /// The length of the half cycle that starts at position `half / 2`.
  [[nodiscard]] double half_seconds(std::int64_t half) const noexcept;
  /// A clip with no steps, such as an idle, among clips that have them keeps its own time.
  [[nodiscard]] bool runs_free() const noexcept { return runs_free_; }
  [[nodiscard]] ClipTime time_at(double position, double clock_seconds) const noexcept;
  [[nodiscard]] TimeSpan span(const ClipTime& from, const ClipTime& to,
                              bool backward) const noexcept;

 private:
  /// From one plant to the next.
  struct Step {
    ClipTime start;
    double seconds;
  };
  [[nodiscard]] Step step(std::int64_t half) const noexcept;

  const format::Clip* clip_;
  std::uint32_t marker_count_;  // Of those in use.
  Loop loop_;
  bool synced_;
  bool runs_free_;
};

/// Those of a blend space's parts.
struct Pacings {
  Pacings(const Mix& mix, Loop loop, Sync sync) noexcept;

  /// Where the blend space is after `seconds`, of either sign.
  [[nodiscard]] double position_after(double position, double seconds, Loop loop,
                                      bool is_synced) const noexcept;

  std::size_t count;
  double cycle_seconds = 0;  ///< The weighted mean of the parts'.
  std::array<Pacing, kMaxParts> parts;
  /// Each part's say in the pace. One that runs free has none, unless all do.
  std::array<double, kMaxParts> weights;
};

}  // namespace osteon::animation
