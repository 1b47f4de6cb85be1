// What the GPU cases of every graphics API share: the scene and the timing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cases/cases.hpp"
#include "osteon/gpu.hpp"

namespace osteon::bench {

/// Instances of a model's largest mesh, each at its own time of the first clip.
struct GpuScene {
  Asset asset;
  Mesh mesh;
  std::uint32_t instances = 0;
  std::size_t copy_bytes = 0;      ///< Beyond any GPU's cache, unless the scene is only a check.
  std::vector<Mat3x4> palettes{};  ///< One palette after another.
  std::vector<float> channels{};   ///< Likewise.

  [[nodiscard]] std::size_t vertices() const {
    return std::size_t{instances} * mesh.vertex_count();
  }
  [[nodiscard]] gpu::PoseFormat pose_format(SkinMethod method) const {
    return {asset.bone_count(), asset.skeleton().channel_count(), method};
  }
  [[nodiscard]] std::vector<gpu::InstancePose> poses() const;
};

struct GpuWork {
  /// What must cross the memory bus: each byte read or written counts once, however often it is
  /// fetched. A copy counts its source and its destination.
  std::size_t bytes = 0;
  /// Runs the work once, and returns its nanoseconds by the device's timer.
  std::function<double()> run{};
};

struct GpuDevice {
  std::string name;
  bool software = false;  ///< The driver runs on the processor.
};

/// Times are for one byte, so the ratio is skinning's share of the copy's bandwidth.
void time_beside_copy(const GpuScene& scene, const GpuDevice& device, const GpuWork& skinning,
                      const GpuWork& copy, Case& bench);

enum class GlSkinning : std::uint8_t { kCompute, kVertexShader, kBakedClips };

/// Each throws an Error that gives the reason if its driver is missing or fails.
void time_gl(const GpuScene& scene, GlSkinning how, SkinMethod method, Case& bench);
void time_vulkan(const GpuScene& scene, SkinMethod method, Case& bench);

}  // namespace osteon::bench
