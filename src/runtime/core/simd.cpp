#include "osteon/simd.hpp"

#include <array>

#include "runtime/kernels/kernels.hpp"

#if defined(OSTEON_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace osteon {

// kernels/table.cpp defines each of these that the build has.
namespace scalar {
extern const Kernels kKernels;
}
namespace sse4 {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
// NOLINTNEXTLINE(misc-use-internal-linkage): kernels/skin.cpp defines this, its only kernel.
void skin(const SkinJob& job) noexcept;
}  // namespace avx512
namespace neon {
extern const Kernels kKernels;
}
namespace wasm {
extern const Kernels kKernels;
}

namespace {

#if defined(OSTEON_HAS_AVX2) && defined(_MSC_VER)
bool has_bits(int leaf, int word, unsigned bits) noexcept {
  int words[4];
  __cpuidex(words, leaf, 0);
  return (static_cast<unsigned>(words[word]) & bits) == bits;
}
bool runs_sse4() noexcept { return has_bits(1, 2, 1U << 20); }
bool runs_avx2() noexcept {
  constexpr unsigned kFmaXsaveAvx = 1U << 12 | 1U << 27 | 1U << 28;
  constexpr unsigned kAvx2Bmi2 = 1U << 5 | 1U << 8;
  return has_bits(1, 2, kFmaXsaveAvx) && (_xgetbv(0) & 6) == 6 && has_bits(7, 1, kAvx2Bmi2);
}
#elif defined(OSTEON_HAS_AVX2)
bool runs_sse4() noexcept {
  __builtin_cpu_init();  // The game's static initialiser may run before the compiler's own.
  return __builtin_cpu_supports("sse4.2");
}
bool runs_avx2() noexcept {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
#endif
#ifdef OSTEON_HAS_AVX512
bool runs_avx512() noexcept {
  return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
}
#endif

constexpr std::size_t kSimdCount = static_cast<std::size_t>(Simd::kWasm) + 1;
using KernelsBySimd = std::array<const Kernels*, kSimdCount>;

KernelsBySimd find_kernels() noexcept {
  KernelsBySimd found{};
  const auto add = [&found](const Kernels& kernels) {
    found[static_cast<std::size_t>(kernels.simd)] = &kernels;
    found[static_cast<std::size_t>(Simd::kBest)] = &kernels;
  };
  add(scalar::kKernels);
#ifdef OSTEON_HAS_AVX2
  if (runs_sse4()) {
    add(sse4::kKernels);
  }
  if (runs_sse4() && runs_avx2()) {
    add(avx2::kKernels);
#ifdef OSTEON_HAS_AVX512
    if (runs_avx512()) {
      static Kernels widened = avx2::kKernels;
      widened.simd = Simd::kAvx512;
      widened.skin = avx512::skin;
      add(widened);
    }
#endif
  }
#elif defined(OSTEON_HAS_NEON)
  add(neon::kKernels);
#elif defined(OSTEON_HAS_WASM)
  add(wasm::kKernels);
#endif
  return found;
}

}  // namespace

const Kernels* kernels_for(Simd simd) noexcept {
  static const KernelsBySimd found = find_kernels();
  const auto index = static_cast<std::size_t>(simd);
  return index < found.size() ? found[index] : nullptr;
}

bool is_supported(Simd simd) noexcept { return kernels_for(simd) != nullptr; }

Simd best_simd() noexcept { return kernels_for(Simd::kBest)->simd; }

const char* to_string(Simd simd) noexcept {
  constexpr std::array<const char*, kSimdCount> kNames = {"best",   "scalar", "SSE4", "AVX2",
                                                          "AVX512", "NEON",   "WASM"};
  const auto index = static_cast<std::size_t>(simd);
  return index < kNames.size() ? kNames[index] : "unknown";
}

}  // namespace osteon
