#pragma once

#include <cstdint>
#include <thread>
#include <vector>

#include "osteon/executor.hpp"

namespace osteon::test {

/// Starts a std::thread for each task.
inline Executor thread_executor(std::uint32_t thread_count) {
  const auto run = [](void*, std::uint32_t count, Executor::Task task, void* task_context) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
      threads.emplace_back(task, task_context, index);
    }
    for (std::thread& thread : threads) {
      thread.join();
    }
  };
  return {.parallel_for = run, .thread_count = thread_count};
}

}  // namespace osteon::test
