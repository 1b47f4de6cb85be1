#include "runtime/kernels/entry_points.hpp"

namespace osteon::OSTEON_ISA {

const Kernels kKernels = {
    .simd = Simd::OSTEON_SIMD,
    .sample = sample,
    .overlay = overlay,
    .add = add,
    .subtract = subtract,
    .average = average,
    .local_to_model = local_to_model,
    .build_palette = build_palette,
    .pose_batch = pose_batch,
    .skin = skin,
};

}  // namespace osteon::OSTEON_ISA
