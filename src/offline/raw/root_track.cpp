#include "offline/raw/root_track.hpp"

#include <algorithm>

namespace osteon {
namespace {

/// Limits the keys between two corners to 1,024.
constexpr int kMaxRootHalvings = 10;

glm::dquat on_side_of(const glm::dquat& other, const glm::dquat& rotation) {
  return glm::dot(other, rotation) < 0 ? -rotation : rotation;
}

bool follows(const Path& path, const RigidKey& from, const RigidKey& to,
             const Tolerance& tolerance) {
  const glm::dquat& start = from.transform.rotation;
  const glm::dquat end = on_side_of(start, to.transform.rotation);
  for (const double part : {0.21, 0.5, 0.79}) {
    const RigidTransform truth = path(glm::mix<double>(from.time, to.time, part), Side::kAfter);
    const glm::dvec3 translation =
        glm::mix(from.transform.translation, to.transform.translation, part);
    const glm::dquat lerped = glm::normalize(start * (1 - part) + end * part);
    if (!is_near(truth, {translation, lerped}, tolerance) ||
        !is_near(truth, {translation, osteon::slerp(start, end, part)}, tolerance)) {
      return false;
    }
  }
  return true;
}

/// Appends `to`, after as many keys as it takes to get there.
void reach(const Path& path, const RigidKey& to, const Tolerance& tolerance, int halvings,
           std::vector<RigidKey>& keys) {
  const float middle = keys.back().time / 2 + to.time / 2;
  if (halvings == kMaxRootHalvings || middle <= keys.back().time || middle >= to.time ||
      follows(path, keys.back(), to, tolerance)) {
    keys.push_back(to);
    return;
  }
  reach(path, {middle, path(middle, Side::kAfter)}, tolerance, halvings + 1, keys);
  reach(path, to, tolerance, halvings + 1, keys);
}

}  // namespace

bool is_near(const RigidTransform& a, const RigidTransform& b, const Tolerance& tolerance) {
  // Keys are floats, so there is no point in following a distant path more closely than this.
  const double rounding = 1e-7 * glm::length(a.translation);
  return glm::distance(a.translation, b.translation) <= tolerance.distance + rounding &&
         2 * glm::length(a.rotation - on_side_of(a.rotation, b.rotation)) <= tolerance.angle;
}

RigidTransform evaluate(const RawRootMotion& motion, double time, Side side) {
  RigidTransform transform;
  if (!motion.translation.times.empty()) {
    transform.translation = evaluate(motion.translation, time, side);
  }
  if (!motion.rotation.times.empty()) {
    transform.rotation = evaluate(motion.rotation, time, side);
  }
  return transform;
}

std::vector<RigidKey> fit_keys(const Path& path, std::vector<float> corners, float duration,
                               const Tolerance& tolerance) {
  corners.push_back(duration);
  std::ranges::sort(corners);
  std::vector<RigidKey> keys = {{0, path(0, Side::kAfter)}};
  for (const float time : corners) {
    if (time <= keys.back().time || time > duration) {
      continue;
    }
    reach(path, {time, path(time, Side::kBefore)}, tolerance, 0, keys);
    const RigidTransform after = path(time, Side::kAfter);
    if (!is_near(keys.back().transform, after, tolerance)) {
      keys.push_back({time, after});
    }
  }
  return keys;
}

}  // namespace osteon
