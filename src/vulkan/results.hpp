// Vulkan's results and memory types, in osteon's terms.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>

#include "osteon/status.hpp"

namespace osteon::vulkan {

inline Status to_status(VkResult result) noexcept {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return {Code::kOutOfMemory, "the Vulkan driver is out of host memory"};
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return {Code::kOutOfMemory, "the Vulkan device is out of memory"};
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_FRAGMENTED_POOL:
      return {Code::kOutOfMemory, "the Vulkan driver has no room for more descriptor sets"};
    case VK_ERROR_TOO_MANY_OBJECTS:
      return {Code::kOutOfMemory, "the Vulkan device allows no more allocations"};
    case VK_ERROR_MEMORY_MAP_FAILED:
      return {Code::kOutOfMemory, "the Vulkan driver could not map memory"};
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return {Code::kUnsupported, "there is no Vulkan driver"};
    case VK_ERROR_INITIALIZATION_FAILED:
      return {Code::kUnsupported, "the Vulkan driver could not start, or found no device"};
    case VK_ERROR_INVALID_SHADER_NV:
      return {Code::kUnsupported, "the Vulkan driver could not compile the skinning shader"};
    case VK_ERROR_DEVICE_LOST:
      return {Code::kDeviceLost, "the Vulkan device is lost"};
    default:
      return result < 0 ? Status{Code::kUnsupported, "the Vulkan driver failed, and gave no reason"}
                        : Status{};
  }
}

struct MemoryNeeds {
  VkMemoryPropertyFlags required = 0;
  VkMemoryPropertyFlags preferred = 0;
};

/// Vulkan promises every buffer a type for each of these.
inline constexpr MemoryNeeds kDeviceMemory{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
inline constexpr MemoryNeeds kMappedMemory{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};

/// The first type in the mask `allowed` that fits. Drivers list the faster types first.
inline std::optional<std::uint32_t> find_memory_type(const VkPhysicalDeviceMemoryProperties& types,
                                                     std::uint32_t allowed,
                                                     MemoryNeeds needs) noexcept {
  // These need features that the host may not have enabled.
  constexpr VkMemoryPropertyFlags kSpecial =
      VK_MEMORY_PROPERTY_PROTECTED_BIT | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
  for (const VkMemoryPropertyFlags flags : {needs.required | needs.preferred, needs.required}) {
    for (std::uint32_t type = 0; type < types.memoryTypeCount; ++type) {
      if (((allowed >> type) & 1U) != 0 &&
          (types.memoryTypes[type].propertyFlags & (flags | kSpecial)) == flags) {
        return type;
      }
    }
  }
  return std::nullopt;
}

}  // namespace osteon::vulkan
