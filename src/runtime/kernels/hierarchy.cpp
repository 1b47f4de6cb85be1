// One character's model matrices and palette.
#include <algorithm>

#include "osteon/skinning.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/model_matrices.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kRowFloats;

/// The joint's own scale, times what its inherit mode brings down along its axes.
Quad axis_scale(const format::Skeleton& skeleton, const float* pose, JointIndex joint) {
  Quad product = hn::Set(kQuads, 1);
  for (Inherit below = Inherit::kPerAxis; below != Inherit::kNormal && joint != kNoJoint;
       joint = skeleton.parents[joint]) {
    if (below == Inherit::kPerAxis) {
      const float* scale = pose + layout::joint_float(joint, layout::kScale);
      const float factors[4] = {scale[0], scale[kRowFloats], scale[2 * kRowFloats], 1};
      product = product * hn::LoadU(kQuads, factors);
    }
    below = skeleton.inherit_modes[joint];
  }
  return product;
}

void scale_columns(Quad scale, Mat3x4& matrix) {
  for (float* row : matrix.rows) {
    hn::StoreU(hn::LoadU(kQuads, row) * scale, kQuads, row);
  }
}

/// Children need their parent's matrix without its scale, so scales go in with a second pass.
void inherit_by_mode(const format::Skeleton& skeleton, const float* pose, Mat3x4* model) {
  const auto count = static_cast<JointIndex>(skeleton.parents.count);
  BlockMatrices rigid;
  for (JointIndex joint = 0; joint < count; ++joint) {
    const std::size_t lane = joint % kRowFloats;
    if (lane % kLanes == 0) {
      rigid.set(lane, rigid_matrices(pose + layout::joint_float(joint, 0)));
    }
    const JointIndex parent = skeleton.parents[joint];
    const Mat3x4& frame = parent == kNoJoint ? kIdentity : model[parent];
    Mat3x4 scaled = frame;
    scale_columns(axis_scale(skeleton, pose, parent), scaled);
    multiply(scaled, rigid.first_row(lane), BlockMatrices::kRowStride, model[joint]);
    if (skeleton.inherit_modes[joint] != Inherit::kNormal) {
      // The parent's scale moves the joint, but does not bend its axes.
      Mat3x4 unscaled;
      multiply(frame, rigid.first_row(lane), BlockMatrices::kRowStride, unscaled);
      for (std::size_t row = 0; row < 3; ++row) {
        std::copy_n(unscaled.rows[row], 3, model[joint].rows[row]);
      }
    }
  }
  for (JointIndex joint = 0; joint < count; ++joint) {
    scale_columns(axis_scale(skeleton, pose, joint), model[joint]);
  }
}

}  // namespace

void local_to_model(const format::Skeleton& skeleton, const float* pose, Mat3x4* model) noexcept {
  if (skeleton.inherits_normally != 0) {
    inherit_normally(skeleton.parents.span(), 0, pose, model);
  } else {
    inherit_by_mode(skeleton, pose, model);
  }
}

bool build_palette(const Skin& skin, std::span<const Mat3x4> model, Mat3x4* palette) noexcept {
  const Mat3x4* offset = skin.offsets.data();
  for (const JointIndex joint : skin.joints) {
    if (joint >= model.size()) {
      return false;
    }
    multiply(model[joint], offset++->rows[0], 4, *palette++);
  }
  return true;
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
