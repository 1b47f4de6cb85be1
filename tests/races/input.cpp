// Sends events between threads as the viewer does, for ThreadSanitizer. It needs no window.
#include <cstdio>
#include <string>
#include <thread>

#include "viewer/window/input_queue.hpp"

namespace osteon::viewer {
namespace {

constexpr int kEvents = 20'000;

/// Every other event owns heap memory, which changes threads with it.
InputEvent numbered_event(int number) {
  if (number % 2 == 0) {
    return TouchEvent{.at = {}, .finger = number};
  }
  return DropEvent{std::to_string(number) + " is a name too long to be stored inside a string"};
}

long long number_of(const InputEvent& event) {
  const auto* touch = std::get_if<TouchEvent>(&event);
  return touch ? touch->finger : std::stoi(std::get<DropEvent>(event).path);
}

bool arrives_in_order() {
  InputQueue queue;
  std::thread window([&] {
    for (int number = 0; number < kEvents; ++number) {
      queue.push(numbered_event(number));
      if (number % 64 == 0) {
        std::this_thread::yield();
      }
    }
    queue.push(CloseEvent{});
  });

  int received = 0;
  bool ordered = true;
  for (bool open = true, hidden = false; open; hidden = !hidden) {
    if (hidden) {
      queue.wait();
    }
    for (const InputEvent& event : queue.take()) {
      open = !std::holds_alternative<CloseEvent>(event);
      if (open && number_of(event) != received++) {
        ordered = false;
      }
    }
  }
  window.join();
  return ordered && received == kEvents;
}

}  // namespace
}  // namespace osteon::viewer

int main() {
  if (!osteon::viewer::arrives_in_order()) {
    std::fputs("input-races: events were lost or reordered\n", stderr);
    return 1;
  }
  std::puts("input-races: every event arrived, in order");
}
