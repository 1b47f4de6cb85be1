// A Character is the short way from a clip to vertices. It owns the pose, model matrices and
// palette of one instance of an Asset, and calls the free functions of the other headers in the
// right order. It does not watch for edits: after changing the pose, call `update_matrices`, and
// after IK or springs, call `update_palette`. For many instances, a Crowd is faster.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "osteon/asset.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/export.hpp"
#include "osteon/ik.hpp"
#include "osteon/memory.hpp"
#include "osteon/pose.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/skinning.hpp"

namespace osteon {

struct CharacterOptions {
  /// For `skin` and `bounds`. By default each mesh has its own: see `Asset::skin_method`.
  std::optional<SkinMethod> method{};
  Simd simd = Simd::kBest;  ///< The kernels for all its work.
};

/// One posed instance of an Asset: its pose, model matrices and palette, in one allocation.
/// A convenience over the free functions. The asset's bytes must outlive it.
class OSTEON_API Character {
 public:
  /// Starts in the rest pose, matrices included. Fails with kOutOfMemory, or with kUnsupported
  /// if this processor lacks `options.simd`.
  static Result<Character> create(const Asset& asset, const CharacterOptions& options = {},
                                  const Allocator& allocator = {}) noexcept;

  /// Samples `clip` and updates the matrices. Fails as `osteon::evaluate` does.
  Status sample(const Clip& clip, float time_seconds) noexcept;

  /// Runs `ops` and updates the matrices. Fails as `osteon::evaluate` does.
  Status evaluate(std::span<const PoseOp> ops) noexcept;

  /// The pose, to read or edit. After an edit, call `update_matrices`.
  [[nodiscard]] PoseView pose() noexcept { return pose_; }
  [[nodiscard]] ConstPoseView pose() const noexcept { return pose_; }
  void update_matrices() noexcept;

  /// The pose and model matrices, for IK and springs. After the last of them, call
  /// `update_palette`.
  [[nodiscard]] PosedSkeleton posed() noexcept { return {asset_.skeleton(), pose_, model_, simd_}; }
  void update_palette() noexcept;

  /// Joint-to-model for each joint, and what `build_palette` makes of that for each bone.
  [[nodiscard]] std::span<const Mat3x4> model_matrices() const noexcept { return model_; }
  [[nodiscard]] std::span<const Mat3x4> palette() const noexcept { return palette_; }

  /// Skins one of the asset's meshes in the current pose. Fails as `osteon::skin` does, or with
  /// kInvalidArgument if there is no such mesh.
  Status skin(std::uint32_t mesh_index, const SkinOutput& output) const noexcept;

  /// Whether to draw a mesh after the last `sample` or `evaluate`. See `osteon::is_visible`.
  [[nodiscard]] bool is_visible(std::uint32_t mesh_index,
                                std::uint32_t detail_level = 0) const noexcept;

  /// A model-space box around all the posed meshes, or around the joints if there is no mesh.
  [[nodiscard]] Box bounds() const noexcept;

 private:
  explicit Character(const Asset& asset) noexcept : asset_(asset) {}

  Asset asset_;
  Buffer memory_;
  PoseView pose_;
  std::span<Mat3x4> model_, palette_;
  std::span<std::byte> scratch_;
  std::optional<SkinMethod> method_;
  std::span<DualQuaternionBone> dual_bones_;
  std::span<bool> shown_;
  bool is_keyed_ = false;  // Whether a clip has a say in `shown_`.
  Simd simd_ = Simd::kBest;
};

}  // namespace osteon
