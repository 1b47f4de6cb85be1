// From one character's pose to its model matrices.
#pragma once

#include <cstddef>
#include <span>

#include "osteon/skeleton.hpp"
#include "runtime/kernels/affine.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// The matrices of a block of joints, as transposing leaves them.
class BlockMatrices {
 public:
  static constexpr std::size_t kRowStride = 4 * layout::kRowFloats;

  HWY_INLINE void set(std::size_t first_lane, LaneMatrices matrices) {
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < 3; ++row) {
      Vector(&columns)[4] = matrices.rows[row];
      transpose(columns[0], columns[1], columns[2], columns[3]);
      HWY_UNROLL(8)
      for (std::size_t lane = 0; lane < 4; ++lane) {
        store(columns[lane], values_ + row * kRowStride + lane * layout::kRowFloats + first_lane);
      }
    }
  }

  HWY_INLINE const float* first_row(std::size_t lane) const {
    return values_ + lane % 4 * layout::kRowFloats + lane / 4 * 4;
  }

 private:
  alignas(64) float values_[3 * kRowStride];
};

inline constexpr Mat3x4 kIdentity;

/// The matrices from joint `top` to the last of `parents`, for joints that inherit normally.
HWY_INLINE void inherit_normally(std::span<const JointIndex> parents, std::size_t top,
                                 const float* pose, Mat3x4* model) {
  using layout::kRowFloats;
  // Local matrices are made a block ahead, which fills the time that joints wait for parents.
  BlockMatrices blocks[2];
  const auto prepare = [&](std::size_t block) HWY_ATTR {
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      blocks[block % 2].set(lane, local_matrices(pose + block * layout::kBlockFloats + lane));
    }
  };
  prepare(top / kRowFloats);
  RowMatrix latest = load_matrix(top == 0 ? kIdentity : model[top - 1]);
  for (std::size_t first = top - top % kRowFloats; first < parents.size(); first += kRowFloats) {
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
      if (joint < top) {
        continue;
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

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
