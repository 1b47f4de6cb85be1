// One thread's share of a crowd's update.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/crowd.hpp"
#include "runtime/crowd/batch.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/skin/methods.hpp"

namespace osteon {

/// One thread's memory, and the first member that failed on it.
struct alignas(Buffer::kAlignment) WorkerState {
  std::span<float> poses;  ///< `kBatchSize` of them.
  std::span<float> stack;
  std::span<Mat3x4> matrices;  ///< `kBatchSize` a joint.
  std::span<DualQuaternionBone> dual_bones;
  /// The members of its share that no thread has taken. A thread keeps to one share from frame to
  /// frame, whose output stays in its cache, and then helps with the others.
  std::atomic<std::size_t> next_member = 0;
  std::size_t end_member = 0;
  std::size_t failed_member = 0;
  Status failure;
};

/// What a Crowd keeps. It lies at the start of the Crowd's memory.
struct CrowdState {
  Asset asset;
  const Kernels* kernels;
  std::optional<SkinMethod> method;
  Executor executor;
  std::span<LevelPlan> levels;
  std::span<WorkerState> workers;
  /// For each member, whether its output shows a recent update.
  std::span<bool> is_current;
  std::uint64_t update_count;
};

/// An update whose output has been checked.
struct CrowdUpdate {
  /// Workers take this many members at a time.
  static constexpr std::size_t kChunk = 4 * kBatchSize;

  const CrowdState& crowd;
  std::span<const CrowdMember> members;
  const CrowdOutput& output;
  std::span<WorkerState> workers;
};

/// Takes members from `update` until none is left.
void work(const CrowdUpdate& update, std::size_t worker) noexcept;

/// The part of `mesh.vertices` from a member's first vertex on; empty if it is past the end.
SkinOutput member_vertices(const Asset& asset, const CrowdMesh& mesh, std::size_t member) noexcept;

}  // namespace osteon
