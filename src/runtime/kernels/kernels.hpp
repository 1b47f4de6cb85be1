// The kernels of one instruction set. They check nothing: their callers in this folder do.
#pragma once

#include <span>

#include "osteon/blend.hpp"
#include "osteon/math.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {

namespace format {
struct Clip;
}
struct Batch;
struct Skin;
struct SkinJob;

/// A WeightedPose, by its floats.
struct PoseLayer {
  const float* pose;
  float weight;
  Mask mask;
  const float* guide = nullptr;  ///< For `overlay`. See `FadeOps::guide`.
  bool adds_scale = false;       ///< For `add`. See `FadeOps::offset`.
};

struct Kernels {
  /// Changes `base` by a layer. `out` may be either pose.
  using Mix = void (*)(layout::Shape shape, const float* base, const PoseLayer& layer,
                       float* out) noexcept;

  Simd simd;
  void (*sample)(const format::Clip& clip, float time, float* pose) noexcept;
  Mix overlay;
  Mix add;
  Mix subtract;
  void (*average)(layout::Shape shape, std::span<const WeightedPose> layers, float total_weight,
                  float* out) noexcept;
  void (*local_to_model)(const format::Skeleton& skeleton, const float* pose,
                         Mat3x4* model) noexcept;
  /// False if a bone's joint is past the end of `model`.
  bool (*build_palette)(const Skin& skin, std::span<const Mat3x4> model, Mat3x4* palette) noexcept;
  void (*pose_batch)(const Batch& batch) noexcept;
  void (*skin)(const SkinJob& job) noexcept;
};

/// Null unless `is_supported(simd)`.
const Kernels* kernels_for(Simd simd) noexcept;

inline constexpr Status kUnsupportedSimd = {
    Code::kUnsupported, "this build or this processor lacks that instruction set"};

}  // namespace osteon
