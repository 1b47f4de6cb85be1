// Highway for one instruction set. Each file of this folder is compiled once for each, with
// OSTEON_ISA as its namespace, and puts its code between HWY_BEFORE_NAMESPACE and
// HWY_AFTER_NAMESPACE. Only that code gets the instruction set, so the linker can never pick an
// AVX2 copy of a shared inline function. A lambda there needs HWY_ATTR.
#pragma once

#include <hwy/highway.h>

#include <cfloat>
#include <cstddef>
#include <cstdint>

#if defined(OSTEON_DETERMINISTIC) && \
    (defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD > 0)
#error "OSTEON_DETERMINISTIC needs IEEE arithmetic: turn fast math off, and on 32-bit x86 use SSE2"
#endif

// Instrumented, the fully inlined and unrolled kernels take minutes to compile.
#if HWY_IS_ASAN || HWY_IS_TSAN || (defined(__GNUC__) && !defined(__OPTIMIZE__))
#undef HWY_INLINE
#define HWY_INLINE inline
#undef HWY_UNROLL
#define HWY_UNROLL(factor)
#endif

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

namespace hn = hwy::HWY_NAMESPACE;

/// A full register: 4, 8 or, in skinning alone, 16 floats.
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats{};
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

/// Four floats on every instruction set.
using Quads = hn::Full128<float>;
using Quad = hn::Vec<Quads>;
inline constexpr Quads kQuads{};

HWY_INLINE Vector splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vector load(const float* values) { return hn::LoadU(kFloats, values); }
HWY_INLINE void store(Vector vector, float* values) { hn::StoreU(vector, kFloats, values); }

/// The first four lanes.
template <class V>
HWY_INLINE Quad low_quad(V vector) {
  if constexpr (kLanes == 4) {
    return vector;
  } else {
    return hn::LowerHalf(vector);
  }
}

// Fused and approximate operations give other bits on other instruction sets, so kernels reach
// them only through these, and OSTEON_DETERMINISTIC turns them off.

/// a * b + c
template <class V>
HWY_INLINE V mul_add(V a, V b, V c) {
#ifdef OSTEON_DETERMINISTIC
  return a * b + c;
#else
  return hn::MulAdd(a, b, c);
#endif
}

/// c - a * b
template <class V>
HWY_INLINE V neg_mul_add(V a, V b, V c) {
#ifdef OSTEON_DETERMINISTIC
  return c - a * b;
#else
  return hn::NegMulAdd(a, b, c);
#endif
}

/// 1 / sqrt(x) to about 2e-7, for a positive normal x. SSE4 takes no estimate, since the baker
/// counts on it for the scalar kernels' bits.
HWY_INLINE Vector inverse_sqrt(Vector x) {
#if (HWY_TARGET & (HWY_AVX3 | HWY_AVX2)) != 0 && !defined(OSTEON_DETERMINISTIC)
#if HWY_TARGET == HWY_AVX3
  // The 512-bit estimate has other bits, and skinning mixes the two instruction sets.
  const hn::Half<Floats> half;
  const Vector guess = hn::Combine(kFloats, hn::ApproximateReciprocalSqrt(hn::UpperHalf(half, x)),
                                   hn::ApproximateReciprocalSqrt(hn::LowerHalf(half, x)));
#else
  const Vector guess = hn::ApproximateReciprocalSqrt(x);
#endif
  return mul_add(guess * splat(0.5F), neg_mul_add(x * guess, guess, splat(1)), guess);
#else
  return splat(1) / hn::Sqrt(x);
#endif
}

/// max(x, 0). Instruction sets disagree on what that makes of -0.
HWY_INLINE Vector zero_if_negative(Vector x) {
#ifdef OSTEON_DETERMINISTIC
  return hn::IfThenElseZero(x > splat(0), x);
#else
  return hn::ZeroIfNegative(x);
#endif
}

/// Transposes the 4x4 matrix in each 128-bit part of four registers.
template <class V>
HWY_INLINE void transpose(V& a, V& b, V& c, V& d) {
  const hn::DFromV<V> tag;
  const hn::Repartition<std::uint64_t, decltype(tag)> pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
  a = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low));
  b = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low));
  c = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high));
  d = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high));
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
