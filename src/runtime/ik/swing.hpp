// The motion of a spring chain, apart from the pose that it comes from and goes to.
#pragma once

#include "osteon/spring.hpp"
#include "runtime/ik/collision.hpp"

namespace osteon::ik {

/// Below this, a velocity would be mostly rounding error, so no time passes.
inline constexpr float kShortestFrame = 1e-5F;
inline constexpr Status kTooFewSpringStates{Code::kBufferTooSmall,
                                            "the springs' state is too small"};

/// A SpringState as floats, of which any bits are safe to read.
struct StoredSpringState {
  Vec3 offset, animated, velocity;
  float started;
};

inline SpringState load_state(const StoredSpringState& own) noexcept {
  return {own.offset, own.animated, own.velocity, own.started != 0};
}
inline StoredSpringState store_state(const SpringState& own) noexcept {
  return {own.offset, own.animated, own.velocity, own.started ? 1.0F : 0.0F};
}

inline bool has_started(const SpringState& own) noexcept {
  return own.started && is_finite(own.offset + own.animated + own.velocity);
}
inline bool is_step(const Transform& model_to_world, float step_seconds) noexcept {
  return is_usable(model_to_world) && step_seconds >= 0 && std::isfinite(step_seconds);
}
bool has_valid_settings(const SpringChain& chain) noexcept;

/// Brings `state` up to this frame. In world space, `animated` is the first joint's position, and
/// then the way to each joint from the one before. The chain's joints and colliders are not read.
void swing(const SpringChain& chain, std::span<const Vec3> animated, const Surroundings& around,
           float frame_seconds, std::span<SpringState> state) noexcept;

}  // namespace osteon::ik
