#include "offline/rig/bind_pose.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace osteon {
namespace {

bool is_invertible(const glm::dmat4& matrix) { return std::isnormal(glm::determinant(matrix)); }

bool keeps_axes(const glm::dquat& rotation) {
  const glm::dmat3 axes = glm::mat3_cast(rotation);
  const auto is_axis = [](const glm::dvec3& v) { return glm::dot(v * v, v * v) > 0.999; };
  return is_axis(axes[0]) && is_axis(axes[1]);
}

std::vector<RawBone> bones_with_weight(const RawMesh& mesh) {
  std::vector<bool> has_weight(mesh.bones.size());
  for (const Influence& influence : mesh.influences) {
    has_weight[influence.bone] = has_weight[influence.bone] || influence.weight > 0;
  }
  std::vector<RawBone> bones;
  for (std::size_t bone = 0; bone < mesh.bones.size(); ++bone) {
    if (has_weight[bone] && is_invertible(to_glm(mesh.bones[bone].offset))) {
      bones.push_back(mesh.bones[bone]);
    }
  }
  return bones;
}

/// The bind matrices of all meshes, in the space of one; shared joints tie the others to it. Some
/// exporters write any matrix for a bone without weight, so those bones have none.
struct Skins {
  Skins(const RawCharacter& character, const RawMesh& first)
      : joints(character.joints.size(), glm::dmat4(0)) {
    add(first, true);
    std::vector<std::reference_wrapper<const RawMesh>> left(character.meshes.begin(),
                                                            character.meshes.end());
    while (std::erase_if(left, [&](const RawMesh& mesh) {
             return &mesh == &first || add(mesh, false);
           }) > 0) {
    }
  }

  /// Fails if nothing ties the mesh in yet.
  bool add(const RawMesh& mesh, bool is_first) {
    const std::vector<RawBone> bones = bones_with_weight(mesh);
    const auto shared =
        std::ranges::find_if(bones, [&](const RawBone& bone) { return has(bone.joint); });
    if (shared == bones.end() && !is_first) {
      return false;
    }
    const glm::dmat4 to_first =
        is_first ? glm::dmat4(1) : joints[shared->joint] * to_glm(shared->offset);
    for (const RawBone& bone : bones) {
      if (!has(bone.joint)) {
        joints[bone.joint] = to_first * glm::inverse(to_glm(bone.offset));
      }
    }
    for (const Vec3& position : mesh.positions) {
      vertices.push_back(transform_point(to_first, to_glm(position)));
    }
    return true;
  }

  [[nodiscard]] bool has(JointIndex joint) const { return joints[joint] != glm::dmat4(0); }

  std::vector<glm::dmat4> joints;
  std::vector<glm::dvec3> vertices;
};

/// Lays each axis of `matrix` along the nearest of the model's.
glm::dmat4 squared_up(glm::dmat3 matrix) {
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] = nearest_axis(matrix[axis]) * glm::length(matrix[axis]);
  }
  return matrix;
}

/// For each joint, the bound one that it moves with: the nearest above it, or else in space.
std::vector<JointIndex> find_leaders(const PosableRig& rig, std::span<const JointIndex> bound) {
  std::vector<JointIndex> leaders(rig.size(), kNoJoint);
  for (const JointIndex joint : bound) {
    leaders[joint] = joint;
  }
  for (JointIndex joint = 0; joint < rig.size(); ++joint) {
    if (leaders[joint] == kNoJoint && rig.parent(joint) != kNoJoint) {
      leaders[joint] = leaders[rig.parent(joint)];
    }
  }
  for (JointIndex joint = 0; joint < rig.size(); ++joint) {
    if (leaders[joint] == kNoJoint) {
      // Of several joints in one place, its own child is the likeliest.
      leaders[joint] = std::ranges::min(bound, {}, [&](JointIndex other) {
        return distance(rig.rest, joint, other) + (rig.parent(other) == joint ? 0 : 1e-4);
      });
    }
  }
  return leaders;
}

}  // namespace

