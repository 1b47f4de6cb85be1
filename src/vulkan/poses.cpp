#include "vulkan/storage.hpp"

namespace osteon::vulkan {

Result<Poses> Poses::create(const Device& device, const gpu::PoseFormat& format,
                            std::uint32_t capacity) noexcept {
  const Device::State& shared = *device.state_;
  const Result<std::size_t> size = gpu::packed_size(format, capacity);
  if (!size.ok()) {
    return size.status();
  }
  if (size.value() > shared.max_storage_range) {
    return Status{Code::kUnsupported, "the poses exceed the device's maxStorageBufferRange"};
  }
  Result<detail::Owned<State>> made = make_state<State>(shared.allocator, shared);
  if (!made.ok()) {
    return made.status();
  }
  State& state = *made.value();
  const VkDeviceSize alignment = shared.storage_alignment;
  state.format = format;
  state.capacity = capacity;
  state.copy_size = size.value();
  state.copy_stride = (size.value() + alignment - 1) / alignment * alignment;

  // Each bone is written once and read by many vertices, so it is best kept near the GPU.
  const MemoryNeeds memory{kMappedMemory.required, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  const Status status = state.ring.create(state.copy_stride * state.copy_count(),
                                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, memory);
  if (!status.ok()) {
    return status;
  }
  return Poses(std::move(made).value());
}

Status Poses::upload(std::span<const gpu::InstancePose> instances) noexcept {
  State& state = *state_;
  const std::uint64_t frame = state.ring.device().frame;
  if (state.uploaded_in_frame == frame) {
    return {Code::kInvalidArgument, "the poses were already uploaded since begin_frame"};
  }
  if (instances.size() > state.capacity) {
    return {Code::kBufferTooSmall, "there are more instances than the poses' capacity"};
  }
  const std::uint32_t next = (state.current + 1) % state.copy_count();
  std::byte* const copy = state.ring.mapped() + next * state.copy_stride;
  const Status status = gpu::pack_poses(state.format, instances, {copy, state.copy_size});
  if (status.ok()) {
    state.current = next;
    state.count = static_cast<std::uint32_t>(instances.size());
    state.uploaded_in_frame = frame;
  }
  return status;
}

const gpu::PoseFormat& Poses::format() const noexcept { return state_->format; }

std::uint32_t Poses::count() const noexcept { return state_->count; }

VkDescriptorBufferInfo Poses::storage() const noexcept {
  return {state_->ring.handle(), state_->current * state_->copy_stride, state_->copy_size};
}

}  // namespace osteon::vulkan
