#include <omp.h>

#include "osteon/openmp.hpp"

namespace osteon {
namespace {

void parallel_for(void* /*context*/, std::uint32_t count, Executor::Task task, void* task_context) {
  const auto tasks = static_cast<int>(count);
#pragma omp parallel for num_threads(tasks) schedule(static, 1)
  for (int index = 0; index < tasks; ++index) {
    task(task_context, static_cast<std::uint32_t>(index));
  }
}

}  // namespace

Executor openmp_executor(std::uint32_t thread_count) noexcept {
  const auto available = static_cast<std::uint32_t>(omp_get_max_threads());
  return {.parallel_for = parallel_for,
          .thread_count = thread_count > 0 ? thread_count : available};
}

}  // namespace osteon
