// An engine with its own loader and its own vertex format. No file is read: a skeleton, a clip and
// a mesh come from arrays, and the free functions skin into an interleaved vertex buffer.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "osteon/bake.hpp"
#include "osteon/osteon.hpp"
#include "osteon/vector_math.hpp"

namespace {

struct EngineVertex {
  float position[3];
  float normal[3];
  std::uint32_t color;  // Skinning leaves it alone.
};

/// An arm along x, with its elbow at 1 m. Its clip bends the elbow upwards by 90 degrees in 1 s.
osteon::RawCharacter make_arm() {
  osteon::RawCharacter arm;
  arm.joints = {{.name = "shoulder"},
                {.name = "elbow", .parent = 0, .rest = {.translation = {1, 0, 0}}}};

  const osteon::Quat quarter_turn = osteon::rotation_between({1, 0, 0}, {0, 1, 0});
  const osteon::RawJointTracks elbow{
      .joint = 1, .rotation = {.times = {0, 1}, .values = {osteon::Quat{}, quarter_turn}}};
  arm.clips = {{.name = "bend", .duration_seconds = 1, .joints = {elbow}}};

  const osteon::Mat3x4 mesh_to_elbow{{{1, 0, 0, -1}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  arm.meshes = {{
      .positions = {{0, 0, 0}, {1, -0.5F, 0}, {2, 0, 0}},
      .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
      .indices = {0, 1, 2},
      .bones = {{.joint = 0}, {.joint = 1, .offset = mesh_to_elbow}},
      .influences_per_vertex = 2,
      .influences = {{0, 1}, {}, {0, 0.5F}, {1, 0.5F}, {1, 1}, {}},
  }};
  return arm;
}

void require(osteon::Status status) {
  if (!status.ok()) {
    std::fprintf(stderr, "%s\n", status.message);
    std::exit(EXIT_FAILURE);
  }
}

}  // namespace

int main() {
  // With the order kept, the engine's own index buffer and attributes stay valid.
  const osteon::Buffer baked = osteon::bake(make_arm(), {.keep_vertex_order = true});
  const osteon::Asset asset = osteon::Asset::open(baked.bytes()).value();

  osteon::Pose pose = osteon::Pose::create(asset.skeleton()).value();
  std::vector<osteon::Mat3x4> model(asset.skeleton().joint_count());
  std::vector<osteon::Mat3x4> palette(asset.bone_count());
  std::vector<EngineVertex> vertices(asset.mesh(0).vertex_count());
  const osteon::SkinOutput output{
      .positions = {vertices[0].position, vertices.size(), sizeof(EngineVertex)},
      .normals = {vertices[0].normal, vertices.size(), sizeof(EngineVertex)},
  };

  for (const float time_seconds : {0.0F, 0.5F, 1.0F}) {
    require(osteon::sample(asset.clip(0), time_seconds, pose));
    require(osteon::local_to_model(asset.skeleton(), pose, model));
    require(osteon::build_palette(asset.skin(), model, palette));
    require(osteon::skin(asset.mesh(0), palette, pose.channels(), output));

    const float* hand = vertices[2].position;
    std::printf("At %.1f s the hand is at (%.2f, %.2f)\n", time_seconds, hand[0], hand[1]);
  }
}
