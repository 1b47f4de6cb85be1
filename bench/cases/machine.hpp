#pragma once

namespace osteon::bench {

/// Prints the rates that bound every stage on one thread: arithmetic, and writing to main memory.
/// Throws an Error on a processor without AVX2 and FMA.
void print_machine_limits();

}  // namespace osteon::bench
