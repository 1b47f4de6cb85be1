// The threads that the command and the viewer lend to the library.
#pragma once

#include <cstdint>

#include "osteon/executor.hpp"

namespace osteon::cli {

/// OpenMP's threads, by default one a processor. In a build without OpenMP, the calling thread.
/// A forked child has none of them, so it must not use this.
Executor tool_executor(std::uint32_t thread_count = 0);

}  // namespace osteon::cli
