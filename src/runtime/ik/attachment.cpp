#include "osteon/attachment.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/core/access.hpp"
#include "runtime/core/vector_math.hpp"

namespace osteon {
namespace {

constexpr Status kNoSuchJoint = {Code::kInvalidArgument, "that joint has no model matrix"};

Vec3 times(const Vec3& a, const Vec3& b) noexcept { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vec3 signs(const Vec3& v) noexcept {
  return {v.x < 0 ? -1.0F : 1.0F, v.y < 0 ? -1.0F : 1.0F, v.z < 0 ? -1.0F : 1.0F};
}

Mat3x4 scale_columns(const Mat3x4& m, const Vec3& s) noexcept {
  return from_columns(column(m, 0) * s.x, column(m, 1) * s.y, column(m, 2) * s.z, m.translation());
}

/// The rotation with the x axis and the xy plane of `m`. One flat axis follows from the others.
Quat rotation_of(const Mat3x4& m, const Quat& fallback = {}) noexcept {
  const Vec3 x = normalize_or(column(m, 0), normalize_or(cross(column(m, 1), column(m, 2)), {}));
  const Vec3 y = normalize_or(reject(column(m, 1), x), normalize_or(cross(column(m, 2), x), {}));
  if (x == Vec3{} || y == Vec3{}) {
    return fallback;
  }
  const Vec3 z = cross(x, y);
  // Each is the quaternion times one of its own components; the longest is the most precise.
  const Quat multiples[] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                            {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
  return normalize(
      *std::max_element(std::begin(multiples), std::end(multiples),
                        [](const Quat& a, const Quat& b) { return dot(a, a) < dot(b, b); }));
}

/// The scale that a joint's inherit mode brings down along its own axes.
Vec3 inherited_scale(const Skeleton& skeleton, const ConstPoseView& pose,
                     JointIndex joint) noexcept {
  const std::span<const JointIndex> parents = skeleton.parents();
  const std::span<const Inherit> modes = skeleton.inherit_modes();
  Vec3 scale{1, 1, 1};
  for (; parents[joint] != kNoJoint && modes[joint] != Inherit::kNormal; joint = parents[joint]) {
    if (modes[joint] == Inherit::kPerAxis) {
      scale = times(scale, pose.get(parents[joint]).scale);
    }
  }
  return scale;
}

/// What a joint's ancestors make of its local transform.
struct Surroundings {
  Surroundings(const Skeleton& skeleton, const ConstPoseView& pose, std::span<const Mat3x4> model,
               JointIndex joint) noexcept {
    const JointIndex above = skeleton.parents()[joint];
    if (above == kNoJoint) {
      return;
    }
    parent = axes = model[above];
    if (skeleton.inherit_modes()[joint] != Inherit::kNormal) {
      const Vec3 s = times(inherited_scale(skeleton, pose, above), pose.get(above).scale);
      const auto undo = [](float factor) { return std::isnormal(factor) ? 1 / factor : 0; };
      axes = scale_columns(parent, {undo(s.x), undo(s.y), undo(s.z)});
      scale = inherited_scale(skeleton, pose, joint);
    }
  }

  [[nodiscard]] Mat3x4 to_model(const Transform& local) const noexcept {
    const Mat3x4 m = axes * to_matrix({{}, local.rotation, times(scale, local.scale)});
    return from_columns(column(m, 0), column(m, 1), column(m, 2),
                        transform_point(parent, local.translation));
  }

  /// Sets the translation and rotation that give `target`, with the signs of `local`'s scale.
  void reach(const Mat3x4& target, Transform& local) const noexcept {
    if (std::isnormal(determinant(parent))) {
      local.translation =
          transform_vector(inverse(parent), target.translation() - parent.translation());
    }
    const Quat q = rotation_of(
        scale_columns(inverse(axes) * target, signs(times(scale, local.scale))), local.rotation);
    local.rotation = dot(q, local.rotation) < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q;
  }

  Mat3x4 parent;        // Acts on the translation.
  Mat3x4 axes;          // Acts on the rotation.
  Vec3 scale{1, 1, 1};  // Multiplies the scale.
};

Vec3 local_scale(const Surroundings& around, const Mat3x4& target, const Vec3& old) noexcept {
  if (!std::isnormal(determinant(around.axes))) {
    return old;
  }
  const Mat3x4 own = inverse(around.axes) * target;
  const auto along = [&own](std::size_t axis, float inherited, float before) {
    const float size = length(column(own, axis)) / std::abs(inherited);
    return std::isfinite(size) ? std::copysign(size, before) : before;
  };
  Vec3 scale{along(0, around.scale.x, old.x), along(1, around.scale.y, old.y),
             along(2, around.scale.z, old.z)};
  const Vec3 sign = signs(times(around.scale, scale));
  if (determinant(own) * sign.x * sign.y * sign.z < 0) {
    scale.x = -scale.x;
  }
  return scale;
}

Status check_rig(const Skeleton& skeleton, const ConstPoseView& pose,
                 std::size_t matrix_count) noexcept {
  if (!Access::matches(pose, skeleton.id(), skeleton.joint_count(), skeleton.channel_count())) {
    return {Code::kSkeletonMismatch, "the pose belongs to another skeleton"};
  }
  if (matrix_count < skeleton.joint_count()) {
    return {Code::kBufferTooSmall, "there are fewer model matrices than joints"};
  }
  return {};
}

/// The axis times the angle, from a series, so that every platform gives the same bits.
Vec3 rotation_vector(const Quat& q) noexcept {
  const Vec3 axis = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1.0F : 1.0F);
  // Three halvings leave tan(angle / 16), below 0.2, as `axis / run`.
  float run = std::abs(q.w);
  for (int halving = 0; halving < 3; ++halving) {
    run += std::sqrt(run * run + dot(axis, axis));
  }
  const float square = dot(axis, axis) / (run * run);
  return axis * (16 / run * (1 - square * (1.0F / 3 - square * (1.0F / 5 - square / 7))));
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
  if (const Status status = check_rig(skeleton, pose, model.size()); !status.ok()) {
    return status;
  }
  const auto count = static_cast<JointIndex>(skeleton.joint_count());
  for (const Mat3x4& matrix : model.first(count)) {
    if (!is_finite(transform_point(matrix, {1, 1, 1}))) {
      return {Code::kInvalidArgument, "a model matrix is not finite"};
    }
  }
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Surroundings around(skeleton, pose, model, joint);
    Transform local = pose.get(joint);
    local.scale = local_scale(around, model[joint], local.scale);
    around.reach(model[joint], local);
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
    body.rotation = rotation_of(model[body.joint]);
  }
  return {};
}

Status follow_bodies(const Skeleton& skeleton, std::span<const Body> bodies, const PoseView& pose,
                     std::span<Mat3x4> model) noexcept {
  if (const Status status = check_rig(skeleton, pose, model.size()); !status.ok()) {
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
    const Surroundings around(skeleton, pose, model, joint);
    Transform local = pose.get(joint);
    if (const Body& body = bodies.front(); body.joint == joint) {
      around.reach(to_matrix({body.position, normalize(body.rotation)}), local);
      pose.set(joint, local);
      bodies = bodies.subspan(1);
    }
    model[joint] = around.to_model(local);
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
    const Quat turn = rotation_of(after[joint]) * conjugate(rotation_of(before[joint]));
    velocities[joint] = {(after[joint].translation() - before[joint].translation()) * rate,
                         rotation_vector(turn) * rate};
  }
  return {};
}

}  // namespace osteon
