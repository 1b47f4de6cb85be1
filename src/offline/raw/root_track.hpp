// Evaluates root motion, and turns any moving transform into linear keys.
#pragma once

#include <functional>
#include <vector>

#include "offline/raw/source_pose.hpp"
#include "osteon/raw.hpp"

namespace osteon {

struct RigidTransform {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};

  [[nodiscard]] RigidTransform inverse() const {
    return {glm::conjugate(rotation) * -translation, glm::conjugate(rotation)};
  }
  RigidTransform operator*(const RigidTransform& inner) const {
    return {translation + rotation * inner.translation, rotation * inner.rotation};
  }
};

struct RigidKey {
  float time = 0;
  RigidTransform transform{};
};

struct Tolerance {
  double distance = 0;
  double angle = 0;  ///< Radians.
};

/// About what 32-bit floats resolve.
inline constexpr Tolerance kFaithful{.distance = 1e-6, .angle = 1e-6};

bool is_near(const RigidTransform& a, const RigidTransform& b, const Tolerance& tolerance);

using Path = std::function<RigidTransform(double time, Side side)>;

RigidTransform evaluate(const RawRootMotion& motion, double time, Side side = Side::kAfter);

/// Appends the key times of a translation and a rotation track.
template <class Tracks>
void add_key_times(const Tracks& tracks, std::vector<float>& times) {
  times.insert(times.end(), tracks.translation.times.begin(), tracks.translation.times.end());
  times.insert(times.end(), tracks.rotation.times.begin(), tracks.rotation.times.end());
}

/// Replaces a translation and a rotation track.
template <class Tracks>
void store_keys(const std::vector<RigidKey>& keys, Tracks& tracks) {
  tracks.translation = {};
  tracks.rotation = {};
  for (const auto& [time, transform] : keys) {
    tracks.translation.times.push_back(time);
    tracks.translation.values.push_back(from_glm(transform.translation));
    tracks.rotation.values.push_back(from_glm(transform.rotation));
  }
  tracks.rotation.times = tracks.translation.times;
}

/// Keys from 0 to `duration` that follow `path`, whether rotations are slerped or lerped. The path
/// is smooth between `corners`, which come in any order; a jump at one gives two keys.
std::vector<RigidKey> fit_keys(const Path& path, std::vector<float> corners, float duration,
                               const Tolerance& tolerance);

}  // namespace osteon
