// Decodes a clip in the fast encoding into a pose.
#include <algorithm>
#include <type_traits>

#include "runtime/format/clip_format.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/key_interval.hpp"
#include "runtime/kernels/lane_pose.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kRowFloats;

template <std::size_t Rows>
HWY_INLINE void copy_groups(std::span<const format::ConstantGroup<Rows>> groups,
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

HWY_INLINE void copy_constants(const format::Clip& clip, float* pose) {
  const layout::Shape shape{clip.joint_count, clip.channel_count};
  std::span<const format::ConstantGroup<3>> linears = clip.fast.constant_linears.span();
  if (layout::stamp(shape, pose) != clip.constants_id) {
    layout::set_stamp(shape, clip.constants_id, pose);
    copy_groups(clip.fast.constant_rotations.span(), clip.fast.pool.data(), pose);
  } else {
    // The stamp says nothing of channels, which callers write directly. Their groups come last.
    std::size_t first = linears.size();
    while (first > 0 &&
           linears[first - 1].pose_row * kRowFloats >= layout::first_channel(shape.joints)) {
      --first;
    }
    linears = linears.subspan(first);
  }
  copy_groups(linears, clip.fast.pool.data(), pose);
}

/// Two neighbouring frames, and how far the time is from the first to the second.
struct Interval {
  const std::uint8_t* from;
  const std::uint8_t* to;
  float fraction;
};

HWY_INLINE Interval find_interval(const format::Clip& clip, const format::Stream& stream,
                                  float time) {
  const auto [frame, fraction] = find_frame(
      stream.frame_count, stream.frame_rate,
      stream.frame_rate > 0 ? nullptr : clip.fast.times.data() + stream.first_time, time);
  const std::uint8_t* from =
      clip.fast.frames.data() + stream.first_byte + frame * stream.frame_bytes;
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

/// Leaves the rotations a little short of unit length.
template <bool Split>
HWY_INLINE void sample_rotations(const format::GroupTable<4>* tables,
                                 std::span<const format::GroupPlace> places,
                                 const Interval& interval, float* pose) {
  const SlerpPace pace(interval.fraction);
  for (const format::GroupPlace& place : places) {
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      Vector from[4];
      Vector to_next[4];
      HWY_UNROLL(4)
      for (std::size_t row = 0; row < 4; ++row) {
        const Unpacked keys = unpack<Split>(*tables, place, row, lane, interval);
        from[row] = mul_add(keys.from, keys.scale, keys.base);
        to_next[row] = (keys.to - keys.from) * keys.scale;
      }
      const LaneQuat chord = {to_next[0], to_next[1], to_next[2], to_next[3]};
      store_quat(
          add_scaled({from[0], from[1], from[2], from[3]}, chord, pace.along(dot(chord, chord))),
          pose + place.pose_row * kRowFloats + lane);
    }
    ++tables;
  }
}

/// A pass of its own: at the end of decoding, its long chain would stall the next group.
HWY_INLINE void normalize_rotations(std::span<const format::GroupPlace> places, float* pose) {
  for (const format::GroupPlace& place : places) {
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      float* rows = pose + place.pose_row * kRowFloats + lane;
      store_quat(normalized(load_quat(rows)), rows);
    }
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
  time = std::clamp(time, 0.0F, clip.duration_seconds);
  if (clip.is_compact()) {
    sample_compact(clip, time, pose);
    return;
  }
  copy_constants(clip, pose);
  const format::GroupTable<4>* rotation_tables = clip.fast.rotation_tables.data();
  const format::GroupTable<3>* linear_tables = clip.fast.linear_tables.data();
  const format::GroupPlace* places = clip.fast.places.data();
  for (const format::Stream& stream : clip.fast.streams) {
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
    normalize_rotations(rotations, pose);
    rotation_tables += rotations.size();
    linear_tables += linears.size();
    places += rotations.size() + linears.size();
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
