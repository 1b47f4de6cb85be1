// A three-joint character whose pose spells out which clips play, at what weight and phase.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "osteon/animator.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"

namespace osteon::test {

inline constexpr JointIndex kHips = 0;
inline constexpr JointIndex kChest = 1;
inline constexpr JointIndex kLeg = 2;
inline constexpr float kFrame = 1.0F / 64;
/// A few times the error that the baker is allowed.
inline constexpr double kClose = 1e-3;

template <class T>
RawTrack<T> held(const T& value) {
  return {.times = {0}, .values = {value}};
}

template <class T>
RawTrack<T> ramp(const T& from, const T& to, float seconds) {
  return {.times = {0, seconds}, .values = {from, to}};
}

/// Holds the hips at `x`.
inline RawClip still(const std::string& name, float x, float seconds = 1) {
  return {name, seconds, {{kHips, held(Vec3{x, 0, 0})}}};
}

/// Also moves `dial` from 0 to 1 along x, travels along z, and has an event for each foot.
inline RawClip gait(const std::string& name, float x, float seconds, JointIndex dial,
                    float metres) {
  RawClip clip = still(name, x, seconds);
  clip.joints.push_back({dial, ramp({}, kAxisX, seconds)});
  clip.events = {{"left", 0.25F * seconds, name}, {"right", 0.75F * seconds, name}};
  clip.root_motion.translation = ramp({}, Vec3{0, 0, metres}, seconds);
  return clip;
}

/// `a`, `b` and `c` hold the hips at 1, 2 and 4. `walk` holds them at 0 and covers 1 m in 1 s,
/// with its phase on the chest; `run` holds them at 1 and covers 3 m in 0.6 s, with it on the leg.
inline RawCharacter rig(RawGraph graph = {}) {
  return {.joints = {{"hips"},
                     {"chest", kHips, {.translation = kAxisY}},
                     {"leg", kHips, {.translation = {0, -1, 0}}}},
          .channels = {{"smile", 0.25F}},
          .clips = {still("a", 1), still("b", 2), still("c", 4), gait("walk", 0, 1, kChest, 1),
                    gait("run", 1, 0.6F, kLeg, 3)},
          .graph = std::move(graph)};
}

/// One state, which is `walk` where `speed` is 0 and `run` where it is 1.
inline RawGraph walk_to_run(Sync sync = Sync::kMarkers) {
  const RawBlendSpace space{.x = "speed", .points = {{"walk", 0}, {"run", 1}}, .sync = sync};
  return {{{"speed"}}, {{.name = "base", .states = {{.name = "move", .blend = space}}}}};
}

inline void must(const Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.message);
  }
}

inline Animator make_animator(const Asset& asset, const AnimatorOptions& options = {}) {
  Result<Animator> animator = Animator::create(asset, options);
  must(animator.status());
  return std::move(animator).value();
}

/// A baked character and its Animator, with all the events and root motion so far.
struct Actor {
  explicit Actor(const RawCharacter& raw = rig(), const AnimatorOptions& options = {})
      : baked(raw, {.max_error = 1e-4}), animator(make_animator(baked.asset, options)) {}

  Animator* operator->() { return &animator; }

  Actor& run(float seconds, int steps = 1) {
    for (int step = 0; step < steps; ++step) {
      must(animator.update(seconds / static_cast<float>(steps)));
      events.insert(events.end(), animator.events().begin(), animator.events().end());
      placement = compose(placement, animator.root_motion());
    }
    return *this;
  }

  [[nodiscard]] float x(JointIndex joint = kHips) const {
    return animator.pose().get(joint).translation.x;
  }

  /// The events' names, each followed by a space.
  [[nodiscard]] std::string heard() const {
    std::string names;
    for (const AnimatorEvent& fired : events) {
      names.append(fired.event.name).append(" ");
    }
    return names;
  }

  Baked baked;
  Animator animator;
  std::vector<AnimatorEvent> events;
  RootMotion placement;
};

inline testing::AssertionResult same_rotation(const Quat& a, const Quat& b) {
  const float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1.0F : 1.0F;
  const float gap = std::abs(a.x - sign * b.x) + std::abs(a.y - sign * b.y) +
                    std::abs(a.z - sign * b.z) + std::abs(a.w - sign * b.w);
  return testing::AssertionResult(gap < kClose)
         << "(" << a.x << ", " << a.y << ", " << a.z << ", " << a.w << ")";
}

}  // namespace osteon::test
