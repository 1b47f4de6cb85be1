// Interval arithmetic on boxes, for the bounds of a skinned mesh.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "osteon/math.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {

/// A range on one axis, and the largest size that a number behind it had, which scales its error.
struct Interval {
  float low = 0;
  float high = 0;
  float magnitude = 0;

  void add(float factor, const Interval& other) {
    low += std::min(factor * other.low, factor * other.high);
    high += std::max(factor * other.low, factor * other.high);
    magnitude += std::abs(factor) * other.magnitude;
  }
};

inline Interval interval(float low, float high) {
  return {low, high, std::max(std::abs(low), std::abs(high))};
}

/// A box as one interval for each axis.
using IntervalBox = std::array<Interval, 3>;

inline IntervalBox to_intervals(const Box& box) {
  return {interval(box.min.x, box.max.x), interval(box.min.y, box.max.y),
          interval(box.min.z, box.max.z)};
}

/// Widens `intervals` by how far morphs can move a bone's vertices. Returns how many targets do.
inline std::size_t add_margins(const format::Mesh& mesh, std::span<const format::Margin> margins,
                               std::span<const float> channels, IntervalBox& intervals) {
  std::size_t targets = 0;
  for (const format::Margin& margin : margins) {
    const float weight = channels.empty() ? 0 : channels[mesh.target_channels[margin.target]];
    if (weight != 0) {
      const IntervalBox deltas = to_intervals(margin.box);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        intervals[axis].add(weight, deltas[axis]);
      }
      ++targets;
    }
  }
  return targets;
}

inline IntervalBox transform_box(const Mat3x4& matrix, const IntervalBox& intervals) {
  const auto transform_axis = [&](const float* row) {
    Interval posed = interval(row[3], row[3]);
    for (std::size_t column = 0; column < 3; ++column) {
      posed.add(row[column], intervals[column]);
    }
    return posed;
  };
  return {transform_axis(matrix.rows[0]), transform_axis(matrix.rows[1]),
          transform_axis(matrix.rows[2])};
}

/// The share of its magnitude by which a number can be off after that many roundings.
inline float rounding_error(std::size_t roundings) {
  return static_cast<float>(roundings) * std::numeric_limits<float>::epsilon();
}

inline constexpr float kLargestFloat = std::numeric_limits<float>::max();
inline constexpr Box kNoBounds = {{kLargestFloat, kLargestFloat, kLargestFloat},
                                  {-kLargestFloat, -kLargestFloat, -kLargestFloat}};

/// Grows `bounds` to hold `intervals` with `room` on each side.
inline void enclose(const IntervalBox& intervals, const Vec3& room, Box& bounds) {
  const auto& [x, y, z] = intervals;
  bounds.min = {std::min(bounds.min.x, x.low - room.x), std::min(bounds.min.y, y.low - room.y),
                std::min(bounds.min.z, z.low - room.z)};
  bounds.max = {std::max(bounds.max.x, x.high + room.x), std::max(bounds.max.y, y.high + room.y),
                std::max(bounds.max.z, z.high + room.z)};
}

}  // namespace osteon
