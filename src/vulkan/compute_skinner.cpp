#include "vulkan/pipeline.hpp"
#include "vulkan/storage.hpp"

namespace osteon::vulkan {

struct ComputeSkinner::State {
  explicit State(const Device::State& device) noexcept : pipeline(device) {}

  Pipeline pipeline;
  SkinMethod method = SkinMethod::kLinear;
};

namespace {

constexpr std::uint32_t kMaxJobsPerFrame = 1U << 20;

/// Some instances of a job, and the part of the output that is bound for them.
struct Part {
  gpu::Job job;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
};

/// Cuts a checked job between instances, so that each part's output fits one binding.
class Parts {
 public:
  Parts(const Device::State& device, const gpu::MeshInfo& mesh, const Poses& poses,
        const gpu::Job& job)
      : device_(device), mesh_(mesh), poses_(poses), rest_(job) {}

  [[nodiscard]] bool done() const { return rest_.instance_count == 0; }

  /// Nothing if the next instance alone is too large.
  std::optional<Part> next() {
    for (std::uint32_t count = rest_.instance_count; count > 0; count /= 2) {
      if (const Part part = first(count); part.size <= device_.max_storage_range) {
        skip(count);
        return part;
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Part first(std::uint32_t count) const {
    const gpu::Job job{rest_.output, rest_.first_instance, count};
    const gpu::ByteRange range =
        gpu::check_job(mesh_, poses_.format(), poses_.count(), job).value();
    const VkDeviceSize offset = range.begin - range.begin % device_.storage_alignment;
    return {job, offset, range.end - offset};
  }

  void skip(std::uint32_t count) {
    rest_.first_instance += count;
    rest_.instance_count -= count;
    gpu::OutputLayout& output = rest_.output;
    for (gpu::Attribute* attribute :
         {&output.positions, &output.normals, &output.tangents, &output.previous_positions}) {
      attribute->offset_bytes += attribute->stride_bytes * mesh_.vertex_count * count;
    }
  }

  const Device::State& device_;
  const gpu::MeshInfo& mesh_;
  const Poses& poses_;
  gpu::Job rest_;
};

Status check_parts(Parts parts, std::uint32_t free_sets) {
  std::uint32_t count = 0;
  for (; !parts.done(); ++count) {
    if (!parts.next()) {
      return {Code::kUnsupported,
              "one instance's output spans more than the device's maxStorageBufferRange"};
    }
  }
  if (count > free_sets) {
    return {Code::kBufferTooSmall, "there were more than jobs_per_frame jobs since begin_frame"};
  }
  return {};
}

}  // namespace

Result<ComputeSkinner> ComputeSkinner::create(const Device& device, SkinMethod method,
                                              std::uint32_t jobs_per_frame) noexcept {
  if (jobs_per_frame < 1 || jobs_per_frame > kMaxJobsPerFrame) {
    return Status{Code::kInvalidArgument, "jobs_per_frame must be 1 to 1,048,576"};
  }
  const Device::State& shared = *device.state_;
  Result<detail::Owned<State>> made = make_state<State>(shared.allocator, shared);
  if (!made.ok()) {
    return made.status();
  }
  made.value()->method = method;
  if (const Status status = made.value()->pipeline.create(method, jobs_per_frame); !status.ok()) {
    return status;
  }
  return ComputeSkinner(std::move(made).value());
}

Status ComputeSkinner::skin(VkCommandBuffer commands, const SkinnedMesh& mesh, const Poses& poses,
                            const gpu::Job& job, const Output& output) noexcept {
  Pipeline& pipeline = state_->pipeline;
  const Device::State& device = pipeline.device();
  if (&mesh.state_->texels.device() != &device || &poses.state_->ring.device() != &device) {
    return {Code::kInvalidArgument, "the mesh or the poses were made from another Device"};
  }
  if (poses.format().method != state_->method) {
    return {Code::kInvalidArgument, "the poses and the skinner are for different methods"};
  }
  const Result<gpu::ByteRange> range =
      gpu::check_job(mesh.info(), poses.format(), poses.count(), job);
  if (!range.ok() || range.value().begin == range.value().end) {
    return range.status();
  }
  if (commands == VK_NULL_HANDLE || output.buffer == VK_NULL_HANDLE) {
    return {Code::kInvalidArgument, "there is no command buffer or no output buffer"};
  }
  if (range.value().end > output.size_bytes) {
    return {Code::kBufferTooSmall, "the output buffer is too small for the job"};
  }
  Parts parts(device, mesh.info(), poses, job);
  if (const Status status = check_parts(parts, pipeline.free_sets()); !status.ok()) {
    return status;
  }

  while (const std::optional<Part> part = parts.next()) {
    pipeline.bind(commands,
                  {mesh.storage(), poses.storage(), {output.buffer, part->offset, part->size}});
    gpu::Dispatches dispatches(mesh.info(), part->job, static_cast<std::size_t>(part->offset));
    while (const std::optional<gpu::Dispatch> dispatch = dispatches.next()) {
      pipeline.dispatch(commands, *dispatch);
    }
  }
  return {};
}

}  // namespace osteon::vulkan
