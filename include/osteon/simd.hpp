// osteon holds its inner loops once for each instruction set, and picks the best that the processor
// runs, so the game needs no special compiler flags. A Simd argument overrides that choice, for
// tests and comparisons. The sets can differ in the last bits of a result, unless osteon is built
// with OSTEON_DETERMINISTIC.
#pragma once

#include <cstdint>

#include "osteon/export.hpp"

namespace osteon {

/// The instruction set that a kernel runs on. Leave it at kBest except to test or compare.
/// A function that is given one that `is_supported` denies fails with Code::kUnsupported.
/// kAvx512 skins with 512-bit registers and is otherwise kAvx2. It needs AVX512_VBMI2, which leaves
/// out the early processors that such code slows down.
enum class Simd : std::uint8_t { kBest, kScalar, kSse4, kAvx2, kAvx512, kNeon, kWasm };

/// Whether this build has kernels for `simd` and this processor runs them.
OSTEON_API bool is_supported(Simd simd) noexcept;

/// What kBest stands for on this processor.
OSTEON_API Simd best_simd() noexcept;

/// "best", "scalar", "SSE4", "AVX2", "AVX512", "NEON" or "WASM".
OSTEON_API const char* to_string(Simd simd) noexcept;

}  // namespace osteon
