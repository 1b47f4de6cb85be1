// The rule of status.hpp, for each accessor of the runtime that takes an index.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/baked.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test::bad_index {
namespace {

/// The first index past a count, and the last that there is.
template <class Index = std::uint32_t>
std::array<Index, 2> past(std::uint32_t count) {
  return {static_cast<Index>(count), std::numeric_limits<Index>::max()};
}

struct BadIndex : testing::Test {
  const Baked baked{random_character(1), kCoarse};
  const Asset& asset = baked.asset;
  const Skeleton skeleton = asset.skeleton();
  Character character = Character::create(asset).value();
};

TEST_F(BadIndex, GivesAnEmptyClipThatCannotBeSampled) {
  for (const std::uint32_t index : past(asset.clip_count())) {
    const Clip clip = asset.clip(index);
    const TimeSpan span{.to_seconds = 1, .wraps = 3, .loop = Loop::kRepeat};
    EXPECT_EQ(clip.name(), "");
    EXPECT_EQ(clip.duration_seconds(), 0);
    EXPECT_EQ(clip.joint_count(), 0U);
    EXPECT_EQ(clip.key_times({}), 0U);
    EXPECT_TRUE(clip.foot_markers().empty());
    EXPECT_FALSE(EventCursor(clip, span).next().has_value());
    EXPECT_EQ(root_motion(clip, span), RootMotion{});
    const PoseOp ops[] = {PoseOp::sample(clip, 0)};
    EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, character.evaluate(ops)));
    EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, character.sample(clip, 0)));
    EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, sample(clip, 0, PoseView())));
  }
}

TEST_F(BadIndex, GivesAnEmptyMeshThatCannotBeSkinned) {
  Vertices vertices(asset.mesh(0));
  for (const std::uint32_t index : past(asset.mesh_count())) {
    const Mesh mesh = asset.mesh(index);
    EXPECT_EQ(mesh.name(), "");
    EXPECT_EQ(mesh.vertex_count(), 0U);
    EXPECT_TRUE(mesh.indices().empty());
    EXPECT_EQ(mesh.material(), kNoMaterial);
    const Box box = skinned_bounds(mesh, character.palette(), {}).value();
    EXPECT_GT(box.min.x, box.max.x);
    const SkinOutput output{vertices.positions};
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, skin(mesh, character.palette(), {}, output)));
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, character.skin(index, output)));
  }
}

TEST_F(BadIndex, GivesTheDefaultMaterialAndNoImage) {
  for (const std::uint32_t index : past(asset.material_count())) {
    EXPECT_EQ(asset.material(index).name, "");
    EXPECT_EQ(asset.material(index).surface.base_color, Surface{}.base_color);
    EXPECT_EQ(asset.material(index).surface.base_color_texture.image, kNoImage);
  }
  for (const std::uint32_t index : past(asset.image_count())) {
    EXPECT_TRUE(asset.image(index).bytes.empty());
  }
}

TEST_F(BadIndex, GivesEmptyPartsOfAMeshAndOfAClip) {
  const Mesh mesh = asset.mesh(0);
  for (const std::uint32_t vertex : past(mesh.vertex_count())) {
    Influence influence[] = {{1, 1}};
    mesh.influences(vertex, influence);
    EXPECT_EQ(influence[0], Influence{});
    EXPECT_EQ(mesh.vertex(vertex).position, Vec3{});
    EXPECT_EQ(mesh.morph_delta(0, vertex).position, Vec3{});
  }
  for (const std::uint32_t target : past(mesh.morph_target_count())) {
    EXPECT_EQ(mesh.morph_target(target).channel, kNoChannel);
    EXPECT_EQ(mesh.morph_delta(target, 0).position, Vec3{});
  }
  for (const std::uint32_t set : past(std::max(mesh.uv_set_count(), mesh.color_set_count()))) {
    EXPECT_TRUE(mesh.uvs(set).empty());
    EXPECT_TRUE(mesh.colors(set).empty());
  }
  for (const std::uint32_t event : past(asset.clip(0).event_count())) {
    EXPECT_EQ(asset.clip(0).event(event).name, "");
  }
}

TEST_F(BadIndex, OfAJointIsReportedOrIgnored) {
  const Character untouched = Character::create(asset).value();
  std::vector<float> mask(skeleton.joint_count());
  for (const JointIndex joint : past<JointIndex>(skeleton.joint_count())) {
    character.pose().set(joint, {.translation = {1, 2, 3}});
    EXPECT_EQ(character.pose().get(joint), Transform{});
    EXPECT_EQ(skeleton.joint_name(joint), "");
    Body body[] = {{joint}};
    for (const Status& status :
         {mask_subtree(skeleton, joint, 1, mask), update_below(character.posed(), joint),
          socket_matrix({joint}, character.model_matrices()).status(),
          place_bodies(character.model_matrices(), body)}) {
      EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
    }
  }
  character.update_matrices();
  EXPECT_TRUE(std::ranges::equal(character.model_matrices(), untouched.model_matrices()));
  EXPECT_TRUE(std::ranges::equal(character.pose().channels(), untouched.pose().channels()));
  for (const ChannelIndex channel : past<ChannelIndex>(skeleton.channel_count())) {
    EXPECT_EQ(skeleton.channel_name(channel), "");
  }
}

}  // namespace
}  // namespace osteon::test::bad_index
