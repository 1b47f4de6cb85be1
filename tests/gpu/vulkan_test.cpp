#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>

#include "gpu/cases.hpp"
#include "headless/vulkan_backend.hpp"
#include "support/expect.hpp"

namespace osteon::test {
namespace {

using headless::require;
using headless::SkinnedVertex;
using headless::VulkanBuffer;
using headless::VulkanDevice;

/// Stands between osteon and the real driver, to make it a smaller or a failing one.
struct VulkanShim {
  const VulkanDevice* real = nullptr;
  std::uint32_t storage_range = 1U << 27;
  std::string_view missing{};
  int calls_before_failure = -1;
  VkResult failure = VK_SUCCESS;
};
VulkanShim vulkan_shim;

VKAPI_ATTR void VKAPI_CALL shim_properties(VkPhysicalDevice /*device*/,
                                           VkPhysicalDeviceProperties* properties) {
  *properties = vulkan_shim.real->properties();
  properties->limits.maxStorageBufferRange = vulkan_shim.storage_range;
  properties->limits.minStorageBufferOffsetAlignment = 256;
}

/// A distinct function for each signature, which counts down to the failure.
template <class... Arguments>
PFN_vkVoidFunction fallible(VkResult(VKAPI_PTR* function)(Arguments...)) {
  static decltype(function) real;
  real = function;
  const decltype(function) shim = [](Arguments... arguments) {
    return vulkan_shim.calls_before_failure-- == 0 ? vulkan_shim.failure : real(arguments...);
  };
  return reinterpret_cast<PFN_vkVoidFunction>(shim);
}

template <class Owner>
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL shim_loader(Owner /*owner*/, const char* name) {
  const std::string_view wanted = name;
  if (wanted == vulkan_shim.missing) {
    return nullptr;
  }
  if (wanted == "vkGetDeviceProcAddr") {
    return reinterpret_cast<PFN_vkVoidFunction>(shim_loader<VkDevice>);
  }
  if (wanted == "vkGetPhysicalDeviceProperties") {
    return reinterpret_cast<PFN_vkVoidFunction>(shim_properties);
  }
#define OSTEON_FALLIBLE(call) {#call, fallible(OSTEON_VK(*vulkan_shim.real, call))}
  const std::pair<std::string_view, PFN_vkVoidFunction> shims[] = {
      OSTEON_FALLIBLE(vkAllocateDescriptorSets),    OSTEON_FALLIBLE(vkAllocateMemory),
      OSTEON_FALLIBLE(vkBindBufferMemory),          OSTEON_FALLIBLE(vkCreateBuffer),
      OSTEON_FALLIBLE(vkCreateComputePipelines),    OSTEON_FALLIBLE(vkCreateDescriptorPool),
      OSTEON_FALLIBLE(vkCreateDescriptorSetLayout), OSTEON_FALLIBLE(vkCreatePipelineLayout),
      OSTEON_FALLIBLE(vkCreateShaderModule),        OSTEON_FALLIBLE(vkMapMemory)};
#undef OSTEON_FALLIBLE
  for (const auto& [call, shim] : shims) {
    if (call == wanted) {
      return shim;
    }
  }
  return vulkan_shim.real->function(name);
}

constexpr std::byte kUnwrittenByte{0xCD};

bool is_unwritten(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) { return byte == kUnwrittenByte; });
}

std::vector<SkinnedVertex> vertices_in(std::span<const std::byte> bytes) {
  std::vector<SkinnedVertex> vertices(bytes.size() / sizeof(SkinnedVertex));
  std::memcpy(vertices.data(), bytes.data(), std::span(vertices).size_bytes());
  return vertices;
}

/// A case on the device, with the job that skins all of it.
struct VulkanScene {
  VulkanScene(VulkanDevice& renderer, const vulkan::Host& host, const GpuCaseShape& shape,
              std::uint32_t jobs_per_frame = 16)
      : test(shape),
        device(require(vulkan::Device::create(host))),
        mesh(headless::upload_mesh(renderer, device, test.mesh)),
        poses(require(vulkan::Poses::create(device, test.format, shape.instances))),
        skinner(require(vulkan::ComputeSkinner::create(device, shape.method, jobs_per_frame))),
        job{.output = headless::skinned_vertex_layout(test.mesh, test.format),
            .instance_count = shape.instances},
        size(sizeof(SkinnedVertex) * test.mesh.vertex_count() * shape.instances) {
    require(poses.upload(test.instances));
    device.begin_frame();
  }

  Status record(VkCommandBuffer commands, const VulkanBuffer& output) {
    return skinner.skin(commands, mesh, poses, job, {output.handle, output.bytes.size()});
  }

  GpuCase test;
  vulkan::Device device;
  vulkan::SkinnedMesh mesh;
  vulkan::Poses poses;
  vulkan::ComputeSkinner skinner;
  gpu::Job job;
  std::size_t size;
};

