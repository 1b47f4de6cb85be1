// A pose holds each joint's transform relative to its parent, and a float for each channel.
// Sampling writes one, blending mixes them, and `local_to_model` turns one into the matrices that
// IK and skinning need. A Pose owns its memory, while a PoseView points to a Pose's or to the
// caller's and must not outlive it. The layout suits SIMD, so joints are read with `get` and
// written with `set`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/memory.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// Reads a pose: a parent-relative transform for each joint and a float for each channel.
/// A view, cheap to copy. The memory belongs to a Pose or to the caller; its layout is private.
class OSTEON_API ConstPoseView {
 public:
  /// A view of no pose, which matches no skeleton.
  ConstPoseView() noexcept = default;

  [[nodiscard]] std::uint32_t joint_count() const noexcept { return joint_count_; }
  /// The joint's transform, or the identity if there is no such joint.
  [[nodiscard]] Transform get(JointIndex joint) const noexcept;
  [[nodiscard]] std::span<const float> channels() const noexcept;

 private:
  friend class PoseView;
  friend struct Access;
  float* values_ = nullptr;
  std::uint64_t skeleton_id_ = 0;
  std::uint16_t joint_count_ = 0;
  std::uint16_t channel_count_ = 0;
};

/// Reads and writes a pose. Like a span, a const view still writes.
class OSTEON_API PoseView : public ConstPoseView {
 public:
  /// The memory that `create` needs for this skeleton.
  static std::size_t size_bytes(const Skeleton& skeleton) noexcept;

  /// Lays the rest pose out in `memory`, which must outlive the view. Fails with kBufferTooSmall,
  /// or with kInvalidArgument unless it is aligned to 16 bytes (64 is fastest).
  static Result<PoseView> create(const Skeleton& skeleton, std::span<std::byte> memory) noexcept;

  /// Sets a joint's transform, whose rotation must be unit length.
  void set(JointIndex joint, const Transform& transform) const noexcept;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same values, writable.
  [[nodiscard]] std::span<float> channels() const noexcept;

  /// Copies every joint and channel. Fails with kSkeletonMismatch.
  Status copy_from(const ConstPoseView& source) const noexcept;
};

/// A pose that owns its memory. Pass it wherever a view is asked for.
class OSTEON_API Pose : public PoseView {
 public:
  /// Allocates once and holds the rest pose. Fails with kOutOfMemory.
  static Result<Pose> create(const Skeleton& skeleton, const Allocator& allocator = {}) noexcept;

 private:
  Pose(const PoseView& view, Buffer memory) noexcept;
  Buffer memory_;
};

/// Writes each joint's joint-to-model matrix, root down. `model` needs one entry a joint.
/// Fails, leaving `model` untouched, with kSkeletonMismatch or kBufferTooSmall.
OSTEON_API Status local_to_model(const Skeleton& skeleton, const ConstPoseView& pose,
                                 std::span<Mat3x4> model, Simd simd = Simd::kBest) noexcept;

}  // namespace osteon
