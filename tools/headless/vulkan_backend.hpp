#pragma once

#include <memory>

#include "headless/backend.hpp"
#include "headless/vulkan_device.hpp"

namespace osteon::headless {

std::unique_ptr<Backend> make_vulkan_backend(
    VulkanDevice::Validation validation = VulkanDevice::Validation::kOff);

/// Uploads the mesh and waits until it is there.
vulkan::SkinnedMesh upload_mesh(VulkanDevice& renderer, const vulkan::Device& device,
                                const Mesh& mesh);

}  // namespace osteon::headless
