// Turns components, each with one vertex a lane, into vertices in memory.
#pragma once

#include <array>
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
/// With `kEndsPaired`, the last two components are already interleaved within those parts.
template <std::size_t kCount, bool kEndsPaired = false>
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
    if constexpr (kEndsPaired) {
      pairs[kHalf - 1] = components[kCount - 2];
      pairs[kCount - 1] = components[kCount - 1];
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
    constexpr std::size_t kQuadsPerHalf = sizeof(V) / sizeof(Quad) / 2;
    return quad_of(part < kQuadsPerHalf ? hn::LowerHalf(half, vector) : hn::UpperHalf(half, vector),
                   part % kQuadsPerHalf);
  }
}

HWY_INLINE float* floats_at(std::byte* bytes) { return reinterpret_cast<float*>(bytes); }

#if HWY_TARGET == HWY_AVX3

/// Orders `kCount` components for memory with one permutation each, and then only blends.
///
/// Components go in groups of one or two, so that a vertex has an odd number of groups. The values
/// of a group then fall on every lane once, as they spread over that many registers.
template <std::size_t kCount>
struct Spread {
  static constexpr std::size_t kWidth = 2 - kCount % 2;
  static constexpr std::size_t kGroups = kCount / kWidth;
  static_assert(kGroups % 2 == 1);

  /// For each `kGroups` registers of output and each group: where each lane comes from.
  alignas(sizeof(Vector)) std::int32_t sources[kWidth][kGroups][kLanes] = {};
  /// For each of those registers and each group: the lanes that it fills.
  std::uint16_t masks[kGroups][kGroups] = {};

  constexpr Spread() {
    for (std::size_t i = 0; i < kCount * kLanes; ++i) {
      const std::size_t group = i % kCount / kWidth;
      const std::size_t source = i % kWidth * kLanes + i / kCount;
      sources[i / kLanes / kGroups][group][i % kLanes] = static_cast<std::int32_t>(source);
      masks[i / kLanes % kGroups][group] |= static_cast<std::uint16_t>(1U << i % kLanes);
    }
  }
};

/// Afterwards `packed`, read register by register, is the vertices with no gaps.
template <std::size_t kCount, bool kEndsPaired = false>
HWY_INLINE void pack(const Vector* components, Vector* packed) {
  if constexpr (kCount % 4 == 0) {
    constexpr std::size_t kFours = kCount / 4;
    Vector quads[kCount];
    interleave<kCount, kEndsPaired>(components, quads);
    HWY_UNROLL(3)
    for (std::size_t i = 0; i < kFours; ++i) {
      const Vector* four = quads + 4 * i;
      const __m512 low[] = {_mm512_shuffle_f32x4(four[0].raw, four[1].raw, 0x44),
                            _mm512_shuffle_f32x4(four[2].raw, four[3].raw, 0x44)};
      const __m512 high[] = {_mm512_shuffle_f32x4(four[0].raw, four[1].raw, 0xee),
                             _mm512_shuffle_f32x4(four[2].raw, four[3].raw, 0xee)};
      packed[i].raw = _mm512_shuffle_f32x4(low[0], low[1], 0x88);
      packed[kFours + i].raw = _mm512_shuffle_f32x4(low[0], low[1], 0xdd);
      packed[2 * kFours + i].raw = _mm512_shuffle_f32x4(high[0], high[1], 0x88);
      packed[3 * kFours + i].raw = _mm512_shuffle_f32x4(high[0], high[1], 0xdd);
    }
  } else {
    static constexpr Spread<kCount> kSpread;
    constexpr std::size_t kWidth = Spread<kCount>::kWidth;
    constexpr std::size_t kGroups = Spread<kCount>::kGroups;
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < kCount; ++i) {
      const std::size_t group = i % kGroups;
      const __m512 spread = _mm512_permutex2var_ps(
          components[group * kWidth].raw, _mm512_load_si512(kSpread.sources[i / kGroups][group]),
          components[group * kWidth + kWidth - 1].raw);
      HWY_UNROLL(5)
      for (std::size_t j = 0; j < kGroups; ++j) {
        __m512& out = packed[i - group + j].raw;
        out = group == 0 ? spread : _mm512_mask_mov_ps(out, kSpread.masks[j][group], spread);
      }
    }
  }
}

#else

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

/// Afterwards `packed`, read register by register, is the vertices with no gaps.
template <std::size_t kCount, bool kEndsPaired = false>
HWY_INLINE void pack(const Vector* components, Vector* packed) {
  Vector quads[kCount];
  interleave<kCount, kEndsPaired>(components, quads);
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < kCount; ++i) {
    packed[i] = in_memory_order<kCount>(quads, i);
  }
}

#endif

