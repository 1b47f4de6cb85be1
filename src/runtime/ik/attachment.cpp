#include "osteon/attachment.hpp"

#include <cmath>

#include "osteon/vector_math.hpp"
#include "runtime/ik/inherit.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {
namespace {

Vec3 signs(const Vec3& v) noexcept {
  return {v.x < 0 ? -1.0F : 1.0F, v.y < 0 ? -1.0F : 1.0F, v.z < 0 ? -1.0F : 1.0F};
}

Mat3x4 scale_columns(const Mat3x4& m, const Vec3& s) noexcept {
  return from_columns(column(m, 0) * s.x, column(m, 1) * s.y, column(m, 2) * s.z, m.translation());
}

/// What a joint's ancestors make of its local transform, read back from the parent's matrix.
struct ParentSpace {
  ParentSpace(const Skeleton& skeleton, const ConstPoseView& pose, std::span<const Mat3x4> model,
              JointIndex joint) noexcept {
    const JointIndex above = skeleton.parents()[joint];
    if (above == kNoJoint) {
      return;
    }
    parent = axes = model[above];
    if (skeleton.inherit_modes()[joint] != Inherit::kNormal) {
      const Vec3 s = ik::inherited_scale(skeleton, pose, above) * pose.get(above).scale;
      const auto undo = [](float factor) { return std::isnormal(factor) ? 1 / factor : 0; };
      axes = scale_columns(parent, {undo(s.x), undo(s.y), undo(s.z)});
      scale = ik::inherited_scale(skeleton, pose, joint);
    }
  }

  /// Sets the translation and rotation that give `target`, with the signs of `local`'s scale.
  void solve_local(const Mat3x4& target, Transform& local) const noexcept {
    if (std::isnormal(determinant(parent))) {
      local.translation =
          transform_vector(inverse(parent), target.translation() - parent.translation());
    }
    const Quat q = to_rotation(scale_columns(inverse(axes) * target, signs(scale * local.scale)),
                               local.rotation);
    local.rotation = dot(q, local.rotation) < 0 ? -q : q;
  }

  Mat3x4 parent;        // Acts on the translation.
  Mat3x4 axes;          // Acts on the rotation.
  Vec3 scale{1, 1, 1};  // Multiplies the scale.
};

Vec3 local_scale(const ParentSpace& space, const Mat3x4& target, const Vec3& old) noexcept {
  if (!std::isnormal(determinant(space.axes))) {
    return old;
  }
  const Mat3x4 own = inverse(space.axes) * target;
  const auto along = [&own](std::size_t axis, float inherited, float before) {
    const float size = length(column(own, axis)) / std::abs(inherited);
    return std::isfinite(size) ? std::copysign(size, before) : before;
  };
  Vec3 scale{along(0, space.scale.x, old.x), along(1, space.scale.y, old.y),
             along(2, space.scale.z, old.z)};
  const Vec3 sign = signs(space.scale * scale);
  if (determinant(own) * sign.x * sign.y * sign.z < 0) {
    scale.x = -scale.x;
  }
  return scale;
}

}  // namespace

Result<Mat3x4> socket_matrix(const Socket& socket, std::span<const Mat3x4> model) noexcept {
  if (socket.joint >= model.size()) {
    return kNoSuchJoint;
  }
  return model[socket.joint] * to_matrix(socket.offset);
}

Status model_to_local(const Skeleton& skeleton, std::span<const Mat3x4> model,
                      const PoseView& pose) noexcept {
  if (const Status status = check_posed(skeleton, pose, model); !status.ok()) {
    return status;
  }
  const auto count = static_cast<JointIndex>(skeleton.joint_count());
  for (const Mat3x4& matrix : model.first(count)) {
    if (!is_finite(transform_point(matrix, {1, 1, 1}))) {
      return {Code::kInvalidArgument, "a model matrix is not finite"};
    }
  }
  for (JointIndex joint = 0; joint < count; ++joint) {
    const ParentSpace space(skeleton, pose, model, joint);
    Transform local = pose.get(joint);
    local.scale = local_scale(space, model[joint], local.scale);
    space.solve_local(model[joint], local);
    pose.set(joint, local);
  }
  return {};
}

Status place_bodies(std::span<const Mat3x4> model, std::span<Body> bodies) noexcept {
  for (const Body& body : bodies) {
    if (body.joint >= model.size()) {
      return kNoSuchJoint;
    }
  }
  for (Body& body : bodies) {
    body.position = model[body.joint].translation();
    body.rotation = to_rotation(model[body.joint]);
  }
  return {};
}

Status follow_bodies(const Skeleton& skeleton, std::span<const Body> bodies, const PoseView& pose,
                     std::span<Mat3x4> model) noexcept {
  if (const Status status = check_posed(skeleton, pose, model); !status.ok()) {
    return status;
  }
  JointIndex joint = 0;
  for (const Body& body : bodies) {
    if (body.joint < joint || body.joint >= skeleton.joint_count()) {
      return {Code::kInvalidArgument, "bodies must name joints of the skeleton, in rising order"};
    }
    if (!is_finite(body.position) || !std::isnormal(dot(body.rotation, body.rotation))) {
      return {Code::kInvalidArgument, "a body needs a finite position and a rotation"};
    }
    joint = static_cast<JointIndex>(body.joint + 1);
  }
  for (joint = 0; !bodies.empty(); ++joint) {
    if (const Body& body = bodies.front(); body.joint == joint) {
      Transform local = pose.get(joint);
      ParentSpace(skeleton, pose, model, joint)
          .solve_local(to_matrix({body.position, normalize(body.rotation)}), local);
      pose.set(joint, local);
      bodies = bodies.subspan(1);
    }
    ik::update_joint({skeleton, pose, model}, joint);
  }
  return local_to_model(skeleton, pose, model);
}

Status joint_velocities(std::span<const Mat3x4> before, std::span<const Mat3x4> after,
                        float elapsed_seconds, std::span<Velocity> velocities) noexcept {
  if (before.size() != after.size()) {
    return {Code::kInvalidArgument, "the two frames have different numbers of matrices"};
  }
  if (!std::isnormal(elapsed_seconds) || elapsed_seconds < 0) {
    return {Code::kInvalidArgument, "the time between the frames must be positive"};
  }
  if (velocities.size() < after.size()) {
    return {Code::kBufferTooSmall, "there are fewer velocities than matrices"};
  }
  const float rate = 1 / elapsed_seconds;
  for (std::size_t joint = 0; joint < after.size(); ++joint) {
    const Quat turn = to_rotation(after[joint]) * conjugate(to_rotation(before[joint]));
    velocities[joint] = {(after[joint].translation() - before[joint].translation()) * rate,
                         to_rotation_vector(turn) * rate};
  }
  return {};
}

}  // namespace osteon