std::optional<BindPose> find_bind_pose(const PosableRig& rig, std::span<const JointIndex> needed) {
  const std::vector<glm::dmat4> model = model_matrices(rig.character.joints, rig.rest_locals);
  const auto first_mesh = std::ranges::find_if(rig.character.meshes, [&](const RawMesh& mesh) {
    return std::ranges::count(bones_with_weight(mesh), needed[0], &RawBone::joint) > 0;
  });
  if (first_mesh == rig.character.meshes.end()) {
    return std::nullopt;
  }
  Skins skins(rig.character, *first_mesh);
  const auto is_bound = [&](JointIndex joint) {
    return skins.has(joint) && is_invertible(model[joint]);
  };
  if (!std::ranges::all_of(needed, is_bound)) {
    return std::nullopt;
  }
  const auto rest_to_mesh = [&](JointIndex joint) {
    return skins.joints[joint] * glm::inverse(model[joint]);
  };
  const double unit = 1 / std::cbrt(glm::determinant(rest_to_mesh(needed[0])));
  const glm::dquat first = rotation_of(rest_to_mesh(needed[0]));
  if (keeps_axes(first) && std::ranges::all_of(needed, [&](JointIndex joint) {
        return std::abs(glm::dot(rotation_of(rest_to_mesh(joint)), first)) > 1 - 1e-4;
      })) {
    return std::nullopt;
  }
  BindPose pose{ModelPose(rig.size()), std::move(skins.vertices)};
  for (glm::dvec3& vertex : pose.skin) {
    vertex *= unit;
  }
  std::vector<JointIndex> bound(rig.size());
  std::iota(bound.begin(), bound.end(), JointIndex{0});
  std::erase_if(bound, std::not_fn(is_bound));
  const std::vector<JointIndex> leaders = find_leaders(rig, bound);
  for (JointIndex joint = 0; joint < rig.size(); ++joint) {
    const glm::dmat4 move = rest_to_mesh(leaders[joint]);
    pose.joints[joint] = {transform_point(move, rig.rest[joint].translation) * unit,
                          rotation_of(move) * rig.rest[joint].rotation};
  }
  return pose;
}

std::vector<RawJoint> joints_in_bind_pose(const RawCharacter& rig) {
  const RawMesh& body =
      *std::ranges::max_element(rig.meshes, {}, [](auto& mesh) { return mesh.bones.size(); });
  Skins skins(rig, body);
  // A bone without weight is taken at its word, since the caller judges the result.
  for (const RawBone& bone : body.bones) {
    if (!skins.has(bone.joint)) {
      skins.joints[bone.joint] = glm::inverse(to_glm(bone.offset));
    }
  }
  std::vector<RawJoint> joints = rig.joints;
  std::vector<glm::dmat4> model = rest_matrices(joints);
  const RawBone top = std::ranges::min(body.bones, {}, &RawBone::joint);
  const glm::dmat4 mesh_to_model = squared_up(model[top.joint] * to_glm(top.offset));
  for (JointIndex index = 0; index < static_cast<JointIndex>(joints.size()); ++index) {
    RawJoint& joint = joints[index];
    const glm::dmat4 above = joint.parent == kNoJoint ? glm::dmat4(1) : model[joint.parent];
    const glm::dmat4 local = glm::inverse(above) * mesh_to_model * skins.joints[index];
    const glm::dmat3 axes = unit_axes(
        local * glm::inverse(SourceTransform{.scale = to_glm(joint.rest.scale)}.matrix()));
    if (skins.has(index) && glm::determinant(axes) > 0.9) {  // Not so if it is flat or sheared.
      joint.rest.translation = from_glm(glm::dvec3(local[3]));
      joint.rest.rotation = from_glm(rotation_of(axes));
      model = rest_matrices(joints);
    }
  }
  return joints;
}

}  // namespace osteon
