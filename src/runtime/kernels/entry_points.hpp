// This instruction set's definitions of the members of Kernels.
#pragma once

#include "runtime/kernels.hpp"
#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

void skin(const SkinJob& job) noexcept;

extern const Kernels kKernels;

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
