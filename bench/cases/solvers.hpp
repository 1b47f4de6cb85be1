#pragma once

namespace osteon::bench {

/// Times each IK solver and a spring chain on the sample character. Throws an Error if one fails
/// or misses its target. With `check_only`, it prints no times.
void print_solver_costs(bool check_only);

}  // namespace osteon::bench
