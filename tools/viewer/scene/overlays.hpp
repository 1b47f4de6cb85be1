// Bones and lines that show what the animation is doing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "osteon/matching.hpp"
#include "viewer/render/frame.hpp"
#include "viewer/scene/clip_bounds.hpp"

namespace osteon::viewer {

/// One character's skeleton, moved by `world`.
void add_bones(const Skeleton& skeleton, const ClipBounds& clip_bounds,
               std::span<const Mat3x4> model, const glm::mat4& world, std::vector<Bone>& bones);

void add_box(const Extent& box, std::vector<Line>& lines);

/// The carrier's way over the ground. A clip with root motion plays in place, so there the way
/// slides under the character.
void add_root_path(const Clip& clip, const ClipBounds& clip_bounds, double time_seconds,
                   std::vector<Line>& lines);

/// Where a matched character is wanted, in green, and where its clip would lead, in orange.
void add_trajectories(const MatchReport& report, const glm::mat4& world, float tick_length,
                      std::vector<Line>& lines);

}  // namespace osteon::viewer
