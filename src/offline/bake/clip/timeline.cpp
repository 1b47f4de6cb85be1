#include "offline/bake/clip/timeline.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <optional>

#include "offline/bake/parallel.hpp"
#include "offline/raw/limits.hpp"
#include "runtime/core/access.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {
namespace {

constexpr int kMaxHalvings = 14;
/// Apart from its curves' keys, a knot takes about as much memory as this many more.
constexpr std::size_t kKeysPerKnot = 4;

/// Curves that will share knots.
struct Bundle {
  std::vector<Knot> knots;
  std::vector<const Curve*> curves;
  std::size_t groups = 0;
};

/// The tolerance in the curve's own unit, but no finer than its floats.
double value_tolerance(const Curve& curve, const glm::dvec4& value, double tolerance) {
  return std::max(tolerance / curve.leverage, 1e-7 * glm::length(value));
}

std::vector<Knot> merge(const std::vector<Knot>& a, const std::vector<Knot>& b) {
  std::vector<Knot> both;
  both.reserve(std::max(a.size(), b.size()));
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// How far straight keys at two times stray from the smooth stretch between, in tolerances.
double straying(const Curve& curve, double start, double end, double tolerance) {
  const bool is_cubic = curve.interpolation() == Interpolation::kCubic;
  if (!is_cubic && !curve.is_rotation()) {
    return 0;
  }
  const glm::dvec4 from = curve.at(start);
  const glm::dvec4 to = curve.at(end, Side::kBefore);
  if (!is_cubic && curve.distance(from, to) < 0.1) {
    return 0;  // The sampler's slerp is exact to a float's precision.
  }
  double worst = 0;
  for (const double fraction : {0.5, 0.21, 0.79}) {
    const glm::dvec4 source = curve.at(std::lerp(start, end, fraction));
    worst = std::max(worst, curve.distance(curve.interpolate(from, to, fraction), source) /
                                value_tolerance(curve, source, tolerance));
  }
  return worst;
}

/// Appends knots inside a smooth stretch by halving it, so that curves tend to agree on them.
void subdivide(const Curve& curve, double start, double end, double tolerance, int depth,
               std::vector<Knot>& knots) {
  const double middle = static_cast<float>((start + end) / 2);
  if (depth > 0 && start < middle && middle < end && straying(curve, start, end, tolerance) > 1) {
    subdivide(curve, start, middle, tolerance, depth - 1, knots);
    knots.push_back({middle});
    subdivide(curve, middle, end, tolerance, depth - 1, knots);
  }
}

/// Appends knots inside a smooth stretch, each about as far from the last as all `curves` allow.
void stride(std::span<const Curve* const> curves, double start, double end, double tolerance,
            std::vector<Knot>& knots) {
  const double shortest = std::max(std::ldexp(end - start, -kMaxHalvings), 2.5e-7 * end);
  for (double step = end - start; start < end;) {
    const double next = static_cast<float>(std::min(start + std::max(step, shortest), end));
    double worst = 0;
    for (const Curve* curve : curves) {
      worst = std::max(worst, straying(*curve, start, next, tolerance));
    }
    const bool is_taken = worst <= 1 || step <= shortest;
    // The error grows with the square of the step.
    step = std::min(step, next - start) * std::clamp(0.97 / std::sqrt(worst), 0.1, 2.0);
    if (is_taken) {
      start = next;
      if (next < end) {
        knots.push_back({next});
      }
    }
  }
}

/// The times at which the curve may bend or jump, with 0 and the duration.
std::vector<Knot> find_corners(const Curve& curve, float duration) {
  std::vector<Knot> corners = {{0}};
  const auto extend_to = [&](double time, bool may_jump) {
    if (time <= corners.back().time || time > duration) {
      return;
    }
    if (may_jump && curve.distance(curve.at(time, Side::kBefore), curve.at(time)) > 0) {
      corners.push_back({time, Side::kBefore});
    }
    corners.push_back({time});
  };
  const std::span<const float> times = curve.times();
  for (std::size_t key = 0; key < times.size(); ++key) {
    const bool is_repeated = key + 1 < times.size() && times[key + 1] == times[key];
    extend_to(times[key], is_repeated || curve.interpolation() == Interpolation::kStep);
  }
  extend_to(duration, false);
  return corners;
}

/// `corners`, and what `fill(start, end, knots)` appends between each two.
template <class Fill>
std::vector<Knot> fill_between(std::span<const Knot> corners, const Fill& fill) {
  std::vector<Knot> knots;
  knots.reserve(corners.size());
  for (const Knot& corner : corners) {
    if (!knots.empty()) {
      fill(knots.back().time, corner.time, knots);
      check_key_count(static_cast<double>(knots.size() * (1 + kKeysPerKnot)));
    }
    knots.push_back(corner);
  }
  return knots;
}

std::vector<Knot> find_knots(const Curve& curve, float duration, double tolerance) {
  return fill_between(find_corners(curve, duration), [&](double start, double end, auto& knots) {
    subdivide(curve, start, end, tolerance, kMaxHalvings, knots);
  });
}

/// The union of halved cubic curves has far more knots than they need, so they are placed anew.
void thin_out(float duration, double tolerance, Bundle& bundle) {
  if (std::ranges::count(bundle.curves, Interpolation::kCubic, &Curve::interpolation) == 0) {
    return;
  }
  std::vector<Knot> corners;
  for (const Curve* curve : bundle.curves) {
    corners = merge(corners, find_corners(*curve, duration));
  }
  std::vector<Knot> fewer = fill_between(corners, [&](double start, double end, auto& knots) {
    stride(bundle.curves, start, end, tolerance, knots);
  });
  // A small gain is not worth the loss of an even grid.
  if (10 * fewer.size() < 9 * bundle.knots.size()) {
    bundle.knots = std::move(fewer);
  }
}

/// If the curve stays at one value, leaves that in `pose`. The value already there is preferred.
bool store_if_constant(const Curve& curve, std::span<const Knot> knots, double tolerance,
                       std::span<float> pose) {
  const auto component = [&](int index) -> float& {
    return pose[curve.first_float + static_cast<std::size_t>(index) * layout::kRowFloats];
  };
  const auto stays_at = [&](const glm::dvec4& value, double share) {
    return std::ranges::all_of(knots, [&](const Knot& knot) {
      const glm::dvec4 source = curve.at(knot.time, knot.side);
      const glm::bvec4 is_zero = glm::equal(source, glm::dvec4(0));
      const bool loses_zero = curve.is_scale && glm::mix(value, source, is_zero) != value;
      return !loses_zero &&
             curve.distance(source, value) <= value_tolerance(curve, value, share * tolerance);
    });
  };
  glm::dvec4 rest(0);
  for (int index = 0; index < curve.width(); ++index) {
    rest[index] = component(index);
  }
  if (stays_at(rest, 0.05)) {
    return true;
  }
  const glm::dvec4 first = curve.at(0);
  for (int index = 0; index < curve.width(); ++index) {
    component(index) = static_cast<float>(first[index]);
  }
  return stays_at(first, 0.25);
}

/// About the bytes of a stream, counting its run time as some more.
double cost(std::size_t knots, std::size_t curves) {
  return 512 + static_cast<double>(knots) * (4 + 5 * static_cast<double>(curves));
}

/// Adds `group` to a recent bundle where sharing knots costs little, or else as a new one.
void add_group(Bundle group, std::vector<Bundle>& bundles) {
  constexpr std::size_t kCandidates = 8;
  constexpr std::size_t kMaxGroups = 512;  // Keeps a frame under 64 KiB.
  for (Bundle& bundle : std::span(bundles).last(std::min(bundles.size(), kCandidates))) {
    std::vector<Knot> shared = merge(bundle.knots, group.knots);
    const double apart = cost(bundle.knots.size(), bundle.curves.size()) +
                         1.5 * cost(group.knots.size(), group.curves.size());
    if (bundle.groups < kMaxGroups &&
        cost(shared.size(), bundle.curves.size() + group.curves.size()) <= apart) {
      bundle.knots = std::move(shared);
      bundle.curves.insert(bundle.curves.end(), group.curves.begin(), group.curves.end());
      ++bundle.groups;
      return;
    }
  }
  bundles.push_back(std::move(group));
}

KeyedStream key_at(const Bundle& bundle, std::vector<Knot> knots, const Executor& executor) {
  KeyedStream stream{.knots = std::move(knots),
                     .curves = std::vector<KeyedCurve>(bundle.curves.size())};
  for_each_index(executor, bundle.curves.size(), [&](std::size_t index) {
    stream.curves[index] = {bundle.curves[index], values_at(*bundle.curves[index], stream.knots)};
  });
  return stream;
}

/// Whether uniform keys are within the tolerance of the source at each of `knots`.
bool follows(const KeyedCurve& keys, std::span<const Knot> knots, double tolerance) {
  const Curve& curve = *keys.curve;
  const std::size_t intervals = keys.values.size() - 1;
  return std::ranges::all_of(knots, [&](const Knot& knot) {
    const double position = knot.time / knots.back().time * static_cast<double>(intervals);
    const std::size_t key = std::min(static_cast<std::size_t>(position), intervals - 1);
    const glm::dvec4 source = curve.at(knot.time, knot.side);
    const glm::dvec4 keyed = curve.interpolate(keys.values[key], keys.values[key + 1],
                                               position - static_cast<double>(key));
    return curve.distance(keyed, source) <= value_tolerance(curve, source, tolerance);
  });
}

/// Evenly spread keys need no search. They serve if the knots lie on a grid with few gaps.
std::optional<KeyedStream> key_uniformly(const Bundle& bundle, double tolerance,
                                         const Executor& executor) {
  const double duration = bundle.knots.back().time;
  std::vector<double> gaps;
  for (std::size_t knot = 1; knot < bundle.knots.size(); ++knot) {
    // Tracks on one grid may round its times differently.
    const double gap = bundle.knots[knot].time - bundle.knots[knot - 1].time;
    if (gap > 1e-6 * duration) {
      gaps.push_back(gap);
    }
  }
  // A grid's times are off by a rounding error, and a scale there would only be near zero.
  if (gaps.empty() || std::ranges::any_of(bundle.curves, &Curve::vanishes)) {
    return std::nullopt;
  }
  const double shortest = std::ranges::min(gaps);
  double intervals = 0;
  for (const double gap : gaps) {
    if (std::abs(gap / shortest - std::round(gap / shortest)) > 0.1) {
      return std::nullopt;
    }
    intervals += std::round(gap / shortest);
  }
  if (intervals > 1.1 * static_cast<double>(gaps.size()) + 1) {
    return std::nullopt;
  }
  std::vector<Knot> grid(static_cast<std::size_t>(intervals) + 1);
  for (std::size_t knot = 0; knot < grid.size(); ++knot) {
    grid[knot].time = static_cast<double>(knot) / intervals * duration;
  }
  KeyedStream stream = key_at(bundle, std::move(grid), executor);
  stream.uniform = true;
  std::atomic<bool> fits = true;
  for_each_index(executor, stream.curves.size(), [&](std::size_t index) {
    if (fits && !follows(stream.curves[index], bundle.knots, tolerance / 4)) {
      fits = false;
    }
  });
  return fits ? std::optional(std::move(stream)) : std::nullopt;
}

/// The curves that move, in their groups. The values of the others go into `constants`.
std::vector<Bundle> find_groups(std::span<const Curve> curves, float duration, double tolerance,
                                const Executor& executor, std::span<float> constants) {
  std::vector<std::vector<Knot>> knots(curves.size());
  std::atomic<std::size_t> key_count = 0;
  for_each_index(executor, curves.size(), [&](std::size_t index) {
    std::vector<Knot> own = find_knots(curves[index], duration, tolerance);
    if (!store_if_constant(curves[index], own, tolerance, constants) && own.size() > 1) {
      check_key_count(static_cast<double>(key_count += own.size()));
      knots[index] = std::move(own);
    }
  });
  std::vector<Bundle> groups;
  for (std::size_t index = 0; index < curves.size(); ++index) {
    if (knots[index].empty()) {
      continue;
    }
    if (groups.empty() || groups.back().curves.front()->group_row != curves[index].group_row) {
      groups.push_back({.knots = {}, .curves = {}, .groups = 1});
    }
    groups.back().knots = merge(groups.back().knots, knots[index]);
    groups.back().curves.push_back(&curves[index]);
  }
  return groups;
}

}  // namespace

std::vector<glm::dvec4> values_at(const Curve& curve, std::span<const Knot> knots) {
  std::vector<glm::dvec4> values;
  values.reserve(knots.size());
  for (const Knot& knot : knots) {
    const glm::dvec4 value = curve.at(knot.time, knot.side);
    values.push_back(values.empty() ? value : curve.near(value, values.back()));
  }
  return values;
}

std::vector<float> rest_floats(const Skeleton& skeleton) {
  const Pose rest = Pose::create(skeleton).value();
  const float* first = Access::values(rest);
  return {first, first + layout::value_count(skeleton.joint_count(), skeleton.channel_count())};
}

KeyedClip key_curves(std::span<const Curve> curves, float duration, double tolerance,
                     std::span<const float> rest, const Executor& executor) {
  KeyedClip clip{.constants = {rest.begin(), rest.end()}, .streams = {}, .corners = {{0}}};
  std::vector<Bundle> groups = find_groups(curves, duration, tolerance, executor, clip.constants);
  std::ranges::sort(groups, std::greater(), [](const Bundle& group) {
    return std::pair(group.knots.size(), group.curves.front()->group_row);
  });
  std::vector<Bundle> bundles;
  for (Bundle& group : groups) {
    add_group(std::move(group), bundles);
  }
  double key_count = 0;
  for (Bundle& bundle : bundles) {
    thin_out(duration, tolerance, bundle);
    key_count += static_cast<double>(bundle.knots.size() * (bundle.curves.size() + kKeysPerKnot));
    check_key_count(key_count);
  }
  for (const Bundle& bundle : bundles) {
    std::optional<KeyedStream> uniform = key_uniformly(bundle, tolerance, executor);
    clip.streams.push_back(uniform ? std::move(*uniform) : key_at(bundle, bundle.knots, executor));
    clip.corners.insert(clip.corners.end(), bundle.knots.begin(), bundle.knots.end());
  }
  clip.corners.push_back({duration});
  std::ranges::sort(clip.corners);
  clip.corners.erase(std::unique(clip.corners.begin(), clip.corners.end()), clip.corners.end());
  return clip;
}

}  // namespace osteon
