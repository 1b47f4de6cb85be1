// What lies behind the opaque handles. Each lives at the start of its own `memory`.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "c/values.hpp"
#include "osteon/animator.hpp"
#include "osteon/asset.hpp"
#include "osteon/crowd.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/ik.hpp"
#include "runtime/core/arena.hpp"

struct osteon_asset {
  osteon::Buffer memory;
  osteon::Asset view;
};

struct osteon_pose {
  /// Empty, like the spans, in the pose that a crowd lends to its hook.
  osteon::Buffer memory{};
  osteon::Asset asset;
  osteon::PosedSkeleton posed;
  std::span<std::byte> scratch{};
  /// Skinning builds these when it first needs them after a change.
  std::span<osteon::Mat3x4> palette{};
  std::span<osteon::DualQuaternionBone> dual_quaternions{};
  std::span<bool> shown{};
  bool has_palette = false, has_dual_quaternions = false, is_keyed = false;

  [[nodiscard]] bool is_lent() const noexcept { return memory.bytes().empty(); }

  /// For every edit of a joint.
  const osteon::PosedSkeleton& edit() noexcept {
    has_palette = has_dual_quaternions = false;
    return posed;
  }
};

struct osteon_animator {
  osteon::Buffer memory;
  osteon::Animator core;
  std::uint64_t skeleton_id;

  /// Whether it has a pose to give to `skeleton`. Its ops cannot tell while they name no clip.
  [[nodiscard]] osteon_status check_pose(const osteon::Skeleton& skeleton) const noexcept {
    OSTEON_FAIL_IF(skeleton.id() != skeleton_id, OSTEON_SKELETON_MISMATCH,
                   "the animator was made for another skeleton");
    OSTEON_FAIL_IF(core.ops().empty(), OSTEON_UNSUPPORTED,
                   "the animator was made with OSTEON_ANIMATOR_NO_POSE");
    return osteon::c::kSuccess;
  }
};

struct osteon_crowd {
  osteon::Buffer memory;
  osteon::Asset asset;
  osteon::Crowd core;
  /// An update's arguments, converted.
  std::span<osteon::CrowdMember> members;
  std::span<osteon::PoseOp> samples;
  std::span<osteon::CrowdMesh> meshes;
};

namespace osteon::c {

inline constexpr osteon_status kLentPose = {OSTEON_UNSUPPORTED,
                                            "a crowd's hook can only read, set and solve its pose"};

/// One block, for a Handle and then the arrays that `lay_out` takes.
template <class Handle, class LayOut>
Result<Buffer> allocate_handle(const osteon_allocator* allocator, const LayOut& lay_out) noexcept {
  return allocate_arena(from_c(allocator), [&](Arena& arena) {
    arena.take<std::byte>(sizeof(Handle));
    lay_out(arena);
  });
}

/// Makes a Handle inside `memory`, which it then owns.
template <class Handle, class... Members>
Handle* make_handle(Buffer memory, Members&&... members) noexcept {
  void* storage = memory.bytes().data();
  return new (storage) Handle{std::move(memory), std::forward<Members>(members)...};
}

template <class Handle>
void destroy_handle(Handle* handle) noexcept {
  if (handle != nullptr) {
    const Buffer memory = std::move(handle->memory);
    handle->~Handle();
  }
}

}  // namespace osteon::c
