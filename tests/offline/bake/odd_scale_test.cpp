// Negative and zero scales, through combining, baking and blending.
#include <gmock/gmock.h>

#include <cmath>

#include "osteon/combine.hpp"
#include "osteon/vector_math.hpp"
#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

constexpr JointIndex kSwayJoints = 5;
constexpr int kSwayFrames = 31;

Vec3 odd_scale(Random& random) {
  const auto part = [&] {
    return random.one_in(3) ? 0 : random.between(0.5F, 1.3F) * (random.one_in(2) ? -1.0F : 1.0F);
  };
  return {part(), part(), part()};
}

/// A chain with a rigid mesh on its end, and one clip that sways and slides every joint.
RawCharacter swaying_chain(Random& random) {
  RawCharacter raw{.clips = {{.name = "sway", .duration_seconds = 1}}};
  for (JointIndex joint = 0; joint < kSwayJoints; ++joint) {
    const Vec3 offset = random.direction() * 0.3F;
    raw.joints.push_back({"joint" + std::to_string(joint),
                          static_cast<JointIndex>(joint - 1),
                          {.translation = offset, .rotation = random.rotation(20)}});
    RawJointTracks& tracks = raw.clips[0].joints.emplace_back(RawJointTracks{.joint = joint});
    for (int frame = 0; frame < kSwayFrames; ++frame) {
      tracks.rotation.times.push_back(static_cast<float>(frame) / 30);
      tracks.rotation.values.push_back(random.rotation(10));
      tracks.translation.values.push_back(offset + random.vector(0.01F));
    }
    tracks.translation.times = tracks.rotation.times;
  }
  raw.meshes = {{.positions = {random.vector(0.3F), random.vector(0.3F), random.vector(0.3F)},
                 .indices = {0, 1, 2},
                 .bones = {{.joint = kSwayJoints - 1}}}};
  return raw;
}

void key_odd_scales(Random& random, RawJointTracks& tracks) {
  tracks.scale.times = tracks.rotation.times;
  tracks.scale.values.resize(kSwayFrames);
  std::ranges::generate(tracks.scale.values, [&] { return odd_scale(random); });
}

void expect_exact_zeros(const RawCharacter& raw, const Baked& baked, JointIndex joint) {
  const RawTrack<Vec3>& keys = raw.clips[0].joints[joint].scale;
  for (const Simd simd : supported_simds()) {
    Frame frame(baked.asset, simd);
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
      const Vec3 played = frame.sample(0, keys.times[key]).pose.get(joint).scale;
      for (float Vec3::* part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        ASSERT_TRUE(keys.values[key].*part != 0 || played.*part == 0)
            << played.*part << " at key " << key;
      }
    }
  }
}

TEST(OddScale, AKeyedZeroIsExactlyZeroAndTheBoundHolds) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RawCharacter raw = swaying_chain(random);
    RawJointTracks& tracks = raw.clips[0].joints[2];
    key_odd_scales(random, tracks);
    tracks.scale.interpolation = seed % 3 == 0 ? Interpolation::kStep : Interpolation::kLinear;
    for (Vec3& key : tracks.scale.values) {
      key.x = seed % 2 == 0 ? std::abs(key.x) : -std::abs(key.x);
      key = key * (seed % 5 == 4 ? 1e-7F : 1.0F);
    }
    const Baked baked(raw, {.max_error = 1e-4, .quick = seed % 4 == 1});
    EXPECT_THAT(baked.warnings, testing::IsEmpty());
    expect_exact_zeros(raw, baked, 2);
    EXPECT_LE(worst_error(raw, baked.asset, 0, times_at_240_hz(raw.clips[0])).distance, 1e-4);
  }
}

/// The even blend of two clips that have the same key times, at those times.
RawClip even_blend(const RawClip& a, const RawClip& b) {
  RawClip both = a;
  for (RawJointTracks& tracks : both.joints) {
    const RawJointTracks& other = b.joints[tracks.joint];
    for (std::size_t key = 0; key < kSwayFrames; ++key) {
      Quat& q = tracks.rotation.values[key];
      const Quat& r = other.rotation.values[key];
      q = {q.x + r.x, q.y + r.y, q.z + r.z, q.w + r.w};  // The reference normalises it.
      Vec3& place = tracks.translation.values[key];
      place = (place + other.translation.values[key]) * 0.5F;
    }
    tracks.scale.values[0] = (tracks.scale.values[0] + other.scale.values[0]) * 0.5F;
  }
  return both;
}

