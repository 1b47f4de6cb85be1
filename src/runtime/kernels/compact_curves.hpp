// Decodes two keys of each of a compact clip's curves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/format/compact_view.hpp"
#include "runtime/kernels/key_interval.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

using Integers = hn::RebindToSigned<Floats>;
using Pairs = hn::Repartition<std::uint64_t, Floats>;
inline constexpr Integers kIntegers{};
inline constexpr Pairs kPairs{};

/// Multiplying by this sums a word's bytes, each with those below it.
inline constexpr std::uint64_t kEachByte = 0x0101010101010101;

HWY_INLINE std::uint64_t load_word(const void* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

HWY_INLINE hn::Vec<Words> words(std::uint32_t value) { return hn::Set(kWords, value); }

template <class T>
HWY_INLINE hn::Vec<Words> widen(const T* values) {
  return hn::BitCast(kWords, hn::PromoteTo(kIntegers, hn::LoadU(hn::Rebind<T, Floats>(), values)));
}

HWY_INLINE Vector to_floats(hn::Vec<Words> values) {
  return hn::ConvertTo(kFloats, hn::BitCast(kIntegers, values));
}

HWY_INLINE hn::Vec<Words> spread_sign(hn::Vec<Words> values) {
  return hn::BitCast(kWords, hn::BroadcastSignBit(hn::BitCast(kIntegers, values)));
}

/// Each lane gets four copies of its byte of `word`, counted from byte `first`.
HWY_INLINE hn::Vec<Words> repeat_bytes(std::uint64_t word, std::size_t first) {
  alignas(32) static constexpr std::uint32_t kSources[format::kGroupSize] = {
      0, 0x01010101, 0x02020202, 0x03030303, 0x04040404, 0x05050505, 0x06060606, 0x07070707};
  return hn::TableLookupBytes(hn::BitCast(kWords, hn::Set(kPairs, word)),
                              hn::Load(kWords, kSources + first));
}

/// Each curve's value in two frames.
struct CurveKeys {
  alignas(64) float pairs[format::kMaxCurves + 1][2];

  /// The values of the curves that `indices` name, one a lane.
  template <class Tag = Floats>
  HWY_INLINE void fetch(const std::uint8_t* indices, Vector& from, Vector& to) const {
    // Plain loads beat a gather. This gives two curves' first values, and then their second ones.
    const auto two = [&](std::size_t lane) HWY_ATTR {
      const auto pair = [&](std::size_t index) HWY_ATTR {
        return hn::BitCast(kQuads,
                           hn::Set(hn::Full128<std::uint64_t>(), load_word(pairs[indices[index]])));
      };
      return hn::InterleaveLower(kQuads, pair(lane), pair(lane + 1));
    };
    const auto lanes = [&](std::size_t lane) HWY_ATTR {
      if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::BitCast(kPairs, two(lane));
      } else {
        return hn::BitCast(kPairs, hn::Combine(Tag(), two(lane + 4), two(lane)));
      }
    };
    const auto first = lanes(0);
    const auto second = lanes(2);
    from = hn::BitCast(kFloats, hn::InterleaveLower(kPairs, first, second));
    to = hn::BitCast(kFloats, hn::InterleaveUpper(kPairs, first, second));
  }

  /// With `keeps_from`, only the second value of each pair changes.
  HWY_INLINE void put(std::size_t first_curve, Vector from, Vector to, bool keeps_from) {
    const Vector low = hn::InterleaveLower(kFloats, from, to);
    const Vector high = hn::InterleaveUpper(kFloats, from, to);
    Vector first = kLanes == 4 ? low : hn::ConcatLowerLower(kFloats, high, low);
    Vector second = kLanes == 4 ? high : hn::ConcatUpperUpper(kFloats, high, low);
    float* out = &pairs[0][0] + 2 * first_curve;
    if (HWY_UNLIKELY(keeps_from)) {
      first = hn::OddEven(first, load(out));
      second = hn::OddEven(second, load(out + kLanes));
    }
    store(first, out);
    store(second, out + kLanes);
  }
};

/// A quadratic B-spline through three controls, `t` of the way along their span.
class SplineWeights {
 public:
  HWY_INLINE explicit SplineWeights(float t)
      : first_(splat((1 - t) * (1 - t) / 2)), last_(splat(t * t / 2)) {}

  /// The outer controls are given less the middle one.
  [[nodiscard]] HWY_INLINE Vector at(Vector first, Vector middle, Vector last) const {
    return mul_add(first, first_, mul_add(last, last_, middle));
  }

 private:
  Vector first_, last_;
};

