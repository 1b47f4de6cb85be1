#pragma once

#include <cstdio>

#include "cases/stages.hpp"

namespace osteon::bench {

/// Times the two sides of each stage in turn, so that both meet the same load on the machine,
/// and prints a table of their least CPU times and the ratio.
void print_summary(const Workload& workload, std::FILE* out);

}  // namespace osteon::bench
