// A Clip is one compressed animation, with its events, foot markers and root motion. Sampling it at
// a time writes a pose and keeps no state, so seeking and playing backward cost no more than
// playing forward. Sampling clamps the time and does not loop: a Playhead or an Animator does that.
// A clip fits only the bones that it was baked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/export.hpp"
#include "osteon/pose.hpp"
#include "osteon/simd.hpp"
#include "osteon/status.hpp"

namespace osteon {

namespace format {
struct Clip;
}

/// A window, such as the time in which a sword hits, is two events of one name.
enum class Edge : std::uint8_t { kNone, kBegin, kEnd };

/// A named moment of a clip. The texts are views into the Asset's bytes.
struct Event {
  std::string_view name{};
  std::string_view payload{};
  float time_seconds = 0;
  Edge edge = Edge::kNone;  ///< Played backward, a window begins at its later edge.
};

enum class Foot : std::uint32_t { kLeft, kRight };

/// The moment at which a foot is planted. Blends line these up to keep their clips in step.
struct FootMarker {
  float time_seconds = 0;
  Foot foot = Foot::kLeft;
  friend bool operator==(const FootMarker&, const FootMarker&) = default;
};

/// How a clip's keys are stored. Each holds the same error bound.
enum class Encoding : std::uint8_t {
  kAutomatic,  ///< kCompact for a long take, and kFast for any other clip.
  kFast,       ///< Quickest to sample while the clip is in cache.
  kCompact,    ///< Smallest. A clip that it cannot hold is stored as kFast.
};

/// A compressed animation. A view into an Asset's bytes: cheap to copy, thread-safe.
class OSTEON_API Clip {
 public:
  [[nodiscard]] std::string_view name() const noexcept;
  /// Zero for a clip that is a single pose.
  [[nodiscard]] float duration_seconds() const noexcept;
  [[nodiscard]] std::uint32_t joint_count() const noexcept;
  /// Keys stored on the clip's longest timeline; 1 if nothing moves.
  [[nodiscard]] std::uint32_t key_count() const noexcept;
  /// Writes the key times of each timeline in turn, as many as fit, and returns how many there are.
  /// Between keys every track is linear. The same time twice in a row is a step.
  [[nodiscard]] std::size_t key_times(std::span<float> seconds) const noexcept;
  /// The size of all that sampling this clip reads.
  [[nodiscard]] std::size_t size_bytes() const noexcept;
  /// Never kAutomatic.
  [[nodiscard]] Encoding encoding() const noexcept;
  /// The largest distance from the source that the baker measured, in the model's unit.
  [[nodiscard]] float measured_error() const noexcept;
  /// The `Skeleton::id()` that this clip was baked for.
  [[nodiscard]] std::uint64_t skeleton_id() const noexcept;

  [[nodiscard]] std::uint32_t event_count() const noexcept;
  /// In order of time. An EventCursor finds those that a step crosses.
  [[nodiscard]] Event event(std::uint32_t index) const noexcept;
  /// In order of time, and within the clip.
  [[nodiscard]] std::span<const FootMarker> foot_markers() const noexcept;
  [[nodiscard]] bool has_root_motion() const noexcept;

 private:
  friend struct Access;
  friend class PoseOp;
  explicit Clip(const format::Clip& data, std::size_t offset = 0) noexcept
      : data_(&data), offset_(offset) {}
  const format::Clip* data_;
  std::size_t offset_;  // From the start of its file; 0 if it has none.
};

/// Writes the parent-relative pose of `clip` at `time_seconds` into every joint and channel.
///
/// Time is clamped to [0, clip.duration_seconds()]. Keeps no state, so any time costs the same and
/// threads may share a clip. Fails, leaving `pose` untouched, with kSkeletonMismatch, or with
/// kInvalidArgument if the time is not finite. A pose does not know its joints' names, so it must
/// have the clip's very skeleton; `evaluate` and a Character also take one with other meshes.
OSTEON_API Status sample(const Clip& clip, float time_seconds, const PoseView& pose,
                         Simd simd = Simd::kBest) noexcept;

}  // namespace osteon
