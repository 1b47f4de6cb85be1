#pragma once

#include <cstdint>
#include <optional>

#include "osteon/asset.hpp"

namespace osteon {

/// Whether a mesh is skinned by dual quaternions. A `chosen` method wins over the mesh's own.
inline bool is_dual(const Asset& asset, std::uint32_t mesh,
                    std::optional<SkinMethod> chosen) noexcept {
  return (chosen ? *chosen : asset.skin_method(mesh)) == SkinMethod::kDualQuaternion;
}

/// How many dual quaternions skinning the asset's meshes needs: one a bone, or none.
inline std::uint32_t dual_bone_count(const Asset& asset,
                                     std::optional<SkinMethod> chosen) noexcept {
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    if (is_dual(asset, mesh, chosen)) {
      return asset.bone_count();
    }
  }
  return 0;
}

}  // namespace osteon
