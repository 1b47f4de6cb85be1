#include <algorithm>
#include <cmath>
#include <cstring>

#include "osteon/openmp.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

namespace osteon::test {
namespace {

constexpr Mat3x4 kUnwritten{{{7, 7, 7, 7}, {7, 7, 7, 7}, {7, 7, 7, 7}}};
constexpr JointIndex kHookedJoint = 2;

const Asset& crowd_asset(bool all_inherit_modes = false) {
  static const Baked kPlain(random_character(1, {.joints = 21, .all_inherit_modes = false}),
                            kCoarse);
  static const Baked kMixed(random_character(2, {.joints = 21}), kCoarse);
  return (all_inherit_modes ? kMixed : kPlain).asset;
}

void edit_member(std::size_t member, const PoseView& pose, std::span<Mat3x4> model) {
  model[kHookedJoint].rows[1][3] += static_cast<float>(member);
  pose.channels()[0] = 0.5F;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

void expect_matrices(const Mat3x4* actual, const std::vector<Mat3x4>& expected) {
  for (std::size_t i = 0; i < 12 * expected.size(); ++i) {
    ASSERT_NEAR(actual[i / 12].rows[i / 4 % 3][i % 4], expected[i / 12].rows[i / 4 % 3][i % 4],
                3e-5)
        << "matrix " << i / 12;
  }
}

/// Members with lists of several kinds, and every output. There is a gap after each one's vertices.
struct CrowdScene {
  CrowdScene(const Asset& source, std::size_t count, CrowdOptions settings = {})
      : asset(source), options(settings), lists(count), members(count) {
    for (JointIndex joint = 1; joint < static_cast<JointIndex>(joints); ++joint) {
      if (asset.skeleton().parents()[joint] != kNoJoint && joint % 3 == 0) {
        frozen.push_back(joint);
      }
    }
    const DetailLevel levels[] = {{frozen_at(1)}, {frozen_at(2)}};
    options.capacity = count;
    options.detail_levels = levels;
    crowd.emplace(Crowd::create(asset, options).value());
    options.detail_levels = {};
    Random random(1);
    for (std::size_t i = 0; i < count; ++i) {
      const auto any_time = [&] { return PoseOp::sample(asset.clip(0), random.between(0, 1)); };
      lists[i] = {any_time(), any_time(),         PoseOp::overlay(0.3F), any_time(),
                  any_time(), PoseOp::subtract(), PoseOp::add(0.1F)};
      const std::size_t lengths[] = {1, 3, 7};
      members[i].ops = std::span(lists[i]).first(lengths[random.below(3)]);
    }
    output.hook = [](void*, std::size_t member, const PoseView& pose, std::span<Mat3x4> model) {
      edit_member(member, pose, model);
    };
  }

  [[nodiscard]] std::span<const JointIndex> frozen_at(std::size_t level) const {
    return std::span(frozen).last(frozen.size() * level / 2);
  }

  void mix_members() {
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i].detail_level = static_cast<std::uint8_t>(i % 3);
      members[i].hooked = i % 5 == 4;
    }
  }

  Status update() {
    std::fill(palettes.begin(), palettes.end(), kUnwritten);
    std::fill(models.begin(), models.end(), kUnwritten);
    std::fill(positions.begin(), positions.end(), Vec3{});
    return crowd->update(members, output);
  }

  [[nodiscard]] bool was_written(std::size_t i) const {
    return palettes[i * bones] != kUnwritten || models[i * joints] != kUnwritten ||
           positions[i * stride] != Vec3{};
  }

  [[nodiscard]] Frame alone(std::size_t i, bool can_freeze) const {
    const Skeleton skeleton = asset.skeleton();
    Frame frame(asset, options.simd,
                options.method != SkinMethod::kDualQuaternion ? reference::Method::kLinear
                                                              : reference::Method::kDualQuaternion);
    Buffer scratch = Buffer::create(evaluate_scratch_bytes(skeleton)).value();
    EXPECT_TRUE(evaluate(skeleton, members[i].ops, scratch.bytes(), frame.pose, frame.simd).ok());
    std::vector<float> at_rest(joints);
    for (const JointIndex joint :
         frozen_at(can_freeze && !members[i].hooked ? members[i].detail_level : 0)) {
      EXPECT_TRUE(mask_subtree(skeleton, joint, 1, at_rest).ok());
    }
    EXPECT_TRUE(overlay({Frame(asset).pose, 1, at_rest}, frame.pose).ok());
    frame.update_matrices();
    if (members[i].hooked) {
      edit_member(i, frame.pose, frame.model);
      EXPECT_TRUE(build_palette(asset.skin(), frame.model, frame.palette).ok());
    }
    return frame;
  }

