#pragma once

#include <cstdint>
#include <new>

#include "osteon/vulkan.hpp"

namespace osteon::vulkan {

inline constexpr std::uint32_t kMaxFramesInFlight = 8;

#define OSTEON_VULKAN_DEVICE_FUNCTIONS(X) \
  X(vkAllocateDescriptorSets)             \
  X(vkAllocateMemory)                     \
  X(vkBindBufferMemory)                   \
  X(vkCmdBindDescriptorSets)              \
  X(vkCmdBindPipeline)                    \
  X(vkCmdCopyBuffer)                      \
  X(vkCmdDispatch)                        \
  X(vkCmdPipelineBarrier)                 \
  X(vkCmdPushConstants)                   \
  X(vkCreateBuffer)                       \
  X(vkCreateComputePipelines)             \
  X(vkCreateDescriptorPool)               \
  X(vkCreateDescriptorSetLayout)          \
  X(vkCreatePipelineLayout)               \
  X(vkCreateShaderModule)                 \
  X(vkDestroyBuffer)                      \
  X(vkDestroyDescriptorPool)              \
  X(vkDestroyDescriptorSetLayout)         \
  X(vkDestroyPipeline)                    \
  X(vkDestroyPipelineLayout)              \
  X(vkDestroyShaderModule)                \
  X(vkFreeMemory)                         \
  X(vkGetBufferMemoryRequirements)        \
  X(vkMapMemory)                          \
  X(vkUpdateDescriptorSets)

struct Functions {
#define OSTEON_DECLARE(name) PFN_##name name = nullptr;
  OSTEON_VULKAN_DEVICE_FUNCTIONS(OSTEON_DECLARE)
#undef OSTEON_DECLARE
};

struct Device::State {
  Host host;
  Allocator allocator;
  Functions vk;
  VkPhysicalDeviceMemoryProperties memory_types{};
  VkDeviceSize max_storage_range = 0;
  VkDeviceSize storage_alignment = 1;
  std::uint64_t frame = 1;  ///< 0 is before every frame.
};

/// A new `State` that holds its own memory.
template <class State, class... Arguments>
Result<Owned<State>> make_state(const Allocator& allocator, Arguments&... arguments) noexcept {
  struct Block : State {
    using State::State;
    Buffer memory;
  };
  Result<Buffer> memory = Buffer::create(sizeof(Block), allocator);
  if (!memory.ok()) {
    return memory.status();
  }
  auto* made = new (memory.value().bytes().data()) Block(arguments...);
  made->memory = std::move(memory).value();
  return Owned<State>(made, [](State* state) {
    auto* block = static_cast<Block*>(state);
    const Buffer freed_last = std::move(block->memory);
    block->~Block();
  });
}

}  // namespace osteon::vulkan
