#include "cases/cases.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace osteon::bench {

#ifdef __x86_64__
namespace {

struct alignas(32) Vector {
  float lanes[8];
};

/// Enough independent sums to hide each one's latency.
constexpr int kSums = 12;
constexpr int kSteps = 500'000;

[[gnu::target("avx2,fma")]] void multiply_and_add() {
  volatile float opaque = 1;  // The compiler can neither foresee the sums nor drop them.
  const __m256 half = _mm256_set1_ps(0.5F);
  __m256 sums[kSums];
  for (__m256& sum : sums) {
    sum = _mm256_set1_ps(opaque);
  }
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (__m256& sum : sums) {
      sum = _mm256_fmadd_ps(sum, half, half);
    }
  }
  for (const __m256 sum : sums) {
    opaque = _mm256_cvtss_f32(sum);
  }
}

[[gnu::target("avx2")]] void stream_ones(std::vector<Vector>& memory) {
  for (Vector& vector : memory) {
    _mm256_stream_ps(vector.lanes, _mm256_set1_ps(1));
  }
  _mm_sfence();
}

void time_rate(Case& bench, const Contender& work) {
  bench.report(work.name + "s_per_ns", 1 / bench.time(40, {work})[0]);
}

}  // namespace

void add_machine_cases(Suite& suite) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return;
  }
  suite.add("machine/arithmetic", [](Case& bench) {
    time_rate(bench, {"multiply_add", multiply_and_add, std::size_t{8} * kSums * kSteps});
  });
  suite.add("machine/streaming", [](Case& bench) {
    constexpr std::size_t kBytes = 200'000'000;
    std::vector<Vector> memory(kBytes / sizeof(Vector));
    time_rate(bench, {"byte", [&] { stream_ones(memory); }, kBytes});
  });
}
#else
void add_machine_cases(Suite& /*suite*/) {}
#endif

}  // namespace osteon::bench
