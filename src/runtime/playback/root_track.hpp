// A clip's root keys, in double precision: a small step is the difference of two distant points.
// Most motion does not turn. It then needs no square root and no rotation, and is cheap enough for
// an animator to inline.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "osteon/playback.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::root_track {

using RootKeys = format::Array<format::RootKey>;

struct Vec3d {
  double x = 0, y = 0, z = 0;
};

inline Vec3d operator+(const Vec3d& a, const Vec3d& b) noexcept {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3d operator*(const Vec3d& v, double s) noexcept { return {v.x * s, v.y * s, v.z * s}; }
inline Vec3d widen(const Vec3& v) noexcept { return {v.x, v.y, v.z}; }
inline Vec3 narrow(const Vec3d& v) noexcept {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Vec3d lerp_translation(const RootMotion& from, const RootMotion& to,
                              double weight) noexcept {
  return widen(from.translation) * (1 - weight) + widen(to.translation) * weight;
}

/// Tests bits, which takes one branch where four floats take eight.
inline bool turns(const RootMotion& motion) noexcept {
  std::array<std::uint64_t, 2> bits{};
  std::memcpy(bits.data(), &motion.rotation, sizeof(bits));
  const auto [xy, zw] = bits;
  constexpr std::uint64_t kNoSigns = 0x7fffffff'7fffffff;
  constexpr std::uint64_t kNoSignOfZ = 0xffffffff'7fffffff;
  constexpr std::uint64_t kOne = 0x3f800000'00000000;
  return ((xy & kNoSigns) | ((zw ^ kOne) & kNoSignOfZ)) != 0;
}

/// The first key later than `time`, or the end. There is at least one key.
inline const format::RootKey* key_after(const RootKeys& keys, double time) noexcept {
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

/// The translation of `root_motion`, if the span lies between a few keys that do not turn.
/// `hint`, any number, saves the next span a search.
inline std::optional<Vec3d> straight_travel(const RootKeys& keys, const TimeSpan& span,
                                            std::uint32_t& hint) noexcept {
  constexpr std::ptrdiff_t kFewKeys = 8;
  const auto [low, high] = std::minmax(span.from_seconds, span.to_seconds);
  const bool is_known = hint > 0 && hint < keys.count && keys[hint - 1].time_seconds <= low &&
                        low < keys[hint].time_seconds;
  const format::RootKey* first = is_known ? &keys[hint] : key_after(keys, low);
  const format::RootKey* last = first;
  while (last != keys.end() && last - first < kFewKeys && last->time_seconds <= high) {
    ++last;
  }
  hint = static_cast<std::uint32_t>(last - keys.begin());
  if (span.wraps > 0 || first == keys.begin() || last == keys.end() || last->time_seconds <= high ||
      turns(first[-1].transform) || turns(first->transform) ||
      (last != first && (turns(last[-1].transform) || turns(last->transform)))) {
    return std::nullopt;
  }
  const auto at = [](const format::RootKey* after, double time) {
    const double start = after[-1].time_seconds;
    return lerp_translation(after[-1].transform, after->transform,
                            (time - start) * (1 / (after->time_seconds - start)));
  };
  return (at(last, high) + at(first, low) * -1) * (span.to_seconds < span.from_seconds ? -1 : 1);
}

}  // namespace osteon::root_track
