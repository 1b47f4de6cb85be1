#include "osteon/edit.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "offline/raw/names.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/bind_pose.hpp"
#include "offline/rig/humanoid/t_pose.hpp"
#include "offline/rig/joint_name.hpp"
#include "offline/rig/symmetry.hpp"

namespace osteon {
namespace {

/// Applies `matrix` to each key's departure from `from`, and adds `to`.
void map_vectors(const glm::dmat3& matrix, const Vec3& from, const Vec3& to,
                 RawTrack<Vec3>& track) {
  const glm::dvec3 shift = to_glm(to) - matrix * to_glm(from);
  map_keys([&](const glm::dvec3& v) { return matrix * v + shift; }, track);
}

void map_rotations(const glm::dquat& before, const glm::dquat& after, RawTrack<Quat>& track) {
  map_keys([&](const glm::dquat& q) { return before * q * after; }, track);
}

glm::dvec3 signs(const Vec3& v) { return {v.x < 0 ? -1 : 1, v.y < 0 ? -1 : 1, v.z < 0 ? -1 : 1}; }

/// The axes, in model space and up to a common sign, about which each joint turns at rest.
std::vector<glm::dquat> turning_axes(std::span<const RawJoint> joints) {
  std::vector<glm::dquat> axes;
  std::vector<glm::dvec3> inherited(joints.size(), glm::dvec3(1));
  axes.reserve(joints.size());
  for (const RawJoint& joint : joints) {
    glm::dquat above(1, 0, 0, 0);
    if (joint.parent != kNoJoint) {
      above = axes[joint.parent];
      const glm::dvec3 flips = inherited[joint.parent] * signs(joints[joint.parent].rest.scale);
      if (joint.inherit == Inherit::kNormal) {
        above *= rotation_of({flips.x, 0, 0, 0, flips.y, 0, 0, 0, flips.z});
      } else {
        inherited[axes.size()] =
            joint.inherit == Inherit::kPerAxis ? flips : inherited[joint.parent];
      }
    }
    axes.push_back(above * glm::normalize(to_glm(joint.rest.rotation)));
  }
  return axes;
}

/// Hands each axis's stretch to the axis nearest to where `carry` takes it.
glm::dmat3 scale_matrix(const glm::dmat3& carry, const Vec3& from, const Vec3& to) {
  std::array<int, 3> order = {0, 1, 2};
  glm::dmat3 best(0);
  double most = 0;
  do {
    glm::dmat3 matrix(0);
    double fit = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double before = to_glm(from)[axis];
      const double after = to_glm(to)[order[axis]];
      matrix[axis][order[axis]] = before * after == 0 ? 1 : after / before;
      fit += std::abs(carry[axis][order[axis]]);
    }
    if (fit > most) {
      most = fit;
      best = matrix;
    }
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

void mirror_joints(std::span<const RawJoint> joints, const Symmetry& symmetry, RawClip& clip) {
  const std::vector<glm::dmat4> model = rest_matrices(joints);
  const std::vector<glm::dquat> axes = turning_axes(joints);
  const glm::dmat3 reflection = symmetry.plane.reflection();
  const auto space_of = [&](const RawJoint& joint) {
    if (joint.parent == kNoJoint) {
      return glm::dmat3(1);
    }
    const glm::dmat3 space(model[joint.parent]);
    return glm::determinant(space) != 0 ? space : glm::mat3_cast(axes[joint.parent]);
  };
  for (RawJointTracks& tracks : clip.joints) {
    const JointIndex twin = symmetry.twins[tracks.joint];
    if (twin == kNoJoint) {
      continue;
    }
    const Transform& from = joints[tracks.joint].rest;
    const Transform& to = joints[twin].rest;
    const glm::dquat carry =
        glm::conjugate(axes[twin]) * rotation_of(reflection) * axes[tracks.joint];
    map_rotations(glm::normalize(to_glm(to.rotation) * carry * glm::inverse(to_glm(from.rotation))),
                  glm::conjugate(carry), tracks.rotation);
    map_vectors(glm::inverse(space_of(joints[twin])) * reflection * space_of(joints[tracks.joint]),
                from.translation, to.translation, tracks.translation);
    map_vectors(scale_matrix(glm::mat3_cast(carry), from.scale, to.scale), from.scale, to.scale,
                tracks.scale);
    tracks.joint = twin;
  }
  std::ranges::sort(clip.joints, {}, &RawJointTracks::joint);
}

void mirror_root_motion(const Plane& plane, float duration_seconds, RawRootMotion& motion) {
  const glm::dquat half_turn = rotation_of(plane.reflection());
  map_vectors(plane.reflection(), {}, {}, motion.translation);
  map_rotations(half_turn, glm::conjugate(half_turn), motion.rotation);
  if (plane.offset == 0 || motion.rotation.times.empty()) {
    return;
  }
  // The origin has its image elsewhere, and turns are about that.
  const RigidTransform image{plane.reflect(glm::dvec3(0))};
  const Path path = [&](double time, Side side) {
    return image * evaluate(motion, time, side) * image.inverse();
  };
  std::vector<float> corners;
  add_key_times(motion, corners);
  store_keys(fit_keys(path, corners, duration_seconds, kFaithful), motion);
}

/// For each name, that of the other side, or else itself. Where several meshes repeat a pair of
/// names, they pair up in order.
std::vector<std::size_t> twins_in_order(std::span<const std::string_view> names) {
  std::map<std::string_view, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < names.size(); ++index) {
    groups[names[index]].push_back(index);
  }
  std::vector<std::string_view> distinct(groups.size());
  std::ranges::transform(groups, distinct.begin(), [](const auto& group) { return group.first; });
  const std::vector<std::size_t> other_sides = twins_by_name(distinct);
  std::vector<std::size_t> twins(names.size());
  for (std::size_t name = 0; name < distinct.size(); ++name) {
    const std::vector<std::size_t>& own = groups[distinct[name]];
    const std::vector<std::size_t>& other = groups[distinct[other_sides[name]]];
    for (std::size_t nth = 0; nth < own.size(); ++nth) {
      twins[own[nth]] = nth < other.size() ? other[nth] : own[nth];
    }
  }
  return twins;
}

void mirror_channels(const RawCharacter& rig, RawClip& clip) {
  const std::vector<std::size_t> channels = twins_in_order(names_of(rig.channels));
  for (RawChannelTrack& track : clip.channels) {
    track.channel = static_cast<ChannelIndex>(channels[track.channel]);
  }
  std::ranges::sort(clip.channels, {}, &RawChannelTrack::channel);
  const std::vector<std::size_t> nodes = twins_in_order(names_of(rig.joints));
  for (RawVisibilityTrack& track : clip.visibility) {
    track.joint = static_cast<JointIndex>(nodes[track.joint]);
  }
}

/// Keys the rest pose wherever `clip` leaves a joint there.
void key_rest_pose(std::span<const RawJoint> joints, RawClip& clip) {
  std::vector<RawJointTracks> all(joints.size());
  for (RawJointTracks& tracks : clip.joints) {
    all[tracks.joint] = std::move(tracks);
  }
  for (std::size_t joint = 0; joint < all.size(); ++joint) {
    all[joint].joint = static_cast<JointIndex>(joint);
    if (all[joint].translation.times.empty()) {
      all[joint].translation = {.times = {0}, .values = {joints[joint].rest.translation}};
    }
    if (all[joint].rotation.times.empty()) {
      all[joint].rotation = {.times = {0}, .values = {joints[joint].rest.rotation}};
    }
  }
  clip.joints = std::move(all);
}

/// A weapon's marker rests on one hand, and carries a marker for each. Such a joint is its own
/// twin, so it must cross the plane. This moves each onto the plane, and leaves its children where
/// they are. Returns whether there was any.
bool centre_carriers(const Symmetry& symmetry, std::vector<RawJoint>& joints) {
  const std::vector<glm::dmat4> model = rest_matrices(joints);
  const auto to_plane = [&](JointIndex joint) {
    const glm::dvec3 place = model[joint][3];
    return (symmetry.plane.reflect(place) - place) / 2.0;
  };
  std::vector<glm::dvec3> moves(joints.size(), glm::dvec3(0));
  bool any = false;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const JointIndex parent = joints[joint].parent;
    const JointIndex twin = symmetry.twins[joint];
    if (twin >= joint || parent == kNoJoint || symmetry.twins[parent] != parent) {
      continue;
    }
    const double span = glm::distance(model[joint][3], model[twin][3]);
    const double miss =
        glm::distance(symmetry.plane.reflect(model[joint][3]), glm::dvec3(model[twin][3]));
    if (miss < span / 10 && glm::length(to_plane(parent)) > span / 4) {
      moves[parent] = to_plane(parent);
      any = true;
    }
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const JointIndex parent = joints[joint].parent;
    const glm::dvec3 move = moves[joint] - (parent == kNoJoint ? glm::dvec3(0) : moves[parent]);
    const glm::dmat3 space = parent == kNoJoint ? glm::dmat3(1) : glm::dmat3(model[parent]);
    if (move != glm::dvec3(0) && glm::determinant(space) != 0) {
      Vec3& translation = joints[joint].rest.translation;
      translation = from_glm(to_glm(translation) + glm::inverse(space) * move);
    }
  }
  return any;
}

/// The bind pose, or for a humanoid with no mesh a T-pose.
std::vector<RawJoint> upright_joints(const RawCharacter& rig) {
  if (!rig.meshes.empty()) {
    return joints_in_bind_pose(rig);
  }
  try {
    return joints_in_t_pose(rig);
  } catch (const Error&) {
    return rig.joints;
  }
}

}  // namespace

