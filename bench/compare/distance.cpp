#include "compare/distance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/shell.hpp"
#include "harness/harness.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::bench {
namespace {

// The two sides may differ by ozz's compression error, which reaches some millimetres.
constexpr double kMaxDistanceMetres = 0.01;
constexpr double kMaxNormalDistance = 0.05;

/// The farthest apart that two palettes put a vertex, taking each with its heaviest bone.
double palette_distance(const Asset& asset, const std::vector<Mat3x4>& ours,
                        const std::vector<Mat3x4>& theirs) {
  double farthest = 0;
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    const Mesh mesh = asset.mesh(index);
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
      Influence heaviest;
      mesh.influences(vertex, {&heaviest, 1});
      const Vec3 p = mesh.vertex(vertex).position;
      farthest = std::max(farthest, gap(transform_point(ours[heaviest.bone], p),
                                        transform_point(theirs[heaviest.bone], p)));
    }
  }
  return farthest;
}

/// Checks all that a GameVertex has beside its position and its normal's direction.
void check_game_vertex(const GameVertex& ours, const GameVertex& theirs) {
  const auto tangent = [](const GameVertex& v) {
    return Vec3{v.tangent.x, v.tangent.y, v.tangent.z};
  };
  require_agreement(gap(tangent(ours), tangent(theirs)) <= kMaxNormalDistance &&
                        ours.tangent.w == theirs.tangent.w,
                    "a tangent");
  require_agreement(std::abs(length(ours.normal) - length(theirs.normal)) < 1e-3F &&
                        std::abs(length(tangent(ours)) - length(tangent(theirs))) < 1e-3F,
                    "a direction's length");
  require_agreement(ours.uv == theirs.uv, "a UV");
}

double vertex_distance(const Task& task, const std::vector<GameVertex>& ours,
                       const std::vector<GameVertex>& theirs) {
  double farthest = 0;
  double worst_normal = 0;
  double mean_normal = 0;
  for (std::size_t index = 0; index < ours.size(); ++index) {
    if (task.has_game_vertices() || task.job == Job::kOpen) {
      check_game_vertex(ours[index], theirs[index]);
    }
    const double apart = gap(normalize(ours[index].normal), normalize(theirs[index].normal));
    worst_normal = std::max(worst_normal, apart);
    mean_normal += apart / static_cast<double>(ours.size());
    farthest = std::max(farthest, gap(ours[index].position, theirs[index].position));
  }
  // Exact normals rightly differ from ozz's at the few places where the blended matrix shears.
  const bool is_exact = task.vertices > Vertices::kPlain;
  require_agreement((is_exact ? mean_normal : worst_normal) <= kMaxNormalDistance, "the normals");
  return farthest;
}

double output_distance(const Scene& scene, const Task& task, const Outputs& ours,
                       const Outputs& theirs) {
  require_agreement(ours.model.size() == theirs.model.size() &&
                        ours.palette.size() == theirs.palette.size() &&
                        ours.vertices.size() == theirs.vertices.size(),
                    "what they make");
  return std::max(
      {shell_distance(ours.model, theirs.model),
       ours.palette.empty() ? 0 : palette_distance(scene.asset, ours.palette, theirs.palette),
       vertex_distance(task, ours.vertices, theirs.vertices)});
}

}  // namespace

double checked_distance(const Scene& scene, const Task& task, Work& osteon, Work& ozz) {
  double farthest = 0;
  // This step visits every lane of a register, from the last character down.
  for (std::size_t back = 0; back < task.characters; back += 37) {
    const std::size_t character = task.characters - 1 - back;
    farthest = std::max(
        farthest, output_distance(scene, task, osteon.outputs(character), ozz.outputs(character)));
  }
  require_agreement(farthest <= kMaxDistanceMetres * std::max(scene.scale, 1.0F),
                    fmt::format("a point, by {:.1f} mm", farthest * 1e3));
  return farthest;
}

double clip_error(const Scene& scene, std::size_t clip, const Side& side) {
  double farthest = 0;
  for (int frame = 0; frame <= scene.durations[clip] * 120; ++frame) {
    const float time = frame / 120.0F;
    farthest = std::max(
        farthest, shell_distance(scene.exact_model(clip, time), side.sampled_model(clip, time)));
  }
  return farthest;
}

}  // namespace osteon::bench
