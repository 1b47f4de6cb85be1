#include "runtime/crowd/worker.hpp"

#include <algorithm>

#include "runtime/core/access.hpp"
#include "runtime/core/prefetch.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/pose/ik_op.hpp"
#include "runtime/pose/pose_machine.hpp"
#include "runtime/skin/skin_job.hpp"
#include "runtime/skin/visibility.hpp"

namespace osteon {
namespace {

template <class T>
Strided<T> from_value(const Strided<T>& values, std::size_t first) noexcept {
  if (values.first == nullptr || first >= values.count) {
    return {values.first, 0, values.stride_bytes};
  }
  return {static_cast<std::byte*>(values.first) + first * values.stride_bytes, values.count - first,
          values.stride_bytes};
}

class Worker {
 public:
  Worker(const CrowdUpdate& update, WorkerState& state) noexcept
      : update_(update),
        crowd_(update.crowd),
        output_(update.output),
        state_(state),
        skeleton_(crowd_.asset.skeleton()),
        skin_(crowd_.asset.skin()),
        machine_(skeleton_, *crowd_.kernels, state.stack.data()),
        shape_{skeleton_.joint_count(), skeleton_.channel_count()},
        pose_floats_(state.poses.size() / kBatchSize) {}

  void run(std::size_t own_share) noexcept {
    const std::span<WorkerState> shares = update_.workers;
    for (std::size_t step = 0; step < shares.size(); ++step) {
      finish_share(shares[(own_share + step) % shares.size()]);
    }
    for (std::size_t level = 0; level < crowd_.levels.size(); ++level) {
      flush(level);
    }
  }

 private:
  /// Members of one level of detail that wait for a full batch.
  struct Queue {
    std::size_t members[kBatchSize] = {};
    std::size_t size = 0;
  };

  void finish_share(WorkerState& share) noexcept {
    constexpr std::size_t kChunk = CrowdUpdate::kChunk;
    for (;;) {
      const std::size_t first = share.next_member.fetch_add(kChunk, std::memory_order_relaxed);
      if (first >= share.end_member) {
        return;
      }
      for (std::size_t index = first; index < std::min(first + kChunk, share.end_member); ++index) {
        visit(index);
      }
    }
  }

  [[nodiscard]] bool is_due(std::size_t index) const noexcept {
    const std::size_t period = update_.members[index].update_period;
    return period <= 1 || !crowd_.is_current[index] || (crowd_.update_count + index) % period == 0;
  }

  Status check(const CrowdMember& member) const noexcept {
    if (member.detail_level >= crowd_.levels.size()) {
      return {Code::kInvalidArgument, "a member asks for a level of detail that the crowd lacks"};
    }
    if (member.hooked && output_.hook == nullptr) {
      return {Code::kInvalidArgument, "a member is hooked, but there is no hook"};
    }
    return machine_.check(member.ops, state_.poses.data());
  }

  /// Writes only on a change, since threads share these cache lines.
  void set_current(std::size_t index, bool is_current) const noexcept {
    if (crowd_.is_current[index] != is_current) {
      crowd_.is_current[index] = is_current;
    }
  }

  void visit(std::size_t index) noexcept {
    // Lists that animators hold lie far apart, where the processor cannot foresee them.
    constexpr std::size_t kAhead = 4;
    if (index + kAhead < update_.members.size() && !update_.members[index + kAhead].culled) {
      const std::span<const PoseOp> ahead = update_.members[index + kAhead].ops;
      prefetch(ahead.data(), ahead.size_bytes());
    }
    const CrowdMember& member = update_.members[index];
    if (member.culled) {
      set_current(index, false);
      return;
    }
    if (!is_due(index)) {
      return;
    }
    const Status status = check(member);
    set_current(index, status.ok());
    if (!status.ok()) {
      if (state_.failure.ok() || index < state_.failed_member) {
        state_.failure = status;
        state_.failed_member = index;
      }
    } else if (member.hooked || Access::data(skeleton_).inherits_normally == 0) {
      pose_alone(index);
    } else {
      Queue& queue = queues_[member.detail_level];
      queue.members[queue.size++] = index;
      if (queue.size == kBatchSize) {
        flush(member.detail_level);
      }
    }
  }

  [[nodiscard]] Mat3x4* palette_of(std::size_t index) const noexcept {
    return output_.palettes.data() + index * skin_.joints.size();
  }

  [[nodiscard]] Mat3x4* model_of(std::size_t index) const noexcept {
    const std::span<Mat3x4> all = output_.model_matrices;
    return all.empty() ? nullptr : all.data() + index * shape_.joints;
  }

