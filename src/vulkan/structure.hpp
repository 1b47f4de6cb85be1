#pragma once

#include <vulkan/vulkan_core.h>

namespace osteon::vulkan {

/// Becomes any Vulkan structure, zeroed but for its `sType`.
struct Blank {
  VkStructureType type;

  template <class T>
  operator T() const noexcept {
    T value{};
    value.sType = type;
    return value;
  }
};

inline Blank structure(VkStructureType type) noexcept { return {type}; }

}  // namespace osteon::vulkan
