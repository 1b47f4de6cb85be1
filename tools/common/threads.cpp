#include "common/threads.hpp"

#ifdef OSTEON_HAS_OPENMP
#include "osteon/openmp.hpp"
#endif

namespace osteon::cli {

Executor tool_executor([[maybe_unused]] std::uint32_t thread_count) {
#ifdef OSTEON_HAS_OPENMP
  return openmp_executor(thread_count);
#else
  return {};
#endif
}

}  // namespace osteon::cli
