// Appends a step's vertices to the caller's buffer, in each VertexLayout.
#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_stores.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

inline constexpr std::size_t kCacheLine = 64;

/// `ahead` may reach past the buffer, where the next mesh usually lies: a prefetch cannot fail.
HWY_INLINE void prefetch_ahead(const std::byte* out, std::uintptr_t ahead) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(out) + ahead;
  hwy::Prefetch(reinterpret_cast<const char*>(address));  // NOLINT(performance-no-int-to-ptr)
}

/// Streamed stores would stall while the processor looks up each new page. Prefetching the page's
/// first line makes it do that early. Other lines gain far less.
HWY_INLINE void look_up_page(const std::byte* out, std::size_t step_bytes) {
  constexpr std::uintptr_t kPage = 4096;
  const std::uintptr_t in_page = reinterpret_cast<std::uintptr_t>(out) % kPage;
  if (HWY_UNLIKELY(in_page < step_bytes)) {
    prefetch_ahead(out, 2 * kPage - in_page);
  }
}

/// Asks for the memory of a step some way on, so that its stores do not wait.
template <std::size_t kLines>
HWY_INLINE void prefetch_output(const std::byte* first) {
  constexpr std::uintptr_t kAhead = 6144;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < kLines; ++i) {
    prefetch_ahead(first, kAhead + i * kCacheLine);
  }
}

template <std::size_t kCount, bool kEndsPaired = false>
HWY_INLINE void append_packed(const Vector* components, std::size_t count, bool streaming,
                              Destination& out) {
  std::byte* first = std::exchange(out.first, out.first + count * kCount * sizeof(float));
  store_packed<kCount, kEndsPaired>(components, count, first, streaming);
}

/// Two UVs in each 128-bit part, from `uvs` on and then every fourth. With sixteen lanes, those of
/// the upper half are `gap` further on.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_uvs(Tag tag, const Vec2* uvs, [[maybe_unused]] std::size_t gap) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, &uvs->x);
  } else {
    const hn::Half<Tag> half;
    const Vec2* upper = uvs + (hn::MaxLanes(Tag()) == 8 ? 4 : gap);
    return hn::Combine(tag, load_uvs(half, upper, gap), load_uvs(half, uvs, gap));
  }
}

/// The cache lines of a step whose vertices are `kCount` floats and a UV.
template <std::size_t kCount>
inline constexpr std::size_t kWholeLines = (kCount + 2) * sizeof(Vector) / kCacheLine;

/// `vertex` has room for a UV.
template <std::size_t kCount>
HWY_INLINE void append_whole(Vector* vertex, std::size_t count, VertexCursor& cursor) {
  const Vec2* uvs = std::exchange(cursor.uvs, cursor.uvs + count);
  vertex[kCount] = load_uvs(kFloats, uvs, count - format::kBlockSize);
  vertex[kCount + 1] = load_uvs(kFloats, uvs + 2, count - format::kBlockSize);
  // Branching before the shuffles lets each result be stored at once: there are too many to hold.
  if (cursor.streaming) {
    look_up_page(cursor.outputs[0].first, count * (kCount + 2) * sizeof(float));
    append_packed<kCount + 2, true>(vertex, count, true, cursor.outputs[0]);
  } else {
    prefetch_output<kWholeLines<kCount>>(cursor.outputs[0].first);
    append_packed<kCount + 2, true>(vertex, count, false, cursor.outputs[0]);
  }
}

/// With sixteen lanes, `stride` must leave a gap of the size of a UV.
template <std::size_t kCount>
HWY_INLINE void append_spaced(const Vector* vertex, std::size_t count, std::size_t stride,
                              Destination& out) {
  std::byte* first = std::exchange(out.first, out.first + count * stride);
  // Where the gap is longer than a UV, the processor's own prefetcher fills in the rest.
  prefetch_output<kWholeLines<kCount>>(first);
#if HWY_TARGET == HWY_AVX3
  store_masked<kCount>(vertex, count, first);
#else
  store_strided<kCount>(vertex, first, stride);
#endif
}

/// The components of a step's vertices.
using LaneVertex = Vector[kStarts[3] + 2];

/// Stores what the layout allows once `vertex` holds attribute `kLatest`. Storing early frees
/// registers.
template <std::size_t kLatest, std::size_t kAttributes, VertexLayout kLayout>
HWY_INLINE void append(LaneVertex& vertex, std::size_t count, VertexCursor& cursor) {
  constexpr std::size_t kWidth = kWidths[kLatest];
  const Vector* latest = vertex + kStarts[kLatest];
  Destination& out = cursor.outputs[kLatest];
  if constexpr (kLatest < kAttributes && kLayout == VertexLayout::kArrays) {
    append_packed<kWidth>(latest, count, cursor.streaming, out);
  } else if constexpr (kLatest < kAttributes && kLayout == VertexLayout::kAny) {
    store_strided<kWidth>(latest, out.first, out.stride);
    out.first += count * out.stride;
  } else if constexpr (kLatest + 1 == kAttributes && kLayout == VertexLayout::kInterleaved) {
    append_packed<kStarts[kAttributes]>(vertex, count, cursor.streaming, cursor.outputs[0]);
  } else if constexpr (kLatest + 1 == kAttributes && kLayout == VertexLayout::kWhole) {
    append_whole<kStarts[kAttributes]>(vertex, count, cursor);
  } else if constexpr (kLatest + 1 == kAttributes) {
    const std::size_t stride = kLayout == VertexLayout::kUvGap
                                   ? kStarts[kAttributes] * sizeof(float) + sizeof(Vec2)
                                   : cursor.outputs[0].stride;
    append_spaced<kStarts[kAttributes]>(vertex, count, stride, cursor.outputs[0]);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
