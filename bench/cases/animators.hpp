#pragma once

namespace osteon::bench {

/// Times 1,000 animators of the sample character beside the bare pose work that they cause.
/// Throws an Error if the two give different matrices. With `check_only`, it prints no times.
void print_animator_overhead(bool check_only);

}  // namespace osteon::bench
