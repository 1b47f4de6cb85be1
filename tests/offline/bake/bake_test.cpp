// What `bake` carries from a RawCharacter into an Asset.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

RawCharacter furnished_character() {
  RawCharacter character = random_character(21, {}, {.vertices = 203, .influences = 6});
  character.meshes[0].material = 1;
  character.materials = {{"plain"},
                         {"paint",
                          {.roughness = 0.25F,
                           .normal_texture = {.image = 1, .uv_set = 1, .wrap_v = Wrap::kMirror},
                           .alpha_mode = AlphaMode::kMask}}};
  character.images = {{"missing.png"}, {"bumps.png", "image/png", {std::byte{1}, std::byte{2}}}};
  return character;
}

TEST(Bake, KeepsTheSkeleton) {
  RawCharacter raw = furnished_character();
  raw.joints[3].name = "";
  raw.joints[5].name = raw.joints[7].name = "Bücken";
  const Baked baked(raw, kCoarse);
  const Skeleton skeleton = baked.asset.skeleton();
  ASSERT_EQ(skeleton.joint_count(), raw.joints.size());
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    EXPECT_EQ(skeleton.joint_name(joint), raw.joints[joint].name);
    EXPECT_EQ(skeleton.parents()[joint], raw.joints[joint].parent);
    const bool is_root = raw.joints[joint].parent == kNoJoint;
    EXPECT_EQ(skeleton.inherit_modes()[joint],
              is_root ? Inherit::kNormal : raw.joints[joint].inherit);
    EXPECT_EQ(skeleton.rest_transforms()[joint].scale, raw.joints[joint].rest.scale);
  }
  EXPECT_EQ(skeleton.find_joint("Bücken"), 5);
  EXPECT_EQ(skeleton.find_joint("joint"), kNoJoint);
  EXPECT_EQ(skeleton.joint_name(kNoJoint), "");
  EXPECT_EQ(skeleton.find_channel("channel 2"), 2);
  EXPECT_EQ(skeleton.find_channel("channel 3"), kNoChannel);
  EXPECT_EQ(skeleton.channel_name(3), "");
  EXPECT_EQ(skeleton.rest_channels()[1], raw.channels[1].rest);
}

TEST(Bake, KeepsClipHeadersMaterialsAndImages) {
  const RawCharacter raw = furnished_character();
  const Baked baked(raw, kCoarse);
  const Asset& asset = baked.asset;
  const Clip clip = asset.find_clip("clip 0").value();
  EXPECT_EQ(clip.duration_seconds(), raw.clips[0].duration_seconds);
  EXPECT_EQ(clip.joint_count(), raw.joints.size());
  EXPECT_EQ(clip.skeleton_id(), asset.skeleton().id());
  EXPECT_GT(clip.key_count(), 1);
  EXPECT_LT(clip.size_bytes(), baked.file.bytes().size());
  EXPECT_TRUE(fails_with(Code::kNotFound, asset.find_clip("clip").status()));

  ASSERT_EQ(asset.material_count(), 2);
  const Material paint = asset.material(asset.mesh(0).material());
  EXPECT_EQ(paint.name, "paint");
  EXPECT_EQ(paint.surface.roughness, 0.25F);
  EXPECT_EQ(paint.surface.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(paint.surface.normal_texture.wrap_v, Wrap::kMirror);
  const Image bumps = asset.image(paint.surface.normal_texture.image);
  EXPECT_EQ(bumps.mime_type, "image/png");
  EXPECT_TRUE(std::ranges::equal(bumps.bytes, raw.images[1].bytes));
  EXPECT_TRUE(asset.image(0).bytes.empty());
}

TEST(Bake, ReordersEveryAttributeWithItsVertex) {
  RawCharacter raw = furnished_character();
  raw.clips.clear();
  const RawMesh& source = raw.meshes[0];
  const Baked baked(raw, kCoarse);
  const Mesh mesh = baked.asset.mesh(0);
  const std::span<const std::uint32_t> from = mesh.source_vertices();
  std::vector<std::uint32_t> all(source.positions.size());
  std::iota(all.begin(), all.end(), 0);
  ASSERT_TRUE(std::ranges::is_permutation(from, all));
  EXPECT_FALSE(std::ranges::equal(from, all));
  ASSERT_EQ(mesh.uv_set_count(), 2);
  ASSERT_EQ(mesh.color_set_count(), 1);
  for (std::uint32_t v = 0; v < mesh.vertex_count(); ++v) {
    EXPECT_EQ(mesh.vertex(v).position, source.positions[from[v]]);
    EXPECT_EQ(mesh.vertex(v).normal, source.normals[from[v]]);
    EXPECT_EQ(mesh.vertex(v).tangent, source.tangents[from[v]]);
    EXPECT_EQ(mesh.uvs(1)[v], source.uv_sets[1][from[v]]);
    EXPECT_EQ(mesh.colors(0)[v], source.color_sets[0][from[v]]);
  }
  EXPECT_TRUE(std::ranges::equal(mesh.indices(), source.indices, {},
                                 [&](std::uint32_t index) { return from[index]; }));
  EXPECT_EQ(mesh.vertex(mesh.vertex_count()).position, Vec3{});
  EXPECT_TRUE(mesh.uvs(2).empty() && mesh.colors(1).empty());
  EXPECT_EQ(mesh.morph_target(2).channel, kNoChannel);

  const Baked kept(raw, {.keep_vertex_order = true});
  EXPECT_TRUE(std::ranges::equal(kept.asset.mesh(0).source_vertices(), all));
  EXPECT_TRUE(std::ranges::equal(kept.asset.mesh(0).indices(), source.indices));
}

TEST(Bake, AMeshGivesAShaderAllThatItNeedsToSkin) {
  const RawCharacter raw = furnished_character();
  const Baked baked(raw, kCoarse);
  const Mesh mesh = baked.asset.mesh(0);
  const Frame frame(baked.asset);
  const auto expected = reference::skin_positions(raw.meshes[0], reference::pose(raw));
  for (std::uint32_t v = 0; v < mesh.vertex_count(); ++v) {
    Vec3 p = mesh.vertex(v).position;
    for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
      const float weight = frame.pose.channels()[mesh.morph_target(target).channel];
      const Vec3 delta = mesh.morph_delta(target, v).position;
      p = {p.x + weight * delta.x, p.y + weight * delta.y, p.z + weight * delta.z};
    }
    std::vector<Influence> influences(mesh.max_influences() + 1, {1, 1});
    mesh.influences(v, influences);
    EXPECT_TRUE(std::ranges::is_sorted(influences, std::greater(), &Influence::weight));
    EXPECT_EQ(influences.back(), Influence{});
    std::array<float, 3> sum{};
    for (const auto& [bone, weight] : influences) {
      for (int i = 0; i < 3; ++i) {
        const auto& row = frame.palette[bone].rows[i];
        sum[i] += weight * (row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3]);
      }
    }
    EXPECT_TRUE(is_near({sum[0], sum[1], sum[2]}, expected[mesh.source_vertices()[v]]));
  }
}