TEST(OddScale, AHiddenLimbStillBlendsWithinTheBound) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RawCharacter raw = swaying_chain(random);
    raw.clips.push_back(swaying_chain(random).clips[0]);
    raw.clips[1].name = "hidden";
    const float tiny = seed % 3 == 0 ? 1e-4F : 0;
    for (JointIndex joint = 0; joint < kSwayJoints; ++joint) {
      const bool hides = joint == 1 || (joint > 1 && seed % 4 == 2);
      const Vec3 hidden{tiny, seed % 4 == 3 ? 1 : tiny, tiny};
      raw.clips[0].joints[joint].scale = {.times = {0}, .values = {{1, 1, 1}}};
      raw.clips[1].joints[joint].scale = {.times = {0}, .values = {hides ? hidden : Vec3{1, 1, 1}}};
      raw.joints[joint].rest.scale = hides && seed >= 6 ? hidden : Vec3{1, 1, 1};
    }
    const Baked baked(raw, {.max_error = 1e-4});
    EXPECT_THAT(baked.warnings, testing::IsEmpty());
    const RawClip blended = even_blend(raw.clips[0], raw.clips[1]);
    Frame shown(baked.asset);
    Frame hidden(baked.asset);
    double worst = 0;
    for (const float time : blended.joints[0].rotation.times) {
      ASSERT_TRUE(
          succeeds(overlay({hidden.sample(1, time).pose, 0.5F}, shown.sample(0, time).pose)));
      const std::vector<Vec3> played = shown.update_matrices().skin().positions;
      const auto exact =
          reference::skin_positions(raw.meshes[0], reference::pose(raw, blended, time));
      for (std::size_t vertex = 0; vertex < played.size(); ++vertex) {
        const std::uint32_t source = baked.asset.mesh(0).source_vertices()[vertex];
        worst = std::max(worst, reference::distance(exact[source], played[vertex]));
      }
    }
    EXPECT_LE(worst, 1e-4);
  }
}

TEST(OddScale, AnAdditiveLayerOverAVanishedReferenceChangesNoScale) {
  const Baked baked(arm());
  for (const Simd simd : supported_simds()) {
    Frame reference(baked.asset);
    Frame layer(baked.asset);
    Frame base(baked.asset);
    reference.pose.set(1, {.scale = {0, -1e-40F, -2}});
    layer.pose.set(1, {.scale = {3, 3, 0}});
    base.pose.set(1, {.scale = {-2, 4, 4}});
    ASSERT_TRUE(succeeds(subtract(reference.pose, layer.pose, simd)));
    ASSERT_TRUE(succeeds(add({layer.pose, 0.5F}, base.pose, simd)));
    EXPECT_EQ(base.pose.get(1).scale, (Vec3{-2, 4, 2}));
  }
}

/// The same matrices, with two more axes of a joint mirrored and a half turn about x.
void respell(JointIndex joint, RawCharacter& raw) {
  const auto flip = [](Vec3& v) { v = {v.x, -v.y, -v.z}; };
  const auto turn_over = [](Quat& q) { q = {q.w, q.z, -q.y, -q.x}; };
  flip(raw.joints[joint].rest.scale);
  turn_over(raw.joints[joint].rest.rotation);
  std::ranges::for_each(raw.clips[0].joints[joint].scale.values, flip);
  std::ranges::for_each(raw.clips[0].joints[joint].rotation.values, turn_over);
}

TEST(OddScale, SurvivesAddingClipsAndMeshesHoweverItsMirrorIsSpelt) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RawCharacter original = swaying_chain(random);
    const auto joint = static_cast<JointIndex>(seed % kSwayJoints);
    const bool is_respelt = seed % 3 == 0;
    original.joints[joint].rest.scale = is_respelt ? Vec3{1, -1, 1} : odd_scale(random);
    key_odd_scales(random, original.clips[0].joints[joint]);
    RawCharacter source = original;
    if (is_respelt) {
      respell(joint, source);
    }
    RawCharacter model{.joints = original.joints};
    add_meshes(source, model);
    add_clips(source, model);
    // Equal keys, and not just equal matrices, are what lets it blend with the model's own clips.
    for (std::size_t key = 0; key < kSwayFrames; ++key) {
      const Vec3& wanted = original.clips[0].joints[joint].scale.values[key];
      ASSERT_TRUE(is_near(model.clips.at(0).joints.at(joint).scale.values.at(key),
                          {wanted.x, wanted.y, wanted.z}));
      const double time = static_cast<double>(key) / 31;
      const auto vertex = [&](const RawCharacter& raw) {
        return reference::skin_positions(raw.meshes[0],
                                         reference::pose(raw, raw.clips[0], time))[0];
      };
      ASSERT_LT(reference::distance(vertex(model), vertex(original)), 1e-5);
    }
  }
}

}  // namespace
}  // namespace osteon::test
