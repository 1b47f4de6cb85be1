// This is a clip's timeline, for a game that keeps time without an Animator. Advancing a Playhead
// gives the span of time that the step crossed, and the span gives the events and the root motion
// that lie in it. So no step, however long or in whichever direction, loses an event or repeats
// one. Nothing here allocates or samples a pose.
#pragma once

#include <cstdint>
#include <optional>

#include "osteon/clip.hpp"
#include "osteon/export.hpp"
#include "osteon/math.hpp"

namespace osteon {

enum class Loop : std::uint8_t {
  kOnce,      ///< Stops at either end.
  kRepeat,    ///< Jumps from one end to the other.
  kPingPong,  ///< Turns round at either end.
};

/// The time that one step crossed: from `from_seconds`, through `wraps` ends of the clip, to
/// `to_seconds`. Both times lie in the clip. The default crosses nothing.
struct TimeSpan {
  double from_seconds = 0;
  double to_seconds = 0;
  std::uint64_t wraps = 0;  ///< Jumps of kRepeat, or turns of kPingPong.
  Loop loop = Loop::kOnce;
  bool backward = false;  ///< Whether it sets out toward time 0.
  bool began = false;     ///< Whether playback just began, so that `from_seconds` is crossed too.
};

/// The current time in a clip. Plain data: copy it to save it, and assign `{time}` to seek.
struct Playhead {
  double time_seconds = 0;
  bool returning = false;  ///< In kPingPong, whether a positive step moves toward time 0.
  bool started = false;    ///< If not, the next step also crosses the events at `time_seconds`.

  /// Moves by `step_seconds`, of either sign and any size, in constant time. A step that is zero
  /// or not finite changes nothing. A clip of no length plays once, whatever `loop` says.
  OSTEON_API TimeSpan advance(double step_seconds, double duration_seconds, Loop loop) noexcept;
};

/// The events that a span crosses, in that order. Consecutive spans give each crossing once: an
/// event belongs to the step that reaches it.
///
///     for (EventCursor events(clip, span); const auto event = events.next();) { ... }
class OSTEON_API EventCursor {
 public:
  EventCursor(const Clip& clip, const TimeSpan& span) noexcept;

  [[nodiscard]] std::optional<Event> next() noexcept;
  /// How many `next` has yet to give, without visiting them. A huge step can cross billions.
  [[nodiscard]] std::uint64_t remaining() const noexcept;

 private:
  /// The events of one pass over the clip, between two wraps.
  struct Pass {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    bool backward = false;
  };
  [[nodiscard]] Pass find_pass(std::uint64_t wraps) const noexcept;

  Clip clip_;
  TimeSpan span_;
  std::uint64_t wraps_ = 0;
  Pass pass_;
};

/// How a character moves over a step, in its own frame at the start of that step. The default
/// stands still. Apply it with `Placement::move`.
struct RootMotion {
  Vec3 translation{};
  Quat rotation{};
  friend bool operator==(const RootMotion&, const RootMotion&) = default;
};

/// Where a character stands in the world. Its position is in doubles, because 2 km from the origin
/// floats lose a tenth of a slow walk's steps.
struct Placement {
  struct Position {
    double x = 0, y = 0, z = 0;
  };
  Position translation{};
  Quat rotation{};

  OSTEON_API void move(const RootMotion& motion) noexcept;
  /// For drawing, and for solvers. Give an `origin` near the camera, to keep the floats small.
  [[nodiscard]] OSTEON_API Transform seen_from(const Position& origin) const noexcept;
};

/// The motion over `span`, at a cost logarithmic in its wraps. Each repeat sets out from where the
/// last one ended, and playing backward retraces the path.
[[nodiscard]] OSTEON_API RootMotion root_motion(const Clip& clip, const TimeSpan& span) noexcept;

/// `first`, and then `second` from where that ends.
[[nodiscard]] OSTEON_API RootMotion compose(const RootMotion& first,
                                            const RootMotion& second) noexcept;

/// `from` at weight 0 and `to` at weight 1, turning along the shorter arc. To mix more, blend each
/// in with its share of the weights so far.
[[nodiscard]] OSTEON_API RootMotion blend(const RootMotion& from, const RootMotion& to,
                                          float weight) noexcept;

}  // namespace osteon
