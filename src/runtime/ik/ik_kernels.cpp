#include "runtime/ik/ik_kernels.hpp"

#include "runtime/kernels/kernels.hpp"

namespace osteon {

// kernels/ik.cpp defines each of these that the build has.
namespace scalar {
extern const IkKernels kIkKernels;
}
namespace sse4 {
extern const IkKernels kIkKernels;
}
namespace avx2 {
extern const IkKernels kIkKernels;
}
namespace neon {
extern const IkKernels kIkKernels;
}
namespace wasm {
extern const IkKernels kIkKernels;
}

const IkKernels& ik_kernels(Simd simd) noexcept {
  switch (kernels_for(simd)->simd) {
#ifdef OSTEON_HAS_AVX2
    case Simd::kAvx512:
    case Simd::kAvx2:
      return avx2::kIkKernels;
    case Simd::kSse4:
      return sse4::kIkKernels;
#elif defined(OSTEON_HAS_NEON)
    case Simd::kNeon:
      return neon::kIkKernels;
#elif defined(OSTEON_HAS_WASM)
    case Simd::kWasm:
      return wasm::kIkKernels;
#endif
    case Simd::kScalar:
    default:
      return scalar::kIkKernels;
  }
}

}  // namespace osteon