  void pose_alone(std::size_t index) noexcept {
    float* pose = state_.poses.data();
    machine_.run(update_.members[index].ops, pose);
    Mat3x4* wanted = model_of(index);
    const std::span model(wanted != nullptr ? wanted : state_.matrices.data(), shape_.joints);
    crowd_.kernels->local_to_model(Access::data(skeleton_), pose, model.data());
    if (update_.members[index].hooked) {
      output_.hook(output_.hook_context, index, Access::view(skeleton_, pose), model);
    }
    crowd_.kernels->build_palette(skin_, model, palette_of(index));
    finish(index, pose);
  }

  void flush(std::size_t level) noexcept {
    Queue& queue = queues_[level];
    if (queue.size == 0) {
      return;
    }
    float* poses = state_.poses.data();
    Batch batch{.skeleton = skeleton_,
                .simd = crowd_.kernels->simd,
                .parents = skeleton_.parents(),
                .plan = &crowd_.levels[level],
                .poses = poses,
                .pose_floats = pose_floats_,
                .scratch = state_.matrices.data()->rows[0]};
    for (std::size_t lane = 0; lane < kBatchSize; ++lane) {
      // Spare lanes repeat the first member, and write its result again.
      const std::size_t index = queue.members[lane < queue.size ? lane : 0];
      const std::span<const PoseOp> ops = update_.members[index].ops;
      const std::size_t tail = IkOp::tail_of(ops);
      if (lane < queue.size) {
        machine_.run(ops.first(tail), poses + lane * pose_floats_);
      } else {
        std::copy_n(poses, pose_floats_, poses + lane * pose_floats_);
      }
      if (tail < ops.size()) {
        batch.ik_ops[lane] = ops.subspan(tail);
        batch.solve_ik = IkOp::of(ops.back()).solve_batch;
      }
      batch.palettes[lane] = palette_of(index);
      batch.models[lane] = model_of(index);
    }
    crowd_.kernels->pose_batch(batch);
    for (std::size_t lane = 0; lane < queue.size; ++lane) {
      finish(queue.members[lane], poses + lane * pose_floats_);
    }
    queue.size = 0;
  }

  /// Writes a member's channels and vertices, while its palette is still in the cache.
  void finish(std::size_t index, const float* pose) const noexcept {
    const std::span channels(pose + layout::first_channel(shape_.joints), shape_.channels);
    if (!output_.channels.empty()) {
      std::copy(channels.begin(), channels.end(),
                output_.channels.data() + index * channels.size());
    }
    // None of this can fail: the output was checked for the last member.
    const std::span<const Mat3x4> palette(palette_of(index), skin_.joints.size());
    if (!state_.dual_bones.empty() && !output_.meshes.empty()) {
      static_cast<void>(build_dual_quaternions(palette, state_.dual_bones));
    }
    for (const CrowdMesh& each : output_.meshes) {
      const std::optional<std::uint8_t> level = update_.members[index].mesh_level;
      if ((!each.wearers.empty() && each.wearers[index] == 0) ||
          (level && !is_at_level(crowd_.asset, each.mesh_index, *level))) {
        continue;
      }
      const Mesh mesh = crowd_.asset.mesh(each.mesh_index);
      const SkinOutput vertices = member_vertices(crowd_.asset, each, index);
      const Simd simd = crowd_.kernels->simd;
      static_cast<void>(is_dual(crowd_.asset, each.mesh_index, crowd_.method)
                            ? osteon::skin(mesh, state_.dual_bones, channels, vertices, simd)
                            : skin_unfenced(mesh, palette, channels, vertices, simd));
    }
  }

  const CrowdUpdate& update_;
  const CrowdState& crowd_;
  const CrowdOutput& output_;
  WorkerState& state_;
  Skeleton skeleton_;
  Skin skin_;
  PoseMachine machine_;
  layout::Shape shape_;
  std::size_t pose_floats_;
  Queue queues_[CrowdOptions::kMaxDetailLevels + 1];
};

}  // namespace

void work(const CrowdUpdate& update, std::size_t worker) noexcept {
  Worker(update, update.workers[worker]).run(worker);
  fence_streams();
}

SkinOutput member_vertices(const Asset& asset, const CrowdMesh& mesh, std::size_t member) noexcept {
  const std::size_t stride = mesh.vertices_per_member > 0
                                 ? mesh.vertices_per_member
                                 : asset.mesh(mesh.mesh_index).vertex_count();
  SkinOutput part = mesh.vertices;
  part.positions = from_value(part.positions, member * stride);
  part.normals = from_value(part.normals, member * stride);
  part.tangents = from_value(part.tangents, member * stride);
  part.uvs = from_value(part.uvs, member * stride);
  return part;
}

}  // namespace osteon
