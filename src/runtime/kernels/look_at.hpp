// Look-at IK, on any Rig of ik_rigs.hpp. All that is below a joint turns rigidly with it, so
// instead of moving the head after each link, this moves the target the other way.
#pragma once

#include <numbers>

#include "osteon/ik.hpp"
#include "runtime/kernels/turns.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// From 1 + the cosine between two directions: 1, falling to 0 over the last 45 degrees before they
/// are opposite.
HWY_INLINE Vector unless_opposite(Vector closeness) {
  constexpr float kSlope = 1 / (1 - std::numbers::sqrt2_v<float> / 2);
  return hn::Min(zero_if_negative(closeness * splat(kSlope)), splat(1));
}

/// The turn that would put the target on the line of sight: about `up`, and then a nod. Points are
/// offsets from the joint, and `sight` and `up` have unit length.
template <class P>
HWY_INLINE Turn<P> full_turn(const P& eye, const P& sight, const P& up, const P& target) {
  // The point on the line of sight that is as far from the joint as the target is.
  const P aside = reject(eye, sight);
  const Vector aside_square = dot(aside, aside);
  const Vector target_square = dot(target, target);
  const P from =
      add_scaled(aside, sight, hn::Sqrt(zero_if_negative(target_square - aside_square))) *
      inverse_length(hn::Max(target_square, aside_square));
  const P to = target * inverse_length(target_square);

  const Vector x = dot(from, to) - dot(from, up) * dot(to, up);
  const Vector y = dot(from, cross(to, up));
  const Vector closeness = hn::Sqrt(mul_add(x, x, y * y)) + x;
  const Turn<P> yaw =
      part_of(Turn<P>{up * y, hn::Max(closeness, splat(1e-6F))}, unless_opposite(closeness));
  return turn_between(rotate(yaw, from), to) * yaw;
}

template <class Rig, class P = typename Rig::P>
HWY_INLINE void solve_look_at(const Rig& rig, const Space& space) {
  const auto point_or = [&](Vec3 LookAtIk::* own, Axis axis) HWY_ATTR {
    const Vec3 fallback = unit_vector(axis);
    return rig.point(
        [&](const LookAtIk& ik) -> const Vec3& { return ik.*own != Vec3{} ? ik.*own : fallback; });
  };
  const std::span<const LookAtLink> links = rig.first().links;
  auto joint = rig.joint(links.front().joint);
  const auto head = rig.joint(links.back().joint, joint);
  const P sight = head.axes() * point_or(&LookAtIk::forward, space.forward());
  const P eye = head.axes() * rig.point(&LookAtIk::eye);
  P target = rig.point(&LookAtIk::target);
  P up = point_or(&LookAtIk::up, space.up);
  const P ahead = unit(sight);
  const P wanted = unit(target - head.position());
  const Vector weight =
      rig.number(&LookAtIk::weight) *
      unless_opposite(mul_add(dot(ahead, ahead), dot(wanted, wanted), dot(ahead, wanted)));

  // A pivot may depend on the rotations above it, so none is written until all are known.
  Turn<P> rotations[kMaxIkJoints];
  for (std::size_t index = 0;; joint = rig.joint(links[index].joint, joint)) {
    const Pivot<P> pivot = joint.pivot();
    const P own_target = pivot.from_model(target - joint.position());
    const P own_up = pivot.from_model(up);
    const Turn<P> full = full_turn(pivot.from_model(head.position() - joint.position() + eye),
                                   unit(pivot.from_model(sight)), unit(own_up), own_target);
    const Turn<P> turn = limit_turn(
        part_of(full, rig.number([index](const LookAtIk& ik) { return ik.links[index].share; })),
        rig.number([index](const LookAtIk& ik) { return ik.links[index].max_radians; }));
    rotations[index] = turned(joint.rotation(), part_of(turn, weight));
    if (++index == links.size()) {
      break;
    }
    target = target + pivot.to_model * shift(reversed(turn), own_target);
    up = up + pivot.to_model * shift(reversed(turn), own_up);
  }
  for (std::size_t index = 0; index < links.size(); ++index) {
    rig.set_rotation(links[index].joint, rotations[index]);
  }
  rig.update_below(links.front().joint);
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
