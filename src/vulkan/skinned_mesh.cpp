#include <cstring>

#include "vulkan/storage.hpp"
#include "vulkan/structure.hpp"

namespace osteon::vulkan {
namespace {

void record_upload(const SkinnedMesh::State& mesh, VkCommandBuffer commands) {
  const Functions& vk = mesh.texels.device().vk;
  const VkBufferCopy all{0, 0, mesh.size};
  vk.cmd_copy_buffer(commands, mesh.staging.handle(), mesh.texels.handle(), 1, &all);
  VkMemoryBarrier barrier = structure(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
  vk.cmd_pipeline_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, nullptr, 0,
                          nullptr);
}

}  // namespace

Result<SkinnedMesh> SkinnedMesh::create(const Device& device, const Mesh& mesh,
                                        VkCommandBuffer commands) noexcept {
  if (commands == VK_NULL_HANDLE) {
    return Status{Code::kInvalidArgument, "there is no command buffer"};
  }
  const Device::State& shared = *device.state_;
  const Result<gpu::PackedMesh> packed = gpu::pack_mesh(mesh, shared.allocator);
  if (!packed.ok()) {
    return packed.status();
  }
  const std::span<const std::byte> texels = packed.value().texels.bytes();
  if (texels.size() > shared.max_storage_range) {
    return Status{Code::kUnsupported, "the mesh exceeds the device's maxStorageBufferRange"};
  }
  Result<detail::Owned<State>> made = make_state<State>(shared.allocator, shared);
  if (!made.ok()) {
    return made.status();
  }
  State& state = *made.value();
  state.info = packed.value().info;
  state.size = texels.size();
  Status status = state.staging.create(state.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, kMappedMemory);
  if (status.ok()) {
    status = state.texels.create(
        state.size, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
        kDeviceMemory);
  }
  if (!status.ok()) {
    return status;
  }
  std::memcpy(state.staging.mapped(), texels.data(), texels.size());
  record_upload(state, commands);
  return SkinnedMesh(std::move(made).value());
}

void SkinnedMesh::release_staging() noexcept { state_->staging.release(); }

const gpu::MeshInfo& SkinnedMesh::info() const noexcept { return state_->info; }

VkDescriptorBufferInfo SkinnedMesh::storage() const noexcept {
  return {state_->texels.handle(), 0, state_->size};
}

}  // namespace osteon::vulkan
