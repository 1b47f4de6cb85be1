#include <array>
#include <functional>

#include "cases/gpu.hpp"
#include "headless/vulkan_backend.hpp"

namespace osteon::bench {
namespace {

using headless::require;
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

  double seconds(const std::function<void(VkCommandBuffer)>& record) {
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
           renderer_.properties().limits.timestampPeriod * 1e-9;
  }

 private:
  VulkanDevice& renderer_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
};

struct VulkanCrowd {
  vulkan::ComputeSkinner skinner;
  vulkan::Poses poses;
};

VulkanCrowd upload_vulkan_crowd(const GpuScene& scene, const vulkan::Device& device,
                                SkinMethod method) {
  const gpu::PoseFormat format{scene.asset.bone_count(), scene.asset.skeleton().channel_count(),
                               method};
  std::vector<gpu::InstancePose> instances;
  instances.reserve(scene.instances);
  for (std::size_t index = 0; index < scene.instances; ++index) {
    instances.push_back(
        {std::span(scene.palettes).subspan(index * format.bone_count, format.bone_count),
         std::span(scene.channels).subspan(index * format.channel_count, format.channel_count)});
  }
  VulkanCrowd crowd{require(vulkan::ComputeSkinner::create(device, method)),
                    require(vulkan::Poses::create(device, format, scene.instances))};
  require(crowd.poses.upload(instances));
  return crowd;
}

/// Positions and normals, interleaved with nothing between them.
gpu::OutputLayout dense_vulkan_layout(const Mesh& mesh) {
  const std::size_t stride = (mesh.has_normals() ? 2 : 1) * sizeof(Vec3);
  return {.positions = {0, stride}, .normals = {sizeof(Vec3), mesh.has_normals() ? stride : 0}};
}

}  // namespace

void print_vulkan_cases(const GpuScene& scene) {
  using Validation = VulkanDevice::Validation;
  VulkanDevice renderer(scene.check_only ? Validation::kOn : Validation::kOff);
  VulkanTimer timer(renderer);
  vulkan::Device device = require(vulkan::Device::create(renderer.host()));
  const vulkan::SkinnedMesh mesh = headless::upload_mesh(renderer, device, scene.mesh);
  VulkanCrowd linear = upload_vulkan_crowd(scene, device, SkinMethod::kLinear);
  VulkanCrowd dual = upload_vulkan_crowd(scene, device, SkinMethod::kDualQuaternion);

  const gpu::Job job{.output = dense_vulkan_layout(scene.mesh), .instance_count = scene.instances};
  const std::size_t size = scene.vertices() * job.output.positions.stride_bytes;
  const auto output = renderer.create_buffer(size, VulkanDevice::Memory::kDevice);
  const auto skinning = [&](const char* name, VulkanCrowd* crowd) {
    const auto record = [&, crowd](VkCommandBuffer commands) {
      device.begin_frame();
      require(crowd->skinner.skin(commands, mesh, crowd->poses, job, {output.handle, size}));
    };
    const auto read = static_cast<std::size_t>(mesh.storage().range + crowd->poses.storage().range);
    return GpuCase{name, scene.vertices(), read + size,
                   [&timer, record] { return timer.seconds(record); }};
  };

  const VkBufferCopy all{0, 0, gpu_copy_size(scene)};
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
  const std::array cases{skinning("Compute, linear", &linear),
                         skinning("Compute, dual quaternions", &dual)};
  print_gpu_cases(
      scene,
      {"Vulkan", properties.deviceName, properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU},
      {"Copy a buffer", 0, 2 * gpu_copy_size(scene), [&] { return timer.seconds(copy); }}, cases);
  if (const std::vector<std::string> messages = renderer.take_messages(); !messages.empty()) {
    throw Error(messages.front());
  }
}

}  // namespace osteon::bench
