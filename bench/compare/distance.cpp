#include "compare/distance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/harness.hpp"

namespace osteon::bench {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr float kShellMetres = 0.03F;
// The two sides may differ by ozz's compression error, which reaches some millimetres.
constexpr double kMaxDistanceMetres = 0.01;
constexpr double kMaxNormalDistance = 0.05;

double distance(const Vec3& a, const Vec3& b) {
  const double result = std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  return std::isnan(result) ? kInfinity : result;
}

Vec3 unit(const Vec3& v) {
  const float length = std::hypot(v.x, v.y, v.z);
  return length == 0 ? v : Vec3{v.x / length, v.y / length, v.z / length};
}

Vec3 transform(const Mat3x4& matrix, const Vec3& p) {
  const auto dot = [&](const float* row) {
    return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
  };
  return {dot(matrix.rows[0]), dot(matrix.rows[1]), dot(matrix.rows[2])};
}

/// The farthest apart that two lists of model matrices put a point 3 cm along a joint's axis.
double shell_distance(const std::vector<Mat3x4>& ours, const std::vector<Mat3x4>& theirs) {
  double farthest = 0;
  for (std::size_t joint = 0; joint < ours.size(); ++joint) {
    const auto& rows = ours[joint].rows;
    const float r = kShellMetres / std::max(std::hypot(rows[0][0], rows[1][0], rows[2][0]), 1e-6F);
    for (const Vec3& p : {Vec3{r, 0, 0}, Vec3{0, r, 0}, Vec3{0, 0, r}}) {
      farthest =
          std::max(farthest, distance(transform(ours[joint], p), transform(theirs[joint], p)));
    }
  }
  return farthest;
}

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
      farthest = std::max(farthest, distance(transform(ours[heaviest.bone], p),
                                             transform(theirs[heaviest.bone], p)));
    }
  }
  return farthest;
}

double vertex_distance(const std::vector<SkinnedVertex>& ours,
                       const std::vector<SkinnedVertex>& theirs, bool checks_normals) {
  double farthest = 0;
  for (std::size_t index = 0; index < ours.size(); ++index) {
    if (checks_normals) {
      require_agreement(
          distance(unit(ours[index].normal), unit(theirs[index].normal)) <= kMaxNormalDistance,
          "a normal");
    }
    farthest = std::max(farthest, distance(ours[index].position, theirs[index].position));
  }
  return farthest;
}

double output_distance(const Scene& scene, Output output, std::size_t character, Side& osteon,
                       Side& ozz) {
  switch (output) {
    case Output::kPose:
      return shell_distance(osteon.posed_model(character), ozz.posed_model(character));
    case Output::kPalette:
      return palette_distance(scene.asset, osteon.palette(character), ozz.palette(character));
    default:
      return vertex_distance(osteon.vertices(character), ozz.vertices(character),
                             output == Output::kVertices);
  }
}

}  // namespace

double checked_distance(const Scene& scene, Output output, std::size_t characters, Side& osteon,
                        Side& ozz) {
  double farthest = 0;
  // This step visits every lane of a register, and the last character.
  for (std::size_t character = 0; character < characters; character += 37) {
    farthest = std::max(farthest, output_distance(scene, output, character, osteon, ozz));
  }
  require_agreement(farthest <= kMaxDistanceMetres * std::max(scene.scale, 1.0F),
                    fmt::format("a point, by {:.1f} mm", farthest * 1e3));
  return farthest;
}

double clip_error(const Scene& scene, std::size_t clip, Side& side) {
  double farthest = 0;
  for (int frame = 0; frame <= scene.durations[clip] * 120; ++frame) {
    const float time = frame / 120.0F;
    farthest = std::max(
        farthest, shell_distance(scene.exact_model(clip, time), side.sampled_model(clip, time)));
  }
  return farthest;
}

}  // namespace osteon::bench