class Vulkan : public testing::Test {
 protected:
  void SetUp() override {
    vulkan_shim = {.real = &renderer_};
    host_.loader = shim_loader<VkInstance>;
  }
  void TearDown() override { EXPECT_THAT(renderer_.close(), testing::IsEmpty()); }

  VulkanBuffer blank_buffer(std::size_t size) {
    VulkanBuffer buffer = renderer_.create_buffer(size);
    std::ranges::fill(buffer.bytes, kUnwrittenByte);
    return buffer;
  }

  Status run(VulkanScene& scene, const VulkanBuffer& output) {
    Status status;
    renderer_.submit([&](VkCommandBuffer commands) { status = scene.record(commands, output); });
    renderer_.wait();
    return status;
  }

  VulkanDevice renderer_{VulkanDevice::Validation::kOn};
  vulkan::Host host_ = renderer_.host();
};

TEST(VulkanAgreement, Compute) {
  expect_agreement_with_cpu(*headless::make_vulkan_backend(VulkanDevice::Validation::kOn));
}

// Silence means something only if the layer speaks when it should.
TEST_F(Vulkan, ValidationReportsAMissingBarrier) {
  VulkanScene scene(renderer_, host_, {});
  const VulkanBuffer output = blank_buffer(scene.size);
  const VulkanBuffer copy = blank_buffer(scene.size);
  renderer_.submit([&](VkCommandBuffer commands) {
    require(scene.record(commands, output));
    const VkBufferCopy all{0, 0, scene.size};
    OSTEON_VK(renderer_, vkCmdCopyBuffer)(commands, output.handle, copy.handle, 1, &all);
  });
  renderer_.wait();
  EXPECT_THAT(renderer_.take_messages(), testing::Contains(testing::HasSubstr("READ_AFTER_WRITE")));
}

TEST_F(Vulkan, ValidationReportsALeak) {
  const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
  VkFence fence = VK_NULL_HANDLE;
  ASSERT_EQ(OSTEON_VK(renderer_, vkCreateFence)(renderer_.handle(), &info, nullptr, &fence),
            VK_SUCCESS);
  EXPECT_THAT(renderer_.close(), testing::Contains(testing::HasSubstr("VkFence")));
}

TEST_F(Vulkan, WritesOnlyTheJobsInstancesAndAttributes) {
  VulkanScene scene(renderer_, host_, {.instances = 5});
  const VulkanBuffer all = blank_buffer(scene.size);
  ASSERT_TRUE(succeeds(run(scene, all)));
  const std::vector<SkinnedVertex> expected = vertices_in(all.bytes);
  ASSERT_TRUE(scene.test.matches_cpu(expected));

  constexpr std::size_t kOffset = 260;
  constexpr std::size_t kStride = 20;
  const std::size_t count = scene.test.mesh.vertex_count();
  scene.job = {
      .output = {.positions = {kOffset, kStride}}, .first_instance = 2, .instance_count = 2};
  const VulkanBuffer some = blank_buffer(scene.size);
  ASSERT_TRUE(succeeds(run(scene, some)));
  for (std::size_t index = 0; index < 2 * count; ++index) {
    const std::span position = some.bytes.subspan(kOffset + index * kStride, sizeof(Vec3));
    ASSERT_TRUE(std::ranges::equal(
        position, std::as_bytes(std::span(&expected[2 * count + index].position, 1))));
    std::ranges::fill(position, kUnwrittenByte);
  }
  EXPECT_TRUE(is_unwritten(some.bytes));
}

TEST_F(Vulkan, AnUploadLeavesTheFramesInFlightAlone) {
  host_.frames_in_flight = 3;
  VulkanScene scene(renderer_, host_, {});
  std::vector<gpu::InstancePose>& instances = scene.test.instances;
  for (int round = 0; round < 3; ++round) {
    // One command buffer holds all three frames, so none has run before the last upload.
    std::vector<std::pair<std::vector<gpu::InstancePose>, VulkanBuffer>> skinned;
    renderer_.submit([&](VkCommandBuffer commands) {
      for (std::uint32_t frame = 0; frame < host_.frames_in_flight; ++frame) {
        scene.device.begin_frame();
        require(scene.record(commands,
                             skinned.emplace_back(instances, blank_buffer(scene.size)).second));
        std::swap(instances[frame % 2], instances[frame % 2 + 1]);
        require(scene.poses.upload(instances));
        require(scene.record(commands,
                             skinned.emplace_back(instances, blank_buffer(scene.size)).second));
      }
    });
    renderer_.wait();
    for (const auto& [posed, output] : skinned) {
      instances = posed;
      EXPECT_TRUE(scene.test.matches_cpu(vertices_in(output.bytes)));
    }
  }
}

TEST_F(Vulkan, SplitsOutputPastTheStorageRange) {
  vulkan_shim.storage_range = 100'000;
  VulkanScene scene(renderer_, host_,
                    {.mesh = {.vertices = 501, .morph_targets = 1}, .instances = 11});
  ASSERT_GT(scene.size, 2 * vulkan_shim.storage_range);
  const VulkanBuffer output = blank_buffer(scene.size);
  ASSERT_TRUE(succeeds(run(scene, output)));
  EXPECT_TRUE(scene.test.matches_cpu(vertices_in(output.bytes)));
}

