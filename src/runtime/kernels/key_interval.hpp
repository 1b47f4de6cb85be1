// What the samplers share: finding the two keys around a time, and the way from one to the other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A register of keys that are yet to be decoded.
using Words = hn::RebindToUnsigned<Floats>;
using Octets = hn::Repartition<std::uint8_t, Floats>;
inline constexpr Words kWords{};
inline constexpr Octets kOctets{};

/// A time, as `fraction` of the way from a frame to the next.
struct FramePosition {
  std::size_t frame;
  float fraction;
};

/// The frames, at least two, are spread evenly if `frame_rate` is positive, and else at `times`.
HWY_INLINE FramePosition find_frame(std::uint32_t frame_count, double frame_rate,
                                    const float* times, float time) {
  const std::uint32_t last = frame_count - 2;
  if (frame_rate > 0) {
    // In floats, the fraction would lose a bit each time the clip's length doubles.
    const double position = time * frame_rate;
    const std::uint32_t frame = std::min(static_cast<std::uint32_t>(position), last);
    return {frame, static_cast<float>(position - frame)};
  }
  std::size_t frame = 0;
  for (std::size_t count = last + 1; count > 1; count -= count / 2) {
    frame += times[frame + count / 2] <= time ? count / 2 : 0;
  }
  return {frame,
          time < times[frame + 1] ? (time - times[frame]) / (times[frame + 1] - times[frame]) : 1};
}

/// Slerp follows the chord between two keys, at an uneven pace. This is that pace, as a series in
/// the chord's squared length. The baker adds keys wherever the series would fall short.
class SlerpPace {
 public:
  HWY_INLINE explicit SlerpPace(float fraction) : fraction_(splat(fraction)) {
    const float centred = fraction - 0.5F;
    const float square = centred * centred;
    const float cubic = centred * (square - 0.25F);
    first_ = splat(cubic * (1.0F / 3));
    second_ = splat(cubic * (square + 0.25F) * (2.0F / 15));
  }

  HWY_INLINE Vector along(Vector chord_squared) const {
    return mul_add(mul_add(second_, chord_squared, first_), chord_squared, fraction_);
  }

 private:
  Vector fraction_, first_, second_;
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