/// Stores the first `kFloatCount` floats of `packed`. Streaming goes 16 bytes at a time where it
/// must, so that it needs no more alignment than allocators give.
template <std::size_t kFloatCount, class Tag = Floats>
HWY_INLINE void store_floats(const Vector* packed, std::byte* out, bool streaming) {
  constexpr std::size_t kWhole = kFloatCount / kLanes;
  constexpr bool kEndsInHalf = kFloatCount % kLanes != 0;
  if (HWY_LIKELY(!streaming)) {
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < kWhole; ++i) {
      store(packed[i], floats_at(out) + i * kLanes);
    }
    if constexpr (kEndsInHalf) {
      const hn::Half<Tag> half;
      hn::StoreU(hn::LowerHalf(half, packed[kWhole]), half, floats_at(out) + kWhole * kLanes);
    }
  } else if (kLanes > 4 && !kEndsInHalf &&
             reinterpret_cast<std::uintptr_t>(out) % sizeof(Vector) == 0) {
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < kWhole; ++i) {
      hn::Stream(packed[i], kFloats, floats_at(out) + i * kLanes);
    }
  } else if constexpr (kLanes == 16) {
    // As many loads as the shuffles that they replace, in far less code.
    alignas(sizeof(Vector)) float floats[kFloatCount + kLanes];
    HWY_UNROLL(6)
    for (std::size_t i = 0; i < kFloatCount; i += kLanes) {
      store(packed[i / kLanes], floats + i);
    }
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < kFloatCount; i += 4) {
      hn::Stream(hn::Load(kQuads, floats + i), kQuads, floats_at(out) + i);
    }
  } else {
    HWY_UNROLL(24)
    for (std::size_t i = 0; i < kFloatCount; i += 4) {
      hn::Stream(quad_of(packed[i / kLanes], i % kLanes / 4), kQuads, floats_at(out) + i);
    }
  }
}

/// Stores `vertex_count` vertices with no gaps: a register of them or, of sixteen, half.
template <std::size_t kCount, bool kEndsPaired = false>
HWY_INLINE void store_packed(const Vector* components, std::size_t vertex_count, std::byte* out,
                             bool streaming) {
  Vector packed[kCount];
  pack<kCount, kEndsPaired>(components, packed);
  if constexpr (kLanes == 16 && kCount % 2 == 0) {
    store_floats<kCount * kLanes / 2>(packed, out, streaming);
    if (vertex_count == kLanes) {
      store_floats<kCount * kLanes / 2>(packed + kCount / 2, out + sizeof(packed) / 2, streaming);
    }
  } else if (vertex_count == kLanes) {
    store_floats<kCount * kLanes>(packed, out, streaming);
  } else if constexpr (kLanes == 16) {
    store_floats<kCount * kLanes / 2>(packed, out, streaming);
  }
}

#if HWY_TARGET == HWY_AVX3

/// Stores `vertex_count` vertices that each end in a gap of two floats, which masks leave alone.
template <std::size_t kCount>
HWY_INLINE void store_masked(const Vector* components, std::size_t vertex_count, std::byte* out) {
  constexpr std::size_t kStride = kCount + 2;
  Vector padded[kStride];
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < kStride; ++i) {
    padded[i] = components[i < kCount ? i : i - 2];
  }
  Vector packed[kStride];
  pack<kStride, true>(padded, packed);
  static constexpr auto kMasks = [] {
    std::array<std::uint16_t, kStride> masks{};
    for (std::size_t i = 0; i < kStride * kLanes; ++i) {
      masks[i / kLanes] |= static_cast<std::uint16_t>(i % kStride < kCount ? 1U << i % kLanes : 0);
    }
    return masks;
  }();
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < kStride; ++i) {
    if (i < kStride / 2 || vertex_count == kLanes) {
      _mm512_mask_storeu_ps(floats_at(out) + i * kLanes, kMasks[i], packed[i].raw);
    }
  }
}

#endif

/// Stores `kCount` floats of `quad`, from `first` on.
template <std::size_t kCount>
HWY_INLINE void store_part(Quad quad, std::size_t first, std::byte* out) {
#if HWY_TARGET == HWY_AVX2
  if (kCount == 2 && first == 2) {
    _mm_storeh_pi(reinterpret_cast<__m64*>(out), quad.raw);  // g++ would add a shuffle.
    return;
  }
#endif
  float values[4];
  hn::StoreU(quad, kQuads, values);
  std::memcpy(out, values + first, kCount * sizeof(float));
}

/// Stores eight, four, two or one of the components of each vertex, and then the rest.
template <std::size_t kCount>
HWY_INLINE void store_strided(const Vector* components, std::byte* out, std::size_t stride) {
  constexpr std::size_t kFew = kCount == 3 ? 2 : HWY_MIN(kCount, 4);
  constexpr std::size_t kPiece = kCount >= kLanes ? kLanes : kFew;
  Vector quads[kPiece];
  if constexpr (kPiece == 1) {
    quads[0] = components[0];
  } else if constexpr (kPiece == kLanes) {
    pack<kPiece>(components, quads);
  } else {
    interleave<kPiece>(components, quads);
  }
  HWY_UNROLL(8)
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if constexpr (kPiece == kLanes) {
      store(quads[lane], floats_at(out + lane * stride));
    } else if constexpr (kPiece == 2) {
      const hn::Half<Quads> half;
      const Quad pairs = quad_of(quads[lane % 4 / 2], lane / 4);
      hn::StoreU(lane % 2 == 0 ? hn::LowerHalf(half, pairs) : hn::UpperHalf(half, pairs), half,
                 floats_at(out + lane * stride));
    } else {
      const std::size_t first = lane % 4 * kPiece;
      store_part<kPiece>(quad_of(quads[first / 4], lane / 4), first % 4, out + lane * stride);
    }
  }
  if constexpr (kCount > kPiece) {
    store_strided<kCount - kPiece>(components + kPiece, out + kPiece * sizeof(float), stride);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
