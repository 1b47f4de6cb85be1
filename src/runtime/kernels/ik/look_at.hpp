// Look-at IK, on any Rig of ik_rig.hpp. All that is below a joint turns rigidly with it, so
// instead of moving the head after each link, this moves the target the other way.
#pragma once

#include <numbers>

#include "osteon/ik.hpp"
#include "runtime/kernels/ik/pivots.hpp"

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

  const P level = reject(to, up);
  const Vector x = dot(from, level);
  const Vector y = dot(from, cross(to, up));
  const Vector lengths = hn::Sqrt(mul_add(x, x, y * y));
  const Vector fade = unless_opposite(lengths + x);
  Turn<P> yaw{up * y, hn::Max(lengths + x, splat(1e-6F))};
  // A whole yaw leaves the line of sight over or under the target.
  P yawed = add_scaled(up * dot(from, up), level,
                       lengths * (splat(1) / hn::Max(dot(level, level), splat(kTinySquare))));
  if (const Condition fades = fade < splat(1); any(fades)) {
    yaw = part_of(yaw, fade);
    yawed = select(fades, rotate(yaw, from), yawed);
  }
  return turn_between(yawed, to) * yaw;
}

/// The characters that `solve` may be given an EvenPivot for.
HWY_INLINE Condition has_even_pivots(const auto& rig, const LookAtIk& lead) {
  Condition even = hn::FirstN(kFloats, kLanes);
  for (const LookAtLink& link : lead.links) {
    even = hn::And(even, is_even(rig.pivot_rows(link.joint)));
  }
  return even;
}

/// `lead` names the joints.
template <class Kind, class Rig>
HWY_NOINLINE void solve(const Rig& rig, const LookAtIk& lead) {
  using P = decltype(rig.position(0));
  const Space space = rig.skeleton().space();
  const auto point_or = [&](Vec3 LookAtIk::* own, Axis axis) HWY_ATTR {
    const P given = rig.point(own);
    return select(dot(given, given) > splat(0), given, splat_point<P>(unit_vector(axis)));
  };
  const std::span<const LookAtLink> links = lead.links;
  const Axes<P> head_axes = rig.axes(links.back().joint);
  const P head = rig.position(links.back().joint);
  const P sight = unit(head_axes * point_or(&LookAtIk::forward, space.forward()));
  const P eye = head_axes * rig.point(&LookAtIk::eye);
  P target = rig.point(&LookAtIk::target);
  P up = unit(point_or(&LookAtIk::up, space.up));
  const P wanted = unit(target - head);
  const Vector weight =
      rig.number(&LookAtIk::weight) *
      unless_opposite(mul_add(dot(sight, sight), dot(wanted, wanted), dot(sight, wanted)));

  Turn<P> turns[kMaxIkJoints];
  for (std::size_t index = 0; index < links.size(); ++index) {
    const auto pivot = Kind::from_rows(rig.pivot_rows(links[index].joint));
    const P origin = rig.position(links[index].joint);
    const P own_target = pivot.from_model(target - origin);
    const Turn<P> full = full_turn(pivot.from_model(head - origin + eye), pivot.direction_of(sight),
                                   pivot.direction_of(up), own_target);
    const Turn<P> turn = limit_turn(
        part_of(full, rig.number([index](const LookAtIk& ik) { return ik.links[index].share; })),
        rig.number([index](const LookAtIk& ik) { return ik.links[index].max_radians; }));
    turns[index] = part_of(turn, weight);
    if (index + 1 < links.size()) {
      target = target + pivot.to_model(shift(reversed(turn), own_target));
      up = up + pivot.to_model(shift(reversed(turn), pivot.from_model(up)));
    }
  }
  // From the bottom up, each pivot is still as it was.
  for (std::size_t index = links.size(); index-- > 0;) {
    rig.turn(links[index].joint, Kind::from_rows(rig.pivot_rows(links[index].joint)), turns[index],
             weight > splat(0));
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
