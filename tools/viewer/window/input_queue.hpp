#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "viewer/window/input.hpp"

namespace osteon::viewer {

/// Carries events from the window's thread to the frame thread, all of them and in order.
class InputQueue {
 public:
  void push(InputEvent event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    arrived_.notify_one();
  }

  /// Removes all that is waiting, oldest first.
  std::vector<InputEvent> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(events_, {});
  }

  /// Sleeps until there is something to take.
  void wait() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [this] { return !events_.empty(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<InputEvent> events_;
};

}  // namespace osteon::viewer
