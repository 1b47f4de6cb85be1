// Bones and lines that show what the animation is doing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "viewer/render/frame.hpp"
#include "viewer/scene/clip_bounds.hpp"

namespace osteon::viewer {

/// One character's skeleton, moved by `place`.
void add_bones(const Skeleton& skeleton, const ClipBounds& clip_bounds,
               std::span<const Mat3x4> model, const glm::vec3& place, std::vector<Bone>& bones);

void add_box(const Extent& box, std::vector<Line>& lines);

/// The carrier's way over the ground. A clip with root motion plays in place, so there the way
/// slides under the character.
void add_root_path(const Clip& clip, const ClipBounds& clip_bounds, double time_seconds,
                   std::vector<Line>& lines);

}  // namespace osteon::viewer
