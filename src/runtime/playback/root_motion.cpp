// Only arithmetic and square roots, which round alike on every machine.
#include <cmath>
#include <cstdint>

#include "osteon/playback.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"
#include "runtime/playback/root_track.hpp"

namespace osteon {
namespace {

using root_track::Vec3d;

double dot(const Vec3d& a, const Vec3d& b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3d cross(const Vec3d& a, const Vec3d& b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A RootMotion in double precision.
struct Rigid {
  Vec3d translation{};
  Vec3d axis{};  // With `w`, a unit quaternion.
  double w = 1;
};

Rigid widen(const RootMotion& motion) noexcept {
  const auto& [t, q] = motion;
  return {root_track::widen(t), {q.x, q.y, q.z}, q.w};
}

RootMotion narrow(const Rigid& rigid) noexcept {
  const auto [x, y, z] = narrow(rigid.axis);
  return {narrow(rigid.translation), {x, y, z, static_cast<float>(rigid.w)}};
}

/// Most motion does not turn, and can then skip the square roots and rotations.
bool turns(const Rigid& rigid) noexcept { return rigid.w != 1 || dot(rigid.axis, rigid.axis) != 0; }

inline Rigid normalized(const Rigid& rigid) noexcept {
  if (!turns(rigid)) {
    return rigid;
  }
  const double scale = 1 / std::sqrt(dot(rigid.axis, rigid.axis) + rigid.w * rigid.w);
  return {rigid.translation, rigid.axis * scale, rigid.w * scale};
}

Vec3d rotate(const Rigid& by, const Vec3d& v) noexcept {
  const Vec3d twice = cross(by.axis, v) * 2;
  return v + twice * by.w + cross(by.axis, twice);
}

inline Rigid operator*(const Rigid& a, const Rigid& b) noexcept {
  if (!turns(a)) {
    return {a.translation + b.translation, b.axis, b.w};
  }
  return {a.translation + rotate(a, b.translation),
          b.axis * a.w + a.axis * b.w + cross(a.axis, b.axis), a.w * b.w - dot(a.axis, b.axis)};
}

inline Rigid inverse(const Rigid& rigid) noexcept {
  if (!turns(rigid)) {
    return {rigid.translation * -1};
  }
  Rigid result{{}, rigid.axis * -1, rigid.w};
  result.translation = rotate(result, rigid.translation * -1);
  return result;
}

inline Rigid interpolate(const RootMotion& from, const RootMotion& to, double weight) noexcept {
  const Vec3d translation = root_track::lerp_translation(from, to, weight);
  if (!root_track::turns(from) && !root_track::turns(to)) {
    return {translation};
  }
  const Rigid a = widen(from);
  const Rigid b = widen(to);
  const double rest = 1 - weight;
  const double turn = dot(a.axis, b.axis) + a.w * b.w < 0 ? -weight : weight;
  return normalized({translation, a.axis * rest + b.axis * turn, a.w * rest + b.w * turn});
}

Rigid power(Rigid base, std::uint64_t exponent) noexcept {
  Rigid result;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 == 1) {
      result = result * base;
    }
    base = normalized(base * base);
  }
  return result;
}

Rigid root_at(const root_track::RootKeys& keys, double time) noexcept {
  const auto* after = root_track::key_after(keys, time);
  if (after == keys.begin() || after == keys.end()) {
    return normalized(widen((after == keys.begin() ? after : after - 1)->transform));
  }
  const double start = after[-1].time_seconds;
  return interpolate(after[-1].transform, after->transform,
                     (time - start) / (after->time_seconds - start));
}

}  // namespace

RootMotion root_motion(const Clip& clip, const TimeSpan& span) noexcept {
  const auto& keys = Access::data(clip).root_keys;
  const bool jumps = span.loop == Loop::kRepeat && span.wraps > 0;
  if (keys.count == 0 || (!jumps && span.from_seconds == span.to_seconds)) {
    return {};
  }
  Rigid to = root_at(keys, span.to_seconds);
  if (jumps) {
    const Rigid lap = root_at(keys, clip.duration_seconds()) * inverse(root_at(keys, 0));
    to = power(span.backward ? inverse(lap) : lap, span.wraps) * to;
  }
  return narrow(inverse(root_at(keys, span.from_seconds)) * to);
}

RootMotion compose(const RootMotion& first, const RootMotion& second) noexcept {
  if (!root_track::turns(first) && !root_track::turns(second)) {
    return {first.translation + second.translation};
  }
  return narrow(normalized(widen(first) * widen(second)));
}

void Placement::move(const RootMotion& motion) noexcept {
  const RootMotion step = compose({.rotation = rotation}, motion);
  translation = {translation.x + step.translation.x, translation.y + step.translation.y,
                 translation.z + step.translation.z};
  rotation = step.rotation;
}

Transform Placement::seen_from(const Position& origin) const noexcept {
  return {
      {static_cast<float>(translation.x - origin.x), static_cast<float>(translation.y - origin.y),
       static_cast<float>(translation.z - origin.z)},
      rotation};
}

RootMotion blend(const RootMotion& from, const RootMotion& to, float weight) noexcept {
  return narrow(interpolate(from, to, weight));
}

}  // namespace osteon
