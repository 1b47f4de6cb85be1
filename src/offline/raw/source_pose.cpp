#include "offline/raw/source_pose.hpp"

#include <algorithm>
#include <cmath>

namespace osteon {
namespace {

template <class T>
T normalized(const T& value) {
  return value;
}

inline glm::dquat normalized(const glm::dquat& rotation) {
  // Most keys are of unit length but for their floats, and one Newton step mends that to 1e-13.
  const double excess = glm::dot(rotation, rotation) - 1;
  return std::abs(excess) < 5e-7 ? rotation * (1 - excess / 2) : glm::normalize(rotation);
}

template <class T>
T interpolate(const T& from, const T& to, double fraction) {
  return from + (to - from) * fraction;
}

/// sin(share * angle) / sin(angle), by its series in `versine`, which is 1 - cos(angle).
double arc_weight(double share, double versine) {
  const double square = share * share;
  const double third = 1 + (9 - square) * (versine * (1.0 / 21));
  const double second = 1 + (4 - square) * (versine * (1.0 / 10)) * third;
  return share * (1 + (1 - square) * (versine * (1.0 / 3)) * second);
}

inline glm::dquat interpolate(const glm::dquat& from, const glm::dquat& to, double fraction) {
  const glm::dquat start = normalized(from);
  if (fraction == 0) {
    return start;
  }
  const glm::dquat end = normalized(to);
  // Between the frames of a take, the series errs by less than 1e-13 and is much quicker.
  const double versine = 1 - glm::dot(start, end);
  return versine < 1e-3
             ? start * arc_weight(1 - fraction, versine) + end * arc_weight(fraction, versine)
             : slerp(start, end, fraction);
}

/// The first key after `time`, or on its kBefore side the first that is not before it.
inline std::size_t find_next_key(std::span<const float> times, double time, Side side) {
  const auto is_passed = [=](float key) { return side == Side::kAfter ? key <= time : key < time; };
  // Most long tracks are evenly keyed, which tells where to look.
  if (times.size() > 8 && times.front() < time && time < times.back()) {
    const double share = (time - times.front()) / (double{times.back()} - times.front());
    // Half a key late, so that a time just short of a key finds that key.
    const double position = share * static_cast<double>(times.size() - 1) + 0.5;
    const auto guess = static_cast<std::size_t>(position);
    const std::size_t next = is_passed(times[guess]) ? guess + 1 : guess;
    if (next > 0 && next < times.size() && is_passed(times[next - 1]) && !is_passed(times[next])) {
      return next;
    }
  }
  return static_cast<std::size_t>(std::ranges::partition_point(times, is_passed) - times.begin());
}

template <class T>
auto evaluate_track(const RawTrack<T>& track, double time, Side side) {
  const auto& times = track.times;
  const std::size_t next = find_next_key(times, time, side);
  if (next == 0) {
    return normalized(to_glm(track.values.front()));
  }
  const auto from = to_glm(track.values[next - 1]);
  if (next == times.size() || track.interpolation == Interpolation::kStep) {
    return normalized(from);
  }
  const auto to = to_glm(track.values[next]);
  const double gap = static_cast<double>(times[next]) - times[next - 1];
  const double t = (time - times[next - 1]) / gap;
  if (track.interpolation == Interpolation::kLinear) {
    return interpolate(from, to, t);
  }
  const double s = 1 - t;
  return normalized(from * (s * s * (1 + 2 * t)) + to * (t * t * (1 + 2 * s)) +
                    to_glm(track.out_tangents[next - 1]) * (gap * t * s * s) +
                    to_glm(track.in_tangents[next]) * (-gap * t * t * s));
}

template <class T, class Value>
void apply_track(const RawTrack<T>& track, double time, Side side, Value& value) {
  if (!track.times.empty()) {
    value = evaluate(track, time, side);
  }
}

glm::dmat4 scaled(glm::dmat4 matrix, const glm::dvec3& scale) {
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= scale[axis];
  }
  return matrix;
}

}  // namespace

double evaluate(const RawTrack<float>& track, double time, Side side) {
  return evaluate_track(track, time, side);
}

glm::dvec3 evaluate(const RawTrack<Vec3>& track, double time, Side side) {
  return evaluate_track(track, time, side);
}

glm::dquat evaluate(const RawTrack<Quat>& track, double time, Side side) {
  return evaluate_track(track, time, side);
}

glm::dquat slerp(const glm::dquat& from, glm::dquat to, double fraction) {
  const double cosine = glm::dot(from, to);
  if (cosine < 0) {
    to = -to;
  }
  // Below this angle the arc and its chord differ by less than 1e-13.
  if (std::abs(cosine) > 1 - 1e-8 || fraction == 0) {
    return glm::normalize(from * (1 - fraction) + to * fraction);
  }
  const double angle = std::acos(std::abs(cosine));
  return glm::normalize(from * std::sin((1 - fraction) * angle) + to * std::sin(fraction * angle));
}

