#include <gmock/gmock.h>

#include <limits>

#include "offline/raw/limits.hpp"
#include "osteon/raw.hpp"
#include "support/build.hpp"
#include "support/hair.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace osteon::test {
namespace {

RawCharacter character_with_every_part() {
  RawCharacter character = arm({{.joint = 1, .rotation = {.times = {0, 1}, .values = {{}, {}}}}});
  character.channels = {{"smile"}};
  character.clips[0].channels = {{0, {.times = {0}, .values = {1}}}};
  character.materials = {{"skin"}};
  character.meshes = {{.name = "body",
                       .positions = {kAxisX, kAxisY, kAxisZ},
                       .normals = {kAxisX, kAxisY, kAxisZ},
                       .tangents = std::vector<Vec4>(3, {1, 0, 0, 1}),
                       .indices = {0, 1, 2},
                       .material = 0,
                       .bones = {{0}, {1}},
                       .influences_per_vertex = 1,
                       .influences = {{0, 1}, {1, 1}, {1, 2}},
                       .morph_targets = {{"smile", 0, {0, 2}, {kAxisX, kAxisY}}}}};
  return character;
}

TEST(Validate, AcceptsRandomCharacters) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(error_from([&] { validate(random_character(seed)); }), "");
  }
}

TEST(Validate, SaysWhereAndWhatEachFaultIs) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  RawCharacter c = character_with_every_part();
  const auto refuses = [&](auto& field, const auto& value, const char* message) {
    const auto old = field;
    field = value;
    EXPECT_THAT(error_from([&] { validate(c); }), testing::HasSubstr(message));
    field = old;
    EXPECT_EQ(error_from([&] { validate(c); }), "");
  };
  refuses(c.joints, std::vector<RawJoint>(), "has no joint");
  refuses(c.joints[1].parent, 1U, "joint 'hand': its parent does not come before it");
  refuses(c.joints[1].rest.scale.y, kNan, "rest transform is not finite");
  refuses(c.joints[1].rest.rotation.w, 0.0F, "zero quaternion");
  refuses(c.channels[0].rest, kNan, "channel 'smile'");

  RawClip& clip = c.clips[0];
  refuses(clip.duration_seconds, kNan, "clip 'move': its duration");
  refuses(clip.joints[0].joint, 2U, "joint index 2 is out of range");
  refuses(clip.joints, std::vector(2, clip.joints[0]), "listed twice");
  refuses(clip.joints[0].rotation.times[0], 2.0F, "joint 'hand': rotation track: its key times go");
  refuses(clip.joints[0].rotation.values[1].x, kNan, "number 1 of its key values is not finite");
  refuses(clip.joints[0].rotation.interpolation, Interpolation::kCubic, "0 in-tangents where 2");
  refuses(clip.channels[0].channel, 1U, "channel index 1");

  RawMesh& mesh = c.meshes[0];
  refuses(mesh.indices[2], 3U, "mesh 'body': vertex index 3");
  refuses(mesh.indices, std::vector{0U, 1U}, "whole triangles");
  refuses(mesh.normals, std::vector{kAxisX}, "1 normals where 3");
  refuses(mesh.normals, std::vector<Vec3>(), "tangents but no normals");
  refuses(mesh.tangents[0].w, 0.0F, "not 1 or -1");
  refuses(mesh.material, 1U, "material index 1");
  refuses(mesh.bones[1].offset.rows[2][3], kNan, "matrix is not finite");
  refuses(mesh.influences[1].bone, 2U, "bone index 2");
  refuses(mesh.influences[1].weight, 0.0F, "weights of vertex 1 are all zero");
  refuses(mesh.influences[1].weight, -1.0F, "negative");
  refuses(mesh.morph_targets[0].vertices[1], 0U, "not strictly increasing");
  refuses(mesh.morph_targets[0].vertices[1], 3U, "morph target 'smile': vertex index 3");
  refuses(c.materials[0].surface.normal_texture.image, 0U, "material 'skin': image index 0");
}

TEST(Validate, LimitsTheDepthOfTheHierarchy) {
  RawCharacter chain{.joints = {{}}};
  const auto extend = [&] {
    chain.joints.push_back({.parent = static_cast<JointIndex>(chain.joints.size() - 1)});
  };
  while (chain.joints.size() < kMaxHierarchyDepth) {
    extend();
  }
  EXPECT_NO_THROW(validate(chain));
  extend();
  EXPECT_THROW(validate(chain), Error);
}

TEST(Validate, ChecksSpringsAndColliders) {
  const auto refusal = [](const auto& spoil) {
    RawCharacter raw = hairy_head();
    spoil(raw);
    return error_from([&] { validate(raw); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal([](auto& raw) { raw.springs[0].bones[0].joint = 5; }), HasSubstr("spring 0"));
  EXPECT_THAT(refusal([](auto& raw) { raw.springs[0].bones[0].drag = -1; }), HasSubstr("drag"));
  EXPECT_THAT(refusal([](auto& raw) { raw.springs[0].bones.resize(4097); }), HasSubstr("4096"));
  EXPECT_THAT(refusal([](auto& raw) { raw.colliders.pop_back(); }), HasSubstr("collider"));
  EXPECT_THAT(refusal([](auto& raw) { raw.colliders[2].normal = {}; }), HasSubstr("normal"));
  EXPECT_THAT(refusal([](auto& raw) { raw.graph.solvers.pop_back(); }), HasSubstr("'floor'"));
  EXPECT_THAT(refusal([](auto& raw) { raw.graph.solvers[0].node.settings[2].names = {"braid"}; }),
              HasSubstr("'braid' is no sphere"));
}

}  // namespace
}  // namespace osteon::test
