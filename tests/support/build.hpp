// Small characters, for tests with worked numbers.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "osteon/raw.hpp"

namespace osteon::test {

inline constexpr Vec3 kAxisX{1, 0, 0};
inline constexpr Vec3 kAxisY{0, 1, 0};
inline constexpr Vec3 kAxisZ{0, 0, 1};

/// A rotation about a unit axis.
inline Quat turn(const Vec3& axis, double degrees) {
  const double half = degrees * std::numbers::pi / 360;
  const auto sine = static_cast<float>(std::sin(half));
  return {axis.x * sine, axis.y * sine, axis.z * sine, static_cast<float>(std::cos(half))};
}

inline Quat negated(const Quat& q) { return {-q.x, -q.y, -q.z, -q.w}; }

/// A shoulder at the origin and a hand 1 m along x, with one clip if `tracks` are given.
inline RawCharacter arm(std::vector<RawJointTracks> tracks = {}, float duration_seconds = 1) {
  RawCharacter character{.joints = {{"shoulder"}, {"hand", 0, {.translation = kAxisX}}}};
  if (!tracks.empty()) {
    character.clips.push_back({"move", duration_seconds, std::move(tracks)});
  }
  return character;
}

/// One joint that carries one vertex, at (1, 2, 3), with its normal along (1, 1, 0).
inline RawCharacter one_vertex(const Transform& joint = {}) {
  const float half = std::sqrt(0.5F);
  return {.joints = {{"root", kNoJoint, joint}},
          .meshes = {{.positions = {{1, 2, 3}},
                      .normals = {{half, half, 0}},
                      .tangents = {{half, -half, 0, 1}},
                      .bones = {RawBone{}}}}};
}

}  // namespace osteon::test
