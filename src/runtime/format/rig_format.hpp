// The SKEL, SKIN and SKMT sections.
#pragma once

#include <cstdint>

#include "osteon/math.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

struct Skeleton {
  std::uint64_t id;
  std::uint32_t inherits_normally;  ///< 1 if every joint's mode is Inherit::kNormal.
  std::uint32_t reserved;
  Array<JointIndex> parents;
  Array<Inherit> inherit_modes;
  Array<Transform> rest_transforms;
  Array<float> rest_channels;
  Names joint_names;
  Names channel_names;
};

struct Skin {
  Array<JointIndex> joints;
  Array<Mat3x4> offsets;
};

struct SkinMethods {
  Array<SkinMethod> methods;  ///< One for each mesh.
};

Status check(const SkinMethods& section, const Bounds& bounds, std::uint32_t mesh_count) noexcept;
Status check(const Skeleton& skeleton, const Bounds& bounds) noexcept;
Status check(const Skin& skin, const Bounds& bounds, std::uint32_t joint_count) noexcept;

}  // namespace osteon::format
