#include "offline/bake/compact/frames.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::compact {
namespace {

/// How far from a grid, in frames, rounding may leave a time.
constexpr double kGridSlack = 1e-4;

void sort_and_merge(std::vector<Knot>& knots) {
  std::ranges::sort(knots);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
}

bool lies_on(const KeyedStream& grid, const KeyedStream& stream) {
  const double rate = static_cast<double>(grid.knots.size() - 1) / grid.knots.back().time;
  return std::ranges::all_of(stream.knots, [rate](const Knot& knot) {
    const double position = knot.time * rate;
    return knot.side == Side::kAfter && std::abs(position - std::round(position)) < kGridSlack;
  });
}

std::vector<Knot> merge_streams(std::span<const KeyedStream> streams, float duration) {
  for (const KeyedStream& grid : streams) {
    if (grid.uniform &&
        std::ranges::all_of(streams, [&](const KeyedStream& own) { return lies_on(grid, own); })) {
      return grid.knots;
    }
  }
  std::vector<Knot> knots = {{0}, {duration}};
  for (const KeyedStream& stream : streams) {
    for (const Knot& knot : stream.knots) {
      knots.push_back({static_cast<float>(knot.time), knot.side});
    }
  }
  sort_and_merge(knots);
  knots.resize(std::max<std::size_t>(knots.size(), 2));
  return knots;
}

/// 0 unless all knots are evenly spread, or all but a last one that comes early.
double find_rate(std::span<const Knot> knots) {
  const auto count = static_cast<double>(knots.size());
  for (const std::size_t last : {knots.size() - 1, knots.size() - 2}) {
    const double rate = knots[last].time > 0 ? static_cast<double>(last) / knots[last].time : 0;
    const double end = knots.back().time * rate;
    bool fits = end > count - 2 && end < count - 1 + kGridSlack;
    for (std::size_t knot = 0; fits && knot < last; ++knot) {
      fits = std::abs(knots[knot].time * rate - static_cast<double>(knot)) < kGridSlack;
    }
    if (fits) {
      return rate;
    }
  }
  return 0;
}

/// Whether a straight stretch between the ends of `knots` follows the curve, at those inside and
/// halfway between them.
bool bridges(const Curve& curve, std::span<const Knot> knots, double tolerance) {
  const auto at = [&curve](const Knot& knot) { return curve.at(knot.time, knot.side); };
  const glm::dvec4 from = at(knots.front());
  const glm::dvec4 to = at(knots.back());
  const double start = knots.front().time;
  const auto follows = [&](const Knot& knot) {
    const double fraction = (knot.time - start) / (knots.back().time - start);
    return curve.distance(curve.interpolate(from, to, fraction), at(knot)) * curve.leverage <=
           tolerance;
  };
  const auto strays_between = [&](const Knot& before, const Knot& after) {
    return before.time < after.time && !follows({(before.time + after.time) / 2});
  };
  return std::all_of(knots.begin() + 1, knots.end() - 1, follows) &&
         std::ranges::adjacent_find(knots, strays_between) == knots.end();
}

std::vector<Knot> needed_knots(std::span<const Knot> knots, std::span<const Curve* const> curves,
                               double tolerance) {
  const auto can_bridge = [&](std::size_t first, std::size_t last) {
    return last < knots.size() && knots[first].time < knots[last].time &&
           std::ranges::all_of(
               curves,
               [&](const Curve* curve) {
                 return bridges(*curve, knots.subspan(first, last + 1 - first), tolerance);
               });
  };
  std::vector<Knot> needed = {knots[0]};
  for (std::size_t first = 0; first + 1 < knots.size();) {
    // The stride doubles and then halves, so that a long hold does not cost its square.
    std::size_t last = first + 1;
    std::size_t stride = 1;
    for (; can_bridge(first, last + stride); stride *= 2) {
      last += stride;
    }
    while ((stride /= 2) > 0) {
      last += can_bridge(first, last + stride) ? stride : 0;
    }
    needed.push_back({static_cast<float>(knots[last].time), knots[last].side});
    first = last;
  }
  return needed;
}

}  // namespace

std::optional<Frames> choose_frames(const KeyedClip& keys, float duration, double tolerance) {
  Frames frames{.knots = merge_streams(keys.streams, duration), .corners = keys.corners};
  std::vector<const Curve*> curves;
  std::size_t key_count = 0;
  for (const KeyedStream& stream : keys.streams) {
    key_count += stream.knots.size() * stream.curves.size();
    for (const KeyedCurve& keyed : stream.curves) {
      curves.push_back(keyed.curve);
    }
  }
  const auto has_grown = [&](std::size_t factor) {
    return frames.knots.size() * curves.size() > factor * key_count;
  };
  if (has_grown(64)) {
    return std::nullopt;  // Thinning would take long, and hardly mend that.
  }
  // Listed times cost bytes and a search, and uneven frames suit a spline less.
  std::vector<Knot> needed = needed_knots(frames.knots, curves, tolerance);
  if (find_rate(frames.knots) == 0 || 10 * needed.size() < 8 * frames.knots.size()) {
    frames.knots = std::move(needed);
  }
  if (has_grown(4)) {
    return std::nullopt;
  }
  frames.rate = find_rate(frames.knots);
  frames.loops = std::ranges::all_of(curves, [&](const Curve* curve) {
    return curve->distance(curve->at(0), curve->at(duration)) * curve->leverage <= tolerance;
  });
  if (frames.rate == 0) {
    frames.corners.insert(frames.corners.end(), frames.knots.begin(), frames.knots.end());
    sort_and_merge(frames.corners);
  }
  return frames;
}

}  // namespace osteon::compact
