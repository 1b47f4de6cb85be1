#pragma once

#include <cstddef>

namespace osteon {

/// Starts to bring `size` bytes into the cache.
inline void prefetch([[maybe_unused]] const void* first,
                     [[maybe_unused]] std::size_t size) noexcept {
#ifdef __GNUC__
  constexpr std::size_t kLine = 64;
  const char* bytes = static_cast<const char*>(first);
  for (std::size_t offset = 0; offset < size; offset += kLine) {
    __builtin_prefetch(bytes + offset);
  }
  if (size > 0) {
    __builtin_prefetch(bytes + size - 1);
  }
  asm volatile("");  // Otherwise GCC drops calls to a function that only prefetches.
#endif
}

}  // namespace osteon