TEST(Bake, TheSameInputGivesTheSameBytes) {
  const Buffer first = bake(furnished_character(), kCoarse);
  // Another bake in between leaves different bytes in any memory that is not initialised.
  EXPECT_FALSE(std::ranges::equal(first.bytes(), bake(random_character(22), kCoarse).bytes()));
  EXPECT_TRUE(std::ranges::equal(first.bytes(), bake(furnished_character(), kCoarse).bytes()));
}

// The baker measures with either, and its bytes must not depend on the processor.
TEST(Bake, Sse4PosesHaveTheScalarBits) {
  if (!is_supported(Simd::kSse4)) {
    GTEST_SKIP() << "this processor has no SSE4";
  }
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    const Baked baked(random_character(seed, {.all_inherit_modes = seed % 4 < 2}),
                      {.max_error = kCoarse.max_error,
                       .encoding = seed % 2 == 0 ? Encoding::kFast : Encoding::kCompact});
    Frame scalar(baked.asset, Simd::kScalar);
    Frame sse4(baked.asset, Simd::kSse4);
    for (const float time : {0.0F, 0.13F, 0.5F, 0.77F, 1.0F}) {
      EXPECT_EQ(scalar.sample(0, time).model, sse4.sample(0, time).model) << seed;
      EXPECT_TRUE(std::ranges::equal(scalar.pose.channels(), sse4.pose.channels())) << seed;
    }
  }
}

TEST(Bake, AClipPlaysOnTheSameSkeletonInAnotherFile) {
  RawCharacter raw = random_character(23);
  const Baked with_clip(raw, kCoarse);
  raw.clips.clear();
  raw.meshes.clear();
  const Baked bare(raw);
  EXPECT_TRUE(succeeds(sample(with_clip.asset.clip(0), 0, Frame(bare.asset).pose)));
}

TEST(Bake, TakesEmptyMeshesAndClips) {
  RawCharacter raw = arm();
  raw.meshes = {{.bones = {RawBone{}}}};
  raw.clips = {{.duration_seconds = 2}};
  const Baked baked(raw);
  Frame frame(baked.asset);
  EXPECT_TRUE(is_near(frame.sample(0, 1).model[1].translation(), {1, 0, 0}));
  EXPECT_TRUE(frame.skin().positions.empty());
  const Box box = skinned_bounds(baked.asset.mesh(0), frame.palette, {}).value();
  EXPECT_GT(box.min.x, box.max.x);
}

TEST(Bake, RefusesABadCharacterOrOption) {
  EXPECT_THROW(bake({}), Error);
  for (const double bad : {-1.0F, NAN, INFINITY}) {
    EXPECT_THROW(bake(arm(), {.max_error = bad}), Error) << bad;
    EXPECT_THROW(bake(arm(), {.sample_rate_hz = bad}), Error) << bad;
  }
  EXPECT_THROW(bake(arm(), {.encoding = Encoding{3}}), Error);
}

}  // namespace
}  // namespace osteon::test
