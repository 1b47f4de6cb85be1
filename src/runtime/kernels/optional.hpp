// Kernels that are not in the table, so that a static link leaves them out of a program that never
// picks them.
#pragma once

#include "runtime/kernels/kernels.hpp"

/// Declares something that each instruction set's build of a kernel file defines.
#define OSTEON_DECLARE_KERNEL(...) \
  namespace scalar {               \
  __VA_ARGS__;                     \
  }                                \
  namespace sse4 {                 \
  __VA_ARGS__;                     \
  }                                \
  namespace avx2 {                 \
  __VA_ARGS__;                     \
  }                                \
  namespace neon {                 \
  __VA_ARGS__;                     \
  }                                \
  namespace wasm {                 \
  __VA_ARGS__;                     \
  }

/// The one to use beside the Kernels whose `simd` that is.
#ifdef OSTEON_HAS_AVX2
#define OSTEON_PICK_KERNEL(simd, name) \
  ((simd) == Simd::kScalar ? scalar::name : (simd) == Simd::kSse4 ? sse4::name : avx2::name)
#elif defined(OSTEON_HAS_NEON)
#define OSTEON_PICK_KERNEL(simd, name) ((simd) == Simd::kScalar ? scalar::name : neon::name)
#elif defined(OSTEON_HAS_WASM)
#define OSTEON_PICK_KERNEL(simd, name) ((simd) == Simd::kScalar ? scalar::name : wasm::name)
#else
#define OSTEON_PICK_KERNEL(simd, name) (static_cast<void>(simd), scalar::name)
#endif
