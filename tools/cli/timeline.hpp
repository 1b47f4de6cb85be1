// Drives an animation graph for `osteon play`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/trace.hpp"
#include "osteon/asset.hpp"

namespace osteon::cli {

/// A parameter's new value, and when it takes it.
struct Cue {
  double time_seconds = 0;
  std::string parameter;
  float value = 1;
};

/// Reads "[TIME:]NAME[=VALUE]", or throws a UsageError.
Cue parse_cue(const std::string& text);

/// Runs the graph of `asset`, which has one. Each cue applies before the step whose start is
/// nearest to its time.
Trace play_graph(const Asset& asset, const std::vector<Cue>& cues, double step_seconds,
                 std::uint32_t steps);

}  // namespace osteon::cli
