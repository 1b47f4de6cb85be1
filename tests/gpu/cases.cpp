#include "gpu/cases.hpp"

#include <algorithm>
#include <cmath>

#include "osteon/dual_quaternion.hpp"

namespace osteon::test {
namespace {

constexpr double kGpuTolerance = 1e-5;

RawCharacter gpu_character(const GpuCaseShape& shape) {
  Random random(shape.seed);
  RawCharacter character = random_rig(random, {.joints = shape.joints, .channels = 6});
  RawMesh mesh = random_mesh(random, character, shape.mesh);
  const auto keep = [&](std::uint32_t attribute, auto& values) {
    values.resize(attribute < shape.attributes ? values.size() : 0);
  };
  keep(1, mesh.normals);
  keep(2, mesh.tangents);
  for (auto& target : mesh.morph_targets) {
    keep(1, target.normal_deltas);
    keep(2, target.tangent_deltas);
  }
  character.meshes.push_back(std::move(mesh));
  return character;
}

/// A linear blend of bones that turn far apart is nearly singular, and its normal is then noise on
/// any processor. So those turn by up to 60 degrees, and dual quaternions by any angle.
Mat3x4 random_bone(Random& random, SkinMethod method, bool mirrored) {
  const auto [x, y, z, w] = random.rotation(method == SkinMethod::kLinear ? 60 : 180);
  Mat3x4 bone{{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0},
               {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0},
               {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0}}};
  const float scale[] = {random.between(0.7F, 1.4F) * (mirrored ? -1.0F : 1.0F),
                         random.between(0.7F, 1.4F), random.between(0.7F, 1.4F)};
  for (auto& row : bone.rows) {
    std::transform(scale, scale + 3, row, row, std::multiplies());
    row[3] = random.between(-0.5F, 0.5F);
  }
  return bone;
}

Vertices skin_on_cpu(const Mesh& mesh, SkinMethod method, std::span<const Mat3x4> palette,
                     std::span<const float> channels) {
  Vertices vertices(mesh);
  if (method == SkinMethod::kLinear) {
    headless::require(skin(mesh, palette, channels, vertices.output()));
  } else {
    std::vector<DualQuaternionBone> bones(palette.size());
    headless::require(build_dual_quaternions(palette, bones));
    headless::require(skin(mesh, bones, channels, vertices.output()));
  }
  return vertices;
}

template <class V>
double gap(const V& a, const V& b) {
  return std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z);
}

/// The longest side of their box.
double extent_of(const std::vector<Vec3>& points) {
  double extent = 0;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [low, high] = std::ranges::minmax(points, {}, axis);
    extent = std::max<double>(extent, high.*axis - low.*axis);
  }
  return extent;
}

}  // namespace

GpuCase::GpuCase(const GpuCaseShape& shape)
    : baked(gpu_character(shape)),
      mesh(baked.asset.mesh(0)),
      format{baked.asset.bone_count(), baked.asset.skeleton().channel_count(), shape.method,
             shape.previous_frame},
      instances(shape.instances),
      palettes_(std::size_t{2} * shape.instances * format.bone_count),
      channels_(std::size_t{2} * shape.instances * format.channel_count) {
  Random random(shape.seed);
  std::ranges::generate(channels_, [&] { return random.one_in(4) ? 0 : random.between(-0.5F, 1); });
  const auto palette = [&](std::size_t frame) {
    const std::span bones =
        std::span(palettes_).subspan(frame * format.bone_count, format.bone_count);
    std::ranges::generate(bones, [&] { return random_bone(random, shape.method, frame % 6 < 2); });
    return bones;
  };
  const auto channels = [&](std::size_t frame) {
    return std::span(channels_).subspan(frame * format.channel_count,
                                        frame % 7 == 6 ? 0 : format.channel_count);
  };
  for (std::size_t index = 0; index < instances.size(); ++index) {
    instances[index] = {palette(2 * index), channels(2 * index)};
    if (index % 5 != 2) {
      instances[index].previous_palette = palette(2 * index + 1);
      instances[index].previous_channels = channels(2 * index + 1);
    }
  }
}

testing::AssertionResult GpuCase::matches_cpu(
    std::span<const headless::SkinnedVertex> vertices) const {
  if (vertices.size() != instances.size() * mesh.vertex_count()) {
    return testing::AssertionFailure() << "there are " << vertices.size() << " vertices";
  }
  for (std::size_t instance = 0; instance < instances.size(); ++instance) {
    const gpu::InstancePose& pose = instances[instance];
    const Vertices now = skin_on_cpu(mesh, format.method, pose.palette, pose.channels);
    const Vertices before =
        pose.previous_palette.empty()
            ? now
            : skin_on_cpu(mesh, format.method, pose.previous_palette, pose.previous_channels);
    const double size = extent_of(now.positions);
    for (std::size_t at = 0; at < mesh.vertex_count(); ++at) {
      const headless::SkinnedVertex& got = vertices[instance * mesh.vertex_count() + at];
      const std::pair<const char*, double> errors[] = {
          {"position", gap(got.position, now.positions[at]) / size},
          {"normal", mesh.has_normals() ? gap(got.normal, now.normals[at]) : 0},
          {"tangent", mesh.has_tangents() ? gap(got.tangent, now.tangents[at]) : 0},
          {"handedness", mesh.has_tangents() ? std::abs(got.tangent.w - now.tangents[at].w) : 0},
          {"previous position",
           format.previous_frame ? gap(got.previous_position, before.positions[at]) / size : 0}};
      for (const auto& [what, error] : errors) {
        if (std::isnan(error) || error > kGpuTolerance) {
          return testing::AssertionFailure() << "instance " << instance << ", vertex " << at
                                             << ": the " << what << " is off by " << error;
        }
      }
    }
  }
  return testing::AssertionSuccess();
}

void expect_agreement_with_cpu(headless::Backend& backend) {
  const GpuCaseShape shapes[] = {
      {.seed = 1, .mesh = {.vertices = 45, .influences = 0, .morph_targets = 0}},
      {.seed = 2, .mesh = {.vertices = 64, .influences = 1}, .attributes = 1},
      {.seed = 3, .mesh = {.vertices = 65, .influences = 3}, .attributes = 2},
      {.seed = 4, .mesh = {.vertices = 1500, .morph_targets = 5}, .previous_frame = false},
      {.seed = 5, .mesh = {.vertices = 300, .influences = 8, .morph_targets = 4}, .instances = 8},
      {.seed = 6, .mesh = {.vertices = 130, .influences = 11, .morph_targets = 0}},
      {.seed = 7, .mesh = {.vertices = 70, .influences = 6}, .instances = 1000},
  };
  for (GpuCaseShape shape : shapes) {
    for (const SkinMethod method : {SkinMethod::kLinear, SkinMethod::kDualQuaternion}) {
      shape.method = method;
      const GpuCase test(shape);
      EXPECT_TRUE(test.matches_cpu(backend.skin(test.mesh, test.format, test.instances)))
          << "seed " << shape.seed << ", method " << static_cast<int>(method);
    }
  }
  EXPECT_EQ(backend.take_messages(), std::vector<std::string>());
}

}  // namespace osteon::test
