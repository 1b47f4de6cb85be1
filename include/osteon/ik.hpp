// Inverse kinematics turns joints so that a hand, a foot or a gaze meets a target. A solver edits a
// sampled pose, and updates the matrices of the joints that it moved. Targets are in model
// space, not world space, and a weight from 0 to 1 fades from the pose to the solution. A call that
// fails changes nothing: it gives kSkeletonMismatch, kBufferTooSmall, or kInvalidArgument for a
// number out of range or joints that are not each below the one before. Nothing allocates.
// docs/guide/ik.md shows each solver in use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/pose.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// A pose with its up-to-date model matrices, from `Character::posed`, a crowd's hook or
/// `local_to_model`. A view: like a span, a const one still writes.
struct PosedSkeleton {
  Skeleton skeleton;
  PoseView pose;
  std::span<Mat3x4> model;
  Simd simd = Simd::kBest;  ///< The solvers' kernels. One that is missing gives kUnsupported.
};

/// After an edit to `joint`, recomputes its matrix and those below it.
OSTEON_API Status update_below(const PosedSkeleton& posed, JointIndex joint) noexcept;

/// The most joints in a chain, and the most legs.
inline constexpr std::size_t kMaxIkJoints = 64;

/// An arm or a leg. Other joints, such as twist joints, may lie between the three.
struct Limb {
  JointIndex upper = kNoJoint, middle = kNoJoint, end = kNoJoint;
  /// The axis, in `upper`'s space, about which `middle` bends by the right-hand rule. If zero, the
  /// limb bends as the pose has it bent or, when that is nearly straight, as the rest pose does.
  Vec3 hinge_axis{};
};

struct TwoBoneIk {
  Limb limb{};
  Vec3 target{};
  /// The knee or elbow points towards this point. With none, it swings along with the limb.
  std::optional<Vec3> pole{};
  /// The last part of the limb's reach, from 0 to 1, in which it lags so as not to snap straight.
  float softness = 0;
  /// Keeps the hand or foot facing as it did in model space, instead of turning with the limb.
  bool keep_end_rotation = false;
  float weight = 1;
  /// How the hand or foot faces in model space, as on a grip.
  std::optional<Quat> end_rotation{};
};

/// Where a solver left the end joint.
struct IkReach {
  float distance = 0;    ///< From the target.
  bool reached = false;  ///< Within a ten-thousandth of the bones' total length.
};

/// Puts `limb.end` on the target. If that is out of reach, the limb points at it and never
/// stretches.
OSTEON_API Result<IkReach> solve_two_bone(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept;

struct LookAtLink {
  JointIndex joint = kNoJoint;
  /// How much of the turn that is still needed this joint takes, from 0 to 1.
  float share = 1;
  /// The most that it turns away from the pose.
  float max_radians = std::numbers::pi_v<float>;
};

struct LookAtIk {
  /// From the top down, such as chest, neck and head. The last one looks.
  std::span<const LookAtLink> links{};
  Vec3 target{};
  /// The line of sight, in the last joint's space. Zero means `Space::forward`.
  Vec3 forward{};
  Vec3 eye{};  ///< Where it starts, in that space.
  /// Joints turn about this model-space axis and then nod, so the head stays level. Zero means
  /// the skeleton's up.
  Vec3 up{};
  float weight = 1;
};

/// Turns the line of sight to the target. The turn fades out over the last 45 degrees to straight
/// behind, so the head does not snap from one shoulder to the other.
OSTEON_API Status solve_look_at(const PosedSkeleton& posed, const LookAtIk& ik) noexcept;

/// How far a joint may turn from its rest rotation. The default is free.
struct JointLimit {
  Vec3 axis{0, 1, 0};  ///< In the joint's space.
  /// How far the axis may tip.
  float swing_radians = std::numbers::pi_v<float>;
  /// The turn about the axis, by the right-hand rule. Both lie within plus or minus pi.
  float min_radians = -std::numbers::pi_v<float>, max_radians = std::numbers::pi_v<float>;

  /// A ball joint whose bone lies along `axis`.
  static constexpr JointLimit cone(const Vec3& axis, float swing_radians,
                                   float twist_radians) noexcept {
    return {axis, swing_radians, -twist_radians, twist_radians};
  }
  static constexpr JointLimit hinge(const Vec3& axis, float min_radians,
                                    float max_radians) noexcept {
    return {axis, 0, min_radians, max_radians};
  }
};

struct ChainLink {
  JointIndex joint = kNoJoint;
  JointLimit limit{};
};

struct ChainIk {
  /// The joints that turn, from the top down.
  std::span<const ChainLink> links{};
  JointIndex end = kNoJoint;
  Vec3 target{};
  std::uint16_t max_iterations = 32;
  float weight = 1;
};

/// Moves `end` towards the target, within the limits. It searches from the pose and keeps no state,
/// so under tight limits it may miss a solution that is far from the pose.
OSTEON_API Result<IkReach> solve_chain(const PosedSkeleton& posed, const ChainIk& ik) noexcept;

/// A point on the ground, in world space.
struct Ground {
  Vec3 position{};
  Vec3 normal{};  ///< Zero for level ground.
};

struct Leg {
  Limb limb{};
  /// The model-space height of `limb.end` when the foot stands flat. By default it is 0.1 m.
  std::optional<float> ankle_height{};
};

/// The ground that a foot last followed. Start, and restart after a teleport, with the default.
struct FootState {
  std::optional<Ground> ground{};
  float height = 0;  ///< In model space.
};

/// Clips are taken to stand at height 0 along the skeleton's up. Lengths are in model space.
struct FootPlacement {
  JointIndex pelvis = kNoJoint;
  std::span<const Leg> legs{};
  Transform model_to_world{};
  /// Finds the ground under or over a world-space ankle. With none, or one that is not finite, the
  /// foot follows the clip.
  std::optional<Ground> (*find_ground)(void* context, std::size_t leg, const Vec3& ankle) = nullptr;
  void* context = nullptr;
  /// How far up or down a foot may go. By default it is 0.5 m.
  std::optional<float> max_step{};
  float max_tilt_radians = 0.7F;
  /// With state, the length a second by which a foot follows a sudden change of ground. By default
  /// it is 2.5 m.
  std::optional<float> max_speed{};
  float step_seconds = 1.0F / 60;
  float weight = 1;
};

/// Keeps each foot as high over the ground as the clip has it over the plane, moves the pelvis with
/// the lowest foot, and tilts feet that are down. `state` has an entry a leg, or none for no
/// easing.
OSTEON_API Status place_feet(const PosedSkeleton& posed, const FootPlacement& feet,
                             std::span<FootState> state = {}) noexcept;

}  // namespace osteon
