// Evaluates a RawCharacter's curves and hierarchy exactly, in double precision.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/raw/maths.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Which value to take at the very time of a jump.
enum class Side : std::uint8_t { kBefore, kAfter };

/// The value of a track that has keys. Rotations are unit length.
double evaluate(const RawTrack<float>& track, double time, Side side = Side::kAfter);
glm::dvec3 evaluate(const RawTrack<Vec3>& track, double time, Side side = Side::kAfter);
glm::dquat evaluate(const RawTrack<Quat>& track, double time, Side side = Side::kAfter);

/// Slerp along the shorter arc, between unit quaternions.
OSTEON_API glm::dquat slerp(const glm::dquat& from, glm::dquat to, double fraction);

struct SourceTransform {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};

  [[nodiscard]] glm::dmat4 matrix() const;
};

struct SourcePose {
  std::vector<SourceTransform> joints;
  std::vector<double> channels;
};

OSTEON_API SourceTransform to_glm(const Transform& transform);
OSTEON_API SourcePose rest_pose(const RawCharacter& character);

/// Overwrites what `clip` keys, and leaves the rest of `pose` alone.
void apply_clip(const RawClip& clip, double time, Side side, SourcePose& pose);

/// Each joint's joint-to-model matrix, with its inherit mode applied.
OSTEON_API std::vector<glm::dmat4> model_matrices(std::span<const RawJoint> joints,
                                                  const SourcePose& pose);

}  // namespace osteon
