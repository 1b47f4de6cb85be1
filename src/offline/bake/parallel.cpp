#include "offline/bake/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace osteon {
namespace {

/// Each task starts on the index of its own number, and then takes the next that is free.
class SharedLoop {
 public:
  SharedLoop(std::size_t count, std::size_t tasks, const std::function<void(std::size_t)>& body)
      : body_(body), failures_(tasks, {count, nullptr}), next_(tasks), end_(count) {}

  static void run_task(void* context, std::uint32_t task) {
    SharedLoop& loop = *static_cast<SharedLoop*>(context);
    std::size_t index = task;
    try {
      for (; index < loop.end_; index = loop.next_++) {
        loop.body_(index);
      }
    } catch (...) {
      loop.failures_[task] = {index, std::current_exception()};
      loop.end_ = index;  // Whichever failure stores last, none below the first is skipped.
    }
  }

  void throw_first_failure() const {
    if (const auto first = std::ranges::min(failures_, {}, &Failure::index); first.exception) {
      std::rethrow_exception(first.exception);
    }
  }

 private:
  struct Failure {
    std::size_t index = 0;
    std::exception_ptr exception;
  };

  const std::function<void(std::size_t)>& body_;
  std::vector<Failure> failures_;
  std::atomic<std::size_t> next_, end_;
};

}  // namespace

void for_each_index(const Executor& executor, std::size_t count,
                    const std::function<void(std::size_t index)>& body) {
  const std::size_t tasks = std::min(usable_threads(executor), count);
  if (tasks <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      body(index);
    }
    return;
  }
  SharedLoop loop(count, tasks, body);
  executor.parallel_for(executor.context, static_cast<std::uint32_t>(tasks), SharedLoop::run_task,
                        &loop);
  loop.throw_first_failure();
}

void for_each_run(const Executor& executor, std::size_t count, std::size_t length,
                  const std::function<void(std::size_t begin, std::size_t end)>& body) {
  for_each_index(executor, (count + length - 1) / length,
                 [&](std::size_t run) { body(run * length, std::min(count, (run + 1) * length)); });
}

std::size_t usable_threads(const Executor& executor) {
  return executor.parallel_for != nullptr ? std::max(executor.thread_count, 1U) : 1;
}

}  // namespace osteon
