#include "osteon/crowd.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

#include "runtime/core/access.hpp"
#include "runtime/core/arena.hpp"
#include "runtime/crowd/level_plan.hpp"
#include "runtime/crowd/worker.hpp"
#include "runtime/skin/skin_job.hpp"

namespace osteon {
namespace {

Status check_options(const Skeleton& skeleton, const CrowdOptions& options) noexcept {
  constexpr std::uint32_t kMaxThreads = 4096;
  if (!is_supported(options.simd)) {
    return kUnsupportedSimd;
  }
  if (options.capacity > std::numeric_limits<std::int32_t>::max()) {
    return {Code::kInvalidArgument, "a crowd's capacity must be under 2^31"};
  }
  if (options.executor.thread_count == 0 || options.executor.thread_count > kMaxThreads) {
    return {Code::kInvalidArgument, "an executor needs 1 to 4096 threads"};
  }
  if (options.detail_levels.size() > CrowdOptions::kMaxDetailLevels) {
    return {Code::kInvalidArgument, "there are more than kMaxDetailLevels levels of detail"};
  }
  for (const DetailLevel& level : options.detail_levels) {
    for (const JointIndex joint : level.frozen_joints) {
      if (joint >= skeleton.joint_count() || skeleton.parents()[joint] == kNoJoint) {
        return {Code::kInvalidArgument, "a frozen joint is a root or does not exist"};
      }
    }
  }
  return {};
}

/// Takes a CrowdState and all that it points to from `arena`.
void take_state(const Asset& asset, const CrowdOptions& options, Arena& arena) noexcept {
  const Skeleton skeleton = asset.skeleton();
  const std::size_t threads =
      options.executor.parallel_for != nullptr ? options.executor.thread_count : 1;
  const std::span<std::byte> header = arena.take<std::byte>(sizeof(CrowdState));
  const CrowdState state{.asset = asset,
                         .kernels = kernels_for(options.simd),
                         .method = options.method,
                         .executor = options.executor,
                         .levels = arena.take<LevelPlan>(options.detail_levels.size() + 1),
                         .workers = arena.take<WorkerState>(threads),
                         .is_current = arena.take<bool>(options.capacity),
                         .update_count = 0};
  const bool has_memory = !header.empty();
  for (std::size_t level = 0; level <= options.detail_levels.size(); ++level) {
    const LevelPlan plan{arena.take<bool>(skeleton.joint_count()),
                         arena.take<Product>(asset.bone_count()),
                         arena.take<Product>(skeleton.joint_count())};
    if (has_memory) {
      plan_level(asset,
                 (level == 0 ? DetailLevel{} : options.detail_levels[level - 1]).frozen_joints,
                 plan);
      state.levels[level] = plan;
    }
  }
  for (std::size_t thread = 0; thread < threads; ++thread) {
    WorkerState counted;
    WorkerState& worker = has_memory ? state.workers[thread] : counted;
    worker.poses = arena.take<float>(kBatchSize * PoseView::size_bytes(skeleton) / sizeof(float));
    worker.stack = arena.take<float>(evaluate_scratch_bytes(skeleton) / sizeof(float));
    worker.matrices = arena.take<Mat3x4>(kBatchSize * skeleton.joint_count());
    worker.dual_bones = arena.take<DualQuaternionBone>(dual_bone_count(asset, options.method));
  }
  if (has_memory) {
    new (header.data()) CrowdState(state);
  }
}

Status check_mesh(const Asset& asset, const CrowdMesh& mesh, std::size_t members) noexcept {
  const Mesh source = asset.mesh(mesh.mesh_index);
  if (mesh.vertices_per_member != 0 && mesh.vertices_per_member < source.vertex_count()) {
    return {Code::kInvalidArgument, "vertices_per_member is less than the mesh's vertex count"};
  }
  if (!mesh.wearers.empty() && mesh.wearers.size() < members) {
    return {Code::kBufferTooSmall, "a mesh has fewer wearers than there are members"};
  }
  if (mesh.vertices_per_member > std::numeric_limits<std::size_t>::max() / members) {
    return {Code::kBufferTooSmall, "there is no room for every member's vertices"};
  }
  return check_skin_output(Access::data(source), member_vertices(asset, mesh, members - 1));
}

Status check_output(const Asset& asset, std::size_t members, const CrowdOutput& output) noexcept {
  const auto lacks = [members](auto all, std::size_t each) { return all.size() / members < each; };
  const Skeleton skeleton = asset.skeleton();
  if (lacks(output.palettes, asset.bone_count()) ||
      (!output.model_matrices.empty() && lacks(output.model_matrices, skeleton.joint_count())) ||
      (!output.channels.empty() && lacks(output.channels, skeleton.channel_count()))) {
    return {Code::kBufferTooSmall, "there is no room for every member's matrices or channels"};
  }
  for (const CrowdMesh& mesh : output.meshes) {
    if (const Status status = check_mesh(asset, mesh, members); !status.ok()) {
      return status;
    }
  }
  return {};
}

}  // namespace

Result<Crowd> Crowd::create(const Asset& asset, const CrowdOptions& options,
                            const Allocator& allocator) noexcept {
  if (const Status status = check_options(asset.skeleton(), options); !status.ok()) {
    return status;
  }
  Result<Buffer> memory =
      allocate_arena(allocator, [&](Arena& arena) { take_state(asset, options, arena); });
  if (!memory.ok()) {
    return memory.status();
  }
  return Crowd(std::move(memory).value());
}

Crowd::Crowd(Buffer memory) noexcept : memory_(std::move(memory)) {}

Status Crowd::update(std::span<const CrowdMember> members, const CrowdOutput& output) noexcept {
  auto& crowd = *reinterpret_cast<CrowdState*>(memory_.bytes().data());
  if (members.size() > crowd.is_current.size()) {
    return {Code::kBufferTooSmall, "there are more members than the crowd's capacity"};
  }
  if (members.empty()) {
    return {};
  }
  if (const Status status = check_output(crowd.asset, members.size(), output); !status.ok()) {
    return status;
  }

  const std::size_t chunks = (members.size() + CrowdUpdate::kChunk - 1) / CrowdUpdate::kChunk;
  const std::span workers = crowd.workers.first(std::min(crowd.workers.size(), chunks));
  const std::size_t batches = (members.size() + kBatchSize - 1) / kBatchSize;
  const std::size_t share = (batches + workers.size() - 1) / workers.size() * kBatchSize;
  for (std::size_t index = 0; index < workers.size(); ++index) {
    workers[index].next_member.store(index * share, std::memory_order_relaxed);
    workers[index].end_member = std::min((index + 1) * share, members.size());
  }
  CrowdUpdate update{crowd, members, output, workers};
  const Executor::Task task = [](void* context, std::uint32_t index) {
    work(*static_cast<const CrowdUpdate*>(context), index);
  };
  if (workers.size() == 1) {
    task(&update, 0);
  } else {
    crowd.executor.parallel_for(crowd.executor.context, static_cast<std::uint32_t>(workers.size()),
                                task, &update);
  }
  ++crowd.update_count;

  Status first_failure;
  std::size_t first_failed = members.size();
  for (WorkerState& worker : workers) {
    const Status failure = std::exchange(worker.failure, {});
    if (!failure.ok() && worker.failed_member < first_failed) {
      first_failure = failure;
      first_failed = worker.failed_member;
    }
  }
  return first_failure;
}

}  // namespace osteon
