// Two-bone IK in closed form, on any Rig of ik_rigs.hpp. It works in the upper joint's pivot space,
// where the limb is rigid whatever scale or mirroring is above it.
#pragma once

#include "osteon/ik.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/turns.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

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
  return osteon::dot(axis, axis) > straight ? axis : Vec3{};
}

/// The unit vector, at right angles to the upper bone, towards which the lower one bends.
template <class P>
HWY_INLINE P bending_side(const P& hinge, const P& upper, const P& pole) {
  P side = cross(hinge, upper);
  if (const Condition is_lost = dot(side, side) <= splat(1e-8F); HWY_UNLIKELY(any(is_lost))) {
    const P away = cross(cross(pole, upper), upper);
    const P other =
        select(dot(away, away) > splat(1e-8F), away, cross(perpendicular(upper), upper));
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

/// Turns the upper and middle joints, and returns the end's axes from before.
template <class Rig, class P = typename Rig::P>
HWY_INLINE Axes<P> bend_limb(const Rig& rig, const Limb& limb) {
  constexpr int kMaxRounds = 12;
  const auto hip = rig.joint(limb.upper);
  const auto knee = rig.joint(limb.middle, hip);
  const auto ankle = rig.joint(limb.end, knee);
  const Pivot<P> pivot = hip.pivot();
  const Pivot<P> knee_pivot = knee.pivot();
  const P origin = hip.position();
  const P shin = ankle.position() - knee.position();
  const P upper = pivot.from_model(knee.position() - origin);
  const P lower = pivot.from_model(shin);
  const P target = pivot.from_model(rig.point(&TwoBoneIk::target) - origin);
  const Vector upper_length = length(upper);
  const P ahead = unit_or(upper, unit(lower));
  const P zero = splat_point<P>({});

  const Condition has_pole = rig.where([](const TwoBoneIk& ik) { return ik.pole.has_value(); });
  P pole = zero;
  if (any(has_pole)) {
    const P given = rig.point([](const TwoBoneIk& ik) { return ik.pole.value_or(Vec3{}); });
    pole = select(has_pole, unit(pivot.from_model(given - origin)), zero);
  }

  // An axis of rotation changes sign in a mirror. The rest pose outweighs a slight bend, which in a
  // nearly straight limb may point anywhere.
  const Vec3 rest = rest_hinge(rig.skeleton(), limb);
  const auto is_given = [](const TwoBoneIk& ik) { return ik.limb.hinge_axis != Vec3{}; };
  const P own = rig.point(
      [&](const TwoBoneIk& ik) -> const Vec3& { return is_given(ik) ? ik.limb.hinge_axis : rest; });
  const Axes<P> hip_axes = hip.axes();
  const Vector handedness =
      select(determinant(hip_axes) * pivot.inverse_volume < splat(0), splat(-1), splat(1));
  const P carried = unit(pivot.from_model(hip_axes * own)) * handedness;
  const P side = bending_side(select(rig.where(is_given), carried,
                                     add_scaled(cross(ahead, unit(lower)), carried, splat(0.1F))),
                              ahead, pole);
  const P hinge = cross(ahead, side);

  // One round is exact unless uneven scale in the limb changes the lower bone as it turns.
  const Condition bends = hn::And(upper_length > splat(0), knee_pivot.inverse_volume != splat(0));
  const Vector softness = rig.number(&TwoBoneIk::softness);
  const Vector distance = length(target);
  const P knee_from = knee_pivot.from_model(shin);
  Vector lower_length = length(lower);
  P bent = zero;
  P knee_to = zero;
  for (int round = 0; round < kMaxRounds; ++round) {
    const Vector reach = upper_length + lower_length;
    bent =
        bent_direction(ahead, side, upper_length, lower_length, soften(distance, reach, softness));
    knee_to = knee_pivot.from_model(pivot.to_model * bent);
    const Vector found = length(knee_from) * inverse_length(dot(knee_to, knee_to));
    const Condition is_off = hn::And(bends, hn::Abs(found - lower_length) > reach * splat(1e-5F));
    if (HWY_LIKELY(!any(is_off))) {
      break;
    }
    lower_length = select(is_off, found, lower_length);
  }
  const Turn<P> none{zero, splat(1)};
  const Turn<P> bend = select(bends, turn_between(unit(knee_from), unit(knee_to)), none);

  // Going back to the pose's direction first keeps the knee's side, however far it has bent.
  const P end = upper + lower;
  const P posed =
      unit_or(select(bends, add_scaled(ahead * dot(end, ahead), side, dot(end, side)), end), ahead);
  const Turn<P> back =
      select(bends, turn_about(hinge, add_scaled(upper, bent, lower_length), posed), none);
  const P direction = unit(target);
  const Turn<P> aim = turn_between(posed, direction);
  Turn<P> swing = aim * back;
  const P facing = cross(pole, direction);
  if (const Condition rolls = dot(facing, facing) > splat(1e-10F); any(rolls)) {
    swing = select(rolls, turn_about(direction, rotate(aim, hinge), facing) * swing, swing);
  }

  const Vector weight = rig.number(&TwoBoneIk::weight);
  rig.set_rotation(limb.upper, turned(hip.rotation(), part_of(swing, weight)));
  rig.set_rotation(limb.middle, turned(knee.rotation(), part_of(bend, weight)));
  return ankle.axes();
}

/// Turns the hand or foot of a bent limb, for the characters that ask.
template <class Rig, class P>
HWY_NOINLINE void turn_end(const Rig& rig, JointIndex end, const Axes<P>& before) {
  const Condition keeps = rig.where(&TwoBoneIk::keep_end_rotation);
  const Condition is_given =
      rig.where([](const TwoBoneIk& ik) { return ik.end_rotation.has_value(); });
  const auto joint = rig.joint(end);
  const Axes<P> now = joint.axes();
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
  const Pivot<P> pivot = joint.pivot();
  const Turn<P> turn = turn_onto(pivot.from_model(now.y), pivot.from_model(now.z),
                                 pivot.from_model(y), pivot.from_model(z));
  rig.set_rotation(
      end, select(hn::Or(keeps, is_given), turned(joint.rotation(), turn), joint.rotation()));
}

template <class Rig>
HWY_INLINE void solve_two_bone(const Rig& rig) {
  const Limb limb = rig.first().limb;
  const auto before = bend_limb(rig, limb);
  rig.update_below(limb.upper);
  if (any(rig.where([](const TwoBoneIk& ik) { return ik.keep_end_rotation || ik.end_rotation; }))) {
    turn_end(rig, limb.end, before);
    rig.update_below(limb.end);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
