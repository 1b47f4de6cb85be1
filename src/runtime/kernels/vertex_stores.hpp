// Turns components, each with one vertex a lane, into vertices in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

enum class Stores : std::uint8_t {
  kStrided,    ///< Any stride.
  kPacked,     ///< No gaps.
  kStreaming,  ///< No gaps, aligned to 16 bytes, and past the cache.
};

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

template <std::size_t kCount, bool kStreaming>
HWY_INLINE void store_packed(const Vector* components, std::byte* out) {
  Vector quads[kCount];
  interleave<kCount>(components, quads);
  HWY_UNROLL(20)
  for (std::size_t i = 0; i < kCount * kLanes / 4; ++i) {
    const Quad quad = quad_of(quads[i % kCount], i / kCount);
    if constexpr (kStreaming) {
      hn::Stream(quad, kQuads, floats_at(out + i * sizeof(Quad)));
    } else {
      hn::StoreU(quad, kQuads, floats_at(out + i * sizeof(Quad)));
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

/// Stores `kLanes` vertices of `kCount` floats, and moves `out` past them.
template <std::size_t kCount, Stores kStores>
HWY_INLINE void store_vertices(const Vector* components, std::byte*& out, std::size_t stride) {
  if constexpr (kStores == Stores::kStrided) {
    store_strided<kCount>(components, out, stride);
    out += kLanes * stride;
  } else {
    store_packed<kCount, kStores == Stores::kStreaming>(components, out);
    out += kLanes * kCount * sizeof(float);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
