#include "osteon/baked_clips.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <string>

#include "headless/gl_backend.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

using gpu::BakedClips;
using gpu::ClipFade;
using headless::require;
using headless::SkinnedVertex;

constexpr float kNanFade = std::numeric_limits<float>::quiet_NaN();

constexpr Vec3 kSwingPivot{2, 1, -1};

/// A vertex 1 m along x from the pivot.
/// Clip 0 turns it a quarter about z in a second; clip 1 holds it at -30°.
RawCharacter swinging_vertex() {
  RawCharacter character = one_vertex({.translation = kSwingPivot});
  character.meshes[0].positions = {kAxisX};
  character.clips = {
      {"swing", 1, {{.rotation = {.times = {0, 1}, .values = {Quat{}, turn(kAxisZ, 90)}}}}},
      {"hold", 0, {{.rotation = {.times = {0}, .values = {turn(kAxisZ, -30)}}}}}};
  return character;
}

reference::Point on_unit_circle(double degrees, const Vec3& center = kSwingPivot) {
  const double radians = degrees * std::numbers::pi / 180;
  return {center.x + std::cos(radians), center.y + std::sin(radians), center.z};
}

double length_between(const Vec3& a, const Vec3& b) {
  return std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z);
}

bool box_holds(const Box& box, const Vec3& p) {
  return p.x >= box.min.x && p.y >= box.min.y && p.z >= box.min.z && p.x <= box.max.x &&
         p.y <= box.max.y && p.z <= box.max.z;
}

/// The first mesh by the CPU's sample, blend and skin.
Vertices fade_on_cpu(const Asset& asset, const ClipFade& fade) {
  Character character = require(Character::create(asset));
  const PoseOp ops[] = {PoseOp::sample(asset.clip(fade.from_clip), fade.from_seconds),
                        PoseOp::sample(asset.clip(fade.to_clip), fade.to_seconds),
                        PoseOp::overlay(fade.weight)};
  require(character.evaluate(ops));
  Vertices vertices(asset.mesh(0));
  require(character.skin(0, vertices.output()));
  return vertices;
}

struct FadeErrors {
  double position = 0;
  double mean_position = 0;
  double normal = 0;
  double reach = 0;                ///< The farthest vertex from the origin.
  std::size_t outside_bounds = 0;  ///< Vertices of characters that play one clip.
};

class BakedCrowd : public testing::TestWithParam<headless::GlVersion> {
 protected:
  void TearDown() override { EXPECT_EQ(context_.take_messages(), std::vector<std::string>()); }

  /// The first mesh, for each fade. `prelude` goes before the shader's sources.
  std::vector<SkinnedVertex> play(const Asset& asset, const BakedClips& clips,
                                  std::span<const ClipFade> fades,
                                  const std::string& prelude = "") const {
    const GLuint program = headless::link_capture_program(
        device_, prelude + gpu::baked_clips_glsl() + gpu::skinning_glsl());
    const auto at = static_cast<GLuint>(OSTEON_GL(glGetAttribLocation)(program, "osteon_fade"));
    const GLuint buffer = headless::create_gl_buffer(fades.size_bytes(), fades.data());
    OSTEON_GL(glBindBuffer)(GL_ARRAY_BUFFER, buffer);
    OSTEON_GL(glVertexAttribIPointer)(at, 4, GL_UNSIGNED_INT, 0, nullptr);
    OSTEON_GL(glVertexAttribDivisor)(at, 1);
    OSTEON_GL(glEnableVertexAttribArray)(at);

    const auto mesh = require(gl::SkinnedMesh::create(device_, asset.mesh(0), gl::Stage::kVertex));
    const auto poses = require(gl::BakedPoses::create(device_, clips));
    require(require(gl::VertexSkinner::create(device_, program, {3, 2})).bind(mesh, poses));
    return headless::capture_vertices(program, asset.mesh(0).vertex_count(),
                                      static_cast<std::uint32_t>(fades.size()));
  }

