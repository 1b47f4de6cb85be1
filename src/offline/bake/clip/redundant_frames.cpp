#include "offline/bake/clip/redundant_frames.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace osteon {
namespace {

/// Whether a frame, which is not the first, is the last or a side of a step.
bool is_needed(std::span<const Knot> knots, std::size_t frame) {
  return frame + 1 == knots.size() || knots[frame].time == knots[frame - 1].time ||
         knots[frame].time == knots[frame + 1].time;
}

/// Whether two frames give all those between them, and move no value that is held among those.
bool spans(const KeyedStream& stream, std::size_t first, std::size_t last, double tolerance) {
  const double start = stream.knots[first].time;
  const double length = stream.knots[last].time - start;
  return std::ranges::all_of(stream.curves, [&](const KeyedCurve& keys) {
    const Curve& curve = *keys.curve;
    const glm::dvec4& from = keys.values[first];
    const glm::dvec4& to = keys.values[last];
    const auto values = std::span(keys.values).subspan(first, last + 1 - first);
    const bool moves = glm::distance(from, to) > 1e-6 * glm::length(from);
    if (curve.near(to, from) != to ||
        (moves && std::ranges::adjacent_find(values) != values.end())) {
      return false;
    }
    const auto misses = [&](double time) {
      const glm::dvec4 value = curve.interpolate(from, to, (time - start) / length);
      return curve.distance(value, curve.at(time)) * curve.leverage > tolerance;
    };
    // Between frames too: the sampler's slerp is exact at the middle of any turn.
    for (std::size_t frame = first; frame < last; ++frame) {
      const double time = stream.knots[frame].time;
      if (misses(time) || misses((time + stream.knots[frame + 1].time) / 2)) {
        return false;
      }
    }
    return true;
  });
}

/// A far frame that `first` spans to, up to `limit`. The stride doubles until it fails, then
/// halves.
std::size_t find_next(const KeyedStream& stream, std::size_t first, std::size_t limit,
                      double tolerance) {
  std::size_t next = first + 1;
  bool has_failed = false;
  for (std::size_t stride = 1; stride > 0; stride = has_failed ? stride / 2 : stride * 2) {
    if (next + stride <= limit && spans(stream, first, next + stride, tolerance)) {
      next += stride;
    } else {
      has_failed = true;
    }
  }
  return next;
}

template <class T>
void keep_only(std::span<const std::size_t> kept, std::vector<T>& values) {
  for (std::size_t slot = 0; slot < kept.size(); ++slot) {
    values[slot] = values[kept[slot]];
  }
  values.resize(kept.size());
}

}  // namespace

void drop_redundant_frames(double tolerance, KeyedStream& stream) {
  // A scale that only touches zero would be missed by a little.
  if (std::ranges::any_of(stream.curves, &Curve::vanishes, &KeyedCurve::curve)) {
    return;
  }
  std::vector<std::size_t> kept = {0};
  for (std::size_t frame = 1; frame < stream.knots.size(); ++frame) {
    while (kept.back() < frame && is_needed(stream.knots, frame)) {
      kept.push_back(find_next(stream, kept.back(), frame, tolerance));
    }
  }
  if (stream.uniform && kept.size() > 2 && 2 * kept.size() > stream.knots.size()) {
    return;
  }
  stream.uniform = stream.uniform && kept.size() == 2;
  keep_only(kept, stream.knots);
  for (KeyedCurve& keys : stream.curves) {
    keep_only(kept, keys.values);
  }
}

}  // namespace osteon
