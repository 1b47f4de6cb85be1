// Threads for a Crowd or for baking, from OpenMP. osteon starts no thread itself, and runs its
// parallel work through an Executor. This is a ready one, for a program that has no job system to
// lend. Link osteon::openmp to use it.
#pragma once

#include <cstdint>

#include "osteon/executor.hpp"
#include "osteon/export.hpp"

namespace osteon {

/// An Executor on OpenMP's threads. A count of 0 takes OpenMP's default.
OSTEON_API Executor openmp_executor(std::uint32_t thread_count = 0) noexcept;

}  // namespace osteon
