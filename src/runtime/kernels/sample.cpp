// Decodes a clip into a pose.
#include <algorithm>

#include "runtime/clip_format.hpp"
#include "runtime/kernels/entry_points.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kRowFloats;

using Words = hn::RebindToUnsigned<Floats>;
using Octets = hn::Repartition<std::uint8_t, Floats>;
constexpr Words kWords{};
constexpr Octets kOctets{};

template <std::size_t Rows>
HWY_INLINE void copy_groups(const format::Array<format::ConstantGroup<Rows>>& groups,
                            const format::PoseRow* pool, float* pose) {
  for (const format::ConstantGroup<Rows>& group : groups) {
    float* out = pose + group.pose_row * kRowFloats;
    for (std::size_t row = 0; row < Rows; ++row) {
      for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
        store(load(pool[group.pool_rows[row]].lanes + lane), out + row * kRowFloats + lane);
      }
    }
  }
}

/// Two neighbouring frames, and how far the time is from the first to the second.
struct Interval {
  const std::uint8_t* from;
  const std::uint8_t* to;
  float fraction;
};

HWY_INLINE Interval find_interval(const format::Clip& clip, const format::Stream& stream,
                                  float time) {
  const std::uint32_t last = stream.frame_count - 2;
  std::size_t frame = 0;
  float fraction = 1;
  if (stream.first_time == format::kUniform) {
    // In floats, the fraction would lose a bit each time the clip's length doubles.
    const double position = static_cast<double>(time) * (last + 1) / clip.duration_seconds;
    frame = std::min(static_cast<std::uint32_t>(position), last);
    fraction = static_cast<float>(position - static_cast<std::uint32_t>(frame));
  } else {
    const float* times = clip.times.data() + stream.first_time;
    for (std::size_t count = last + 1; count > 1; count -= count / 2) {
      frame += times[frame + count / 2] <= time ? count / 2 : 0;
    }
    if (time < times[frame + 1]) {
      fraction = (time - times[frame]) / (times[frame + 1] - times[frame]);
    }
  }
  const std::uint8_t* from = clip.frames.data() + stream.first_byte + frame * stream.frame_bytes;
  return {from, from + stream.frame_bytes, fraction};
}

template <bool Split>
HWY_INLINE auto load_windows(const std::uint8_t* frame, const std::uint16_t* windows) {
  if constexpr (Split && kLanes == kRowFloats) {
    const hn::Half<std::conditional_t<Split, Octets, void>> half;
    return hn::Combine(kOctets, hn::LoadU(half, frame + windows[1]),
                       hn::LoadU(half, frame + windows[0]));
  } else {
    return hn::LoadDup128(kOctets, frame + windows[0]);
  }
}

/// A row's values in the two frames are `base + from * scale` and `base + to * scale`.
struct Unpacked {
  Vector from, to, base, scale;
};

template <bool Split, std::size_t Rows>
HWY_INLINE Unpacked unpack(const format::GroupTable<Rows>& table, const format::GroupPlace& place,
                           std::size_t row, std::size_t lane, const Interval& interval) {
  alignas(16) static constexpr std::uint8_t kTopByte[16] = {3,  3,  3,  3,  7,  7,  7,  7,
                                                            11, 11, 11, 11, 15, 15, 15, 15};
  const auto fields = hn::BitCast(kOctets, hn::LoadU(kWords, table.fields[row] + lane));
  // Each lane takes three bytes from its index on. An index of 0x80 or more gives zero.
  const auto shuffle = hn::TableLookupBytes(fields, hn::LoadDup128(kOctets, kTopByte)) +
                       hn::BitCast(kOctets, hn::Set(kWords, 0x80020100));
  const std::uint16_t* windows = place.windows[row] + lane / 4;
  const auto decode = [&](const std::uint8_t* frame) HWY_ATTR {
    const auto bits = hn::TableLookupBytesOr0(load_windows<Split>(frame, windows), shuffle);
    return hn::ConvertTo(kFloats, hn::BitCast(hn::RebindToSigned<Floats>(), bits & fields));
  };
  const auto scales = hn::LoadU(kWords, table.scales[row / 2] + lane);
  const auto scale =
      row % 2 == 0 ? scales & hn::Set(kWords, 0xffff0000) : hn::ShiftLeft<16>(scales);
  return {decode(interval.from), decode(interval.to), load(table.bases[row] + lane),
          hn::BitCast(kFloats, scale)};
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

HWY_INLINE Vector length_squared(const Vector (&q)[4]) {
  return mul_add(q[0], q[0], q[1] * q[1]) + mul_add(q[2], q[2], q[3] * q[3]);
}

template <bool Split>
HWY_INLINE void sample_rotations(const format::GroupTable<4>* tables,
                                 std::span<const format::GroupPlace> places,
                                 const Interval& interval, float* pose) {
  const SlerpPace pace(interval.fraction);
  for (const format::GroupPlace& place : places) {
    float* out = pose + place.pose_row * kRowFloats;
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      Vector rotation[4];
      Vector chord[4];
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < 4; ++row) {
        const Unpacked keys = unpack<Split>(*tables, place, row, lane, interval);
        rotation[row] = mul_add(keys.from, keys.scale, keys.base);
        chord[row] = (keys.to - keys.from) * keys.scale;
      }
      const Vector along = pace.along(length_squared(chord));
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < 4; ++row) {
        rotation[row] = mul_add(chord[row], along, rotation[row]);
      }
      const Vector to_unit = inverse_sqrt(length_squared(rotation));
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < 4; ++row) {
        store(rotation[row] * to_unit, out + row * kRowFloats + lane);
      }
    }
    ++tables;
  }
}

template <bool Split>
HWY_INLINE void sample_linears(const format::GroupTable<3>* tables,
                               std::span<const format::GroupPlace> places, const Interval& interval,
                               float* pose) {
  const Vector fraction = splat(interval.fraction);
  for (const format::GroupPlace& place : places) {
    float* out = pose + place.pose_row * kRowFloats;
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < 3; ++row) {
        const Unpacked keys = unpack<Split>(*tables, place, row, lane, interval);
        const Vector code = mul_add(keys.to - keys.from, fraction, keys.from);
        store(mul_add(code, keys.scale, keys.base), out + row * kRowFloats + lane);
      }
    }
    ++tables;
  }
}

}  // namespace

void sample(const format::Clip& clip, float time, float* pose) noexcept {
  copy_groups(clip.constant_rotations, clip.pool.data(), pose);
  copy_groups(clip.constant_linears, clip.pool.data(), pose);
  time = std::clamp(time, 0.0F, clip.duration_seconds);
  const format::GroupTable<4>* rotation_tables = clip.rotation_tables.data();
  const format::GroupTable<3>* linear_tables = clip.linear_tables.data();
  const format::GroupPlace* places = clip.places.data();
  for (const format::Stream& stream : clip.streams) {
    const Interval interval = find_interval(clip, stream, time);
    const std::span rotations(places, stream.rotation_groups);
    const std::span linears(places + rotations.size(), stream.linear_groups);
    if (kLanes == kRowFloats && stream.split_windows != 0) {
      sample_rotations<true>(rotation_tables, rotations, interval, pose);
      sample_linears<true>(linear_tables, linears, interval, pose);
    } else {
      sample_rotations<false>(rotation_tables, rotations, interval, pose);
      sample_linears<false>(linear_tables, linears, interval, pose);
    }
    rotation_tables += rotations.size();
    linear_tables += linears.size();
    places += rotations.size() + linears.size();
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
