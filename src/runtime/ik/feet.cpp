#include <array>
#include <limits>

#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"

namespace osteon {
namespace ik {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();
/// How fast an eased ground normal moves, in lengths of itself a second.
constexpr float kTiltSpeed = 6;

/// The options that have a default in the skeleton's axes and unit.
struct Stance {
  Stance(const Space& space, const FootPlacement& feet) noexcept
      : up(unit_vector(space.up)),
        metre(static_cast<float>(space.units_per_metre)),
        max_step(feet.max_step.value_or(0.5F * metre)),
        max_speed(feet.max_speed.value_or(2.5F * metre)) {}

  [[nodiscard]] float ankle_height(const Leg& leg) const noexcept {
    return leg.ankle_height.value_or(0.1F * metre);
  }

  Vec3 up;
  float metre, max_step, max_speed;
};

Status check_feet(const PosedSkeleton& posed, const FootPlacement& feet, const Stance& stance,
                  std::size_t states) noexcept {
  if (feet.legs.empty() || feet.legs.size() > kMaxIkJoints) {
    return kBadChainSize;
  }
  if (states != 0 && states < feet.legs.size()) {
    return {Code::kBufferTooSmall, "there are fewer foot states than legs"};
  }
  if (feet.find_ground == nullptr) {
    return {Code::kInvalidArgument, "foot placement needs a ground query"};
  }
  bool valid = is_usable(feet.model_to_world) && within(stance.max_step, 0, kLargest) &&
               within(feet.max_tilt_radians, 0, kPi / 2) && within(stance.max_speed, 0, kLargest) &&
               within(feet.step_seconds, 0, kLargest) && within(feet.weight, 0, 1);
  for (const Leg& leg : feet.legs) {
    const std::array joints{feet.pelvis, leg.limb.upper, leg.limb.middle, leg.limb.end};
    if (const Status status = check(posed, joints); !status.ok()) {
      return status;
    }
    valid =
        valid && is_usable(leg.limb.hinge_axis) && within(stance.ankle_height(leg), 0, kLargest);
  }
  return valid ? Status{} : kOutOfRange;
}

/// Normals go through the transpose of the inverse.
Vec3 transform_normal(const Mat3x4& inverted, const Vec3& n) noexcept {
  return {dot(column(inverted, 0), n), dot(column(inverted, 1), n), dot(column(inverted, 2), n)};
}

/// The ground under an ankle, in model space.
struct Footing {
  float height = 0;
  Vec3 normal{};
};

/// The ground for a leg, eased from where `state` had it.
Footing follow_ground(const FootPlacement& feet, const Stance& stance, std::size_t leg,
                      const Vec3& ankle, FootState& state) noexcept {
  const Vec3& up = stance.up;
  const Mat3x4 to_world = to_matrix(feet.model_to_world);
  const Mat3x4 to_model = inverse(to_world);
  const auto in_model = [&](const Ground& ground) {
    const Vec3 point = transform_vector(to_model, ground.position - to_world.translation());
    return Footing{dot(point, up), normalize_or(transform_normal(to_world, ground.normal), up)};
  };
  const std::optional<Ground> found =
      feet.find_ground(feet.context, leg, transform_point(to_world, ankle));
  Footing ground = found && is_usable(found->position) ? in_model(*found) : Footing{0, up};
  if (state.ground && is_usable(state.ground->position)) {
    const Footing last = in_model(*state.ground);
    const float most = stance.max_speed * feet.step_seconds;
    // No sudden change is a slope that goes on, nor a floor that carries the character along.
    const Vec3 way = reject(ankle - transform_point(to_model, state.ground->position), up);
    const float sloped = last.height - dot(way, last.normal) / std::max(dot(up, last.normal), 0.5F);
    const auto [low, high] =
        std::minmax({last.height, sloped, is_usable(Vec3{state.height}) ? state.height : 0});
    ground.height = std::clamp(ground.height, low - most, high + most);
    const float change = length(ground.normal - last.normal);
    if (const float allowed = kTiltSpeed * feet.step_seconds; change > allowed) {
      ground.normal = normalize_or(lerp(last.normal, ground.normal, allowed / change), up);
    }
  }
  ground.height = std::clamp(ground.height, -stance.max_step, stance.max_step);
  state.height = ground.height;
  state.ground = {transform_point(to_world, reject(ankle, up) + up * ground.height),
                  transform_normal(to_model, ground.normal)};
  return ground;
}

void raise_pelvis(const PosedSkeleton& posed, JointIndex pelvis, const Vec3& rise) noexcept {
  const JointIndex parent = posed.skeleton.parents()[pelvis];
  const Mat3x4 to_parent = parent == kNoJoint ? Mat3x4{} : inverse(posed.model[parent]);
  Transform local = posed.pose.get(pelvis);
  local.translation += transform_vector(to_parent, rise);
  posed.pose.set(pelvis, local);
}

}  // namespace
}  // namespace ik

Status place_feet(const PosedSkeleton& posed, const FootPlacement& feet,
                  std::span<FootState> state) noexcept {
  const ik::Stance stance(posed.skeleton.space(), feet);
  const Vec3& up = stance.up;
  if (const Status status = ik::check_feet(posed, feet, stance, state.size()); !status.ok()) {
    return status;
  }
  std::array<Transform, kMaxIkJoints> goals;
  float lowest = ik::kLargest;
  for (std::size_t index = 0; index < feet.legs.size(); ++index) {
    const Leg& leg = feet.legs[index];
    const Vec3 ankle = ik::position(posed, leg.limb.end);
    FootState fresh;
    const ik::Footing ground =
        ik::follow_ground(feet, stance, index, ankle, state.empty() ? fresh : state[index]);
    // A foot stops tilting as it lifts by two more ankle heights.
    const float height = stance.ankle_height(leg);
    const float contact = height > 0 ? ik::saturate(1.5F - dot(ankle, up) / (2 * height)) : 1;
    const Quat slope = limit_angle(rotation_between(up, ground.normal), feet.max_tilt_radians);
    const Quat tilt = nlerp({}, slope, contact * feet.weight);
    // On a slope, the sole is further under the ankle than it is on the flat.
    const float clearance = height * (1 / std::max(dot(rotate(tilt, up), up), 0.5F) - 1);
    const float rise = ground.height * feet.weight + clearance;
    goals[index] = {ankle + up * rise, tilt};
    lowest = std::min(lowest, rise);
  }
  if (feet.weight == 0) {
    return {};
  }

  ik::raise_pelvis(posed, feet.pelvis, up * lowest);
  ik::update_subtree(posed, feet.pelvis);
  for (std::size_t index = 0; index < feet.legs.size(); ++index) {
    const Limb& limb = feet.legs[index].limb;
    const TwoBoneIk leg{.limb = limb,
                        .target = goals[index].translation,
                        .keep_end_rotation = true,
                        .end_rotation = goals[index].rotation * to_rotation(posed.model[limb.end])};
    ik_kernels(posed.simd).two_bone(posed, leg);
  }
  return {};
}

}  // namespace osteon
