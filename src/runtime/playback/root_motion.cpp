// Only arithmetic and square roots, which round alike on every machine.
#include <cmath>

#include "osteon/playback.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"
#include "runtime/playback/travel.hpp"

namespace osteon {
namespace {

struct Vector {
  double x = 0, y = 0, z = 0;
};

Vector operator+(const Vector& a, const Vector& b) noexcept {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
Vector operator*(const Vector& v, double s) noexcept { return {v.x * s, v.y * s, v.z * s}; }
double dot(const Vector& a, const Vector& b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector cross(const Vector& a, const Vector& b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A RootMotion in double precision: a small step is the difference of two distant places.
struct Rigid {
  Vector translation{};
  Vector axis{};  // With `w`, a unit quaternion.
  double w = 1;
};

Rigid widen(const RootMotion& motion) noexcept {
  const auto& [t, q] = motion;
  return {{t.x, t.y, t.z}, {q.x, q.y, q.z}, q.w};
}

RootMotion narrow(const Rigid& rigid) noexcept {
  const auto f = [](double value) { return static_cast<float>(value); };
  const auto& [t, axis, w] = rigid;
  return {{f(t.x), f(t.y), f(t.z)}, {f(axis.x), f(axis.y), f(axis.z), f(w)}};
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

Vector rotate(const Rigid& by, const Vector& v) noexcept {
  const Vector twice = cross(by.axis, v) * 2;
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

inline Rigid mix(const Rigid& a, const Rigid& b, double weight) noexcept {
  const double rest = 1 - weight;
  if (!turns(a) && !turns(b)) {
    return {a.translation * rest + b.translation * weight};
  }
  const double turn = dot(a.axis, b.axis) + a.w * b.w < 0 ? -weight : weight;
  return normalized({a.translation * rest + b.translation * weight, a.axis * rest + b.axis * turn,
                     a.w * rest + b.w * turn});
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

Rigid place_at(const format::Array<format::RootKey>& keys, double time) noexcept {
  const auto* after = travel::key_after(keys, time);
  if (after == keys.begin() || after == keys.end()) {
    return normalized(widen((after == keys.begin() ? after : after - 1)->place));
  }
  const double start = after[-1].time_seconds;
  return mix(widen(after[-1].place), widen(after->place),
             (time - start) / (after->time_seconds - start));
}

}  // namespace

RootMotion root_motion(const Clip& clip, const TimeSpan& span) noexcept {
  const auto& keys = Access::data(clip).root_keys;
  const bool jumps = span.loop == Loop::kRepeat && span.wraps > 0;
  if (keys.count == 0 || (!jumps && span.from_seconds == span.to_seconds)) {
    return {};
  }
  Rigid to = place_at(keys, span.to_seconds);
  if (jumps) {
    const Rigid lap = place_at(keys, clip.duration_seconds()) * inverse(place_at(keys, 0));
    to = power(span.backward ? inverse(lap) : lap, span.wraps) * to;
  }
  return narrow(inverse(place_at(keys, span.from_seconds)) * to);
}

RootMotion compose(const RootMotion& first, const RootMotion& second) noexcept {
  if (!travel::turns(first) && !travel::turns(second)) {
    const Vec3& a = first.translation;
    const Vec3& b = second.translation;
    return {{a.x + b.x, a.y + b.y, a.z + b.z}};
  }
  return narrow(normalized(widen(first) * widen(second)));
}

RootMotion blend(const RootMotion& from, const RootMotion& to, float weight) noexcept {
  return narrow(mix(widen(from), widen(to), weight));
}

}  // namespace osteon
