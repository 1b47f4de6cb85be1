#pragma once

#include <cstddef>

namespace osteon::test {

/// False where the heap cannot be watched: without glibc or a sanitizer.
bool can_count_allocations();

/// How often this thread has called `malloc`, its relatives or `operator new`.
std::size_t allocation_count();

}  // namespace osteon::test
