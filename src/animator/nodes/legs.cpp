#include "animator/nodes/legs.hpp"

#include <cmath>

#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

// In leg lengths. A knee that straightens further than this snaps.
constexpr float kLongestReach = 0.99F;
constexpr float kMaxPelvisDrop = 0.05F;
constexpr float kMaxHeelRadians = 0.4F;

/// The turn of a foot about its toe that brings the ankle within `reach` of the hip. Both points
/// are offsets from the toe.
Quat heel_lift(const Vec3& ankle, const Vec3& hip, float reach) noexcept {
  const float foot = length(ankle);
  const float span = length(hip);
  if (distance(ankle, hip) <= reach || foot * span == 0) {
    return {};
  }
  const Vec3 toward = hip / span;
  const float along = std::min((foot * foot + span * span - reach * reach) / (2 * span), foot);
  const float across = std::sqrt(std::max(foot * foot - along * along, 0.0F));
  const Vec3 lifted = toward * along + normalize(reject(ankle, toward)) * across;
  return limit_angle(rotation_between(ankle, lifted), kMaxHeelRadians);
}

}  // namespace

float warp_weight(const Instance& self, const format::NodeWeight& own) noexcept {
  float left = 1;
  for_each_clip_of_the_feet(self, [&](Layer& layer, std::size_t track, const Part&, float share) {
    left -= layer.state->tracks[track].owns_motion != 0 ? share : 0;
  });
  const float weight = own.factor * (own.parameter != kNoIndex ? self.values[own.parameter] : 1);
  return std::clamp(weight, 0.0F, 1.0F) * std::max(left, 0.0F);
}

LegPair::LegPair(const PosedSkeleton& posed) noexcept
    : posed_(posed), up_(unit_vector(posed.skeleton.space().up)) {}

std::optional<LegPair> LegPair::of(const Solving& solving) noexcept {
  const auto& own = solving.settings<format::LegSettings>();
  LegPair legs(solving.posed);
  legs.pelvis_ = solving.joint(own.pelvis);
  for (std::size_t side = 0; side < 2; ++side) {
    std::array<JointIndex, format::kMaxNodeJoints> room;
    const std::span<const JointIndex> joints =
        solving.joints(side == 0 ? own.left : own.right, room);
    if (joints.size() < 3 || std::count(joints.begin(), joints.begin() + 3, kNoJoint) > 0) {
      return std::nullopt;
    }
    legs.limbs_[side] = {joints[0], joints[1], joints[2]};
    legs.toes_[side] = joints.back() != kNoJoint ? joints.back() : joints[2];
  }
  return legs.pelvis_ != kNoJoint ? std::optional(legs) : std::nullopt;
}

float LegPair::length(std::size_t side) const noexcept {
  const Limb& limb = limbs_[side];
  return distance(at(limb.upper), at(limb.middle)) + distance(at(limb.middle), at(limb.end));
}

void LegPair::move_toes(const std::array<Vec3, 2>& offsets) const noexcept {
  std::array<Vec3, 2> targets;
  std::array<float, 2> reaches{};
  float drop = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const Vec3 posed = at(limbs_[side].end) - hip(side);
    const float straight = length(side);
    targets[side] = toe(side) + offsets[side];
    reaches[side] = std::max(osteon::length(posed), kLongestReach * straight);
    const Vec3 wanted = posed + offsets[side];
    const Vec3 level = reject(wanted, up_);
    const float depth =
        std::sqrt(std::max(reaches[side] * reaches[side] - dot(level, level), 0.0F));
    if (offsets[side] != Vec3{}) {
      drop = std::max(drop, std::min(-dot(wanted, up_) - depth, kMaxPelvisDrop * straight));
    }
  }
  if (drop > 0) {
    lower_pelvis(drop);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (drop > 0 || offsets[side] != Vec3{}) {
      reach_for(side, targets[side], reaches[side]);
    }
  }
}

void LegPair::lower_pelvis(float drop) const noexcept {
  const JointIndex parent = posed_.skeleton.parents()[pelvis_];
  const Mat3x4 to_parent = parent == kNoJoint ? Mat3x4{} : inverse(posed_.model[parent]);
  Transform local = posed_.pose.get(pelvis_);
  local.translation -= transform_vector(to_parent, up_ * drop);
  posed_.pose.set(pelvis_, local);
  static_cast<void>(update_below(posed_, pelvis_));
}

void LegPair::reach_for(std::size_t side, const Vec3& target, float reach) const noexcept {
  const Limb& limb = limbs_[side];
  const Vec3 heel = at(limb.end) - toe(side);
  const Quat lift = heel_lift(heel, hip(side) - target, reach);
  const Vec3 leg = target + rotate(lift, heel) - hip(side);
  const float wanted = osteon::length(leg);
  TwoBoneIk ik{.limb = limb,
               .target = hip(side) + (wanted > reach ? leg * (reach / wanted) : leg),
               .keep_end_rotation = true};
  if (lift != Quat{}) {
    ik.end_rotation = lift * to_rotation(posed_.model[limb.end]);
  }
  static_cast<void>(solve_two_bone(posed_, ik));
}

}  // namespace osteon::animation
