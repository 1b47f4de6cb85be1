// Chooses the times at which a clip's curves are stored, and which curves share them.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "offline/bake/clip/curve.hpp"
#include "osteon/executor.hpp"

namespace osteon {

/// A key's time. A step is two knots at one time, one on each side.
struct Knot {
  double time = 0;
  Side side = Side::kAfter;
  friend auto operator<=>(const Knot&, const Knot&) = default;
};

/// A curve's values at the knots of its stream. Rotations never change sign between neighbours.
struct KeyedCurve {
  const Curve* curve = nullptr;
  std::vector<glm::dvec4> values;
};

struct KeyedStream {
  std::vector<Knot> knots;
  bool uniform = false;
  /// Curves of one group are consecutive, and all in one stream.
  std::vector<KeyedCurve> curves;
};

struct KeyedClip {
  /// A pose with the value of everything that does not move.
  std::vector<float> constants;
  std::vector<KeyedStream> streams;
  /// Every time at which the source or the keys bend or jump, with 0 and the duration.
  std::vector<Knot> corners;
};

/// As a KeyedCurve holds them.
std::vector<glm::dvec4> values_at(const Curve& curve, std::span<const Knot> knots);

/// The rest pose, as pose_layout.hpp arranges it.
std::vector<float> rest_floats(const Skeleton& skeleton);

/// Keys `curves` so that interpolating any one of them moves a probe by at most `tolerance`.
/// `rest` is the rest pose's floats.
KeyedClip key_curves(std::span<const Curve> curves, float duration, double tolerance,
                     std::span<const float> rest, const Executor& executor = {});

}  // namespace osteon
