#include "cases/gpu.hpp"

#include <algorithm>
#include <span>

#include "osteon/character.hpp"
#include "osteon/error.hpp"

namespace osteon::bench {
namespace {

constexpr std::uint32_t kGpuSceneVertices = 8'000'000;

Mesh largest_mesh(const Asset& asset) {
  Mesh largest = asset.mesh(0);
  for (std::uint32_t index = 1; index < asset.mesh_count(); ++index) {
    if (asset.mesh(index).vertex_count() > largest.vertex_count()) {
      largest = asset.mesh(index);
    }
  }
  return largest;
}

GpuScene pose_gpu_scene(const Asset& asset, bool check_only) {
  if (asset.mesh_count() == 0 || asset.clip_count() == 0) {
    throw Error("the GPU cases need a model with a mesh and a clip");
  }
  GpuScene scene{asset, largest_mesh(asset)};
  scene.copy_bytes = std::size_t{check_only ? 1U : 256U} << 20U;
  const std::uint32_t to_fill = kGpuSceneVertices / std::max(scene.mesh.vertex_count(), 1U);
  scene.instances = check_only ? 2 : std::clamp(to_fill, 1U, 10'000U);

  const Clip clip = asset.clip(0);
  Character character = value_or_throw(Character::create(asset));
  for (std::uint32_t instance = 0; instance < scene.instances; ++instance) {
    const float phase = static_cast<float>(instance) / static_cast<float>(scene.instances);
    throw_if_failed(character.sample(clip, phase * clip.duration_seconds()));
    const std::span<const Mat3x4> palette = character.palette();
    const std::span<const float> channels = character.pose().channels();
    scene.palettes.insert(scene.palettes.end(), palette.begin(), palette.end());
    scene.channels.insert(scene.channels.end(), channels.begin(), channels.end());
  }
  return scene;
}

/// A missing driver fails only a check, so that the other API can still be measured.
template <class Timer, class... Options>
void add_gpu_case(const Model& model, Suite& suite, const char* name, Timer* timer,
                  Options... options) {
  suite.add(name, [&model, timer, options...](Case& bench) {
    const GpuScene scene = pose_gpu_scene(model.asset, bench.check_only());
    try {
      timer(scene, options..., bench);
    } catch (const Error& error) {
      if (bench.check_only()) {
        throw;
      }
      bench.skip(error.what());
    }
  });
}

}  // namespace

std::vector<gpu::InstancePose> GpuScene::poses() const {
  const std::size_t bones = asset.bone_count();
  const std::size_t floats = asset.skeleton().channel_count();
  std::vector<gpu::InstancePose> all(instances);
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = {std::span(palettes).subspan(index * bones, bones),
                  std::span(channels).subspan(index * floats, floats)};
  }
  return all;
}

void time_beside_copy(const GpuScene& scene, const GpuDevice& device, const GpuWork& skinning,
                      const GpuWork& copy, Case& bench) {
  double busy = 0;
  const std::vector<double> least =
      bench.time(device.software ? 2 : 20,
                 {{"skin", [&] { busy += skinning.run(); }, skinning.bytes},
                  {"copy", [&] { busy += copy.run(); }, copy.bytes}},
                 [&] { return busy; });
  if (!bench.check_only() && std::ranges::min(least) <= 0) {
    throw Error("the driver's timer did not advance");
  }
  const double seconds = least[0] * static_cast<double>(skinning.bytes) * 1e-9;
  bench.report("vertices_per_s", static_cast<double>(scene.vertices()) / seconds);
  bench.label(device.name + (device.software ? ": SOFTWARE, which says nothing about a GPU" : ""));
}

void add_gpu_cases(const Model& model, Suite& suite) {
#ifdef OSTEON_BENCH_GL
  const auto add_gl = [&](const char* name, GlSkinning how, SkinMethod method) {
    add_gpu_case(model, suite, name, time_gl, how, method);
  };
  add_gl("gl/compute", GlSkinning::kCompute, SkinMethod::kLinear);
  add_gl("gl/compute_dual", GlSkinning::kCompute, SkinMethod::kDualQuaternion);
  add_gl("gl/vertex_shader", GlSkinning::kVertexShader, SkinMethod::kLinear);
  add_gl("gl/vertex_shader_dual", GlSkinning::kVertexShader, SkinMethod::kDualQuaternion);
  add_gl("gl/baked_clips", GlSkinning::kBakedClips, SkinMethod::kLinear);
#endif
#ifdef OSTEON_BENCH_VULKAN
  add_gpu_case(model, suite, "vulkan/compute", time_vulkan, SkinMethod::kLinear);
  add_gpu_case(model, suite, "vulkan/compute_dual", time_vulkan, SkinMethod::kDualQuaternion);
#endif
}

}  // namespace osteon::bench
