#include <array>
#include <functional>

#include "cases/gpu.hpp"
#include "headless/vulkan_backend.hpp"

namespace osteon::bench {
namespace {

using headless::VulkanDevice;

/// Times commands between two timestamps of the device's.
class VulkanTimer {
 public:
  explicit VulkanTimer(VulkanDevice& renderer) : renderer_(renderer) {
    if (renderer.queue_properties().timestampValidBits == 0) {
      throw Error("the Vulkan queue has no timestamps");
    }
    const VkQueryPoolCreateInfo info{
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2, 0};
    const auto create = OSTEON_VK(renderer, vkCreateQueryPool);
    headless::check_vulkan(create(renderer.handle(), &info, nullptr, &pool_), "vkCreateQueryPool");
  }
  VulkanTimer(const VulkanTimer&) = delete;
  VulkanTimer& operator=(const VulkanTimer&) = delete;
  ~VulkanTimer() { OSTEON_VK(renderer_, vkDestroyQueryPool)(renderer_.handle(), pool_, nullptr); }

  double nanoseconds(const std::function<void(VkCommandBuffer)>& record) {
    const auto stamp = OSTEON_VK(renderer_, vkCmdWriteTimestamp);
    renderer_.submit([&](VkCommandBuffer commands) {
      OSTEON_VK(renderer_, vkCmdResetQueryPool)(commands, pool_, 0, 2);
      stamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool_, 0);
      record(commands);
      stamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 1);
    });
    renderer_.wait();

    std::array<std::uint64_t, 2> ticks{};
    const auto read = OSTEON_VK(renderer_, vkGetQueryPoolResults);
    headless::check_vulkan(
        read(renderer_.handle(), pool_, 0, 2, sizeof(ticks), ticks.data(), sizeof(ticks[0]),
             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
    const std::uint64_t valid =
        ~std::uint64_t{0} >> (64 - renderer_.queue_properties().timestampValidBits);
    return static_cast<double>((ticks[1] - ticks[0]) & valid) *
           renderer_.properties().limits.timestampPeriod;
  }

 private:
  VulkanDevice& renderer_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
};

/// Positions and normals, interleaved with nothing between them.
gpu::OutputLayout dense_vulkan_layout(const Mesh& mesh) {
  const std::size_t stride = (mesh.has_normals() ? 2 : 1) * sizeof(Vec3);
  return {.positions = {0, stride}, .normals = {sizeof(Vec3), mesh.has_normals() ? stride : 0}};
}

}  // namespace

void time_vulkan(const GpuScene& scene, SkinMethod method, Case& bench) {
  using Validation = VulkanDevice::Validation;
  VulkanDevice renderer(bench.check_only() ? Validation::kOn : Validation::kOff);
  VulkanTimer timer(renderer);
  vulkan::Device device = value_or_throw(vulkan::Device::create(renderer.host()));
  const vulkan::SkinnedMesh mesh = headless::upload_mesh(renderer, device, scene.mesh);
  vulkan::ComputeSkinner skinner = value_or_throw(vulkan::ComputeSkinner::create(device, method));
  vulkan::Poses poses =
      value_or_throw(vulkan::Poses::create(device, scene.pose_format(method), scene.instances));
  throw_if_failed(poses.upload(scene.poses()));

  const gpu::Job job{.output = dense_vulkan_layout(scene.mesh), .instance_count = scene.instances};
  const std::size_t size = scene.vertices() * job.output.positions.stride_bytes;
  const auto output = renderer.create_buffer(size, VulkanDevice::Memory::kDevice);
  const auto read = static_cast<std::size_t>(mesh.storage().range + poses.storage().range);
  const auto skin = [&](VkCommandBuffer commands) {
    device.begin_frame();
    throw_if_failed(skinner.skin(commands, mesh, poses, job, {output.handle, size}));
  };

  const VkBufferCopy all{0, 0, scene.copy_bytes};
  const auto source = renderer.create_buffer(all.size, VulkanDevice::Memory::kDevice);
  const auto destination = renderer.create_buffer(all.size, VulkanDevice::Memory::kDevice);
  // Memory that was never written may be one page of zeros, which is too quick to read.
  renderer.submit([&](VkCommandBuffer commands) {
    OSTEON_VK(renderer, vkCmdFillBuffer)(commands, source.handle, 0, all.size, 0x12345678);
  });
  renderer.wait();
  const auto copy = [&](VkCommandBuffer commands) {
    OSTEON_VK(renderer, vkCmdCopyBuffer)(commands, source.handle, destination.handle, 1, &all);
  };

  const VkPhysicalDeviceProperties& properties = renderer.properties();
  time_beside_copy(scene,
                   {properties.deviceName, properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU},
                   {read + size, [&] { return timer.nanoseconds(skin); }},
                   {2 * scene.copy_bytes, [&] { return timer.nanoseconds(copy); }}, bench);
  if (const std::vector<std::string> messages = renderer.take_messages(); !messages.empty()) {
    throw Error(messages.front());
  }
}

}  // namespace osteon::bench
