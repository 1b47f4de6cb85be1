// Maps the shared position of a blend space to a time in each of its clips.
#pragma once

#include <array>
#include <span>

#include "animator/state.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::animation {

/// Far beyond any real play, and small enough to count in integers.
inline constexpr double kMaxPosition = 1e15;

/// A time in a clip, after some whole passes over it.
struct ClipTime {
  double lap = 0;
  double seconds = 0;
};

/// How one clip follows a track's position.
class Pacing {
 public:
  Pacing() noexcept = default;
  /// Uses the foot markers only if asked to, and if left and right take turns.
  Pacing(const format::Clip& clip, const Track& track, bool use_markers) noexcept;

  [[nodiscard]] const format::Clip& clip() const noexcept { return *clip_; }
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

  const format::Clip* clip_ = nullptr;
  std::uint32_t marker_count_ = 0;  // Of those in use.
  Loop loop_ = Loop::kRepeat;
  bool synced_ = false;
  bool runs_free_ = false;
};

using Pacings = std::array<Pacing, kMaxParts>;

/// The weighted mean of the cycles of the parts that set the pace.
double cycle_seconds(const Track& track, const Pacings& pacings) noexcept;

/// Where a blend space is after `seconds`, of either sign.
double position_after(const Track& track, const Pacings& pacings, double seconds) noexcept;

}  // namespace osteon::animation