  [[nodiscard]] FadeErrors errors(const Asset& asset, std::span<const ClipFade> fades,
                                  float frames_per_second = 30) const {
    const BakedClips clips = require(BakedClips::create(asset, {frames_per_second}));
    const std::vector<SkinnedVertex> all = play(asset, clips, fades);
    FadeErrors worst;
    auto got = all.begin();
    for (const ClipFade& fade : fades) {
      const Vertices expected = fade_on_cpu(asset, fade);
      for (std::size_t at = 0; at < expected.positions.size(); ++at, ++got) {
        const double error = length_between(got->position, expected.positions[at]);
        worst.position = std::max(worst.position, error);
        worst.mean_position += error / static_cast<double>(all.size());
        worst.normal = std::max(worst.normal, length_between(got->normal, expected.normals[at]));
        worst.reach = std::max(worst.reach, length_between({}, expected.positions[at]));
        if (fade.weight == 0 && !box_holds(clips.clips()[fade.from_clip].bounds, got->position)) {
          ++worst.outside_bounds;
        }
      }
    }
    EXPECT_FALSE(std::isnan(worst.mean_position));
    EXPECT_EQ(worst.outside_bounds, 0U);
    return worst;
  }

  headless::GlContext context_{GetParam(), headless::GlContext::Debug::kOn};
  gl::Device device_ = require(gl::Device::create(headless::gl_function));
};

INSTANTIATE_TEST_SUITE_P(On, BakedCrowd, testing::Values(headless::kGl33, headless::kGles30),
                         [](const auto& test) { return test.param.es ? "Gles" : "Gl"; });

TEST_P(BakedCrowd, IsExactOnFramesWithScaleAndMorphs) {
  for (std::uint32_t seed = 1; seed <= 2; ++seed) {
    RawCharacter character = random_character(seed, {.channels = 6}, {.influences = 6});
    character.clips[0].duration_seconds = 1;
    const Baked baked(character, kCoarse);
    // Quarters of a second are exact floats, so both sides fall on the same side of a jump.
    std::vector<ClipFade> fades;
    fades.reserve(1000);
    for (int index = 0; index < 1000; ++index) {
      fades.push_back({.from_seconds = static_cast<float>(index % 5) / 4,
                       .to_seconds = static_cast<float>(index / 5 % 5) / 4,
                       .weight = static_cast<float>(index % 2)});
    }
    const FadeErrors worst = errors(baked.asset, fades, 4);
    EXPECT_LT(worst.position, 1e-5 * worst.reach) << "seed " << seed;
  }
}

TEST_P(BakedCrowd, SwingsOnArcsAndClampsWhatItIsSent) {
  const Baked baked(swinging_vertex(), {.max_error = 1e-5});
  const BakedClips clips = require(BakedClips::create(baked.asset, {.frames_per_second = 1}));
  const std::pair<ClipFade, double> cases[] = {
      {{.from_seconds = 0.5F}, 45},  // Mixed matrices would shorten it to 0.71 m.
      {{0, 1, 1, 0, 0.5F}, 30},     {{0, 1, 0.5F, 0, 0.5F}, 7.5},
      {{.from_seconds = -1}, 0},    {{.from_seconds = 1e30F}, 90},
      {{0, 1, 1, 0, 7}, -30},       {{0, 1, kNanFade, 0, kNanFade}, 0},
      {{.from_clip = 65535}, -30}};
  std::vector<ClipFade> fades;
  for (const auto& [fade, degrees] : cases) {
    fades.push_back(fade);
  }
  const std::vector<SkinnedVertex> vertices =
      play(baked.asset, clips, fades,
           "#define OSTEON_FETCH_PREVIOUS_FADE(i) uvec4(0, floatBitsToUint(1.0), 0, 0)\n");
  for (std::size_t at = 0; at < fades.size(); ++at) {
    EXPECT_TRUE(is_near(vertices[at].position, on_unit_circle(cases[at].second), 2e-5)) << at;
    EXPECT_TRUE(is_near(vertices[at].normal, on_unit_circle(cases[at].second + 45, {}), 1e-4))
        << at;
    EXPECT_TRUE(is_near(vertices[at].previous_position, on_unit_circle(90), 2e-5)) << at;
  }
}

