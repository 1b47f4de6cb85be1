#include "cases/machine.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "harness/clock.hpp"
#include "osteon/error.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace osteon::bench {
namespace {

#ifdef __x86_64__
struct alignas(32) Vector {
  float lanes[8];
};

/// Enough independent sums to hide each one's latency.
[[gnu::target("avx2,fma")]] double multiply_adds_per_nanosecond() {
  constexpr int kSums = 12;
  constexpr int kSteps = 500'000;
  const double start = thread_nanoseconds();
  const __m256 half = _mm256_set1_ps(0.5F);
  __m256 sums[kSums];
  for (int sum = 0; sum < kSums; ++sum) {
    sums[sum] = _mm256_set1_ps(static_cast<float>(start * sum));
  }
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (__m256& sum : sums) {
      sum = _mm256_fmadd_ps(sum, half, half);
    }
  }
  for (const __m256 sum : sums) {
    benchmark::DoNotOptimize(_mm256_cvtss_f32(sum));
  }
  return 8.0 * kSums * kSteps / (thread_nanoseconds() - start);
}

[[gnu::target("avx2")]] double streamed_bytes_per_nanosecond(std::vector<Vector>& memory) {
  const double start = thread_nanoseconds();
  for (Vector& vector : memory) {
    _mm256_stream_ps(vector.lanes, _mm256_set1_ps(1));
  }
  _mm_sfence();
  return static_cast<double>(memory.size() * sizeof(Vector)) / (thread_nanoseconds() - start);
}

bool print_avx2_limits() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return false;
  }
  std::vector<Vector> memory(200'000'000 / sizeof(Vector));
  double multiply_adds = 0;
  double bytes = 0;
  for (int round = 0; round < 40; ++round) {
    multiply_adds = std::max(multiply_adds, multiply_adds_per_nanosecond());
    bytes = std::max(bytes, streamed_bytes_per_nanosecond(memory));
  }
  fmt::print(
      "{:.1f} float multiply-adds a nanosecond\n{:.1f} bytes a nanosecond streamed to memory\n",
      multiply_adds, bytes);
  return true;
}
#else
bool print_avx2_limits() { return false; }
#endif

}  // namespace

void print_machine_limits() {
  if (!print_avx2_limits()) {
    throw Error("the machine's limits are measured only with AVX2 and FMA");
  }
}

}  // namespace osteon::bench
