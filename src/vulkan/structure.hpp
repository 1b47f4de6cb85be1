#pragma once

#include <vulkan/vulkan_core.h>

namespace osteon::vulkan {

/// Becomes any Vulkan structure, zeroed but for its `sType`.
struct Blank {
  VkStructureType type;

  template <class T>
  operator T() const noexcept {
    T value{};  // NOLINT(bugprone-invalid-enum-default-initialization): the caller fills it in.
    value.sType = type;
    return value;
  }
};

inline Blank structure(VkStructureType type) noexcept { return {type}; }

}  // namespace osteon::vulkan
