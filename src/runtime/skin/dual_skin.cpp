// Picks a dual-quaternion kernel. They are not in Kernels, so that a static link leaves them out of
// a program that never calls this.
#include "osteon/dual_quaternion.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/skin/skin_job.hpp"

namespace osteon {

// NOLINTBEGIN(misc-use-internal-linkage): kernels/dual_quaternion.cpp defines those of the build.
namespace scalar {
void skin_dual_quaternion(const SkinJob& job) noexcept;
}
namespace sse4 {
void skin_dual_quaternion(const SkinJob& job) noexcept;
}
namespace avx2 {
void skin_dual_quaternion(const SkinJob& job) noexcept;
}
namespace neon {
void skin_dual_quaternion(const SkinJob& job) noexcept;
}
namespace wasm {
void skin_dual_quaternion(const SkinJob& job) noexcept;
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

SkinKernel dual_quaternion_kernel([[maybe_unused]] Simd simd) {
#ifdef OSTEON_HAS_AVX2
  if (simd == Simd::kAvx2 || simd == Simd::kAvx512) {
    return avx2::skin_dual_quaternion;
  }
  if (simd == Simd::kSse4) {
    return sse4::skin_dual_quaternion;
  }
#elif defined(OSTEON_HAS_NEON)
  if (simd == Simd::kNeon) {
    return neon::skin_dual_quaternion;
  }
#elif defined(OSTEON_HAS_WASM)
  if (simd == Simd::kWasm) {
    return wasm::skin_dual_quaternion;
  }
#endif
  return scalar::skin_dual_quaternion;
}

}  // namespace

Status skin(const Mesh& mesh, std::span<const DualQuaternionBone> bones,
            std::span<const float> channels, const SkinOutput& output, Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  const Status status = run_skin_kernel(dual_quaternion_kernel(kernels->simd), mesh,
                                        {bones.data(), bones.size()}, channels, output);
  if (output.streaming) {
    fence_streams();
  }
  return status;
}

}  // namespace osteon
