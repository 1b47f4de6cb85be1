#include "vulkan/device_buffer.hpp"

#include "vulkan/structure.hpp"

namespace osteon::vulkan {

Status DeviceBuffer::create(VkDeviceSize size, VkBufferUsageFlags usage,
                            MemoryNeeds needs) noexcept {
  const Functions& vk = device_.vk;
  VkBufferCreateInfo info = structure(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size;
  info.usage = usage;
  Status status = create_object(device_, vk.create_buffer, info, buffer_);
  if (status.ok()) {
    status = allocate(needs);
  }
  if (status.ok()) {
    status = to_status(vk.bind_buffer_memory(device_.host.device, buffer_, memory_, 0));
  }
  if (status.ok() && (needs.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
    status = to_status(vk.map_memory(device_.host.device, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_));
  }
  return status;
}

Status DeviceBuffer::allocate(MemoryNeeds needs) noexcept {
  VkMemoryRequirements requirements{};
  device_.vk.get_buffer_memory_requirements(device_.host.device, buffer_, &requirements);
  VkMemoryAllocateInfo info = structure(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  info.allocationSize = requirements.size;

  // The best type's heap may be full: mappable device memory is often only 256 MiB.
  Status status{Code::kUnsupported, "the Vulkan device has no memory type for the buffer"};
  std::uint32_t untried = requirements.memoryTypeBits;
  while (const auto type = find_memory_type(device_.memory_types, untried, needs)) {
    untried &= ~(1U << *type);
    info.memoryTypeIndex = *type;
    status = create_object(device_, device_.vk.allocate_memory, info, memory_);
    if (status.code != Code::kOutOfMemory) {
      break;
    }
  }
  return status;
}

void DeviceBuffer::release() noexcept {
  const Host& host = device_.host;
  device_.vk.destroy_buffer(host.device, std::exchange(buffer_, {}), host.callbacks);
  device_.vk.free_memory(host.device, std::exchange(memory_, {}), host.callbacks);
  mapped_ = nullptr;
}

}  // namespace osteon::vulkan
