#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "viewer/window/frame_pacer.hpp"

namespace osteon::viewer {

/// Where a frame's time goes, averaged over long enough to read.
class StageTimer {
 public:
  enum Stage : std::uint8_t {
    kSleep,
    kInput,
    kAnimation,
    kPhysics,
    kLogic,
    kCulling,
    kDrawing,
    kSwap,
    kStageCount,
  };

  struct Means {
    double frames_per_second = 0;
    std::array<double, kStageCount> milliseconds{};
  };

  /// Gives `stage` the time since the last call. kSwap ends a frame.
  void finish(Stage stage) {
    const Nanoseconds now = SteadyClock::now();
    sums_[stage] += now - last_;
    last_ = now;
    frames_ += stage == kSwap ? 1 : 0;
    if (stage == kSwap && now - start_ >= std::chrono::milliseconds(400)) {
      means_.frames_per_second = frames_ / std::chrono::duration<double>(now - start_).count();
      for (std::size_t each = 0; each < kStageCount; ++each) {
        means_.milliseconds[each] =
            std::chrono::duration<double, std::milli>(sums_[each]).count() / frames_;
      }
      restart();
    }
  }

  void restart() {
    start_ = last_ = SteadyClock::now();
    sums_ = {};
    frames_ = 0;
  }

  const Means& means() const { return means_; }

 private:
  Nanoseconds start_ = SteadyClock::now();
  Nanoseconds last_ = start_;
  std::array<Nanoseconds, kStageCount> sums_{};
  int frames_ = 0;
  Means means_;
};

}  // namespace osteon::viewer
