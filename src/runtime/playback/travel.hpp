// Root motion that does not turn, which most does not. It needs no square root and no rotation, so
// it is cheap enough to inline, and it gives the same numbers as the general functions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "osteon/playback.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::travel {

using Keys = format::Array<format::RootKey>;

/// Tests bits, which takes one branch where four floats take eight.
inline bool turns(const RootMotion& motion) noexcept {
  std::array<std::uint64_t, 2> bits;
  std::memcpy(bits.data(), &motion.rotation, sizeof(bits));
  const auto [xy, zw] = bits;
  constexpr std::uint64_t kNoSigns = 0x7fffffff'7fffffff;
  constexpr std::uint64_t kNoSignOfZ = 0xffffffff'7fffffff;
  constexpr std::uint64_t kOne = 0x3f800000'00000000;
  return ((xy & kNoSigns) | ((zw ^ kOne) & kNoSignOfZ)) != 0;
}

/// The first key later than `time`, or the end. There is at least one key.
inline const format::RootKey* key_after(const Keys& keys, double time) noexcept {
  // Keys are often evenly spread, and then need no search.
  const std::uint32_t last = keys.count - 1;
  if (const double end = keys[last].time_seconds; last > 0 && time >= 0 && time < end) {
    const auto guess = last == 1 ? 0 : static_cast<std::uint32_t>(time * (last / end));
    const format::RootKey* after = &keys[std::min(guess + 1, last)];
    if (after[-1].time_seconds <= time && time < after->time_seconds) {
      return after;
    }
  }
  return std::partition_point(keys.begin(), keys.end(),
                              [time](const auto& key) { return key.time_seconds <= time; });
}

inline double lerp(double from, double to, double weight) noexcept {
  return from * (1 - weight) + to * weight;
}

using Place = std::array<double, 3>;

/// Nothing if the time is not between two keys, or if one of them turns.
inline std::optional<Place> place_at(const Keys& keys, double time) noexcept {
  const format::RootKey* after = key_after(keys, time);
  if (after == keys.begin() || after == keys.end() || turns(after[-1].place) ||
      turns(after->place)) {
    return std::nullopt;
  }
  const double start = after[-1].time_seconds;
  const double weight = (time - start) / (after->time_seconds - start);
  const Vec3& a = after[-1].place.translation;
  const Vec3& b = after->place.translation;
  return Place{lerp(a.x, b.x, weight), lerp(a.y, b.y, weight), lerp(a.z, b.z, weight)};
}

/// As `root_motion`, for any span.
inline RootMotion over(const format::Clip& clip, const TimeSpan& span) noexcept {
  if (clip.root_keys.count == 0) {
    return {};
  }
  const std::optional<Place> from = place_at(clip.root_keys, span.from_seconds);
  const std::optional<Place> to = place_at(clip.root_keys, span.to_seconds);
  if (span.wraps > 0 || !from || !to) {
    return root_motion(Access::make<Clip>(clip), span);
  }
  const auto along = [&](std::size_t axis) {
    return static_cast<float>((*to)[axis] - (*from)[axis]);
  };
  return {{along(0), along(1), along(2)}};
}

/// As `blend`.
inline RootMotion mix(const RootMotion& from, const RootMotion& to, float weight) noexcept {
  if (turns(from) || turns(to)) {
    return blend(from, to, weight);
  }
  const auto along = [&](float Vec3::* axis) {
    return static_cast<float>(lerp(from.translation.*axis, to.translation.*axis, weight));
  };
  return {{along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)}};
}

}  // namespace osteon::travel
