#include "offline/bake/clip/root_keys.hpp"

#include <algorithm>
#include <cmath>

namespace osteon {
namespace {

/// As the runtime does it: in double precision, and with rotations lerped.
RigidTransform between(const RootMotion& from, const RootMotion& to, double fraction) {
  const glm::dquat start = to_glm(from.rotation);
  const glm::dquat end = to_glm(to.rotation);
  const double share = glm::dot(start, end) < 0 ? -fraction : fraction;
  return {glm::mix(to_glm(from.translation), to_glm(to.translation), fraction),
          glm::normalize(start * (1 - fraction) + end * share)};
}

Tolerance measure_root_error(std::span<const format::RootKey> keys, const RawRootMotion& source) {
  // Between two keys the error is all but a cubic, which these looks find to within the margin.
  constexpr int kLooks = 8;
  constexpr double kMargin = 1.1;
  Tolerance error;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const format::RootKey& from = keys[key];
    const format::RootKey& to = keys[std::min(key + 1, keys.size() - 1)];
    const bool is_jump = key + 1 < keys.size() && from.time_seconds == to.time_seconds;
    for (int look = 0; !is_jump && look <= kLooks; ++look) {
      const double fraction = static_cast<double>(look) / kLooks;
      const bool is_end = look == kLooks && key + 1 < keys.size();
      const RigidTransform truth =
          evaluate(source, std::lerp(double{from.time_seconds}, double{to.time_seconds}, fraction),
                   is_end ? Side::kBefore : Side::kAfter);
      const auto [shift, turn] = truth.inverse() * between(from.transform, to.transform, fraction);
      error = {
          std::max(error.distance, kMargin * glm::length(shift)),
          std::max(error.angle, kMargin * 2 * glm::length(glm::dvec3(turn.x, turn.y, turn.z)))};
    }
  }
  return error;
}

}  // namespace

RootKeys key_root_motion(const Rig& rig, const RawClip& clip, double max_error) {
  if (clip.root_motion.empty()) {
    return {};
  }
  // The share of the bound for the root's place, and again for its turn.
  constexpr double kShare = 0.05;
  constexpr double kFloatAngle = 1e-7;
  const double reach = find_reach(rig.character, rig.probes, clip);
  const double angle = std::max(kShare * max_error / reach, kFloatAngle);
  const Path path = [&](double time, Side side) { return evaluate(clip.root_motion, time, side); };
  std::vector<float> times;
  add_key_times(clip.root_motion, times);
  RootKeys root;
  // Where the source is linear, as an extracted track is, neither pass adds many keys. The second
  // is for a small bound, and for curves too long for the first.
  for (const Tolerance& tolerance : {kFaithful, Tolerance{angle * reach, angle}}) {
    const std::vector<RigidKey> fitted = fit_keys(path, times, clip.duration_seconds, tolerance);
    times.clear();
    root.keys.clear();
    for (const auto& [time, transform] : fitted) {
      times.push_back(time);
      root.keys.push_back({time, {from_glm(transform.translation), from_glm(transform.rotation)}});
    }
    root.error = measure_root_error(root.keys, clip.root_motion);
    if (root.error.distance + root.error.angle * reach <= 2 * kShare * max_error) {
      break;
    }
  }
  return root;
}

}  // namespace osteon
