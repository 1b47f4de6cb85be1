// Eight characters whose matrices are computed together, one in each lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/math.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

inline constexpr std::size_t kBatchSize = 8;

/// A matrix to write out: a moving joint's, times a constant.
struct Product {
  Mat3x4 offset;
  JointIndex joint = 0;
  /// The result is that of the product before it.
  bool repeats = false;
};

/// What a level of detail computes.
struct LevelPlan {
  std::span<bool> moves;  ///< For each joint. A moving joint's ancestors move too.
  std::span<Product> palette;
  std::span<Product> model;
};

struct Batch {
  Skeleton skeleton;
  Simd simd = Simd::kScalar;  ///< That of the Kernels.
  std::span<const JointIndex> parents;
  const LevelPlan* plan = nullptr;
  /// The characters' poses, `pose_floats` apart.
  const float* poses = nullptr;
  std::size_t pose_floats = 0;
  /// Room for `kBatchSize` matrices a joint, aligned to a cache line.
  float* scratch = nullptr;
  Mat3x4* palettes[kBatchSize] = {};
  Mat3x4* models[kBatchSize] = {};  ///< All null if model matrices are not wanted.
  /// The IK operations that end each character's list.
  std::span<const PoseOp> ik_ops[kBatchSize] = {};
  /// Runs those of one register's characters on their matrices in `scratch`. Each character gets
  /// the same bits whatever the others do. Null if there are none.
  void (*solve_ik)(const Batch& batch, std::size_t first_lane) noexcept = nullptr;
};

}  // namespace osteon