  void expect_as_alone(std::size_t i, bool can_freeze = true) const {
    SCOPED_TRACE(i);
    const Frame frame = alone(i, can_freeze);
    expect_matrices(&palettes[i * bones], frame.palette);
    expect_matrices(&models[i * joints], frame.model);
    const std::span expected_channels = frame.pose.channels();
    EXPECT_TRUE(std::equal(expected_channels.begin(), expected_channels.end(),
                           &channels[i * expected_channels.size()]));
    const Vertices vertices = frame.skin();
    for (std::size_t vertex = 0; vertex + 1 < stride; ++vertex) {
      const Vec3 p = vertices.positions[vertex];
      const Vec3 n = vertices.normals[vertex];
      ASSERT_TRUE(is_near(positions[i * stride + vertex], {p.x, p.y, p.z}, 1e-4));
      ASSERT_TRUE(is_near(normals[i * stride + vertex], {n.x, n.y, n.z}, 2e-3));
    }
    EXPECT_TRUE(positions[(i + 1) * stride - 1] == Vec3{});
  }

  Asset asset;
  CrowdOptions options;
  std::vector<std::vector<PoseOp>> lists;
  std::vector<CrowdMember> members;
  std::vector<JointIndex> frozen;
  std::optional<Crowd> crowd;
  std::size_t joints = asset.skeleton().joint_count();
  std::size_t bones = asset.skin().joints.size();
  std::size_t stride = asset.mesh(0).vertex_count() + 1;
  std::vector<Mat3x4> palettes = std::vector<Mat3x4>(members.size() * bones);
  std::vector<Mat3x4> models = std::vector<Mat3x4>(members.size() * joints);
  std::vector<float> channels =
      std::vector<float>(members.size() * asset.skeleton().channel_count());
  std::vector<Vec3> positions = std::vector<Vec3>(members.size() * stride);
  std::vector<Vec3> normals = positions;
  CrowdMesh mesh{0, {positions, normals}, stride};
  CrowdOutput output{palettes, models, channels, {&mesh, 1}};
};

using Crowds = SimdTest;
OSTEON_ON_EVERY_SIMD(Crowds);

TEST_P(Crowds, SkinWithDualQuaternionsIfAsked) {
  CrowdScene scene(crowd_asset(), 11, {.simd = GetParam(), .method = SkinMethod::kDualQuaternion});
  ASSERT_TRUE(succeeds(scene.update()));
  for (std::size_t member = 0; member < scene.members.size(); ++member) {
    scene.expect_as_alone(member);
  }
}

TEST(CrowdMeshes, AreSkinnedForTheirWearersAtTheirLevel) {
  RawCharacter raw = one_vertex();
  raw.meshes.resize(3, RawMesh(raw.meshes[0]));
  raw.meshes[0].detail = {0, 0};
  raw.meshes[1].detail = {0, 1};
  const Baked baked(raw);
  const PoseOp rest = PoseOp::rest();
  const CrowdMember members[] = {{.ops = {&rest, 1}, .mesh_level = 0},
                                 {.ops = {&rest, 1}, .mesh_level = 1}};
  const std::uint8_t wearers[] = {0, 1};
  std::vector positions(3, std::vector<Vec3>(2));
  const CrowdMesh meshes[] = {
      {0, {positions[0]}}, {1, {positions[1]}}, {2, {positions[2]}, 0, wearers}};
  std::vector<Mat3x4> palettes(2 * std::size_t{baked.asset.bone_count()});
  ASSERT_TRUE(succeeds(Crowd::create(baked.asset, {.capacity = 2})
                           .value()
                           .update(members, {.palettes = palettes, .meshes = meshes})));
  const Vec3 skinned{1, 2, 3};
  EXPECT_EQ(positions,
            (std::vector<std::vector<Vec3>>{{skinned, {}}, {{}, skinned}, {{}, skinned}}));
}

TEST(CrowdMeshes, EachMemberGetsItsUvs) {
  RawCharacter raw = one_vertex();
  const Vec2 uv{0.25F, 0.75F};
  raw.meshes[0].uv_sets = {{uv}};
  const Baked baked(raw);
  const PoseOp rest = PoseOp::rest();
  const CrowdMember members[] = {{.ops = {&rest, 1}}, {.ops = {&rest, 1}}};
  std::vector<Vec3> positions(3);
  std::vector<Vec2> uvs(3);
  CrowdMesh mesh{0, {.positions = positions, .uvs = uvs}, 2};
  std::vector<Mat3x4> palettes(2 * std::size_t{baked.asset.bone_count()});
  Crowd crowd = Crowd::create(baked.asset, {.capacity = 2}).value();
  const CrowdOutput output{.palettes = palettes, .meshes = {&mesh, 1}};
  ASSERT_TRUE(succeeds(crowd.update(members, output)));
  EXPECT_EQ(uvs, (std::vector<Vec2>{uv, {}, uv}));

  mesh.vertices.uvs.count = 2;
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, crowd.update(members, output)));
}

