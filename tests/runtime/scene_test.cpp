// Visibility, levels of detail, expressions, and the space that a file records.
#include "osteon/edit.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"

namespace osteon::test {
namespace {

RawMesh mesh_on(JointIndex node, MeshDetail detail = {}) {
  return {.positions = {{1, 2, 3}}, .bones = {{node}}, .node = node, .detail = detail};
}

/// Meshes 0 and 1 are on the hand, and 1 ignores it. Mesh 2 is hidden at rest. "throw" hides the
/// hand from 0.5 s to 0.75 s and shows mesh 2, and "idle" keys nothing.
RawCharacter knight() {
  RawCharacter raw = arm();
  raw.joints.push_back({.name = "sword", .parent = 1, .is_mesh_node = true});
  raw.joints.push_back(
      {.name = "ring", .parent = 1, .is_mesh_node = true, .ignores_hidden_parent = true});
  raw.joints.push_back({.name = "spare", .is_mesh_node = true, .hidden = true});
  raw.meshes = {mesh_on(2), mesh_on(3), mesh_on(4)};
  raw.clips = {{"idle", 1}, {"throw", 1}};
  raw.clips[1].visibility = {{1, {Interpolation::kStep, {0, 0.5F, 0.75F}, {1, 0, 1}}},
                             {4, {Interpolation::kStep, {0}, {1}}}};
  return raw;
}

std::string shown(const Asset& asset, const std::vector<PoseOp>& ops, std::uint32_t level = 0) {
  Character character = Character::create(asset).value();
  EXPECT_TRUE(ops.empty() || character.evaluate(ops).ok());
  std::string flags;
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    flags += is_visible(asset, mesh, ops, level) ? '1' : '0';
    EXPECT_EQ(character.is_visible(mesh, level), flags.back() == '1');
  }
  return flags;
}

TEST(Visibility, FollowsNodesAndKeys) {
  const Baked baked(knight());
  const Clip toss = baked.asset.clip(1);
  EXPECT_EQ(shown(baked.asset, {}), "110");
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(baked.asset.clip(0), 0.6F)}), "110");
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(toss, std::nextafter(0.5F, 0.0F))}), "111");
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(toss, 0.5F)}), "011");
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(toss, 9)}), "111");
  EXPECT_FALSE(is_visible(baked.asset, 3));

  Character character = Character::create(baked.asset).value();
  ASSERT_TRUE(character.sample(toss, 0.6F).ok() && character.evaluate({{PoseOp::rest()}}).ok());
  EXPECT_TRUE(character.is_visible(0));
  EXPECT_FALSE(character.is_visible(3));
}

TEST(Visibility, TheHeavierClipDecides) {
  const Baked baked(knight());
  const PoseOp idle = PoseOp::sample(baked.asset.clip(0), 0);
  const PoseOp toss = PoseOp::sample(baked.asset.clip(1), 0.6F);
  const float arm_only[] = {1, 1, 1, 1, 0};
  const Pose stored = Pose::create(baked.asset.skeleton()).value();
  EXPECT_EQ(shown(baked.asset, {idle, toss, PoseOp::overlay(0.4F)}), "110");
  EXPECT_EQ(shown(baked.asset, {idle, toss, PoseOp::overlay(0.6F)}), "011");
  EXPECT_EQ(shown(baked.asset, {idle, toss, PoseOp::overlay(1, arm_only)}), "010");
  EXPECT_EQ(shown(baked.asset, {idle, toss, idle, PoseOp::subtract(), PoseOp::add(1)}), "110");
  EXPECT_EQ(shown(baked.asset, {PoseOp::load(stored), toss, PoseOp::overlay(0.1F)}), "011");
}

TEST(Visibility, APackHidesTheNodesOfAnotherBuild) {
  const Baked pack(knight(), {.clips_only = true});
  RawCharacter raw = knight();
  raw.clips = {};
  raw.joints.insert(raw.joints.begin() + 4, {.name = "hat", .is_mesh_node = true});
  raw.meshes = {mesh_on(2), mesh_on(4), mesh_on(5)};
  const Baked model(raw);
  EXPECT_EQ(shown(model.asset, {PoseOp::sample(pack.asset.clip(1), 0.1F)}), "111");
  EXPECT_EQ(shown(model.asset, {PoseOp::sample(pack.asset.clip(1), 0.6F)}), "011");
}

TEST(Visibility, SurvivesTrimmingAndMirroring) {
  RawCharacter raw = knight();
  raw.joints[2].name = "glove.L";
  raw.joints[3].name = "glove.R";
  raw.clips[1].visibility = {{2, {Interpolation::kStep, {0, 0.5F}, {1, 0}}}};
  trim_clip(0.25, 1, raw.clips[1]);
  raw.clips[1] = mirror_clip(raw, raw.clips[1]);
  const Baked baked(raw);
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(baked.asset.clip(1), 0.2F)}), "110");
  EXPECT_EQ(shown(baked.asset, {PoseOp::sample(baked.asset.clip(1), 0.3F)}), "100");
}

