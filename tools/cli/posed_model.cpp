#include "cli/posed_model.hpp"

#include <algorithm>

#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

void check(Status status) {
  if (!status.ok()) {
    throw Error(status.message);
  }
}

Pose create_pose(const Skeleton& skeleton) {
  Result<Pose> pose = Pose::create(skeleton);
  check(pose.status());
  return std::move(pose).value();
}

}  // namespace

PosedModel::PosedModel(const Asset& asset, Simd simd, SkinMethod method)
    : asset_(asset),
      simd_(simd),
      method_(method),
      pose_(create_pose(asset.skeleton())),
      model_(asset.skeleton().joint_count()),
      palette_(asset.skin().joints.size()),
      dual_quaternions_(palette_.size()),
      meshes_(asset.mesh_count()) {
  for (std::uint32_t index = 0; index < meshes_.size(); ++index) {
    const Mesh mesh = asset.mesh(index);
    meshes_[index].positions.resize(mesh.vertex_count());
    meshes_[index].normals.resize(mesh.has_normals() ? mesh.vertex_count() : 0);
  }
}

void PosedModel::sample(const Clip& clip, float time_seconds) {
  check(osteon::sample(clip, time_seconds, pose_, simd_));
}

void PosedModel::update_matrices() {
  check(local_to_model(asset_.skeleton(), pose_, model_, simd_));
  check(build_palette(asset_.skin(), model_, palette_, simd_));
  if (method_ == SkinMethod::kDualQuaternion) {
    check(build_dual_quaternions(palette_, dual_quaternions_));
  }
}

void PosedModel::skin() {
  for (std::uint32_t index = 0; index < meshes_.size(); ++index) {
    const SkinOutput output{meshes_[index].positions, meshes_[index].normals};
    const Mesh mesh = asset_.mesh(index);
    check(method_ == SkinMethod::kLinear
              ? osteon::skin(mesh, palette_, pose_.channels(), output, simd_)
              : osteon::skin(mesh, dual_quaternions_, pose_.channels(), output, simd_));
  }
}

void PosedModel::skin(headless::Backend& backend) {
  const gpu::PoseFormat format{static_cast<std::uint32_t>(palette_.size()),
                               asset_.skeleton().channel_count(), method_};
  const gpu::InstancePose pose{palette_, pose_.channels()};
  for (std::uint32_t index = 0; index < meshes_.size(); ++index) {
    const auto vertices = backend.skin(asset_.mesh(index), format, {&pose, 1});
    auto& [positions, normals] = meshes_[index];
    std::ranges::transform(vertices, positions.begin(), &headless::SkinnedVertex::position);
    if (!normals.empty()) {
      std::ranges::transform(vertices, normals.begin(), &headless::SkinnedVertex::normal);
    }
  }
}

}  // namespace osteon::cli
