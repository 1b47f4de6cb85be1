// Plays a clip through once, to learn how much room it needs and where it goes.
#pragma once

#include <optional>
#include <vector>

#include "osteon/character.hpp"
#include "viewer/scene/extent.hpp"

namespace osteon::viewer {

struct ClipBounds {
  /// The joints that are drawn as a bone from their parent.
  std::vector<JointIndex> bone_tips;
  /// The topmost joint that moves, and its places at even steps from the start to the end.
  JointIndex carrier = 0;
  std::vector<glm::vec3> path;
  /// Whether it goes so far that the camera should go along.
  bool travels = false;
  /// Around every pose. If it travels, that is measured from the ground below the carrier.
  Extent extent;
  float ground_height = 0;

  /// How far it has travelled at a phase from 0 to 1.
  [[nodiscard]] glm::vec3 travel_at(double phase) const;
};

inline glm::vec3 leveled(const glm::vec3& point) { return {point.x, 0, point.z}; }

bool has_triangles(const Asset& asset);

/// With no clip, measures the rest pose.
ClipBounds measure_clip(const Asset& asset, const std::optional<Clip>& clip);

/// Leaves out nodes that are no part of the body, such as cameras.
Extent measure_bones(const Skeleton& skeleton, std::span<const Mat3x4> model,
                     const ClipBounds& clip_bounds);

/// The posed vertices, or with no mesh the corners of a box around the bones.
std::vector<glm::vec3> outline_pose(const Asset& asset, const Character& character,
                                    const ClipBounds& clip_bounds);

}  // namespace osteon::viewer
