#pragma once

#include <array>
#include <span>

#include "vulkan/device.hpp"

namespace osteon::vulkan {

/// The mesh, the poses and the output, as skin.comp binds them.
using Bindings = std::array<VkDescriptorBufferInfo, 3>;

/// The skinning shader for one method, and descriptor sets for each frame in flight.
/// Only `create` can fail, so a job that has been checked is always recorded whole.
class Pipeline {
 public:
  explicit Pipeline(const Device::State& device) noexcept : device_(device) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  Status create(SkinMethod method, std::uint32_t sets_per_frame) noexcept;

  [[nodiscard]] const Device::State& device() const noexcept { return device_; }
  /// How often `bind` may still be called in this frame.
  [[nodiscard]] std::uint32_t free_sets() const noexcept {
    return sets_per_frame_ - (frame_ == device_.frame ? used_sets_ : 0);
  }
  void bind(VkCommandBuffer commands, const Bindings& buffers) noexcept;
  void dispatch(VkCommandBuffer commands, const gpu::Dispatch& work) const noexcept;

 private:
  struct Set {
    VkDescriptorSet handle = VK_NULL_HANDLE;
  };

  Status create_layouts() noexcept;
  Status compile(SkinMethod method) noexcept;
  Status allocate_sets() noexcept;

  const Device::State& device_;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  VkDescriptorPool pool_ = VK_NULL_HANDLE;
  Buffer set_memory_;
  std::span<Set> sets_;
  std::uint32_t sets_per_frame_ = 0;
  std::uint32_t used_sets_ = 0;  ///< In `frame_`.
  std::uint64_t frame_ = 0;
};

}  // namespace osteon::vulkan
