// Plays a clip on a skeleton that has the same bones as its own, but other mesh nodes or channels.
// The joints are paired anew at each call, so that sampling keeps no state.
#pragma once

#include <cstddef>

#include "osteon/pose.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

/// How much larger a pose of the clip's own skeleton may be: some 50 joints, or 500 channels.
inline constexpr std::size_t kSpareClipBytes = 2048;

/// Writes every joint and channel of `to`, a pose of `skeleton`. What `from`, a pose of
/// `baked_for`, does not move is at rest. The two skeletons have no `first_difference`.
void carry_pose(const Skeleton& baked_for, const float* from, const Skeleton& skeleton,
                float* to) noexcept;

/// Whether what a clip says of `joint` of `baked_for` holds for `node` of `skeleton`.
bool is_same_node(const Skeleton& baked_for, JointIndex joint, const Skeleton& skeleton,
                  JointIndex node) noexcept;

}  // namespace osteon
