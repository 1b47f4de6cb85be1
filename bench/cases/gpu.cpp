#include "cases/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <utility>

#include "harness/require_ok.hpp"
#include "osteon/bake.hpp"
#include "osteon/character.hpp"
#include "osteon/import.hpp"

namespace osteon::bench {
namespace {

constexpr std::uint32_t kGpuSceneVertices = 8'000'000;
constexpr int kGpuRounds = 20;
constexpr int kSoftwareRounds = 2;

Mesh largest_mesh(const Asset& asset) {
  Mesh largest = asset.mesh(0);
  for (std::uint32_t index = 1; index < asset.mesh_count(); ++index) {
    if (asset.mesh(index).vertex_count() > largest.vertex_count()) {
      largest = asset.mesh(index);
    }
  }
  return largest;
}

GpuScene load_gpu_scene(const std::filesystem::path& model, bool check_only) {
  Buffer baked = bake(import_model(model));
  const Asset asset = Asset::open(baked.bytes()).value();
  if (asset.mesh_count() == 0 || asset.clip_count() == 0) {
    throw Error("the GPU cases need a model with a mesh and a clip");
  }
  GpuScene scene{.baked = std::move(baked),
                 .asset = asset,
                 .mesh = largest_mesh(asset),
                 .check_only = check_only};
  const std::uint32_t to_fill = kGpuSceneVertices / std::max(scene.mesh.vertex_count(), 1U);
  scene.instances = check_only ? 2 : std::clamp(to_fill, 1U, 10'000U);

  const Clip clip = asset.clip(0);
  Character character = Character::create(asset).value();
  for (std::uint32_t instance = 0; instance < scene.instances; ++instance) {
    const float phase = static_cast<float>(instance) / static_cast<float>(scene.instances);
    require_ok(character.sample(clip, phase * clip.duration_seconds()));
    const std::span<const Mat3x4> palette = character.palette();
    const std::span<const float> channels = character.pose().channels();
    scene.palettes.insert(scene.palettes.end(), palette.begin(), palette.end());
    scene.channels.insert(scene.channels.end(), channels.begin(), channels.end());
  }
  return scene;
}

// The cases take turns, so that each meets the same clock speeds.
std::vector<double> least_gpu_seconds(std::span<const GpuCase> cases, int rounds) {
  std::vector<double> least(cases.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < cases.size(); ++index) {
      least[index] = std::min(least[index], cases[index].run());
    }
  }
  return least;
}

double billions_a_second(std::size_t count, double seconds) {
  return static_cast<double>(count) / seconds * 1e-9;
}

struct GpuApi {
  const char* name;
  void (*print_cases)(const GpuScene&);
};

std::vector<GpuApi> built_gpu_apis() {
  return {
#ifdef OSTEON_BENCH_GL
      {"OpenGL", print_gl_cases},
#endif
#ifdef OSTEON_BENCH_VULKAN
      {"Vulkan", print_vulkan_cases},
#endif
  };
}

}  // namespace

std::size_t gpu_copy_size(const GpuScene& scene) {
  return std::size_t{scene.check_only ? 1U : 256U} << 20U;
}

void print_gpu_cases(const GpuScene& scene, const GpuDevice& device, const GpuCase& copy,
                     std::span<const GpuCase> cases) {
  std::vector<GpuCase> all{copy};
  all.insert(all.end(), cases.begin(), cases.end());
  if (scene.check_only) {
    least_gpu_seconds(all, 1);
    fmt::print("{} on {}: the cases run\n", device.api, device.name);
    return;
  }
  const std::vector<double> seconds =
      least_gpu_seconds(all, device.software ? kSoftwareRounds : kGpuRounds);

  fmt::print("\n{} on {}: {} instances of {} vertices\n", device.api, device.name, scene.instances,
             scene.mesh.vertex_count());
  if (device.software) {
    fmt::print("SOFTWARE DRIVER: these figures say nothing about the speed of a GPU.\n");
  }
  fmt::print("{:<34}{:>14}{:>10}{:>16}\n", "Case", "M vertices/s", "GB/s", "Share of copy");
  const double copy_rate = billions_a_second(copy.bytes, seconds[0]);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const GpuCase& timed = all[index];
    if (seconds[index] <= 0 || seconds[0] <= 0) {
      fmt::print("{:<34}the driver's timer did not advance\n", timed.name);
      continue;
    }
    const double rate = billions_a_second(timed.bytes, seconds[index]);
    const double millions = 1e3 * billions_a_second(timed.vertices, seconds[index]);
    fmt::print("{:<34}{:>14}{:>10.2f}{:>15.1f}%\n", timed.name,
               timed.vertices == 0 ? "-" : fmt::format("{:.1f}", millions), rate,
               100 * rate / copy_rate);
  }
}

void print_gpu_benchmarks(const std::filesystem::path& model, bool check_only) {
  const std::vector<GpuApi> apis = built_gpu_apis();
  if (apis.empty()) {
    fmt::print("No GPU cases: this build has neither OSTEON_BUILD_GL nor OSTEON_BUILD_VULKAN\n");
    return;
  }
  const GpuScene scene = load_gpu_scene(model, check_only);
  for (const GpuApi& api : apis) {
    try {
      api.print_cases(scene);
    } catch (const std::exception& error) {
      if (check_only) {
        throw;
      }
      fmt::print("\n{}: not measured: {}\n", api.name, error.what());
    }
  }
}

}  // namespace osteon::bench
