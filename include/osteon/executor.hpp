#pragma once

#include <cstdint>

namespace osteon {

/// Lends osteon the host's threads; it starts none itself. The default is the calling thread.
struct Executor {
  using Task = void (*)(void* task_context, std::uint32_t index);

  /// Calls `task(task_context, index)` once for each index below `count`, in any order and on any
  /// threads, and returns when all have returned. Tasks never wait for one another.
  void (*parallel_for)(void* context, std::uint32_t count, Task task, void* task_context) = nullptr;
  void* context = nullptr;
  /// How many tasks can usefully run at once. `count` is never larger.
  std::uint32_t thread_count = 1;
};

}  // namespace osteon
