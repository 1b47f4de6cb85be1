#include <array>

#include "runtime/ik/edit.hpp"
#include "runtime/pose/ik_op.hpp"

namespace osteon {
namespace ik {
namespace {

constexpr int kMaxBendRounds = 12;

/// The rest pose's axis of bending, in the upper joint's space, or zero if it is straight.
Vec3 rest_hinge(const Skeleton& skeleton, const Limb& limb) noexcept {
  const std::span<const JointIndex> parents = skeleton.parents();
  const std::span<const Transform> rest = skeleton.rest_transforms();
  Vec3 middle;
  Vec3 end;
  for (JointIndex joint = limb.end; joint != limb.upper; joint = parents[joint]) {
    const Mat3x4 local = to_matrix(rest[joint]);
    end = transform_point(local, end);
    middle = joint <= limb.middle ? transform_point(local, middle) : middle;
  }
  const Vec3 axis = cross(normalize(middle), normalize(end - middle));
  return length(axis) > 1e-3F ? normalize(axis) : Vec3{};
}

/// The unit axis about which the limb bends. Vectors are unit length, in the upper pivot's space.
Vec3 find_hinge(const PosedSkeleton& posed, const Limb& limb, const Mat3x4& upper_axes,
                const Vec3& upper, const Vec3& lower, const Vec3& pole) noexcept {
  // An axis of rotation changes sign in a mirror.
  const float handedness = determinant(upper_axes) < 0 ? -1 : 1;
  const auto carried = [&](const Vec3& axis) {
    return normalize(transform_vector(upper_axes, axis)) * handedness;
  };
  // The rest pose outweighs a slight bend, which in a nearly straight limb may point anywhere.
  const Vec3 axis = limb.hinge_axis == Vec3{}
                        ? cross(upper, lower) + carried(rest_hinge(posed.skeleton, limb)) * 0.1F
                        : carried(limb.hinge_axis);
  for (const Vec3& candidate : {reject(axis, upper), cross(pole, upper)}) {
    if (length(candidate) > 1e-4F) {
      return normalize(reject(candidate, upper));
    }
  }
  return perpendicular(upper);
}

/// Follows `distance`, then eases towards `reach` with no kink.
float soften(float distance, float reach, float softness) noexcept {
  const float zone = reach * softness;
  const float excess = distance - (reach - zone);
  return excess <= 0 ? distance : reach - zone + zone * excess / (excess + zone);
}

/// The cosine and sine of the bend that puts the end at `distance`. The law of cosines is factored
/// so that it keeps its precision when the limb is folded or straight.
Vec2 bend_for(float upper, float lower, float distance) noexcept {
  const float nearest = std::abs(upper - lower);
  const float open = std::max(0.0F, (distance - nearest) * (distance + nearest));
  const float shut = std::max(0.0F, (upper + lower - distance) * (upper + lower + distance));
  const float sum = open + shut;
  return sum > 0 ? Vec2{(open - shut) / sum, 2 * std::sqrt(open / sum * (shut / sum))} : Vec2{1, 0};
}

}  // namespace

void bend_limb(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept {
  const Limb& limb = ik.limb;
  const Mat3x4 to_model = pivot_space(posed, limb.upper);
  const Mat3x4 to_pivot = inverse(to_model);
  const auto from_upper = [&](const Vec3& point) {
    return transform_vector(to_pivot, point - position(posed, limb.upper));
  };
  const Vec3 middle = from_upper(position(posed, limb.middle));
  const Vec3 end = from_upper(position(posed, limb.end));
  const Vec3 target = from_upper(ik.target);
  const Vec3 pole = ik.pole ? normalize(from_upper(*ik.pole)) : Vec3{};
  const float upper_length = length(middle);
  const float lower_length = length(end - middle);
  const Vec3 lower = normalize(end - middle);
  const Vec3 upper = normalize_or(middle, lower);
  const Vec3 hinge =
      find_hinge(posed, limb, to_pivot * posed.model[limb.upper], upper, lower, pole);

  // One round is exact unless non-uniform scale in the limb changes the lower bone as it turns.
  Vec3 new_end = end;
  float assumed_length = lower_length;
  for (int round = 0; round < kMaxBendRounds && upper_length > 0; ++round) {
    const float distance = soften(length(target), upper_length + assumed_length, ik.softness);
    const Vec2 bend = bend_for(upper_length, assumed_length, distance);
    const Vec3 bent = upper * bend.x + cross(hinge, upper) * bend.y;
    add_turn(posed, limb.middle,
             turn_between(posed, limb.middle, transform_vector(to_model, new_end - middle),
                          transform_vector(to_model, bent)));
    update_path(posed, limb.middle, limb.end);
    new_end = from_upper(position(posed, limb.end));
    const float found_length = length(new_end - middle);
    if (std::abs(found_length - assumed_length) <= 1e-5F * (upper_length + lower_length)) {
      break;
    }
    assumed_length = found_length;
  }

  // Going back to the pose's direction first keeps the knee's side, however far it has bent.
  const Quat back = rotation_about(hinge, new_end, end);
  Quat swing = rotation_between(rotate(back, new_end), target) * back;
  const Vec3 direction = normalize(target);
  if (length(cross(pole, direction)) > 1e-5F) {
    swing = rotation_about(direction, rotate(swing, hinge), cross(pole, direction)) * swing;
  }
  add_turn(posed, limb.upper, swing);
}

}  // namespace ik

static Status check_two_bone(const Skeleton& skeleton, const void* settings) noexcept {
  const auto& ik = *static_cast<const TwoBoneIk*>(settings);
  const std::array joints{ik.limb.upper, ik.limb.middle, ik.limb.end};
  if (const Status status = ik::check(skeleton, joints); !status.ok()) {
    return status;
  }
  if (!ik::is_usable(ik.target) || !ik::is_usable(ik.pole.value_or(Vec3{})) ||
      !ik::is_usable(ik.limb.hinge_axis) || !ik::within(ik.softness, 0, 1) ||
      !ik::within(ik.weight, 0, 1) ||
      !ik::is_usable(Transform{.rotation = ik.end_rotation.value_or(Quat{})})) {
    return ik::kOutOfRange;
  }
  return {};
}

PoseOp PoseOp::two_bone(const TwoBoneIk& ik) noexcept {
  static constexpr IkOp kOp{
      check_two_bone, [](const PosedSkeleton& posed, const void* settings) noexcept {
        static_cast<void>(solve_two_bone(posed, *static_cast<const TwoBoneIk*>(settings)));
      }};
  return kOp.with(&ik);
}

Result<IkReach> solve_two_bone(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept {
  const std::array joints{ik.limb.upper, ik.limb.middle, ik.limb.end};
  for (const Status& status : {ik::check(posed, {}), check_two_bone(posed.skeleton, &ik)}) {
    if (!status.ok()) {
      return status;
    }
  }
  if (ik.weight > 0) {
    const Mat3x4 end_before = posed.model[ik.limb.end];
    const std::array before{posed.pose.get(joints[0]).rotation, posed.pose.get(joints[1]).rotation};
    ik::bend_limb(posed, ik);
    ik::fade_and_update(posed, {joints.data(), before.size()}, before, ik.weight);
    if (ik.keep_end_rotation || ik.end_rotation) {
      Mat3x4 end = ik.keep_end_rotation ? end_before : posed.model[ik.limb.end];
      if (ik.end_rotation) {
        const Quat turn = *ik.end_rotation * conjugate(to_rotation(end));
        end = to_matrix({.rotation = nlerp({}, turn, ik.weight)}) * end;
      }
      ik::orient(posed, ik.limb.end, end);
      ik::update_subtree(posed, ik.limb.end);
    }
  }
  return ik::measure_reach(posed, joints, ik.target);
}

}  // namespace osteon
