#pragma once

#include <ctime>

namespace osteon::bench {

/// The processor time of the calling thread, which other programs' load barely affects.
inline double thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

}  // namespace osteon::bench