TEST_P(Crowds, EachMemberIsAsItWouldBeAlone) {
  for (const std::size_t count : {1, 7, 8, 9, 100}) {
    for (int variant = 0; variant < 4; ++variant) {
      SCOPED_TRACE(testing::Message() << count << " members, variant " << variant);
      const bool all_inherit_modes = variant >= 2;
      CrowdScene scene(crowd_asset(all_inherit_modes), count, {.simd = GetParam()});
      ASSERT_GE(scene.frozen.size(), 2);
      if (variant % 2 == 1) {
        scene.mix_members();
      }
      ASSERT_TRUE(succeeds(scene.update()));
      for (std::size_t i = 0; i < count; ++i) {
        ASSERT_NO_FATAL_FAILURE(scene.expect_as_alone(i, !all_inherit_modes));
      }
      const std::vector<Mat3x4> palettes = scene.palettes;
      scene.output = {.palettes = scene.palettes, .hook = scene.output.hook};
      ASSERT_TRUE(succeeds(scene.update()));
      EXPECT_TRUE(same_bits(scene.palettes, palettes));
    }
  }
}

TEST_P(Crowds, HaveTheSameBitsOnAnyThreads) {
  CrowdScene expected(crowd_asset(), 301, {.simd = GetParam()});
  expected.mix_members();
  ASSERT_TRUE(succeeds(expected.update()));
  std::vector<Executor> executors;
  for (const std::uint32_t threads : {1, 2, 3, 8}) {
    executors.push_back(thread_executor(threads));
#ifdef OSTEON_TEST_OPENMP
    executors.push_back(openmp_executor(threads));
#endif
  }
  for (const Executor& executor : executors) {
    CrowdScene scene(crowd_asset(), 301, {.executor = executor, .simd = GetParam()});
    scene.mix_members();
    ASSERT_TRUE(succeeds(scene.update()));
    EXPECT_TRUE(same_bits(scene.palettes, expected.palettes) &&
                same_bits(scene.models, expected.models) &&
                same_bits(scene.channels, expected.channels) &&
                same_bits(scene.positions, expected.positions) &&
                same_bits(scene.normals, expected.normals))
        << executor.thread_count << " threads";
  }
}

TEST(CrowdSchedule, PeriodsSpreadOverFrames) {
  CrowdScene scene(crowd_asset(), 40);
  for (CrowdMember& member : scene.members) {
    member.update_period = 4;
  }
  std::vector<int> updates(40);
  for (int frame = 0; frame <= 8; ++frame) {
    ASSERT_TRUE(succeeds(scene.update()));
    int written = 0;
    for (std::size_t i = 0; i < 40; ++i) {
      if (scene.was_written(i)) {
        scene.expect_as_alone(i);
        ++written;
        ++updates[i];
      }
    }
    EXPECT_EQ(written, frame == 0 ? 40 : 10);
  }
  EXPECT_TRUE(updates == std::vector<int>(40, 3));
}

TEST(CrowdSchedule, ACulledMemberIsUntouchedAndReturnsAtOnce) {
  CrowdScene scene(crowd_asset(), 9);
  scene.members[3].update_period = 200;
  for (const bool culled : {false, true, true, false}) {
    scene.members[3].culled = culled;
    ASSERT_TRUE(succeeds(scene.update()));
    EXPECT_EQ(scene.was_written(3), !culled);
    scene.expect_as_alone(culled ? 4 : 3);
  }
  ASSERT_TRUE(succeeds(scene.update()));
  EXPECT_FALSE(scene.was_written(3));
}

