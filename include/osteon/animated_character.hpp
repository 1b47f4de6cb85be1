// An AnimatedCharacter goes from a game's inputs to skinned vertices: it is an Animator, the
// Character that it poses, and where that stands. This header needs the target osteon::animator.
#pragma once

#include "osteon/animator.hpp"
#include "osteon/character.hpp"

namespace osteon {

struct OSTEON_API AnimatedCharacter {
  /// Fails as `Animator::create` and `Character::create` do. `options.pose_work` is not used.
  static Result<AnimatedCharacter> create(const Asset& asset, const AnimatorOptions& options = {},
                                          const Allocator& allocator = {}) noexcept;
  /// Plays the graph and clips of `library` on `body`, through a map from the one to the other.
  static Result<AnimatedCharacter> create(const Asset& library, const Asset& body,
                                          const RetargetMap& map,
                                          const AnimatorOptions& options = {},
                                          const Allocator& allocator = {}) noexcept;

  /// Advances the animator, and moves `placement` by its root motion.
  Status advance(float step_seconds) noexcept;
  /// Poses `character` at `placement`, with the graph's solvers.
  Status pose() noexcept;
  /// Both. A game that corrects `placement` for collisions does so between the two.
  Status update(float step_seconds) noexcept;

  Animator animator;
  Character character;
  Placement placement{};
  /// Solvers see the world from here, in floats. After moving it, call `Animator::reset_solvers`.
  Placement::Position origin{};
};

}  // namespace osteon
