// The joints from one joint down.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/skeleton.hpp"

namespace osteon::ik {

/// Calls `visit(first, end)`, in order, for each run of joints that are `top` or below it. Most
/// skeletons are stored depth first, and then there is one run.
template <class Visit>
void for_each_run(std::span<const JointIndex> parents, JointIndex top,
                  const Visit& visit) noexcept {
  // A root's parent, like one before `top`, gives a distance that is too large.
  const auto distance = [top](JointIndex parent) { return static_cast<JointIndex>(parent - top); };
  std::size_t end = top + std::size_t{1};
  while (end < parents.size() && distance(parents[end]) < end - top) {
    ++end;
  }
  visit(top, end);
  JointIndex nearest = kNoJoint;
  for (const JointIndex parent : parents.subspan(end)) {
    nearest = std::min(nearest, distance(parent));
  }
  if (nearest >= end - top) {
    return;
  }

  std::array<std::uint64_t, (kNoJoint + 1) / 64> below;
  std::fill_n(below.begin(), (parents.size() + 63) / 64, 0);
  const auto follows = [&](std::size_t joint) {
    const JointIndex parent = parents[joint];
    return distance(parent) < end - top ||
           (parent != kNoJoint && (below[parent / 64] >> (parent % 64) & 1U) != 0);
  };
  for (std::size_t joint = end; joint < parents.size(); ++joint) {
    const std::size_t first = joint;
    for (; joint < parents.size() && follows(joint); ++joint) {
      below[joint / 64] |= std::uint64_t{1} << (joint % 64);
    }
    if (joint > first) {
      visit(first, joint);
    }
  }
}

}  // namespace osteon::ik
