#include "vulkan/pipeline.hpp"

#include "runtime/core/arena.hpp"
#include "vulkan/device_buffer.hpp"
#include "vulkan/structure.hpp"

namespace osteon::vulkan {
namespace {

constexpr std::uint32_t kSkinSpirv[] = {
#include "skin.spirv.inc"
};

constexpr std::uint32_t kBindingCount = std::tuple_size_v<Bindings>;

}  // namespace

Pipeline::~Pipeline() {
  const Functions& vk = device_.vk;
  const Host& host = device_.host;
  vk.destroy_descriptor_pool(host.device, pool_, host.callbacks);
  vk.destroy_pipeline(host.device, pipeline_, host.callbacks);
  vk.destroy_pipeline_layout(host.device, layout_, host.callbacks);
  vk.destroy_descriptor_set_layout(host.device, set_layout_, host.callbacks);
}

Status Pipeline::create(SkinMethod method, std::uint32_t sets_per_frame) noexcept {
  sets_per_frame_ = sets_per_frame;
  Status status = create_layouts();
  if (status.ok()) {
    status = compile(method);
  }
  return status.ok() ? allocate_sets() : status;
}

Status Pipeline::create_layouts() noexcept {
  std::array<VkDescriptorSetLayoutBinding, kBindingCount> bindings{};
  for (std::uint32_t index = 0; index < kBindingCount; ++index) {
    bindings[index] = {index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT,
                       nullptr};
  }
  VkDescriptorSetLayoutCreateInfo set =
      structure(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  set.bindingCount = kBindingCount;
  set.pBindings = bindings.data();
  const Status status =
      create_object(device_, device_.vk.create_descriptor_set_layout, set, set_layout_);
  if (!status.ok()) {
    return status;
  }
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                      sizeof(gpu::DispatchConstants)};
  VkPipelineLayoutCreateInfo info = structure(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &set_layout_;
  info.pushConstantRangeCount = 1;
  info.pPushConstantRanges = &constants;
  return create_object(device_, device_.vk.create_pipeline_layout, info, layout_);
}

Status Pipeline::compile(SkinMethod method) noexcept {
  const Functions& vk = device_.vk;
  const Host& host = device_.host;
  VkShaderModuleCreateInfo code = structure(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = sizeof(kSkinSpirv);
  code.pCode = kSkinSpirv;
  VkShaderModule shader = VK_NULL_HANDLE;
  if (const Status status = create_object(device_, vk.create_shader_module, code, shader);
      !status.ok()) {
    return status;
  }
  const VkBool32 dual_quaternion = method == SkinMethod::kLinear ? VK_FALSE : VK_TRUE;
  const VkSpecializationMapEntry entry{0, 0, sizeof(dual_quaternion)};
  const VkSpecializationInfo variant{1, &entry, sizeof(dual_quaternion), &dual_quaternion};
  VkComputePipelineCreateInfo info = structure(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = shader;
  info.stage.pName = "main";
  info.stage.pSpecializationInfo = &variant;
  info.layout = layout_;
  const VkResult result = vk.create_compute_pipelines(host.device, host.pipeline_cache, 1, &info,
                                                      host.callbacks, &pipeline_);
  vk.destroy_shader_module(host.device, shader, host.callbacks);
  return to_status(result);
}

Status Pipeline::allocate_sets() noexcept {
  const std::uint32_t count = sets_per_frame_ * device_.host.frames_in_flight;
  Result<Buffer> memory =
      allocate_arena(device_.allocator, [&](Arena& arena) { sets_ = arena.take<Set>(count); });
  if (!memory.ok()) {
    return memory.status();
  }
  set_memory_ = std::move(memory).value();

  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count * kBindingCount};
  VkDescriptorPoolCreateInfo pool = structure(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  pool.maxSets = count;
  pool.poolSizeCount = 1;
  pool.pPoolSizes = &size;
  Status status = create_object(device_, device_.vk.create_descriptor_pool, pool, pool_);

  VkDescriptorSetAllocateInfo one = structure(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  one.descriptorPool = pool_;
  one.descriptorSetCount = 1;
  one.pSetLayouts = &set_layout_;
  for (std::uint32_t index = 0; index < count && status.ok(); ++index) {
    status = to_status(
        device_.vk.allocate_descriptor_sets(device_.host.device, &one, &sets_[index].handle));
  }
  return status;
}

void Pipeline::bind(VkCommandBuffer commands, const Bindings& buffers) noexcept {
  if (frame_ != device_.frame) {
    frame_ = device_.frame;
    used_sets_ = 0;
  }
  const auto slot = static_cast<std::size_t>(frame_ % device_.host.frames_in_flight);
  VkDescriptorSet set = sets_[slot * sets_per_frame_ + used_sets_++].handle;
  std::array<VkWriteDescriptorSet, kBindingCount> writes{};
  for (std::uint32_t index = 0; index < kBindingCount; ++index) {
    VkWriteDescriptorSet& write = writes[index];
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = set;
    write.dstBinding = index;
    write.descriptorCount = 1;
    write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    write.pBufferInfo = &buffers[index];
  }
  const Functions& vk = device_.vk;
  vk.update_descriptor_sets(device_.host.device, kBindingCount, writes.data(), 0, nullptr);
  vk.cmd_bind_pipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vk.cmd_bind_descriptor_sets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0,
                              nullptr);
}

void Pipeline::dispatch(VkCommandBuffer commands, const gpu::Dispatch& work) const noexcept {
  device_.vk.cmd_push_constants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                sizeof(work.constants), &work.constants);
  device_.vk.cmd_dispatch(commands, work.groups_x, work.groups_y, 1);
}

}  // namespace osteon::vulkan
