// Turns any function of curves into a RawTrack.
#pragma once

#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <type_traits>

#include "offline/import/fbx/animation/curve.hpp"
#include "osteon/raw.hpp"

namespace osteon::fbx {

/// A number, vector or quaternion, padded with zeros.
using Sample = glm::dvec4;

inline Sample to_sample(const glm::dvec3& v) { return {v, 0}; }
inline Sample to_sample(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }

template <class T>
T narrow(const Sample& sample) {
  const glm::vec4 v(sample);
  if constexpr (std::is_same_v<T, Quat>) {
    return {v.x, v.y, v.z, v.w};
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return {v.x, v.y, v.z};
  } else {
    return v.x;
  }
}

struct Signal {
  std::function<Sample(double time, Side side)> at{};
  std::vector<double> corners{};  ///< Increasing times inside the take; it is smooth between them.
  bool is_constant = true;
  bool is_straight = true;  ///< Known to be linear between corners.
  bool is_curved = false;   ///< Follows a cubic curve, whose pace may change abruptly.
  bool may_jump = false;

  /// Notes that the signal depends on `curve`.
  void follow(const Curve& curve, const TimeSpan& span, KeyBudget& budget);
};

/// Keys the signal at its corners: linearly where that is exact, or else with cubic segments, each
/// halved until it is within 1e-5 radians, or 2e-6 of the value. A signal that has a key on
/// a third or more of its frames is keyed linearly at those frames. `T` is float, Vec3 or Quat.
template <class T>
RawTrack<T> fit_track(const Signal& signal, const TimeSpan& span, KeyBudget& budget);

}  // namespace osteon::fbx
