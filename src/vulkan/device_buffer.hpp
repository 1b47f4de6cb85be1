#pragma once

#include <cstddef>

#include "vulkan/device.hpp"
#include "vulkan/results.hpp"

namespace osteon::vulkan {

/// Keeps what a Vulkan call made only if it succeeded: after a failure its output is undefined.
template <class Handle, class Create, class Info>
Status create_object(const Device::State& device, Create create, const Info& info,
                     Handle& handle) noexcept {
  Handle made = VK_NULL_HANDLE;
  const Status status = to_status(create(device.host.device, &info, device.host.callbacks, &made));
  handle = status.ok() ? made : VK_NULL_HANDLE;
  return status;
}

/// A buffer with memory of its own, which is mapped if it was required to be host-visible.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const Device::State& device) noexcept : device_(device) {}
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { release(); }

  Status create(VkDeviceSize size, VkBufferUsageFlags usage, MemoryNeeds needs) noexcept;
  void release() noexcept;

  [[nodiscard]] const Device::State& device() const noexcept { return device_; }
  [[nodiscard]] VkBuffer handle() const noexcept { return buffer_; }
  [[nodiscard]] std::byte* mapped() const noexcept { return static_cast<std::byte*>(mapped_); }

 private:
  Status allocate(MemoryNeeds needs) noexcept;

  const Device::State& device_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  void* mapped_ = nullptr;
};

}  // namespace osteon::vulkan
