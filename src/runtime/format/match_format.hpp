// The MTCH section: what one `match` state of the graph searches. docs/internals/matching.md
// describes the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/format/format.hpp"

namespace osteon::format {

inline constexpr std::uint32_t kMatchFrameRate = 30;
inline constexpr std::size_t kMaxMatchedJoints = 4;
inline constexpr std::size_t kMaxMatchTags = 8;
/// The path is matched this many thirds of a second ahead.
inline constexpr std::size_t kPathPoints = 3;

/// A frame's features are, in the root's frame: the path's positions and then its facings, each as
/// side and forward; the hips' velocity; and each joint's position, and then each one's velocity.
inline constexpr std::size_t kFirstFacing = 2 * kPathPoints;
inline constexpr std::size_t kFirstHips = 4 * kPathPoints;
inline constexpr std::size_t kFirstJoint = kFirstHips + 3;
inline constexpr std::size_t kMaxFeatures = kFirstJoint + 6 * kMaxMatchedJoints + 1;

/// A feature is stored in this many steps to a standard deviation, and is at most kMaxFeature in
/// size. So a cost, which is a squared distance, fits 31 bits and is the same on every platform.
inline constexpr float kFeatureSteps = 256;
inline constexpr std::int16_t kMaxFeature = 3600;

/// The frames of a leaf, and the children of a node.
inline constexpr std::size_t kFanOut = 16;

/// Two features of each of sixteen frames or boxes.
struct FeaturePairs {
  std::int16_t lanes[kFanOut][2];
};

struct FeatureScale {
  float mean;
  float steps;  ///< To one unit.
};

struct MatchTake {
  std::uint32_t clip;
  std::uint32_t first_frame;  ///< Its frames end where the next take's start.
  std::uint32_t loops;        ///< 1 if it is a cycle, which plays on from its start.
};

/// The frames that have one set of tags. Its leaves are consecutive, and so are the nodes of each
/// level, from the lowest up. Node `n` of a level has the children from `16 * n` of the one below.
struct MatchTree {
  std::uint32_t tags;
  std::uint32_t first_leaf, leaf_count;
  std::uint32_t first_node;
};

constexpr std::uint32_t parents_of(std::uint32_t children) noexcept {
  return static_cast<std::uint32_t>((std::uint64_t{children} + kFanOut - 1) / kFanOut);
}

struct MatchDatabase {
  [[nodiscard]] std::size_t pair_count() const noexcept { return (scales.count + 1) / 2; }
  [[nodiscard]] std::uint32_t end_frame(std::size_t take) const noexcept {
    return take + 1 < takes.count ? takes[take + 1].first_frame : places.count;
  }
  [[nodiscard]] std::int16_t feature(std::uint32_t frame, std::size_t index) const noexcept {
    const std::uint32_t place = places[frame];
    return leaves[place / kFanOut * pair_count() + index / 2].lanes[place % kFanOut][index % 2];
  }

  std::uint32_t node;  ///< Of the graph.
  float metre;         ///< What stands for a metre at the character's size, in its unit.
  Array<FeatureScale> scales;
  Array<MatchTake> takes;
  Array<MatchTree> trees;
  /// `pair_count` for each leaf. Those after the trees' hold frames that no jump may land on.
  Array<FeaturePairs> leaves;
  /// For each node, `pair_count` times the least and then the most that each child has.
  Array<FeaturePairs> boxes;
  Array<std::uint32_t> frames;  ///< For each lane of each leaf. Spare lanes repeat one.
  Array<std::uint32_t> places;  ///< For each frame, a lane that holds it.
};

Status check(const MatchDatabase& database, const Bounds& bounds,
             std::uint32_t clip_count) noexcept;

}  // namespace osteon::format
