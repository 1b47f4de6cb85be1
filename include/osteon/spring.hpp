// Spring bones make a tail, hair or a cape lag and swing behind the animation. A chain's motion
// lives in state that the game keeps from frame to frame, and must reset after a teleport. Chains
// edit a pose and fail as the solvers of ik.hpp do.
#pragma once

#include <cstddef>
#include <span>

#include "osteon/asset.hpp"
#include "osteon/collider.hpp"
#include "osteon/ik.hpp"

namespace osteon {

struct SpringChain {
  /// At least two, from the top down. Each but the last turns to carry the next.
  std::span<const JointIndex> joints{};
  /// How fast a bone swings about its animated direction, up to 1,000. At 0 it hangs free.
  float frequency_hz = 3;
  /// Up to 1,000: 0 swings on and on, and 1 settles with no overshoot.
  float damping = 0.5F;
  /// The rate a second, up to 1,000, at which the air brings a bone to the wind's velocity.
  float drag = 0.5F;
  /// In world space. Gravity is zero by default, since most hair is modelled already hanging.
  Vec3 gravity{}, wind{};
  /// The most that a bone strays from its animated direction.
  float max_radians = 1.2F;
  float weight = 1;
  /// Each joint but the first stays out of these, even past `max_radians`. Bones keep their
  /// lengths, so one that is too short to get out points the shortest way out.
  std::span<const Collider> colliders{};
  float radius = 0;  ///< Of the ball around each joint that collides, in model units.
};

/// One joint's or collider's motion, for `update_springs` to fill in; a copy saves it. Start, and
/// restart after a teleport, with the default.
struct SpringState {
  Vec3 offset{}, animated{}, velocity{};
  bool started = false;
};

/// Advances the chain and turns its joints. Call it once a frame on a freshly sampled pose, after
/// IK. `state` has an entry a joint, and then one a collider. A frame longer than a quarter of a
/// second counts as a quarter.
OSTEON_API Status update_springs(const PosedSkeleton& posed, const SpringChain& chain,
                                 const Transform& model_to_world, float step_seconds,
                                 std::span<SpringState> state) noexcept;

/// The size of the state of an asset's own spring bones. It is 0 if it has none.
OSTEON_API std::size_t spring_state_floats(const Asset& asset) noexcept;

/// The same for all of an asset's own spring bones, such as a VRM file's, which an Animator plays
/// by itself. Start, and restart after a teleport, with a `state` of zeros.
OSTEON_API Status update_asset_springs(const PosedSkeleton& posed, const Asset& asset,
                                       const Transform& model_to_world, float step_seconds,
                                       std::span<float> state) noexcept;

}  // namespace osteon
