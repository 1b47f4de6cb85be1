// A Crowd poses and skins many instances of one Asset in one call, several at a time and on the
// game's threads. Each frame, the game gives every member a list of pose operations, and gets back
// palettes or vertices in its own buffers. A member that is culled or not yet due is not written,
// so those buffers must last from frame to frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "osteon/asset.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/executor.hpp"
#include "osteon/export.hpp"
#include "osteon/memory.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/skinning.hpp"

namespace osteon {

/// What one character does this frame.
struct CrowdMember {
  /// A pose that these store must be used by no other member in the same update.
  std::span<const PoseOp> ops{};
  /// 0 moves every joint, and `n` uses `CrowdOptions::detail_levels[n - 1]`.
  std::uint8_t detail_level = 0;
  /// Above 1, the character is updated once in that many calls. Neighbours take turns.
  std::uint8_t update_period = 1;
  /// Costs nothing and writes nothing. The first call in which it is not culled updates it.
  bool culled = false;
  /// Has `CrowdOutput::hook` called for it.
  bool hooked = false;
  /// Of each group of levels of detail in `CrowdOutput::meshes`, skins only this one.
  std::optional<std::uint8_t> mesh_level{};
};

/// Fewer joints, for a distant character. Hooked characters, and skeletons with an inherit mode
/// other than kNormal, always move every joint.
struct DetailLevel {
  /// These joints, which are not roots, and all below them stay at rest relative to their parents.
  std::span<const JointIndex> frozen_joints{};
};

struct CrowdOptions {
  static constexpr std::size_t kMaxDetailLevels = 7;

  /// The most members that an update will have. Each costs one byte.
  std::size_t capacity = 0;
  Executor executor{};
  /// Copied by `Crowd::create`.
  std::span<const DetailLevel> detail_levels{};
  Simd simd = Simd::kBest;
  /// For `CrowdOutput::meshes`. By default each mesh has its own: see `Asset::skin_method`.
  std::optional<SkinMethod> method{};
};

/// One of the asset's meshes, skinned for every member into one buffer.
struct CrowdMesh {
  std::uint32_t mesh_index = 0;
  SkinOutput vertices{};
  /// Member `i` starts at vertex `i * vertices_per_member`. 0 means the mesh's vertex count.
  std::size_t vertices_per_member = 0;
  /// For an outfit: one a member, and not 0 for those who wear it. Empty means all.
  std::span<const std::uint8_t> wearers{};
};

/// Where an update writes, member after member. What belongs to a member that is not updated is
/// left as it was, so pass the same memory each time if any `update_period` is above 1.
struct CrowdOutput {
  /// `asset.bone_count()` matrices a member.
  std::span<Mat3x4> palettes{};
  /// Optional: one matrix for each joint of each member.
  std::span<Mat3x4> model_matrices{};
  /// Optional: one float for each channel of each member.
  std::span<float> channels{};
  std::span<const CrowdMesh> meshes{};

  /// Edits a hooked member before its palette is built from `model`, for IK. Runs on any of the
  /// executor's threads, and the views last only for the call. A change to a joint of `pose` counts
  /// once the hook has brought `model` up to date; a change to a channel counts at once.
  void (*hook)(void* context, std::size_t member, const PoseView& pose,
               std::span<Mat3x4> model) = nullptr;
  void* hook_context = nullptr;
};

/// The working memory for updating a crowd. The asset's bytes must outlive it.
class OSTEON_API Crowd {
 public:
  /// Allocates once. Fails with kOutOfMemory, kUnsupported or kInvalidArgument.
  static Result<Crowd> create(const Asset& asset, const CrowdOptions& options,
                              const Allocator& allocator = {}) noexcept;

  /// Updates the members that are due. A member's result depends on no other member, and has the
  /// same bits at any thread count. One update may run at a time.
  ///
  /// Fails, writing nothing, with kBufferTooSmall or kInvalidArgument if `output` or the capacity
  /// does not fit. A member whose own request is wrong is left as it was; the others are updated,
  /// and the first such failure is returned.
  Status update(std::span<const CrowdMember> members, const CrowdOutput& output) noexcept;

 private:
  explicit Crowd(Buffer memory) noexcept;

  Buffer memory_;
};

}  // namespace osteon
