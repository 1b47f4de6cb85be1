#include "headless/vulkan_backend.hpp"

#include <array>
#include <cstring>
#include <optional>

namespace osteon::headless {
namespace {

class VulkanBackend final : public Backend {
 public:
  explicit VulkanBackend(VulkanDevice::Validation validation)
      : renderer_(validation), device_(require(vulkan::Device::create(renderer_.host()))) {}

  std::vector<SkinnedVertex> skin(const Mesh& mesh, const gpu::PoseFormat& format,
                                  std::span<const gpu::InstancePose> instances) override {
    std::vector<SkinnedVertex> vertices(mesh.vertex_count() * instances.size());
    if (vertices.empty()) {
      return vertices;
    }
    const auto count = static_cast<std::uint32_t>(instances.size());
    const vulkan::SkinnedMesh uploaded = upload_mesh(renderer_, device_, mesh);
    vulkan::Poses poses = require(vulkan::Poses::create(device_, format, count));
    const VulkanBuffer output = renderer_.create_buffer(std::span(vertices).size_bytes());
    const gpu::Job job{.output = skinned_vertex_layout(mesh, format), .instance_count = count};

    device_.begin_frame();
    require(poses.upload(instances));
    renderer_.submit([&](VkCommandBuffer commands) {
      require(skinner_for(format.method)
                  .skin(commands, uploaded, poses, job, {output.handle, output.bytes.size()}));
    });
    renderer_.wait();
    std::memcpy(vertices.data(), output.bytes.data(), output.bytes.size());
    return vertices;
  }

  std::vector<std::string> take_messages() override { return renderer_.take_messages(); }

 private:
  vulkan::ComputeSkinner& skinner_for(SkinMethod method) {
    std::optional<vulkan::ComputeSkinner>& skinner = skinners_[static_cast<std::size_t>(method)];
    if (!skinner) {
      skinner = require(vulkan::ComputeSkinner::create(device_, method));
    }
    return *skinner;
  }

  VulkanDevice renderer_;
  vulkan::Device device_;
  std::array<std::optional<vulkan::ComputeSkinner>, 2> skinners_;
};

}  // namespace

std::unique_ptr<Backend> make_vulkan_backend(VulkanDevice::Validation validation) {
  return std::make_unique<VulkanBackend>(validation);
}

vulkan::SkinnedMesh upload_mesh(VulkanDevice& renderer, const vulkan::Device& device,
                                const Mesh& mesh) {
  std::optional<vulkan::SkinnedMesh> uploaded;
  renderer.submit([&](VkCommandBuffer commands) {
    uploaded = require(vulkan::SkinnedMesh::create(device, mesh, commands));
  });
  renderer.wait();
  uploaded->release_staging();
  return std::move(*uploaded);
}

}  // namespace osteon::headless
