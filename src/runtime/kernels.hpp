// The kernels of one instruction set. They check nothing: their callers in this folder do.
#pragma once

#include <cstddef>

#include "osteon/math.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"

namespace osteon {

struct SkinJob;

struct Kernels {
  Simd simd;
  void (*skin)(const SkinJob& job) noexcept;
};

/// Null unless `is_supported(simd)`.
const Kernels* kernels_for(Simd simd) noexcept;

inline constexpr Status kUnsupportedSimd = {
    Code::kUnsupported, "this build or this processor lacks that instruction set"};

}  // namespace osteon
