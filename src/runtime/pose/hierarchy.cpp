// Model matrices and the palette.
#include <algorithm>

#include "osteon/pose.hpp"
#include "osteon/skinning.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/kernels.hpp"

namespace osteon {

Status local_to_model(const Skeleton& skeleton, const ConstPoseView& pose, std::span<Mat3x4> model,
                      Simd simd) noexcept {
  const format::Skeleton& data = Access::data(skeleton);
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (!Access::matches(pose, data.id, data.parents.count, data.rest_channels.count)) {
    return {Code::kSkeletonMismatch, "the pose belongs to another skeleton"};
  }
  if (model.size() < data.parents.count) {
    return {Code::kBufferTooSmall, "there are fewer model matrices than joints"};
  }
  kernels->local_to_model(data, Access::values(pose), model.data());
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
