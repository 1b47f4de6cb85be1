#pragma once

#include <cstdint>

namespace osteon::gpu {

/// The largest array. Shaders index with 32 bits, and WebAssembly's signed sizes end here.
inline constexpr std::uint64_t kMaxBytes = (std::uint64_t{1} << 31) - 1;

}  // namespace osteon::gpu
