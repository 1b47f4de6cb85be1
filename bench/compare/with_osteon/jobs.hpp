// osteon's way to do each job, through the calls that its guides show.
#pragma once

#include "compare/side.hpp"
#include "harness/playhead.hpp"
#include "osteon/error.hpp"

namespace osteon::bench::with_osteon {

/// What every job starts from.
struct Rig {
  Rig(const Scene& from, Simd kernels)
      : scene(from),
        simd(kernels),
        skeleton(from.asset.skeleton()),
        clips{from.asset.clip(0), from.asset.clip(1)} {}

  [[nodiscard]] Pose sampled(std::size_t clip, float time_seconds) const;
  [[nodiscard]] std::vector<Mat3x4> model_of(const ConstPoseView& pose) const;

  const Scene& scene;
  Simd simd;
  Skeleton skeleton;
  std::array<Clip, 2> clips;
};

/// A task's meshes, and the buffer that they are skinned into.
struct Skinned {
  Skinned(const Scene& scene, const Task& task);

  std::vector<GameVertex> vertices(std::size_t character);

  const Asset& asset;
  VertexBuffer buffer;
  std::vector<CrowdMesh> meshes;
};

inline TwoBoneIk leg_ik(const Body& body, const Goals& goals, std::size_t side) {
  return {.limb = body.legs[side], .target = goals.feet[side], .pole = body.poles[side]};
}

inline LookAtIk gaze_ik(const Body& body, const Goals& goals) {
  return {.links = body.links, .target = goals.gaze, .forward = body.sight};
}

using Start = std::unique_ptr<Work>(const Rig& rig, const Task& task);
Start start_sample, start_blend, start_layers, start_palette;  // posing.cpp
Start start_solver, start_skin, start_animators, start_crowd, start_open;

}  // namespace osteon::bench::with_osteon
