#include "runtime/ik/ik_kernels.hpp"

#include "runtime/kernels/optional.hpp"

namespace osteon {

OSTEON_DECLARE_KERNEL(extern const IkKernels kIkKernels)

const IkKernels& ik_kernels(Simd simd) noexcept {
  const Simd chosen = kernels_for(simd)->simd;
  return OSTEON_PICK_KERNEL(chosen, kIkKernels);
}

}  // namespace osteon