/// Where the keys of one frame lie.
struct StoredFrame {
  HWY_INLINE StoredFrame(const format::CompactView& view, std::uint32_t frame) {
    const format::CompactKeys& keys = view.keys;
    const format::Segment& segment = segment_of(view, frame);
    formats = view.at(view.layout.segment_data + segment.first_byte());
    size = segment.frame_bytes;
    codes = formats + keys.curve_count + (frame & ((1U << keys.segment_shift) - 1)) * size;
  }

  static HWY_INLINE const format::Segment& segment_of(const format::CompactView& view,
                                                      std::uint32_t frame) {
    return view.at<format::Segment>(view.layout.segments)[frame >> view.keys.segment_shift];
  }

  const std::uint8_t* formats;
  const std::uint8_t* codes;
  std::size_t size;
};

HWY_INLINE const std::int8_t* control_row(const format::CompactView& view, std::size_t control) {
  return view.at<std::int8_t>(view.layout.controls) + control * view.keys.spline_count;
}

/// Decodes two frames of one segment, which are equal or follow one another.
HWY_NOINLINE inline void decode_curves(const format::CompactView& view, std::uint32_t from,
                                       std::uint32_t to, bool keeps_from, CurveKeys& curves) {
  const format::CompactKeys& keys = view.keys;
  const std::size_t curve_count = keys.curve_count;
  const std::size_t spline_count = keys.spline_count;
  const StoredFrame stored(view, from);
  const std::uint8_t* formats = stored.formats;
  const std::uint8_t* from_frame = stored.codes;
  const std::uint8_t* to_frame = from_frame + (to - from) * stored.size;
  const auto* step_bases = view.at<std::int8_t>(view.layout.step_bases);
  const std::uint32_t control = keys.first_control(to);
  const std::int8_t* controls = control_row(view, control);
  const auto weights_at = [&](std::uint32_t frame) HWY_ATTR {
    return SplineWeights(static_cast<float>(frame - control * keys.control_spacing) /
                         static_cast<float>(keys.control_spacing));
  };
  const SplineWeights from_weights = weights_at(from);
  const SplineWeights to_weights = weights_at(to);

  // Negative in the lanes that have a spline.
  auto past_splines = hn::Iota(kWords, 0) - words(keys.spline_count);
  std::size_t bit = 0;
  for (std::size_t group = 0; group < curve_count; group += format::kGroupSize) {
    // Eight residuals lie within 16 bytes, and each one's first bit is the sum of the widths below.
    const std::uint64_t ends = (load_word(formats + group) & 15 * kEachByte) * kEachByte;
    const std::uint64_t starts = (ends << 8) + bit % 8 * kEachByte;
    const std::size_t window = bit / 8;
    bit += static_cast<std::size_t>(ends >> 56);
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < format::kGroupSize; lane += kLanes) {
      const std::size_t curve = group + lane;
      const auto start = repeat_bytes(starts, lane);
      const auto shuffle = (hn::ShiftRight<3>(start) & words(0x000f0f0f)) + words(0x80020100);
      const auto shift = start & words(7);
      const auto format = widen(formats + curve);
      const auto mask = (words(1) << (format & words(15))) - words(1);
      const auto base = widen(step_bases + curve);  // Negative for an unsigned curve.
      const Vector step = hn::BitCast(
          kFloats, hn::ShiftLeft<format::kStepShift>(hn::ShiftRight<4>(format) +
                                                     (base & words(format::kUnsignedCurve - 1)) +
                                                     words(format::kStepBias)));
      const Vector span = to_floats(hn::AndNot(spread_sign(base), mask)) * step;
      Vector from_value;
      Vector to_value;
      if (curve < spline_count) {
        const auto has_spline = spread_sign(past_splines);
        const auto row = [&](std::size_t index)
                             HWY_ATTR { return widen(controls + index * spline_count + curve); };
        const Vector first = to_floats((row(0) - row(1)) & has_spline);
        const Vector last = to_floats((row(2) - row(1)) & has_spline);
        const Vector middle = mul_add(span, splat(-0.5F), to_floats(row(1) & has_spline));
        from_value = from_weights.at(first, middle, last);
        to_value = to_weights.at(first, middle, last);
        past_splines = past_splines + words(kLanes);
      } else {
        from_value = to_value = span * splat(-0.5F);
      }
      const auto code = [&](const std::uint8_t* frame) HWY_ATTR {
        const auto bytes = hn::TableLookupBytesOr0(hn::LoadDup128(kOctets, frame + window),
                                                   hn::BitCast(kOctets, shuffle));
        return to_floats(hn::BitCast(kWords, bytes) >> shift & mask);
      };
      curves.put(curve, mul_add(code(from_frame), step, from_value),
                 mul_add(code(to_frame), step, to_value), keeps_from);
    }
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
