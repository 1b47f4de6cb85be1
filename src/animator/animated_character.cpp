#include "osteon/animated_character.hpp"

#include <utility>

namespace osteon {
namespace {

Result<AnimatedCharacter> create_both(const Asset& library, const Asset& body,
                                      AnimatorOptions options,
                                      const Allocator& allocator) noexcept {
  options.pose_work = PoseWork::kOps;
  Result<Animator> animator = Animator::create(library, options, allocator);
  if (!animator.ok()) {
    return animator.status();
  }
  Result<Character> character = Character::create(body, {.simd = options.simd}, allocator);
  if (!character.ok()) {
    return character.status();
  }
  AnimatedCharacter both{std::move(animator).value(), std::move(character).value()};
  if (const Status status = both.character.evaluate(both.animator.ops()); !status.ok()) {
    return status;
  }
  both.animator.reset_solvers();  // It has yet to be placed.
  return both;
}

}  // namespace

Result<AnimatedCharacter> AnimatedCharacter::create(const Asset& asset,
                                                    const AnimatorOptions& options,
                                                    const Allocator& allocator) noexcept {
  return create_both(asset, asset, options, allocator);
}

Result<AnimatedCharacter> AnimatedCharacter::create(const Asset& library, const Asset& body,
                                                    const RetargetMap& map,
                                                    const AnimatorOptions& options,
                                                    const Allocator& allocator) noexcept {
  AnimatorOptions retargeted = options;
  retargeted.body = {body.skeleton(), map, body};
  return create_both(library, body, retargeted, allocator);
}

Status AnimatedCharacter::advance(float step_seconds) noexcept {
  const Status status = animator.advance(step_seconds);
  if (status.ok()) {
    placement.move(animator.root_motion());
  }
  return status;
}

Status AnimatedCharacter::pose() noexcept {
  const Status status = animator.place(placement.seen_from(origin));
  return status.ok() ? character.evaluate(animator.ops()) : status;
}

Status AnimatedCharacter::update(float step_seconds) noexcept {
  const Status status = advance(step_seconds);
  return status.ok() ? pose() : status;
}

}  // namespace osteon
