#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace osteon::viewer {

using Nanoseconds = std::chrono::nanoseconds;

/// Real time. Tests give FramePacer a clock of their own.
struct SteadyClock {
  static Nanoseconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }
  static void sleep(Nanoseconds duration) { std::this_thread::sleep_for(duration); }
};

struct Pacing {
  Nanoseconds interval = Nanoseconds(1'000'000'000 / 60);
  /// A longer frame counts as this long, or as `interval` if that is longer, so that a stall does
  /// not fling the animation forwards.
  Nanoseconds longest_step = std::chrono::milliseconds(100);
};

/// Starts frames at a set interval, and says how much time each one covers.
template <class Clock = SteadyClock>
class FramePacer {
 public:
  explicit FramePacer(const Pacing& pacing, Clock clock = {}) : pacing_(pacing), clock_(clock) {
    restart();
  }

  /// Forgets the time since the last frame. Call it after a pause.
  void restart() { due_ = last_frame_ = clock_.now(); }

  /// Sleeps until the next frame is due, and returns its step in seconds.
  double wait_for_frame() {
    // Counting from the last deadline keeps late wake-ups from adding up. A late frame moves the
    // deadline instead, so no burst of frames follows it.
    const Nanoseconds ready = clock_.now();
    due_ = std::max(due_ + pacing_.interval, ready);
    if (due_ > ready) {
      clock_.sleep(due_ - ready);
    }
    const Nanoseconds now = clock_.now();
    const Nanoseconds step =
        std::min(now - last_frame_, std::max(pacing_.longest_step, pacing_.interval));
    last_frame_ = now;
    return std::chrono::duration<double>(step).count();
  }

 private:
  Pacing pacing_;
  Clock clock_;
  Nanoseconds due_{};
  Nanoseconds last_frame_{};
};

}  // namespace osteon::viewer
