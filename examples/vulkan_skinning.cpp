// Adds compute skinning to a Vulkan renderer, for which a headless device stands in.
// Run it from the repository's root. It fails unless the GPU agrees with the CPU.
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <optional>
#include <vector>

#include "headless/vulkan_device.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/osteon.hpp"
#include "osteon/vector_math.hpp"
#include "osteon/vulkan.hpp"

namespace {

namespace gpu = osteon::gpu;
namespace vulkan = osteon::vulkan;
using Renderer = osteon::headless::VulkanDevice;

constexpr std::uint32_t kCharacters = 10;

struct DrawnVertex {
  osteon::Vec3 position;
  osteon::Vec3 normal;
};

struct Skinning {
  vulkan::Device device;
  vulkan::ComputeSkinner skinner;
  vulkan::Poses poses;
};

void check(osteon::Status status) {
  if (!status.ok()) {
    throw osteon::Error(status.message);
  }
}

template <class T>
T checked(osteon::Result<T> result) {
  check(result.status());
  return std::move(result).value();
}

Skinning start(const Renderer& renderer, const osteon::Asset& asset) {
  vulkan::Device device = checked(vulkan::Device::create({
      .loader = vkGetInstanceProcAddr,
      .instance = renderer.instance(),
      .physical_device = renderer.physical_device(),
      .device = renderer.handle(),
      .frames_in_flight = 2,
  }));
  const gpu::PoseFormat format{
      .bone_count = asset.bone_count(),
      .channel_count = asset.skeleton().channel_count(),
  };
  vulkan::ComputeSkinner skinner = checked(vulkan::ComputeSkinner::create(device, format.method));
  vulkan::Poses poses = checked(vulkan::Poses::create(device, format, kCharacters));
  return {std::move(device), std::move(skinner), std::move(poses)};
}

vulkan::SkinnedMesh load(Renderer& renderer, const vulkan::Device& device,
                         const osteon::Asset& asset) {
  std::optional<vulkan::SkinnedMesh> mesh;
  renderer.submit([&](VkCommandBuffer commands) {
    mesh = checked(vulkan::SkinnedMesh::create(device, asset.mesh(0), commands));
  });
  renderer.wait();
  mesh->release_staging();
  return std::move(*mesh);
}

void record_frame(VkCommandBuffer commands, Skinning& skinning, const vulkan::SkinnedMesh& mesh,
                  std::span<const gpu::InstancePose> instances, const vulkan::Output& vertices) {
  skinning.device.begin_frame();
  check(skinning.poses.upload(instances));

  const gpu::Job job{
      .output = {.positions = {offsetof(DrawnVertex, position), sizeof(DrawnVertex)},
                 .normals = {offsetof(DrawnVertex, normal), sizeof(DrawnVertex)}},
      .instance_count = skinning.poses.count(),
  };
  check(skinning.skinner.skin(commands, mesh, skinning.poses, job, vertices));

  const VkMemoryBarrier skinned{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1, &skinned, 0, nullptr, 0, nullptr);
}

void compare_with_cpu(std::span<const osteon::Character> crowd,
                      std::span<const std::byte> skinned) {
  std::vector<osteon::Vec3> positions(skinned.size() / sizeof(DrawnVertex) / crowd.size());
  for (const osteon::Character& character : crowd) {
    check(character.skin(0, {positions}));
    for (const osteon::Vec3& position : positions) {
      DrawnVertex vertex;
      std::memcpy(&vertex, skinned.data(), sizeof(vertex));
      skinned = skinned.subspan(sizeof(vertex));
      if (!is_finite(vertex.position) || distance(vertex.position, position) >= 1e-5F) {
        throw osteon::Error("the GPU disagrees with the CPU");
      }
    }
  }
}

void run() {
  const osteon::Buffer baked = osteon::bake(osteon::import_model("data/character.glb"));
  const osteon::Asset asset = checked(osteon::Asset::open(baked.bytes()));
  const osteon::Clip walk = checked(asset.find_clip("walk"));
  std::vector<osteon::Character> crowd;
  std::vector<gpu::InstancePose> instances;
  crowd.reserve(kCharacters);
  for (std::uint32_t index = 0; index < kCharacters; ++index) {
    osteon::Character& character = crowd.emplace_back(checked(osteon::Character::create(asset)));
    instances.push_back({character.palette(), character.pose().channels()});
  }

  Renderer renderer(Renderer::Validation::kOn);
  Skinning skinning = start(renderer, asset);
  const vulkan::SkinnedMesh mesh = load(renderer, skinning.device, asset);
  const VkDeviceSize size = sizeof(DrawnVertex) * mesh.info().vertex_count * kCharacters;
  const osteon::headless::VulkanBuffer vertices = renderer.create_buffer(size);

  for (std::uint32_t frame = 0; frame < 4; ++frame) {
    for (std::uint32_t index = 0; index < kCharacters; ++index) {
      check(crowd[index].sample(walk, static_cast<float>(frame + 2 * index) / 30));
    }
    renderer.submit([&](VkCommandBuffer commands) {
      record_frame(commands, skinning, mesh, instances, {vertices.handle, size});
    });
    renderer.wait();  // Only to read the result back.
    compare_with_cpu(crowd, vertices.bytes);
  }
  if (const std::vector<std::string> messages = renderer.take_messages(); !messages.empty()) {
    throw osteon::Error(messages.front());
  }
  std::printf("Skinned %u characters on %s\n", kCharacters, renderer.properties().deviceName);
}

}  // namespace

int main() {
  try {
    run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
