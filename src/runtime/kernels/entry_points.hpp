// This instruction set's definitions of the members of Kernels.
#pragma once

#include "runtime/kernels/kernels.hpp"
#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

void sample(const format::Clip& clip, float time, float* pose) noexcept;
/// The part of `sample` for compact clips. The time is within the clip.
void sample_compact(const format::Clip& clip, float time, float* pose) noexcept;
void overlay(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept;
void add(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept;
void subtract(layout::Shape shape, const float* base, const PoseLayer& layer, float* out) noexcept;
void average(layout::Shape shape, std::span<const WeightedPose> layers, float total_weight,
             float* out) noexcept;
void local_to_model(const format::Skeleton& skeleton, const float* pose, Mat3x4* model) noexcept;
bool build_palette(const Skin& skin, std::span<const Mat3x4> model, Mat3x4* palette) noexcept;
void pose_batch(const Batch& batch) noexcept;
void skin(const SkinJob& job) noexcept;

extern const Kernels kKernels;

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
