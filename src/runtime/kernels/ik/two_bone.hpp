// Two-bone IK in closed form, on any Rig of ik_rig.hpp.
#pragma once

#include "osteon/ik.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/ik/pivots.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A limb as the pose has it, in the space of its upper pivot. Points are offsets from that joint.
template <class P>
struct Bones {
  P upper, lower;
  P ahead;  ///< The unit vector along the upper bone, or if that has no length, the lower.
  P target;
  P pole;  ///< Zero if there is none.
};

/// The rest pose's axis of bending, in the upper joint's space, or zero if it is straight.
HWY_INLINE Vec3 rest_hinge(const format::Skeleton& skeleton, const Limb& limb) {
  const Transform* rest = skeleton.rest_transforms.data();
  Vec3 upper = rest[limb.middle].translation;
  Vec3 lower = rest[limb.end].translation;
  for (JointIndex joint = skeleton.parents[limb.end]; joint != limb.upper;
       joint = skeleton.parents[joint]) {
    lower = transform_vector(rest[joint], lower);
    if (joint > limb.middle) {
      lower += rest[joint].translation;
    } else if (joint < limb.middle) {
      upper = transform_point(rest[joint], upper);
    }
  }
  const Vec3 axis = osteon::cross(upper, lower);
  const float straight = 1e-6F * osteon::dot(upper, upper) * osteon::dot(lower, lower);
  if (HWY_UNLIKELY(!(osteon::dot(axis, axis) > straight))) {
    return {};
  }
  return axis;
}

/// The unit vector, at right angles to the upper bone, towards which the lower one bends.
template <class Rig, class Kind, class P>
HWY_INLINE P bending_side(const Rig& rig, const Limb& limb, const Kind& pivot,
                          const Bones<P>& bones) {
  const auto& [upper, lower, ahead, target, pole] = bones;
  P own = rig.point([](const TwoBoneIk& ik) -> const Vec3& { return ik.limb.hinge_axis; });
  const Condition is_given = dot(own, own) > splat(0);
  if (!all(is_given)) {
    own = select(is_given, own, splat_point<P>(rest_hinge(Access::data(rig.skeleton()), limb)));
  }
  // An axis of rotation changes sign in a mirror.
  const Axes<P> axes = rig.axes(limb.upper);
  const Vector sign =
      select(determinant(axes) * pivot.handedness() < splat(0), splat(-1), splat(1));
  const Vector pose_part = hn::IfThenZeroElse(
      is_given, inverse_length(dot(upper, upper)) * inverse_length(dot(lower, lower)));
  const P bend = cross(upper, lower) * pose_part;
  // The rest pose outweighs a slight bend, which in a nearly straight limb may point anywhere. From
  // about 17 degrees on it has no say, so a limb that is on its target stays as it is.
  const Vector rest_part =
      zero_if_negative(neg_mul_add(dot(bend, bend), splat(1.25F), splat(0.1125F)));
  const P hinge = add_scaled(bend, unit(pivot.from_model(axes * own)),
                             select(is_given, sign, sign * rest_part));
  P side = cross(hinge, ahead);
  if (const Condition is_lost = dot(side, side) <= splat(1e-8F); HWY_UNLIKELY(any(is_lost))) {
    const P away = cross(cross(unit(pole), ahead), ahead);
    const P other =
        select(dot(away, away) > splat(1e-8F), away, cross(perpendicular(ahead), ahead));
    side = select(is_lost, other, side);
  }
  return unit(side);
}

/// Follows `distance`, then eases towards `reach` with no kink.
HWY_INLINE Vector soften(Vector distance, Vector reach, Vector softness) {
  const Condition is_soft = softness > splat(0);
  if (!any(is_soft)) {
    return distance;
  }
  const Vector zone = reach * softness;
  const Vector excess = distance - (reach - zone);
  const Condition lags = hn::And(is_soft, excess > splat(0));
  return select(lags, reach - zone + zone * excess / select(lags, excess + zone, splat(1)),
                distance);
}

/// The lower bone's direction that puts the end at `distance`. The law of cosines is factored so
/// that it keeps its precision when the limb is folded or straight.
template <class P>
HWY_INLINE P bent_direction(const P& ahead, const P& side, Vector upper, Vector lower,
                            Vector distance) {
  const Vector nearest = hn::Abs(upper - lower);
  const Vector farthest = upper + lower;
  const Vector open = zero_if_negative((distance - nearest) * (distance + nearest));
  const Vector shut = zero_if_negative((farthest - distance) * (farthest + distance));
  const Vector scale = splat(2) / hn::Max(open + shut, splat(kTinySquare));
  return add_scaled(ahead * neg_mul_add(shut, scale, splat(1)), side,
                    hn::Sqrt(open) * hn::Sqrt(shut) * scale);
}

/// The upper joint's turn, once bending has put the end at `end`. It turns about the hinge, and
/// then tips the limb's plane: to face the pole, or else by the least that takes the pose's
/// direction to the target, which keeps the knee's side. A limb that cannot bend ignores its pole.
template <class P>
HWY_INLINE Turn<P> swing_of(const Bones<P>& bones, const P& side, const P& end,
                            Condition can_bend) {
  const auto& [upper, lower, ahead, target, pole] = bones;
  const P hinge = cross(ahead, side);
  const P direction = unit(target);
  const P facing = cross(reject(pole, direction), direction);
  const Condition faces = hn::And(can_bend, dot(facing, facing) > dot(pole, pole) * splat(1e-10F));
  P from = hinge;
  P to = unit(facing);
  if (!all(faces)) {
    const P posed = upper + lower;
    const P in_plane = add_scaled(ahead * dot(posed, ahead), side, dot(posed, side));
    from = select(faces, from, unit_or(select(can_bend, in_plane, posed), ahead));
    to = select(faces, to, direction);
  }
  const Turn<P> tip = turn_between(from, to);
  return tip * turn_about(hinge, end, rotate(reversed(tip), direction));
}

