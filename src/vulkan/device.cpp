#include "vulkan/device.hpp"

#include <algorithm>

namespace osteon::vulkan {
namespace {

Status load_functions(const Host& host, Functions& vk) {
  const auto load =
      reinterpret_cast<PFN_vkGetDeviceProcAddr>(host.loader(host.instance, "vkGetDeviceProcAddr"));
  if (load == nullptr) {
    return {Code::kUnsupported, "the Vulkan loader has no vkGetDeviceProcAddr"};
  }
#define OSTEON_LOAD(member, name)                                     \
  vk.member = reinterpret_cast<PFN_##name>(load(host.device, #name)); \
  if (vk.member == nullptr) {                                         \
    return {Code::kUnsupported, "the Vulkan loader has no " #name};   \
  }
  OSTEON_VULKAN_DEVICE_FUNCTIONS(OSTEON_LOAD)
#undef OSTEON_LOAD
  return {};
}

Status read_limits(const Host& host, Device::State& device) {
  const auto get_properties = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(
      host.loader(host.instance, "vkGetPhysicalDeviceProperties"));
  const auto get_memory_types = reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(
      host.loader(host.instance, "vkGetPhysicalDeviceMemoryProperties"));
  if (get_properties == nullptr || get_memory_types == nullptr) {
    return {Code::kUnsupported, "the Vulkan loader cannot describe a physical device"};
  }
  VkPhysicalDeviceProperties properties{};
  get_properties(host.physical_device, &properties);
  get_memory_types(host.physical_device, &device.memory_types);
  device.max_storage_range = properties.limits.maxStorageBufferRange;
  device.storage_alignment =
      std::max<VkDeviceSize>(properties.limits.minStorageBufferOffsetAlignment, gpu::kTexelBytes);
  return {};
}

}  // namespace

Result<Device> Device::create(const Host& host, const Allocator& allocator) noexcept {
  if (host.loader == nullptr || host.instance == VK_NULL_HANDLE ||
      host.physical_device == VK_NULL_HANDLE || host.device == VK_NULL_HANDLE) {
    return Status{Code::kInvalidArgument,
                  "the host lacks its loader, instance, physical device or device"};
  }
  if (host.frames_in_flight < 1 || host.frames_in_flight > kMaxFramesInFlight) {
    return Status{Code::kInvalidArgument, "there must be 1 to 8 frames in flight"};
  }
  Result<detail::Owned<State>> made = make_state<State>(allocator);
  if (!made.ok()) {
    return made.status();
  }
  State& state = *made.value();
  state.host = host;
  state.allocator = allocator;
  for (const Status status : {load_functions(host, state.vk), read_limits(host, state)}) {
    if (!status.ok()) {
      return status;
    }
  }
  return Device(std::move(made).value());
}

void Device::begin_frame() noexcept { ++state_->frame; }

}  // namespace osteon::vulkan
