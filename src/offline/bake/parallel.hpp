// Loops on an Executor's threads. Their bodies may throw, and must not use the executor again.
#pragma once

#include <cstddef>
#include <functional>

#include "osteon/executor.hpp"

namespace osteon {

/// Calls `body` for each index below `count`, the lowest first. If some throw, this throws what
/// the one with the lowest index did, and may have skipped those above it.
void for_each_index(const Executor& executor, std::size_t count,
                    const std::function<void(std::size_t index)>& body);

/// The same, for runs of `length` indices. The runs do not depend on the number of threads.
void for_each_run(const Executor& executor, std::size_t count, std::size_t length,
                  const std::function<void(std::size_t begin, std::size_t end)>& body);

/// At least 1.
std::size_t usable_threads(const Executor& executor);

}  // namespace osteon
