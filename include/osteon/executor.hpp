// osteon starts no threads. An Executor is how the game lends its own: one function that runs a
// number of tasks and returns when all are done, which any job system can provide. Results have the
// same bits at any thread count. openmp.hpp has a ready-made one.
#pragma once

#include <cstdint>

namespace osteon {

/// Lends osteon the game's threads; it starts none itself. The default is the calling thread.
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
