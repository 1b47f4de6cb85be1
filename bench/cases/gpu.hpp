// What the GPU benchmarks of every graphics API share: the scene, the timing and the report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "osteon/asset.hpp"
#include "osteon/memory.hpp"

namespace osteon::bench {

/// Instances of a model's largest mesh, each at its own time of the first clip.
struct GpuScene {
  Buffer baked;
  Asset asset;
  Mesh mesh;
  std::uint32_t instances = 0;
  std::vector<Mat3x4> palettes{};  ///< One palette after another.
  std::vector<float> channels{};   ///< Likewise.
  bool check_only = false;

  [[nodiscard]] std::size_t vertices() const {
    return std::size_t{instances} * mesh.vertex_count();
  }
};

/// One piece of work for a device.
struct GpuCase {
  std::string name;
  std::size_t vertices = 0;
  /// What must cross the memory bus: each byte read or written counts once, however often it is
  /// fetched. A copy counts its source and its destination.
  std::size_t bytes = 0;
  /// Runs the work once, and returns its seconds by the device's timer.
  std::function<double()> run{};
};

struct GpuDevice {
  std::string api;
  std::string name;
  bool software = false;  ///< The driver runs on the processor.
};

/// The size of buffer to copy: beyond any GPU's cache, unless the scene is only a check.
std::size_t gpu_copy_size(const GpuScene& scene);

/// Runs `copy` and `cases` in turn, and prints each case's best rate and its share of the copy's
/// bandwidth. For a check, it runs each once and prints no figure.
void print_gpu_cases(const GpuScene& scene, const GpuDevice& device, const GpuCase& copy,
                     std::span<const GpuCase> cases);

/// Runs the cases of each API in this build. An API with no driver prints why, and the rest still
/// run; with `check_only`, it throws an Error instead.
void print_gpu_benchmarks(const std::filesystem::path& model, bool check_only);

/// Each throws an Error that gives the reason if its driver is missing or fails.
void print_gl_cases(const GpuScene& scene);
void print_vulkan_cases(const GpuScene& scene);

}  // namespace osteon::bench