/// Turns the upper and middle joints. `Kind` is Pivot or EvenPivot.
template <class Kind, class Rig>
HWY_NOINLINE void bend_limb(const Rig& rig, Limb limb) {
  using P = decltype(rig.position(0));
  constexpr int kMaxRounds = 12;
  const Kind hip = Kind::from_rows(rig.pivot_rows(limb.upper));
  const P origin = rig.position(limb.upper);
  const P shin = rig.position(limb.end) - rig.position(limb.middle);
  const P upper = hip.from_model(rig.position(limb.middle) - origin);
  const P lower = hip.from_model(shin);
  const P pole =
      rig.point([](const TwoBoneIk& ik) -> const Vec3& { return ik.pole ? *ik.pole : ik.target; });
  const Condition has_pole = rig.where([](const TwoBoneIk& ik) { return ik.pole.has_value(); });
  const Bones<P> bones{upper, lower, unit_or(upper, unit(lower)),
                       hip.from_model(rig.point(&TwoBoneIk::target) - origin),
                       hip.from_model(select(has_pole, pole, origin) - origin)};
  const P side = bending_side(rig, limb, hip, bones);

  // One round is exact unless uneven scale in the limb changes the lower bone as it turns.
  const Kind knee = Kind::from_rows(rig.pivot_rows(limb.middle));
  const Vector upper_length = length(upper);
  const Condition can_bend = knee.handedness() != splat(0);
  const Condition bends = hn::And(can_bend, upper_length > splat(0));
  const Vector softness = rig.number(&TwoBoneIk::softness);
  Vector lower_length = length(lower);
  P bent = lower;
  for (int round = 0; round < kMaxRounds; ++round) {
    const Vector reach = upper_length + lower_length;
    bent = bent_direction(bones.ahead, side, upper_length, lower_length,
                          soften(length(bones.target), reach, softness));
    if constexpr (Kind::kIsEven) {
      break;
    } else {
      const Vector found = length(knee.from_model(shin)) /
                           hn::Max(length(knee.from_model(hip.to_model(bent))), splat(1e-18F));
      const Condition is_off = hn::And(bends, hn::Abs(found - lower_length) > reach * splat(1e-5F));
      if (!any(is_off)) {
        break;
      }
      lower_length = select(is_off, found, lower_length);
    }
  }

  const P end = select(bends, add_scaled(upper, bent, lower_length), upper + lower);
  const Turn<P> swing = swing_of(bones, side, end, can_bend);
  const Turn<P> bend =
      turn_between(unit(knee.from_model(shin)), knee.direction_of(hip.to_model(bent)));
  const Vector weight = rig.number(&TwoBoneIk::weight);
  rig.turn(limb.middle, knee, part_of(bend, weight), bends);
  rig.turn(limb.upper, hip, part_of(swing, weight), weight > splat(0));
}

/// Turns the hand or foot of a bent limb, for the characters that ask.
template <class Rig, class P>
HWY_NOINLINE void turn_end(const Rig& rig, JointIndex end, const Axes<P>& before) {
  const Condition keeps = rig.where(&TwoBoneIk::keep_end_rotation);
  const Condition is_given =
      rig.where([](const TwoBoneIk& ik) { return ik.end_rotation.has_value(); });
  const Axes<P> now = rig.axes(end);
  P y = select(keeps, before.y, now.y);
  P z = select(keeps, before.z, now.z);
  if (any(is_given)) {
    const auto axis = [&](Vec3 own) HWY_ATTR {
      return rig.point([own](const TwoBoneIk& ik) {
        return osteon::rotate(ik.end_rotation.value_or(Quat{}), own);
      });
    };
    const P x = unit_or(select(keeps, before.x, now.x), cross(y, z));
    const Turn<P> turn =
        part_of(turn_onto(x, unit_or(y, cross(z, x)), axis({1, 0, 0}), axis({0, 1, 0})),
                rig.number(&TwoBoneIk::weight));
    y = select(is_given, rotate(turn, y), y);
    z = select(is_given, rotate(turn, z), z);
  }
  const auto pivot = Pivot<P>::from_rows(rig.pivot_rows(end));
  const Turn<P> turn = turn_onto(pivot.from_model(now.y), pivot.from_model(now.z),
                                 pivot.from_model(y), pivot.from_model(z));
  rig.turn(end, pivot, turn, hn::Or(keeps, is_given));
}

/// The characters that `solve` may be given an EvenPivot for.
HWY_INLINE Condition has_even_pivots(const auto& rig, const TwoBoneIk& lead) {
  return hn::And(is_even(rig.pivot_rows(lead.limb.upper)),
                 is_even(rig.pivot_rows(lead.limb.middle)));
}

/// `lead` names the joints.
template <class Kind, class Rig>
HWY_INLINE void solve(const Rig& rig, const TwoBoneIk& lead) {
  if (rig.is_any([](const TwoBoneIk& ik) { return ik.keep_end_rotation || ik.end_rotation; })) {
    const auto before = rig.axes(lead.limb.end);
    bend_limb<Kind>(rig, lead.limb);
    turn_end(rig, lead.limb.end, before);
  } else {
    bend_limb<Kind>(rig, lead.limb);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
