// This instruction set's definitions of the members of Kernels.
#pragma once

#include "runtime/kernels.hpp"
#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

void sample(const format::Clip& clip, float time, float* pose) noexcept;
void local_to_model(const format::Skeleton& skeleton, const float* pose, Mat3x4* model) noexcept;
bool build_palette(const Skin& skin, std::span<const Mat3x4> model, Mat3x4* palette) noexcept;
void skin(const SkinJob& job) noexcept;

extern const Kernels kKernels;

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
