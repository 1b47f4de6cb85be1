// Evaluates a RawCharacter's curves and hierarchy exactly, in double precision.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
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

/// Whether a track ever has another value than its first.
template <class T>
bool varies(const RawTrack<T>& track) {
  const auto is_flat = [](const T& slope) { return to_glm(slope) == to_glm(slope) * 0.0; };
  return std::ranges::adjacent_find(track.values, std::not_equal_to()) != track.values.end() ||
         !std::ranges::all_of(track.in_tangents, is_flat) ||
         !std::ranges::all_of(track.out_tangents, is_flat);
}

/// Puts `track` through an affine map of GLM values, which carries its curve over exactly.
template <class T, class Map>
void map_keys(const Map& map, RawTrack<T>& track) {
  for (T& value : track.values) {
    value = from_glm(map(to_glm(value)));
  }
  for (std::vector<T>* tangents : {&track.in_tangents, &track.out_tangents}) {
    for (T& tangent : *tangents) {
      tangent = from_glm(map(to_glm(tangent)) - map(to_glm(tangent) * 0.0));
    }
  }
}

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

/// A joint's matrix is its frame times a scale along that frame's axes. This gives each joint's
/// frame, relative to its parent's matrix if it inherits normally and otherwise to its parent's
/// frame, and its whole scale: its own, times what it inherits per axis.
OSTEON_API std::vector<SourceTransform> resolve_inheritance(std::span<const RawJoint> joints,
                                                            const SourcePose& pose);

/// Each joint's joint-to-model matrix, with its inherit mode applied.
OSTEON_API std::vector<glm::dmat4> model_matrices(std::span<const RawJoint> joints,
                                                  const SourcePose& pose);
/// The same without their last rows, into the caller's memory.
void find_model_matrices(std::span<const RawJoint> joints, const SourcePose& pose,
                         std::span<glm::dmat4x3> model);
OSTEON_API std::vector<glm::dmat4> rest_matrices(std::span<const RawJoint> joints);

/// For each bone of `mesh`, the matrix from the mesh to the model.
OSTEON_API std::vector<glm::dmat4> palette_of(const RawMesh& mesh,
                                              std::span<const glm::dmat4> model);

}  // namespace osteon
