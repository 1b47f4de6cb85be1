#include "runtime/kernels/entry_points.hpp"

namespace osteon::OSTEON_ISA {

const Kernels kKernels = {
    .simd = Simd::OSTEON_SIMD,
    .skin = skin,
};

}  // namespace osteon::OSTEON_ISA
