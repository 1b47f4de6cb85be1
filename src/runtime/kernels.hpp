// The kernels of one instruction set. They check nothing: their callers in this folder do.
#pragma once

#include <span>

#include "osteon/math.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"

namespace osteon {

namespace format {
struct Clip;
}
struct Skin;
struct SkinJob;

struct Kernels {
  Simd simd;
  void (*sample)(const format::Clip& clip, float time, float* pose) noexcept;
  void (*local_to_model)(const format::Skeleton& skeleton, const float* pose,
                         Mat3x4* model) noexcept;
  /// False if a bone's joint is past the end of `model`.
  bool (*build_palette)(const Skin& skin, std::span<const Mat3x4> model, Mat3x4* palette) noexcept;
  void (*skin)(const SkinJob& job) noexcept;
};

/// Null unless `is_supported(simd)`.
const Kernels* kernels_for(Simd simd) noexcept;

inline constexpr Status kUnsupportedSimd = {
    Code::kUnsupported, "this build or this processor lacks that instruction set"};

}  // namespace osteon