TEST(CrowdFailures, ABadMemberSpoilsNoOther) {
  CrowdScene scene(crowd_asset(), 100, {.executor = thread_executor(3)});
  const std::vector<CrowdMember> good = scene.members;
  const PoseOp foreign = PoseOp::sample(crowd_asset(true).clip(0), 0);
  scene.members[20].ops = {&foreign, 1};
  scene.members[40].ops = {};
  scene.members[60].detail_level = 3;
  scene.members[80].hooked = true;
  scene.output.hook = nullptr;
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch, scene.update()));
  for (std::size_t i = 0; i < 100; ++i) {
    if (i > 0 && i % 20 == 0) {
      EXPECT_FALSE(scene.was_written(i));
    } else {
      scene.expect_as_alone(i);
    }
  }
  for (const std::size_t mended : {20, 40, 60}) {
    scene.members[mended] = good[mended];
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, scene.update()));
  }
  scene.members[80] = good[80];
  EXPECT_TRUE(succeeds(scene.update()));
}

TEST(CrowdFailures, AnOutputThatDoesNotFitIsNotWritten) {
  const auto expect_failure = [](Code code, void (*spoil)(CrowdScene&)) {
    CrowdScene scene(crowd_asset(), 9);
    spoil(scene);
    EXPECT_TRUE(fails_with(code, scene.update()));
    EXPECT_FALSE(scene.was_written(0));
  };
  constexpr Code kSmall = Code::kBufferTooSmall;
  expect_failure(kSmall, [](CrowdScene& s) { s.members.push_back(s.members[0]); });
  expect_failure(kSmall, [](CrowdScene& s) { s.output.palettes = s.output.palettes.subspan(1); });
  expect_failure(kSmall, [](CrowdScene& s) { s.output.channels = s.output.channels.subspan(1); });
  expect_failure(kSmall, [](CrowdScene& s) { s.output.model_matrices = {&s.models[1], 1}; });
  expect_failure(kSmall, [](CrowdScene& s) { s.mesh.vertices.normals.count -= 2; });
  expect_failure(kSmall, [](CrowdScene& s) { s.mesh.vertices_per_member = SIZE_MAX / 8 + 1; });
  expect_failure(Code::kInvalidArgument, [](CrowdScene& s) { s.mesh.mesh_index = 1; });
  expect_failure(Code::kInvalidArgument, [](CrowdScene& s) { s.mesh.vertices_per_member = 1; });
}

TEST(CrowdFailures, WrongOptionsAreRefused) {
  const JointIndex root[] = {0};
  const JointIndex missing[] = {21};
  const DetailLevel levels[10] = {{root}, {missing}};
  const auto create = [](const CrowdOptions& options, const Allocator& allocator = {}) {
    return Crowd::create(crowd_asset(), options, allocator).status();
  };
  for (const Status status :
       {create({.capacity = SIZE_MAX}), create({.executor = thread_executor(0)}),
        create({.detail_levels = {levels, 1}}), create({.detail_levels = {levels + 1, 1}}),
        create({.detail_levels = {levels + 2, 8}})}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
  }
  EXPECT_TRUE(fails_with(Code::kUnsupported,
                         create({.simd = is_supported(Simd::kNeon) ? Simd::kAvx2 : Simd::kNeon})));
  const Allocator empty{[](void*, std::size_t, std::size_t) -> void* { return nullptr; },
                        [](void*, void*, std::size_t) {}};
  EXPECT_TRUE(fails_with(Code::kOutOfMemory, create({}, empty)));
}

TEST(CrowdMemory, AMemberCostsAtMost64Bytes) {
  const auto bytes_for = [](std::size_t capacity) {
    std::size_t bytes = 0;
    const auto measure = [](void* total, std::size_t size, std::size_t) -> void* {
      *static_cast<std::size_t*>(total) += size;
      return nullptr;
    };
    const Allocator meter{measure, [](void*, void*, std::size_t) {}, &bytes};
    EXPECT_FALSE(Crowd::create(crowd_asset(), {.capacity = capacity}, meter).ok());
    return bytes;
  };
  EXPECT_GT(bytes_for(0), 0);
  EXPECT_LE((bytes_for(10000) - bytes_for(0)) / 10000 + sizeof(CrowdMember), 64);
}

TEST_P(Crowds, AnUpdateAllocatesNothing) {
  if (!can_count_allocations()) {
    GTEST_SKIP() << "the heap cannot be watched on this platform";
  }
  CrowdScene scene(crowd_asset(), 100, {.simd = GetParam()});
  scene.mix_members();
  const std::size_t before = allocation_count();
  ASSERT_TRUE(scene.update().ok());
  EXPECT_EQ(allocation_count() - before, 0);
}

}  // namespace
}  // namespace osteon::test
