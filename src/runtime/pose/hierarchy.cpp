// Model matrices and the palette.
#include <algorithm>

#include "osteon/pose.hpp"
#include "osteon/skinning.hpp"
#include "runtime/core/access.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {

Status local_to_model(const Skeleton& skeleton, const ConstPoseView& pose, std::span<Mat3x4> model,
                      Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (const Status status = check_posed(skeleton, pose, model); !status.ok()) {
    return status;
  }
  kernels->local_to_model(Access::data(skeleton), Access::values(pose), model.data());
  return {};
}

Status build_palette(const Skin& skin, std::span<const Mat3x4> model, std::span<Mat3x4> palette,
                     Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (std::min(skin.offsets.size(), palette.size()) < skin.joints.size()) {
    return {Code::kBufferTooSmall, "there are fewer offsets or palette entries than bones"};
  }
  if (!kernels->build_palette(skin, model, palette.data())) {
    return {Code::kBufferTooSmall, "a bone follows a joint that has no model matrix"};
  }
  return {};
}

}  // namespace osteon
