#pragma once

#include "compare/measure.hpp"

namespace osteon::bench {

struct Report {
  std::vector<Timing> timings;
  std::array<ClipCost, 2> osteon_clips;
  std::array<ClipCost, 2> ozz_clips;
};

void print_table(const Scene& scene, const Report& report);
/// `ratios` has the tasks with a target; `tasks` has the details of all.
void print_json(const Report& report);

}  // namespace osteon::bench