TEST_F(Vulkan, SplitsInstancesPastTheGroupLimit) {
  constexpr std::uint32_t kInstances = 65'540;
  vulkan_shim.storage_range = renderer_.properties().limits.maxStorageBufferRange;
  VulkanScene scene(renderer_, host_,
                    {.mesh = {.vertices = 3}, .instances = 7, .previous_frame = false});
  std::vector<gpu::InstancePose> crowd(kInstances, scene.test.instances[0]);
  std::ranges::copy(scene.test.instances, crowd.end() - 7);
  scene.poses = require(vulkan::Poses::create(scene.device, scene.test.format, kInstances));
  require(scene.poses.upload(crowd));
  scene.job.instance_count = kInstances;
  const VulkanBuffer output = blank_buffer(scene.size / 7 * kInstances);
  ASSERT_TRUE(succeeds(run(scene, output)));
  EXPECT_TRUE(scene.test.matches_cpu(vertices_in(output.bytes.last(scene.size))));
}

TEST_F(Vulkan, RefusesWhatCannotBeSplit) {
  vulkan_shim.storage_range = 100'000;
  VulkanScene scene(renderer_, host_, {});
  const VulkanBuffer output = blank_buffer(200'000);
  scene.job.output.normals.offset_bytes += 100'000;
  EXPECT_TRUE(fails_with(Code::kUnsupported, run(scene, output)));
  EXPECT_TRUE(is_unwritten(output.bytes));
  EXPECT_TRUE(fails_with(Code::kUnsupported,
                         vulkan::Poses::create(scene.device, scene.test.format, 10'000).status()));
  const GpuCase large({.mesh = {.vertices = 3000}});
  renderer_.submit([&](VkCommandBuffer commands) {
    EXPECT_TRUE(
        fails_with(Code::kUnsupported,
                   vulkan::SkinnedMesh::create(scene.device, large.mesh, commands).status()));
  });
}

TEST_F(Vulkan, RefusesMisuseAndWritesNothing) {
  VulkanScene scene(renderer_, host_, {}, 1);
  const VulkanBuffer output = blank_buffer(scene.size);
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, run(scene, blank_buffer(scene.size - 4))));
  EXPECT_TRUE(succeeds(run(scene, blank_buffer(scene.size))));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, run(scene, output))) << "the frame's second job";

  scene.device.begin_frame();
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         scene.poses.upload(std::vector(4, scene.test.instances[0]))));
  EXPECT_TRUE(succeeds(scene.poses.upload(scene.test.instances)));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, scene.poses.upload(scene.test.instances)));
  scene.skinner =
      require(vulkan::ComputeSkinner::create(scene.device, SkinMethod::kDualQuaternion));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, run(scene, output))) << "another method";
  VulkanScene other(renderer_, host_, {});
  std::swap(scene.skinner, other.skinner);
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, run(scene, output))) << "another device";
  std::swap(scene.skinner, other.skinner);
  EXPECT_TRUE(is_unwritten(output.bytes));
}

TEST_F(Vulkan, RefusesAnIncompleteHost) {
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, vulkan::Device::create({}).status()));
  vulkan_shim.missing = "vkCmdDispatch";
  EXPECT_THAT(vulkan::Device::create(host_).status().message, testing::HasSubstr("vkCmdDispatch"));
  host_.frames_in_flight = 0;
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, vulkan::Device::create(host_).status()));
}

// Closing the renderer then reports any object that a failure left behind.
TEST_F(Vulkan, ReportsALostDeviceFromEveryCall) {
  vulkan_shim.failure = VK_ERROR_DEVICE_LOST;
  const GpuCase test;
  const vulkan::Device device = require(vulkan::Device::create(host_));
  const auto fail_each_call = [&](int call_count, const auto& create) {
    for (int call = 0; call <= call_count; ++call) {
      vulkan_shim.calls_before_failure = call;
      std::optional<decltype(create(VkCommandBuffer{}))> made;
      renderer_.submit([&](VkCommandBuffer commands) { made.emplace(create(commands)); });
      renderer_.wait();
      EXPECT_TRUE(call < call_count ? fails_with(Code::kDeviceLost, made->status())
                                    : succeeds(made->status()))
          << "call " << call;
    }
  };
  fail_each_call(7, [&](VkCommandBuffer commands) {
    return vulkan::SkinnedMesh::create(device, test.mesh, commands);
  });
  fail_each_call(4, [&](VkCommandBuffer) { return vulkan::Poses::create(device, test.format, 3); });
  fail_each_call(7, [&](VkCommandBuffer) {
    return vulkan::ComputeSkinner::create(device, test.format.method, 1);
  });
}

}  // namespace
}  // namespace osteon::test