RawClip mirror_clip(const RawCharacter& rig, const RawClip& clip,
                    const WarningHandler& on_warning) {
  const auto is_lacking = [&](auto& own) { return own.joint >= rig.joints.size(); };
  if (std::ranges::any_of(clip.joints, is_lacking) ||
      std::ranges::any_of(clip.visibility, is_lacking) ||
      std::ranges::any_of(clip.channels,
                          [&](auto& own) { return own.channel >= rig.channels.size(); })) {
    throw Error("clip '" + clip.name + "' moves a joint or channel that the rig lacks");
  }
  RawClip mirrored = clip;
  // It is a clip's departures from the neutral pose that are mirrored.
  std::vector<RawJoint> neutral = rig.joints;
  Symmetry symmetry = find_symmetry(neutral);
  if (symmetry.misfit > 0.1) {
    std::vector<RawJoint> other = upright_joints(rig);
    if (Symmetry better = find_symmetry(other); better.misfit < 0.7 * symmetry.misfit) {
      neutral.swap(other);
      symmetry = std::move(better);
      key_rest_pose(rig.joints, mirrored);
    }
  }
  if (!symmetry.lopsided.empty() && on_warning) {
    on_warning("clip '" + clip.name + "' is not mirrored exactly: the rig's sides differ at " +
               quoted_list(symmetry.lopsided));
  }
  if (centre_carriers(symmetry, neutral)) {
    key_rest_pose(rig.joints, mirrored);
  }
  mirror_joints(neutral, symmetry, mirrored);
  mirror_root_motion(symmetry.plane, clip.duration_seconds, mirrored.root_motion);
  mirror_channels(rig, mirrored);
  for (RawEvent& event : mirrored.events) {
    swap_sides(event.name);
    swap_sides(event.payload);
  }
  for (FootMarker& marker : mirrored.foot_markers) {
    marker.foot = marker.foot == Foot::kLeft ? Foot::kRight : Foot::kLeft;
  }
  return mirrored;
}

}  // namespace osteon
