#pragma once

#include <vector>

#include "headless/backend.hpp"
#include "osteon/asset.hpp"
#include "osteon/dual_quaternion.hpp"

namespace osteon::cli {

struct PosedMesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Empty if the mesh has none.
};

/// One frame of an Asset, a stage at a time. Starts with the rest pose; only that allocates.
class PosedModel {
 public:
  PosedModel(const Asset& asset, Simd simd, SkinMethod method = SkinMethod::kLinear);

  void sample(const Clip& clip, float time_seconds);
  void update_matrices();
  void skin();
  /// The same on a GPU. It allocates.
  void skin(headless::Backend& backend);

  [[nodiscard]] const Asset& asset() const { return asset_; }
  [[nodiscard]] std::span<const Mat3x4> model_matrices() const { return model_; }
  /// One for each of the asset's meshes.
  [[nodiscard]] std::span<const PosedMesh> meshes() const { return meshes_; }

 private:
  Asset asset_;
  Simd simd_;
  SkinMethod method_;
  Pose pose_;
  std::vector<Mat3x4> model_;
  std::vector<Mat3x4> palette_;
  std::vector<DualQuaternionBone> dual_quaternions_;
  std::vector<PosedMesh> meshes_;
};

}  // namespace osteon::cli