TEST(Visibility, OneLevelOfEachGroupShows) {
  RawCharacter raw = arm();
  raw.meshes = {mesh_on(0, {0, 0}), mesh_on(0, {0, 1}), mesh_on(0, {0, 2}),
                mesh_on(1, {1, 0}), mesh_on(1, {1, 1}), mesh_on(1)};
  const Baked baked(raw);
  EXPECT_EQ(shown(baked.asset, {}), "100101");
  EXPECT_EQ(shown(baked.asset, {}, 1), "010011");
  EXPECT_EQ(shown(baked.asset, {}, 7), "001011");
  EXPECT_EQ(baked.asset.mesh_detail(4), (MeshDetail{1, 1}));
  EXPECT_EQ(baked.asset.mesh_detail(6), MeshDetail{});
}

TEST(Expression, AddsItsParts) {
  RawCharacter raw = arm();
  raw.channels = {{"a"}, {"b"}};
  raw.expressions = {{"happy", {{0, 1}, {1, 0.5F}}}, {"blink", {{1, 1}}, true}};
  const Baked baked(raw);
  std::vector<float> channels{0.25F, 0};
  ASSERT_TRUE(
      succeeds(add_expression(baked.asset.find_expression("happy").value(), 0.5F, channels)));
  ASSERT_TRUE(succeeds(add_expression(baked.asset.expression(1), 0.5F, channels)));
  EXPECT_EQ(channels, (std::vector{0.75F, 0.25F}));
  ASSERT_TRUE(succeeds(add_expression(baked.asset.expression(1), 0.6F, channels)));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         add_expression(baked.asset.expression(0), 1, {channels.data(), 1})));
  EXPECT_TRUE(
      fails_with(Code::kInvalidArgument, add_expression(baked.asset.expression(0), NAN, channels)));
  EXPECT_EQ(channels, (std::vector{0.75F, 1.25F}));
  EXPECT_TRUE(fails_with(Code::kNotFound, baked.asset.find_expression("sad").status()));
  EXPECT_TRUE(baked.asset.expression(2).parts.empty());
}

/// Solves a foot on a step and a gaze in `space`, with defaults, and gives the joints in metres.
std::vector<Vec3> solved_in(const Space& space) {
  RawCharacter raw{.joints = {{"hips", kNoJoint, {{0, 0.9F, 0}}},
                              {"thigh", 0},
                              {"shin", 1, {{0, -0.4F, 0.1F}}},
                              {"foot", 2, {{0, -0.4F, -0.1F}}},
                              {"toe", 3, {{0, 0, 0.2F}}},
                              {"head", 0, {{0, 0.6F, 0}}},
                              {"ear", 5, {{0.1F, 0.1F, 0}}},
                              {"step", kNoJoint, {{0, 0.8F, 0}}},
                              {"slope", kNoJoint, {{0, 1, 0.3F}}},
                              {"lamp", kNoJoint, {{2, 3, 1}}}}};
  change_basis(basis_to(space.up, space.handedness, space.units_per_metre), raw);
  const Baked baked(raw);
  EXPECT_EQ(baked.asset.skeleton().space(), space);
  Character character = Character::create(baked.asset).value();
  Ground ground{raw.joints[7].rest.translation, raw.joints[8].rest.translation};
  const Leg leg{{1, 2, 3}};
  const LookAtLink head{5};
  const auto find = [](void* context, std::size_t, const Vec3&) {
    return std::optional(*static_cast<Ground*>(context));
  };
  EXPECT_TRUE(succeeds(
      place_feet(character.posed(),
                 {.pelvis = 0, .legs = {&leg, 1}, .find_ground = find, .context = &ground})));
  EXPECT_TRUE(succeeds(solve_look_at(
      character.posed(), {.links = {&head, 1}, .target = raw.joints[9].rest.translation})));
  RawCharacter points = one_vertex();
  points.meshes[0].positions.clear();
  for (const Mat3x4& joint : character.model_matrices()) {
    points.meshes[0].positions.push_back(joint.translation());
  }
  change_basis(basis_from(space), points);
  return points.meshes[0].positions;
}

TEST(Space, SolversGiveOneAnswerInEverySpace) {
  const std::vector<Vec3> expected = solved_in({});
  EXPECT_NEAR(expected[3].y, 0.6, 0.01);  // The step is higher than a foot may go.
  for (int up = 0; up < 6; ++up) {
    for (const Handedness hand : {Handedness::kRight, Handedness::kLeft}) {
      const std::vector<Vec3> found = solved_in({static_cast<Axis>(up), hand, 100});
      for (std::size_t joint = 0; joint < found.size(); ++joint) {
        const auto [x, y, z] = expected[joint];
        EXPECT_TRUE(is_near(found[joint], {x, y, z}, 1e-4)) << "up " << up << ", joint " << joint;
      }
    }
  }
}

TEST(Placement, KeepsASlowWalkFarFromTheOrigin) {
  Placement place{{20000, 0, 0}, turn(kAxisY, 90)};
  for (int step = 0; step < 1440; ++step) {
    place.move({{0, 0, 0.1F / 144}});
  }
  EXPECT_TRUE(is_near(place.seen_from({20000, 0, 0}).translation, {1, 0, 0}));
}

}  // namespace
}  // namespace osteon::test
