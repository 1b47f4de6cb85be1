#include "runtime/kernels/entry_points.hpp"

namespace osteon::OSTEON_ISA {

const Kernels kKernels = {
    .simd = Simd::OSTEON_SIMD,
    .sample = sample,
    .local_to_model = local_to_model,
    .build_palette = build_palette,
    .skin = skin,
};

}  // namespace osteon::OSTEON_ISA
