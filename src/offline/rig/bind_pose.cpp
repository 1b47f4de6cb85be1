#include "offline/rig/bind_pose.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace osteon {
namespace {

bool is_invertible(const glm::dmat4& matrix) { return std::isnormal(glm::determinant(matrix)); }

/// Ignores scale, and takes a mirroring as one through the origin.
glm::dquat rotation_of(const glm::dmat4& matrix) {
  const glm::dmat3 axes(glm::normalize(glm::dvec3(matrix[0])),
                        glm::normalize(glm::dvec3(matrix[1])),
                        glm::normalize(glm::dvec3(matrix[2])));
  return glm::normalize(glm::quat_cast(axes * glm::sign(glm::determinant(axes))));
}

bool keeps_axes(const glm::dquat& rotation) {
  const glm::dmat3 axes = glm::mat3_cast(rotation);
  const auto is_axis = [](const glm::dvec3& v) { return glm::dot(v * v, v * v) > 0.999; };
  return is_axis(axes[0]) && is_axis(axes[1]);
}

/// Exporters write any matrix for a bone without weight, so only the others count.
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

/// The meshes' bind matrices in one space; a shared joint ties each mesh to the others.
struct Skins {
  std::vector<std::optional<glm::dmat4>> joints;
  std::vector<glm::dvec3> vertices{};

  /// Fails if nothing ties the mesh in yet. The first mesh must move the joint `first`.
  bool add(const RawMesh& mesh, JointIndex first) {
    const std::vector<RawBone> bones = bones_with_weight(mesh);
    const auto shared = std::ranges::find_if(bones, [&](const RawBone& bone) {
      return bone.joint == first || joints[bone.joint].has_value();
    });
    if (shared == bones.end()) {
      return false;
    }
    const glm::dmat4 to_common =
        joints[shared->joint] ? *joints[shared->joint] * to_glm(shared->offset) : glm::dmat4(1);
    for (const RawBone& bone : bones) {
      if (!joints[bone.joint]) {
        joints[bone.joint] = to_common * glm::inverse(to_glm(bone.offset));
      }
    }
    for (const Vec3& position : mesh.positions) {
      vertices.push_back(transform_point(to_common, to_glm(position)));
    }
    return true;
  }
};

Skins gather_skins(const RawCharacter& character, JointIndex first) {
  Skins skins{std::vector<std::optional<glm::dmat4>>(character.joints.size())};
  std::vector<const RawMesh*> left(character.meshes.size());
  std::ranges::transform(character.meshes, left.begin(), [](const RawMesh& mesh) { return &mesh; });
  while (std::erase_if(left, [&](const RawMesh* mesh) { return skins.add(*mesh, first); }) > 0) {
  }
  return skins;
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
  Skins skins = gather_skins(rig.character, needed[0]);
  const auto is_bound = [&](JointIndex joint) {
    return skins.joints[joint] && is_invertible(model[joint]);
  };
  if (!std::ranges::all_of(needed, is_bound)) {
    return std::nullopt;
  }
  const auto rest_to_mesh = [&](JointIndex joint) {
    return *skins.joints[joint] * glm::inverse(model[joint]);
  };
  const double unit = 1 / std::cbrt(glm::determinant(rest_to_mesh(needed[0])));
  const glm::dquat first = rotation_of(rest_to_mesh(needed[0]));
  if (keeps_axes(first) && std::ranges::all_of(needed, [&](JointIndex joint) {
        return std::abs(glm::dot(rotation_of(rest_to_mesh(joint)), first)) > 1 - 1e-4;
      })) {
    return std::nullopt;
  }
  BindPose pose{Places(rig.size()), std::move(skins.vertices)};
  for (glm::dvec3& vertex : pose.skin) {
    vertex *= unit;
  }
  std::vector<JointIndex> bound(rig.size());
  std::iota(bound.begin(), bound.end(), JointIndex{0});
  std::erase_if(bound, std::not_fn(is_bound));
  const std::vector<JointIndex> leaders = find_leaders(rig, bound);
  for (JointIndex joint = 0; joint < rig.size(); ++joint) {
    const glm::dmat4 move = rest_to_mesh(leaders[joint]);
    pose.places[joint] = {transform_point(move, rig.rest[joint].translation) * unit,
                          rotation_of(move) * rig.rest[joint].rotation};
  }
  return pose;
}

}  // namespace osteon
