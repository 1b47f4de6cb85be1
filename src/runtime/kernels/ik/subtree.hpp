// The joints from one joint down.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/skeleton.hpp"
#include "runtime/kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// The first joint from `from` on whose parent is from `low` to `high`, or the count of joints. The
/// range may wrap round, to take in kNoJoint.
HWY_INLINE std::size_t find_child(std::span<const JointIndex> parents, std::size_t from,
                                  JointIndex low, JointIndex high) {
  const hn::Repartition<JointIndex, Floats> indices;
  constexpr std::size_t kStep = 2 * kLanes;
  const auto width = static_cast<JointIndex>(high - low);
  if (parents.size() < kStep) {
    while (from < parents.size() && static_cast<JointIndex>(parents[from] - low) > width) {
      ++from;
    }
    return from;
  }
  for (; from < parents.size(); from += kStep) {
    const std::size_t first = std::min(from, parents.size() - kStep);
    const auto offsets = hn::LoadU(indices, &parents[first]) - hn::Set(indices, low);
    const auto misses =
        hn::Or(offsets > hn::Set(indices, width), hn::FirstN(indices, from - first));
    if (!hn::AllTrue(indices, misses)) {
      return first + static_cast<std::size_t>(hn::FindFirstTrue(indices, hn::Not(misses)));
    }
  }
  return parents.size();
}

/// Goes on from a first run, which is from `top` up to `end`, where a subtree has gaps.
template <class Visit>
HWY_NOINLINE void visit_later_runs(std::span<const JointIndex> parents, std::size_t top,
                                   std::size_t end, Visit visit) {
  std::array<std::uint64_t, (kNoJoint + 1) / 64> below;
  std::fill_n(below.begin(), (parents.size() + 63) / 64, 0);
  const auto is_below = [&](JointIndex joint) {
    return (joint >= top && joint < end) ||
           (joint != kNoJoint && (below[joint / 64] >> (joint % 64) & 1U) != 0);
  };
  for (std::size_t joint = end; joint < parents.size(); ++joint) {
    const std::size_t first = joint;
    for (; joint < parents.size() && is_below(parents[joint]); ++joint) {
      below[joint / 64] |= std::uint64_t{1} << (joint % 64);
    }
    if (joint > first) {
      visit(first, joint);
    }
  }
}

/// Calls `visit(first, end)`, in order, for each run of joints that are `top` or below it. Most
/// skeletons are stored depth first, and then there is one run.
template <class Visit>
HWY_INLINE void for_each_run(std::span<const JointIndex> parents, JointIndex top, Visit visit) {
  const std::size_t end =
      find_child(parents, top + std::size_t{1}, kNoJoint, static_cast<JointIndex>(top - 1));
  visit(top, end);
  if (HWY_UNLIKELY(find_child(parents, end, top, static_cast<JointIndex>(end - 1)) <
                   parents.size())) {
    visit_later_runs(parents, top, end, visit);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
