// These functions join a skeleton to the rest of the game. A socket carries a prop on a joint, and
// bodies hand a pose to a physics engine and take a ragdoll back. Everything is in model space, so
// the game applies the character's placement itself. A function that fails leaves its outputs
// untouched. docs/guide/attachments.md is the guide.
#pragma once

#include <span>

#include "osteon/export.hpp"
#include "osteon/pose.hpp"

namespace osteon {

/// An attachment point that follows a joint.
struct Socket {
  JointIndex joint = kNoJoint;
  Transform offset{};  ///< Relative to the joint.
};

/// Socket-to-model. Pass the frame's final matrices, after IK and any other edit.
/// Fails with kInvalidArgument if the joint has no matrix.
OSTEON_API Result<Mat3x4> socket_matrix(const Socket& socket,
                                        std::span<const Mat3x4> model) noexcept;

/// The inverse of `local_to_model`. Matrices do not tell which axes are mirrored, so a joint keeps
/// the signs of its scale in `pose` where they fit, and otherwise flips x. Shear that no ancestor
/// explains is dropped; what a zero scale hides stays as it is in `pose`.
/// Fails with kSkeletonMismatch, kBufferTooSmall, or kInvalidArgument if a matrix is not finite.
OSTEON_API Status model_to_local(const Skeleton& skeleton, std::span<const Mat3x4> model,
                                 const PoseView& pose) noexcept;

/// A joint as a physics engine sees it, with no scale, shear or mirroring. The rotation has the
/// joint's x axis and the plane of its x and y axes.
struct Body {
  JointIndex joint = kNoJoint;
  Vec3 position{};
  Quat rotation{};
};

/// Puts each body at its joint. Fails with kInvalidArgument if a joint has no matrix.
OSTEON_API Status place_bodies(std::span<const Mat3x4> model, std::span<Body> bodies) noexcept;

/// Moves each body's joint to the body, and writes all the model matrices. Scales and the other
/// joints' local transforms stay as they are in `pose`. Fails with kSkeletonMismatch,
/// kBufferTooSmall, or kInvalidArgument unless the bodies are finite and in order of joint.
OSTEON_API Status follow_bodies(const Skeleton& skeleton, std::span<const Body> bodies,
                                const PoseView& pose, std::span<Mat3x4> model) noexcept;

struct Velocity {
  Vec3 linear{};   ///< Of the joint's origin, in units a second.
  Vec3 angular{};  ///< The axis times radians a second, the shorter way round.
};

/// The steady motion that takes each matrix of `before` to its like in `after`. Fails with
/// kBufferTooSmall, or kInvalidArgument unless the two are of one size and the time is positive.
OSTEON_API Status joint_velocities(std::span<const Mat3x4> before, std::span<const Mat3x4> after,
                                   float elapsed_seconds, std::span<Velocity> velocities) noexcept;

}  // namespace osteon
