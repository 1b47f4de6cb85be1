#pragma once

#include <cstdint>
#include <new>

#include "osteon/vulkan.hpp"

namespace osteon::vulkan {

inline constexpr std::uint32_t kMaxFramesInFlight = 8;

#define OSTEON_VULKAN_DEVICE_FUNCTIONS(X)                          \
  X(allocate_descriptor_sets, vkAllocateDescriptorSets)            \
  X(allocate_memory, vkAllocateMemory)                             \
  X(bind_buffer_memory, vkBindBufferMemory)                        \
  X(cmd_bind_descriptor_sets, vkCmdBindDescriptorSets)             \
  X(cmd_bind_pipeline, vkCmdBindPipeline)                          \
  X(cmd_copy_buffer, vkCmdCopyBuffer)                              \
  X(cmd_dispatch, vkCmdDispatch)                                   \
  X(cmd_pipeline_barrier, vkCmdPipelineBarrier)                    \
  X(cmd_push_constants, vkCmdPushConstants)                        \
  X(create_buffer, vkCreateBuffer)                                 \
  X(create_compute_pipelines, vkCreateComputePipelines)            \
  X(create_descriptor_pool, vkCreateDescriptorPool)                \
  X(create_descriptor_set_layout, vkCreateDescriptorSetLayout)     \
  X(create_pipeline_layout, vkCreatePipelineLayout)                \
  X(create_shader_module, vkCreateShaderModule)                    \
  X(destroy_buffer, vkDestroyBuffer)                               \
  X(destroy_descriptor_pool, vkDestroyDescriptorPool)              \
  X(destroy_descriptor_set_layout, vkDestroyDescriptorSetLayout)   \
  X(destroy_pipeline, vkDestroyPipeline)                           \
  X(destroy_pipeline_layout, vkDestroyPipelineLayout)              \
  X(destroy_shader_module, vkDestroyShaderModule)                  \
  X(free_memory, vkFreeMemory)                                     \
  X(get_buffer_memory_requirements, vkGetBufferMemoryRequirements) \
  X(map_memory, vkMapMemory)                                       \
  X(update_descriptor_sets, vkUpdateDescriptorSets)

struct Functions {
#define OSTEON_DECLARE(member, name) PFN_##name member = nullptr;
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
Result<detail::Owned<State>> make_state(const Allocator& allocator,
                                        Arguments&... arguments) noexcept {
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
  return detail::Owned<State>(made, [](State* state) {
    auto* block = static_cast<Block*>(state);
    const Buffer freed_last = std::move(block->memory);
    block->~Block();
  });
}

}  // namespace osteon::vulkan
