#include "offline/raw/source_pose.hpp"

#include <algorithm>
#include <cmath>

namespace osteon {
namespace {

template <class T>
T normalized(const T& value) {
  return value;
}

glm::dquat normalized(const glm::dquat& rotation) { return glm::normalize(rotation); }

template <class T>
T interpolate(const T& from, const T& to, double fraction) {
  return from + (to - from) * fraction;
}

glm::dquat interpolate(const glm::dquat& from, const glm::dquat& to, double fraction) {
  return slerp(glm::normalize(from), glm::normalize(to), fraction);
}

template <class T>
auto evaluate_track(const RawTrack<T>& track, double time, Side side) {
  const auto& times = track.times;
  const auto later = side == Side::kAfter ? std::upper_bound(times.begin(), times.end(), time)
                                          : std::lower_bound(times.begin(), times.end(), time);
  const auto next = static_cast<std::size_t>(later - times.begin());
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

std::vector<glm::dmat4> model_matrices(std::span<const RawJoint> joints, const SourcePose& pose) {
  const glm::dmat4 identity(1);
  const auto is_normal = [](const RawJoint& joint) { return joint.inherit == Inherit::kNormal; };
  const bool keeps_frames = !std::ranges::all_of(joints, is_normal);
  const auto resolved =
      keeps_frames ? resolve_inheritance(joints, pose) : std::vector<SourceTransform>();
  std::vector<glm::dmat4> frames;
  std::vector<glm::dmat4> model;
  frames.reserve(keeps_frames ? joints.size() : 0);
  model.reserve(joints.size());
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const auto& [translation, rotation, scale] = (keeps_frames ? resolved : pose.joints)[joint];
    const JointIndex parent = joints[joint].parent;
    const glm::dmat4& above =
        parent == kNoJoint ? identity : (is_normal(joints[joint]) ? model : frames)[parent];
    const auto carried = [&](const glm::dvec3& v) {
      return above[0] * v.x + above[1] * v.y + above[2] * v.z;
    };
    const glm::dmat3 axes = glm::mat3_cast(rotation);
    const glm::dmat4 frame(carried(axes[0]), carried(axes[1]), carried(axes[2]),
                           carried(translation) + above[3]);
    if (keeps_frames) {
      frames.push_back(frame);
    }
    model.emplace_back(frame[0] * scale.x, frame[1] * scale.y, frame[2] * scale.z, frame[3]);
  }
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