// docs/guide/gpu.md states these errors.
TEST_P(BakedCrowd, StaysNearTheCpuOnTheSampleCharacter) {
  static const Baked baked = [] {
    RawCharacter character = import_model(OSTEON_DATA_DIR "/character.glb");
    extract_root_motion({}, character);
    return Baked(character);
  }();
  const Asset& asset = baked.asset;
  constexpr std::uint16_t kIdle = 0;
  constexpr std::uint16_t kWalk = 1;
  constexpr std::uint16_t kRun = 2;
  const auto measure = [&](std::uint16_t from, std::uint16_t to, float weight, float offset,
                           float rate = 30) {
    std::vector<ClipFade> fades;
    for (int step = 0; step < 10; ++step) {  // Each tenth of these clips is a frame.
      const float phase = static_cast<float>(step) / 10;
      fades.push_back({from, to, phase * asset.clip(from).duration_seconds() + offset / rate,
                       phase * asset.clip(to).duration_seconds(), weight});
    }
    const FadeErrors worst = errors(asset, fades, rate);
    std::printf("%d to %d at %g, %g frames on at %g Hz: worst %.3f mm, mean %.3f mm\n", from, to,
                weight, offset, rate, 1e3 * worst.position, 1e3 * worst.mean_position);
    return worst;
  };
  const FadeErrors on_frames = measure(kRun, kRun, 0, 0);
  EXPECT_LT(on_frames.position, 1e-5 * on_frames.reach);
  EXPECT_LT(on_frames.normal, 1e-4);
  EXPECT_LT(measure(kWalk, kWalk, 0, 0.5F).position, 0.007);
  EXPECT_LT(measure(kRun, kRun, 0, 0.5F).position, 0.015);
  EXPECT_LT(measure(kRun, kRun, 0, 0.5F, 60).position, 0.0065);
  EXPECT_LT(measure(kRun, kRun, 0, 0.5F, 240).position, 0.001);
  EXPECT_LT(measure(kIdle, kWalk, 0.5F, 0).position, 0.032);
  EXPECT_LT(measure(kWalk, kRun, 0.5F, 0).position, 0.081);
}

TEST_P(BakedCrowd, RefusesAMeshOfAnotherRig) {
  const Baked small(swinging_vertex());
  const Baked large(random_character(1), kCoarse);
  const auto poses =
      require(gl::BakedPoses::create(device_, require(BakedClips::create(small.asset))));
  const auto mesh =
      require(gl::SkinnedMesh::create(device_, large.asset.mesh(0), gl::Stage::kVertex));
  const GLuint program = headless::link_capture_program(
      device_, std::string(gpu::baked_clips_glsl()) + gpu::skinning_glsl());
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch,
                         require(gl::VertexSkinner::create(device_, program)).bind(mesh, poses)));
}

TEST(BakedClips, TakesTheChosenClipsAtTwoTexelsARigidBone) {
  const Baked baked(swinging_vertex());
  const Clip chosen[] = {baked.asset.clip(1), baked.asset.clip(0)};
  const BakedClips clips = require(BakedClips::create(baked.asset, {9.5F, chosen}));
  ASSERT_EQ(clips.clips().size(), 2U);
  EXPECT_EQ(clips.clips()[0].frame_count, 1U);
  EXPECT_EQ(clips.clips()[1].frame_count, 11U);
  EXPECT_EQ(clips.texels().size(), (3 + 12 * 2) * 16U);
}

TEST(BakedClips, RefusesWhatItCannotBake) {
  const Baked baked(swinging_vertex());
  for (const float rate : {0.0F, -1.0F, kNanFade}) {
    EXPECT_TRUE(
        fails_with(Code::kInvalidArgument, BakedClips::create(baked.asset, {rate}).status()));
  }
  EXPECT_TRUE(fails_with(Code::kUnsupported, BakedClips::create(baked.asset, {1e30F}).status()));
  const Baked still(arm());
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, BakedClips::create(still.asset).status()));
  const Clip foreign[] = {baked.asset.clip(0)};
  EXPECT_TRUE(
      fails_with(Code::kSkeletonMismatch, BakedClips::create(still.asset, {30, foreign}).status()));
}

TEST(BakedClips, ChecksFades) {
  const auto check = [](const ClipFade& fade) { return gpu::check_fades({&fade, 1}, 2); };
  EXPECT_TRUE(succeeds(check({1, 1, -1, 9, 2})));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, check({.to_clip = 2})));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, check({.weight = kNanFade})));
}

}  // namespace
}  // namespace osteon::test
