// One character's model matrices and palette.
#include <algorithm>

#include "osteon/skinning.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/affine.hpp"
#include "runtime/kernels/entry_points.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kRowFloats;

/// The matrices of a block of joints, as transposing leaves them.
class BlockMatrices {
 public:
  static constexpr std::size_t kRowStride = 4 * kRowFloats;

  HWY_INLINE void set(std::size_t first_lane, LaneMatrices matrices) {
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < 3; ++row) {
      Vector(&columns)[4] = matrices.rows[row];
      transpose(columns[0], columns[1], columns[2], columns[3]);
      HWY_UNROLL(8)
      for (std::size_t lane = 0; lane < 4; ++lane) {
        store(columns[lane], values_ + row * kRowStride + lane * kRowFloats + first_lane);
      }
    }
  }

  HWY_INLINE const float* first_row(std::size_t lane) const {
    return values_ + lane % 4 * kRowFloats + lane / 4 * 4;
  }

 private:
  alignas(64) float values_[3 * kRowStride];
};

constexpr Mat3x4 kIdentity;

void inherit_normally(std::span<const JointIndex> parents, const float* pose, Mat3x4* model) {
  // Local matrices are made a block ahead, which fills the time that joints wait for parents.
  BlockMatrices blocks[2];
  const auto prepare = [&](std::size_t block) HWY_ATTR {
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      blocks[block % 2].set(lane, local_matrices(pose + block * layout::kBlockFloats + lane));
    }
  };
  prepare(0);
  RowMatrix latest = load_matrix(kIdentity);
  for (std::size_t first = 0; first < parents.size(); first += kRowFloats) {
    if (first + kRowFloats < parents.size()) {
      prepare(first / kRowFloats + 1);
    }
    const BlockMatrices& local = blocks[first / kRowFloats % 2];
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < kRowFloats; ++lane) {
      const std::size_t joint = first + lane;
      if (joint == parents.size()) {
        return;
      }
      // Most joints follow their parent, whose matrix is then still in registers.
      if (const JointIndex parent = parents[joint]; parent + std::size_t{1} != joint) {
        latest = load_matrix(parent == kNoJoint ? kIdentity : model[parent]);
      }
      latest = multiply(latest, local.first_row(lane), BlockMatrices::kRowStride);
      store_matrix(latest, model[joint]);
    }
  }
}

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
    inherit_normally(skeleton.parents.span(), pose, model);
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
