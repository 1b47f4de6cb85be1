// Turns components, each with one vertex a lane, into vertices in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Joins pair `kFirst` of `a` to pair `kSecond` of `b`, in each 128-bit part.
template <std::size_t kFirst, std::size_t kSecond>
HWY_INLINE Vector join_pairs(Vector a, Vector b) {
  static_assert(kFirst <= kSecond);
  const hn::Repartition<std::uint64_t, Floats> tag;
  const auto first = hn::BitCast(tag, a);
  const auto second = hn::BitCast(tag, b);
  if constexpr (kFirst != kSecond) {
    return hn::BitCast(kFloats, hn::OddEven(second, first));
  } else if constexpr (kFirst == 0) {
    return hn::BitCast(kFloats, hn::InterleaveLower(tag, first, second));
  } else {
    return hn::BitCast(kFloats, hn::InterleaveUpper(tag, first, second));
  }
}

/// Writes the first pair of each of `pairs`, and then the second of each, to `quads`.
template <std::size_t... kQuad>
HWY_INLINE void interleave_pairs(const Vector* pairs, Vector* quads,
                                 std::index_sequence<kQuad...> /*unused*/) {
  constexpr std::size_t kCount = sizeof...(kQuad);
  ((quads[kQuad] = join_pairs<2 * kQuad / kCount, (2 * kQuad + 1) / kCount>(
        pairs[2 * kQuad % kCount], pairs[(2 * kQuad + 1) % kCount])),
   ...);
}

/// Afterwards each 128-bit part of `quads`, read register by register, is four packed vertices.
template <std::size_t kCount>
HWY_INLINE void interleave(const Vector* components, Vector* quads) {
  Vector pairs[kCount];
  if constexpr (kCount == 3) {
    const Vector swapped_y = hn::Shuffle2301(components[1]);
    pairs[0] = hn::OddEven(swapped_y, components[0]);      // x0 y0 x2 y2
    pairs[1] = hn::OddEven(components[0], components[2]);  // z0 x1 z2 x3
    pairs[2] = hn::OddEven(components[2], swapped_y);      // y1 z1 y3 z3
    interleave_pairs(pairs, quads, std::make_index_sequence<3>());
  } else {
    constexpr std::size_t kHalf = kCount / 2;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kHalf; ++i) {
      pairs[i] = hn::InterleaveLower(kFloats, components[2 * i], components[2 * i + 1]);
      pairs[kHalf + i] = hn::InterleaveUpper(kFloats, components[2 * i], components[2 * i + 1]);
    }
    interleave_pairs(pairs, quads, std::make_index_sequence<kHalf>());
    interleave_pairs(pairs + kHalf, quads + kHalf, std::make_index_sequence<kHalf>());
  }
}

template <class V>
HWY_INLINE Quad quad_of(V vector, std::size_t part) {
  if constexpr (sizeof(V) == sizeof(Quad)) {
    return vector;
  } else {
    const hn::Half<hn::DFromV<V>> half;
    return part == 0 ? hn::LowerHalf(half, vector) : hn::UpperHalf(half, vector);
  }
}

HWY_INLINE float* floats_at(std::byte* bytes) { return reinterpret_cast<float*>(bytes); }

/// Register `index` of the output. With eight lanes, all low halves of `quads` come first.
template <std::size_t kCount>
HWY_INLINE Vector in_memory_order(const Vector* quads, std::size_t index) {
  if constexpr (kLanes == 4) {
    return quads[index];
  } else {
    const std::size_t first = 2 * index;
    const Vector low = quads[first % kCount];
    const Vector high = quads[(first + 1) % kCount];
    if (first + 1 == kCount) {
      return hn::ConcatUpperLower(kFloats, high, low);
    }
    return first < kCount ? hn::ConcatLowerLower(kFloats, high, low)
                          : hn::ConcatUpperUpper(kFloats, high, low);
  }
}

/// Stores vertices with no gaps. Streaming goes 16 bytes at a time, so that it needs no more
/// alignment than allocators give.
template <std::size_t kCount>
HWY_INLINE void store_packed(const Vector* components, std::byte* out, bool streaming) {
  Vector quads[kCount];
  interleave<kCount>(components, quads);
  if (HWY_UNLIKELY(streaming)) {
    HWY_UNROLL(20)
    for (std::size_t i = 0; i < kCount * kLanes / 4; ++i) {
      hn::Stream(quad_of(quads[i % kCount], i / kCount), kQuads, floats_at(out + i * sizeof(Quad)));
    }
  } else {
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < kCount; ++i) {
      store(in_memory_order<kCount>(quads, i), floats_at(out + i * sizeof(Vector)));
    }
  }
}

/// Stores four, two or one of the components, and then the rest.
template <std::size_t kCount>
HWY_INLINE void store_strided(const Vector* components, std::byte* out, std::size_t stride) {
  constexpr std::size_t kPiece = kCount == 3 ? 2 : HWY_MIN(kCount, 4);
  Vector quads[kPiece];
  if constexpr (kPiece == 1) {
    quads[0] = components[0];
  } else {
    interleave<kPiece>(components, quads);
  }
  HWY_UNROLL(8)
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const std::size_t first = lane % 4 * kPiece;
    float values[4];
    hn::StoreU(quad_of(quads[first / 4], lane / 4), kQuads, values);
    std::memcpy(out + lane * stride, values + first % 4, kPiece * sizeof(float));
  }
  if constexpr (kCount > kPiece) {
    store_strided<kCount - kPiece>(components + kPiece, out + kPiece * sizeof(float), stride);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
