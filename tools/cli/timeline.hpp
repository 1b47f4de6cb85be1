// Drives an animation graph for `osteon play`.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/trace.hpp"
#include "common/cues.hpp"

namespace osteon::cli {

/// Runs the graph of `asset`, which has one.
void play_graph(const Asset& asset, const std::vector<Cue>& cues, double step_seconds,
                std::uint32_t steps, bool springs, Trace& trace);

}  // namespace osteon::cli