glm::dmat4 SourceTransform::matrix() const {
  glm::dmat4 result = scaled(glm::mat4_cast(rotation), scale);
  result[3] = glm::dvec4(translation, 1);
  return result;
}

SourceTransform to_glm(const Transform& transform) {
  return {to_glm(transform.translation), glm::normalize(to_glm(transform.rotation)),
          to_glm(transform.scale)};
}

SourcePose rest_pose(const RawCharacter& character) {
  SourcePose pose;
  for (const RawJoint& joint : character.joints) {
    pose.joints.push_back(to_glm(joint.rest));
  }
  for (const RawChannel& channel : character.channels) {
    pose.channels.push_back(channel.rest);
  }
  return pose;
}

void apply_clip(const RawClip& clip, double time, Side side, SourcePose& pose) {
  for (const RawJointTracks& tracks : clip.joints) {
    SourceTransform& local = pose.joints[tracks.joint];
    apply_track(tracks.translation, time, side, local.translation);
    apply_track(tracks.rotation, time, side, local.rotation);
    apply_track(tracks.scale, time, side, local.scale);
  }
  for (const RawChannelTrack& track : clip.channels) {
    apply_track(track.value, time, side, pose.channels[track.channel]);
  }
}

std::vector<SourceTransform> resolve_inheritance(std::span<const RawJoint> joints,
                                                 const SourcePose& pose) {
  std::vector<SourceTransform> resolved = pose.joints;
  std::vector<glm::dvec3> inherited(joints.size(), glm::dvec3(1));
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const JointIndex parent = joints[joint].parent;
    if (parent != kNoJoint && joints[joint].inherit != Inherit::kNormal) {
      const glm::dvec3& above = resolved[parent].scale;
      inherited[joint] = joints[joint].inherit == Inherit::kPerAxis ? above : inherited[parent];
      resolved[joint].translation *= above;
      resolved[joint].scale *= inherited[joint];
    }
  }
  return resolved;
}

void find_model_matrices(std::span<const RawJoint> joints, const SourcePose& pose,
                         std::span<glm::dmat4x3> model) {
  const glm::dmat4x3 identity(1);
  const auto is_normal = [](const RawJoint& joint) { return joint.inherit == Inherit::kNormal; };
  const bool keeps_frames = !std::ranges::all_of(joints, is_normal);
  const auto resolved =
      keeps_frames ? resolve_inheritance(joints, pose) : std::vector<SourceTransform>();
  std::vector<glm::dmat4x3> frames(keeps_frames ? joints.size() : 0);
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const auto& [translation, rotation, scale] = (keeps_frames ? resolved : pose.joints)[joint];
    const JointIndex parent = joints[joint].parent;
    const std::span<const glm::dmat4x3> spaces =
        is_normal(joints[joint]) ? model : std::span(frames);
    const glm::dmat4x3& above = parent == kNoJoint ? identity : spaces[parent];
    const glm::dmat3 axes = glm::mat3_cast(rotation);
    glm::dmat4x3& matrix = model[joint];
    for (int row = 0; row < 3; ++row) {
      const glm::dvec3 left(above[0][row], above[1][row], above[2][row]);
      matrix[0][row] = glm::dot(left, axes[0]);
      matrix[1][row] = glm::dot(left, axes[1]);
      matrix[2][row] = glm::dot(left, axes[2]);
      matrix[3][row] = glm::dot(left, translation) + above[3][row];
    }
    if (keeps_frames) {
      frames[joint] = matrix;
    }
    for (int axis = 0; scale != glm::dvec3(1) && axis < 3; ++axis) {
      matrix[axis] *= scale[axis];
    }
  }
}

std::vector<glm::dmat4> model_matrices(std::span<const RawJoint> joints, const SourcePose& pose) {
  std::vector<glm::dmat4x3> affine(joints.size());
  find_model_matrices(joints, pose, affine);
  std::vector<glm::dmat4> model(joints.size());
  std::ranges::transform(affine, model.begin(),
                         [](const glm::dmat4x3& matrix) { return glm::dmat4(matrix); });
  return model;
}

std::vector<glm::dmat4> rest_matrices(std::span<const RawJoint> joints) {
  return model_matrices(joints, rest_pose({.joints = {joints.begin(), joints.end()}}));
}

std::vector<glm::dmat4> palette_of(const RawMesh& mesh, std::span<const glm::dmat4> model) {
  std::vector<glm::dmat4> palette(mesh.bones.size());
  std::ranges::transform(mesh.bones, palette.begin(), [&](const RawBone& bone) {
    return model[bone.joint] * to_glm(bone.offset);
  });
  return palette;
}

}  // namespace osteon
