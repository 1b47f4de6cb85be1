// ozz's way to do each job.
#pragma once

#include "compare/with_ozz/rig.hpp"

namespace osteon::bench::with_ozz {

/// The vertices of one mesh that have the same number of bones.
struct Part {
  std::size_t influences = 0;
  std::size_t mesh = 0;
  std::size_t first = 0;      ///< In the mesh's output.
  std::vector<float> floats;  ///< Interleaved, as the output is.
  std::vector<std::uint16_t> bones;
  std::vector<float> weights;  ///< ozz derives each vertex's last weight.
  std::vector<std::size_t> asset_places;
};

std::vector<Part> split_meshes(const Asset& asset, std::size_t stride);

/// A task's meshes, and the buffer that they are skinned into.
struct Skinned {
  Skinned(const Scene& scene, const Task& task);

  void skin(ozz::span<const Float4x4> palette, std::size_t character);
  std::vector<GameVertex> vertices(std::size_t character);

  VertexBuffer buffer;
  std::vector<Part> parts;
  std::size_t vertex_count;
};

/// Each edits the pose, and brings the matrices that it moves up to date.
void solve_leg(const Rig& rig, const Goals& goals, std::size_t side, LocalPose& pose,
               Matrices& model);
void solve_gaze(const Rig& rig, const Goals& goals, LocalPose& pose, Matrices& model);

using Start = std::unique_ptr<Work>(const Rig& rig, const Task& task);
Start start_sample, start_blend, start_layers, start_palette;  // posing.cpp
Start start_solver, start_skin, start_animators, start_crowd, start_open;

}  // namespace osteon::bench::with_ozz
