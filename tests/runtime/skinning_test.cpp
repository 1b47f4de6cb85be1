#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

#include "support/baked.hpp"
#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

using Skinning = SimdTest;
OSTEON_ON_EVERY_SIMD(Skinning);

using reference::Method;

/// What both ways of blending bones promise, on every instruction set.
class EitherMethod : public testing::TestWithParam<std::tuple<Simd, Method>> {
 public:
  static std::string name(const testing::TestParamInfo<ParamType>& info) {
    const auto [simd, method] = info.param;
    return std::string(to_string(simd)) + (method == Method::kLinear ? "Linear" : "DualQuaternion");
  }

 protected:
  static Frame frame_of(const Baked& baked) {
    return Frame(baked.asset, std::get<Simd>(GetParam()), std::get<Method>(GetParam()));
  }
};
INSTANTIATE_TEST_SUITE_P(On, EitherMethod,
                         testing::Combine(testing::ValuesIn(supported_simds()),
                                          testing::Values(Method::kLinear,
                                                          Method::kDualQuaternion)),
                         EitherMethod::name);

/// Two meshes in one palette. Seeds run through 0 to 8 influences and every size of a last block.
RawCharacter skinned_character(std::uint32_t seed) {
  Random random(seed);
  RawCharacter character = random_rig(random, {.joints = 1 + seed % 23});
  for (const std::uint32_t vertices : {1 + seed % 17, 100 + seed}) {
    character.meshes.push_back(
        random_mesh(random, character,
                    {.vertices = vertices, .influences = seed % 9, .morph_targets = seed % 4}));
  }
  return character;
}

void expect_like_reference(const RawCharacter& character, const Frame& frame, std::uint32_t mesh) {
  const reference::Skinned expected =
      reference::skin(character.meshes[mesh], reference::pose(character), frame.method);
  const Vertices exact = frame.skin(mesh);
  const Vertices fast = frame.skin(mesh, NormalMode::kFast);
  const std::span<const std::uint32_t> sources = frame.asset.mesh(mesh).source_vertices();
  ASSERT_EQ(sources.size(), expected.positions.size());
  for (std::size_t v = 0; v < sources.size(); ++v) {
    const std::uint32_t source = sources[v];
    ASSERT_TRUE(is_near(exact.positions[v], expected.positions[source], 5e-6)) << source;
    ASSERT_TRUE(is_near(fast.positions[v], expected.positions[source], 5e-6)) << source;
    ASSERT_TRUE(is_near(fast.normals[v], expected.fast_normals[source])) << source;
    ASSERT_TRUE(is_near(xyz(fast.tangents[v]), expected.fast_tangents[source])) << source;
    ASSERT_EQ(fast.tangents[v].w, character.meshes[mesh].tangents[source].w) << source;

    const double tolerance = 2e-6 * expected.conditions[source];
    ASSERT_TRUE(is_near(exact.normals[v], expected.normals[source], tolerance)) << source;
    ASSERT_TRUE(is_near(xyz(exact.tangents[v]), expected.tangents[source], tolerance)) << source;
    ASSERT_NEAR(reference::distance({}, exact.normals[v]), 1, 2e-6) << source;
    ASSERT_EQ(exact.tangents[v].w, expected.tangent_signs[source]) << source;
  }
}

testing::AssertionResult holds(const Box& box, const std::vector<Vec3>& points) {
  for (const Vec3& p : points) {
    const bool is_inside = box.min.x <= p.x && p.x <= box.max.x && box.min.y <= p.y &&
                           p.y <= box.max.y && box.min.z <= p.z && p.z <= box.max.z;
    if (!is_inside) {
      return testing::AssertionFailure() << p.x << ", " << p.y << ", " << p.z << " is outside";
    }
  }
  return testing::AssertionSuccess();
}

TEST_P(EitherMethod, AgreesWithTheReferenceInEitherVertexOrder) {
  for (std::uint32_t seed = 0; seed < 72; ++seed) {
    SCOPED_TRACE(seed);
    const RawCharacter character = skinned_character(seed);
    for (const bool keep_order : {false, true}) {
      const Baked baked(character, {.keep_vertex_order = keep_order});
      const Frame frame = frame_of(baked);
      ASSERT_NO_FATAL_FAILURE(expect_like_reference(character, frame, 0));
      ASSERT_NO_FATAL_FAILURE(expect_like_reference(character, frame, 1));
    }
  }
}

// The copies fall in blocks of every kind, in either half of a register, and in the short block.
TEST_P(EitherMethod, CopiesOfAVertexGetTheSameBits) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    RawCharacter character =
        random_character(seed, {.joints = 2 + seed},
                         {.vertices = 200 + seed, .influences = 1 + seed % 4, .morph_targets = 0});
    character.clips.clear();
    RawMesh& mesh = character.meshes[0];
    const std::size_t originals = 21 + seed;
    const std::size_t slots = mesh.influences_per_vertex;
    std::vector<std::size_t> original_of(mesh.positions.size());
    for (std::size_t v = 0; v < original_of.size(); ++v) {
      const std::size_t original = v < originals ? v : v / (1 + seed % 3 * 6) % originals;
      original_of[v] = original;
      mesh.positions[v] = mesh.positions[original];
      mesh.normals[v] = mesh.normals[original];
      for (std::size_t slot = 0; slot < slots; ++slot) {
        mesh.influences[v * slots + slot] = mesh.influences[original * slots + slot];
      }
    }
    for (const bool keep_order : {false, true}) {
      const Baked baked(character, {.keep_vertex_order = keep_order});
      const Vertices skinned = frame_of(baked).skin();
      const std::span<const std::uint32_t> sources = baked.asset.mesh(0).source_vertices();
      for (std::size_t v = 0; v < sources.size(); ++v) {
        const auto first = static_cast<std::size_t>(
            std::ranges::find(sources, original_of[sources[v]]) - sources.begin());
        ASSERT_EQ(skinned.positions[v], skinned.positions[first]) << sources[v];
        ASSERT_EQ(skinned.normals[v], skinned.normals[first]) << sources[v];
      }
    }
  }
}

/// Where one attribute goes in a buffer that is otherwise filled with a pattern.
struct Placement {
  std::size_t offset, stride;
};

/// `places` are those of position, normal and tangent, as far as they go.
void expect_only_values_written(const Frame& frame, const std::vector<Placement>& places,
                                std::optional<Placement> uv_place, SkinOutput output) {
  const Vertices packed = frame.skin(0, output.normal_mode);
  const std::size_t count = packed.positions.size();
  Buffer memory = copy_of(std::vector(16384, std::byte{0xa5}));
  const std::span<std::byte> buffer = memory.bytes();
  std::vector<std::byte> expected(buffer.begin(), buffer.end());
  const auto place = [&](Placement at, const auto& values, auto& attribute) {
    attribute = {&buffer[at.offset], count + 8, at.stride};
    for (std::size_t v = 0; v < count; ++v) {
      std::memcpy(&expected[at.offset + v * at.stride], &values[v], sizeof(values[v]));
    }
  };
  place(places[0], packed.positions, output.positions);
  if (places.size() > 1) {
    place(places[1], packed.normals, output.normals);
  }
  if (places.size() > 2) {
    place(places[2], packed.tangents, output.tangents);
  }
  if (uv_place) {
    place(*uv_place, frame.asset.mesh(0).uvs(0), output.uvs);
  }
  ASSERT_TRUE(succeeds(frame.skin(0, output)));
  const auto difference = std::ranges::mismatch(buffer, expected).in1;
  ASSERT_TRUE(difference == buffer.end())
      << "byte " << difference - buffer.begin() << " with " << places.size()
      << " attributes, the first at " << places[0].offset << " with a stride of "
      << places[0].stride;
}

/// Tries both modes, with and without streaming, on meshes that end in every way. Their runs are
/// rigid, shared, scattered and morphed.
void expect_in_every_way(Simd simd, Method method,
                         const std::function<void(const Frame&, const SkinOutput&)>& expect) {
  for (const std::uint32_t vertices : {1, 7, 8, 9, 16, 45, 120}) {
    for (const std::uint32_t influences : {0, 2, 4}) {
      SCOPED_TRACE(std::to_string(vertices) + " vertices, influences " +
                   std::to_string(influences));
      RawCharacter character = random_character(
          vertices, {.joints = 3 + 10 * influences},
          {.vertices = vertices, .influences = influences, .morph_targets = vertices % 3});
      character.clips.clear();
      const Baked baked(character);
      const Frame frame(baked.asset, simd, method);
      for (const NormalMode mode : {NormalMode::kExact, NormalMode::kFast}) {
        expect(frame, {.normal_mode = mode});
        expect(frame, {.normal_mode = mode, .streaming = true});
      }
    }
  }
}

TEST_P(EitherMethod, WritesTheSameValuesAndNoOtherByteInAnyLayout) {
  const std::vector<std::vector<Placement>> layouts = {
      {{68, 12}, {4100, 12}, {8196, 16}}, {{64, 12}, {4096, 12}, {8192, 16}},
      {{64, 16}, {4096, 16}, {8192, 20}}, {{64, 24}, {76, 24}, {8192, 16}},
      {{64, 32}, {76, 32}, {8192, 32}},   {{64, 40}, {76, 40}, {88, 40}},
      {{64, 48}, {76, 48}, {88, 48}},     {{64, 48}, {80, 48}, {96, 48}},
      {{92, 44}, {80, 44}, {64, 44}},     {{65, 43}, {78, 43}, {91, 43}},
      {{64, 24}, {76, 48}, {8192, 16}},   {{67, 48}, {79, 48}, {91, 48}},
      {{64, 64}, {76, 64}, {88, 64}},     {{80, 40}, {92, 40}, {104, 40}},
      {{80, 12}, {4112, 12}, {8208, 16}}, {{80, 24}, {92, 24}, {8208, 16}}};
  const auto [simd, method] = GetParam();
  expect_in_every_way(simd, method, [&](const Frame& frame, const SkinOutput& output) {
    for (std::vector<Placement> places : layouts) {
      for (; !places.empty(); places.pop_back()) {
        expect_only_values_written(frame, places, {}, output);
      }
    }
  });
}

TEST_P(EitherMethod, CopiesTheFirstUvSetToAnyPlace) {
  // The last place of each is the UV's. Whole vertices come first, at three alignments.
  const std::vector<std::vector<Placement>> layouts = {
      {{64, 48}, {76, 48}, {88, 48}, {104, 48}},  {{64, 32}, {76, 32}, {88, 32}},
      {{80, 48}, {92, 48}, {104, 48}, {120, 48}}, {{80, 32}, {92, 32}, {104, 32}},
      {{65, 48}, {77, 48}, {89, 48}, {105, 48}},  {{65, 32}, {77, 32}, {89, 32}},
      {{64, 56}, {76, 56}, {88, 56}, {104, 56}},  {{64, 20}, {76, 20}},
      {{64, 48}, {76, 48}, {96, 48}, {88, 48}},   {{72, 32}, {84, 32}, {64, 32}},
      {{64, 48}, {76, 48}, {88, 48}, {8192, 8}},  {{64, 12}, {4096, 12}, {8192, 8}}};
  const auto [simd, method] = GetParam();
  expect_in_every_way(simd, method, [&](const Frame& frame, const SkinOutput& output) {
    for (const std::vector<Placement>& places : layouts) {
      expect_only_values_written(frame, {places.begin(), places.end() - 1}, places.back(), output);
    }
  });
}

/// Many targets and bones, as a face has. More targets move a run than the kernel adds at once.
RawCharacter face_character(std::uint32_t seed) {
  Random random(seed);
  RawCharacter character = random_rig(random, {.joints = 2 + 15 * seed});
  RawMesh mesh = random_mesh(
      random, character, {.vertices = 400 + seed, .influences = 1 + seed % 4, .morph_targets = 0});
  character.channels.clear();
  for (ChannelIndex channel = 0; channel < 300; ++channel) {
    const std::string name = "shape " + std::to_string(channel);
    character.channels.push_back({name, random.one_in(1 + seed % 3) ? random.between(-1, 1) : 0});
    RawMorphTarget& target = mesh.morph_targets.emplace_back(RawMorphTarget{name, channel});
    for (std::uint32_t vertex = random.below(200), end = vertex + 150; vertex < end; ++vertex) {
      target.vertices.push_back(vertex);
      target.position_deltas.push_back(random.vector(0.002F));
      if (channel % 3 > 0) {
        target.normal_deltas.push_back(random.vector(0.01F));
      }
      if (channel % 3 > 1) {
        target.tangent_deltas.push_back(random.vector(0.01F));
      }
    }
  }
  character.meshes.push_back(std::move(mesh));
  return character;
}

TEST_P(EitherMethod, AFaceAgreesWithTheReference) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const RawCharacter character = face_character(seed);
    for (const bool keep_order : {false, true}) {
      const Baked baked(character, {.keep_vertex_order = keep_order});
      const Frame frame = frame_of(baked);
      ASSERT_NO_FATAL_FAILURE(expect_like_reference(character, frame, 0));
      EXPECT_TRUE(holds(frame.bounds(), frame.skin().positions));
    }
  }
}

TEST(MeshBaker, KeepsTheVerticesOfATargetTogether) {
  RawCharacter character = one_vertex();
  character.channels = {{"even"}, {"odd"}};
  character.meshes[0] = {.positions = std::vector<Vec3>(32),
                         .bones = {RawBone{}},
                         .morph_targets = {{"even", 0}, {"odd", 1}}};
  for (std::uint32_t vertex = 0; vertex < 32; ++vertex) {
    character.meshes[0].morph_targets[vertex % 2].vertices.push_back(vertex);
    character.meshes[0].morph_targets[vertex % 2].position_deltas.push_back(kAxisX);
  }
  const Baked baked(character);
  const std::span<const std::uint32_t> sources = baked.asset.mesh(0).source_vertices();
  for (std::size_t v = 0; v < sources.size(); ++v) {
    EXPECT_EQ(sources[v] % 2, sources[v / 16 * 16] % 2) << v;
  }
}

TEST_P(EitherMethod, NormalsAreDirections) {
  const auto skinned = [](const Transform& joint) {
    return frame_of(Baked(one_vertex(joint))).skin();
  };
  const double half = std::sqrt(0.5);
  const double fifth = std::sqrt(0.2);
  EXPECT_TRUE(is_near(skinned({.translation = {5, 6, 7}}).normals[0], {half, half, 0}));

  const Vertices stretched = skinned({.scale = {2, 1, 1}});
  EXPECT_TRUE(is_near(stretched.normals[0], {fifth, 2 * fifth, 0}));
  EXPECT_TRUE(is_near(xyz(stretched.tangents[0]), {2 * fifth, -fifth, 0}));

  const Vertices mirrored = skinned({.scale = {-1, 1, 1}});
  EXPECT_TRUE(is_near(mirrored.normals[0], {-half, half, 0}));
  EXPECT_EQ(mirrored.tangents[0].w, -1);

  for (const float scale : {1e-5F, 1e5F}) {
    EXPECT_TRUE(is_near(skinned({.scale = {scale, scale, scale}}).normals[0], {half, half, 0}));
  }
  const Vertices hidden = skinned({.scale = {0, 0, 0}});
  EXPECT_TRUE(std::isfinite(hidden.normals[0].x) && std::isfinite(hidden.tangents[0].x));
}

TEST_P(EitherMethod, WeightsAreNormalisedFarFromTheOrigin) {
  RawCharacter character = one_vertex({.translation = {24, 0, 0}});
  character.joints.push_back({"child", 0});
  character.meshes[0].bones.push_back({1});
  character.meshes[0].influences_per_vertex = 2;
  character.meshes[0].influences = {{0, 0.5F}, {1, 0.48F}};
  EXPECT_TRUE(is_near(frame_of(Baked(character)).skin().positions[0], {25, 2, 3}));
}

TEST_P(EitherMethod, MorphsAddUpBeforeSkinning) {
  RawCharacter character = one_vertex({.rotation = turn(kAxisZ, 90)});
  character.channels = {{"a", 1}, {"b", 1}};
  character.meshes[0].normals = {kAxisX};
  character.meshes[0].morph_targets = {{"a", 0, {0}, {kAxisX}, {kAxisZ}}, {"b", 1, {0}, {kAxisY}}};
  const Baked baked(character);
  const Frame frame = frame_of(baked);
  EXPECT_TRUE(is_near(frame.skin().positions[0], {-3, 2, 3}));
  EXPECT_TRUE(is_near(frame.skin().normals[0], {0, std::sqrt(0.5), std::sqrt(0.5)}));

  frame.pose.channels()[0] = 0;
  frame.pose.channels()[1] = -3;
  EXPECT_TRUE(is_near(frame.skin().positions[0], {1, 1, 3}));
  EXPECT_TRUE(is_near(frame.skin().normals[0], {0, 1, 0}));

  Vertices plain(baked.asset.mesh(0));
  ASSERT_TRUE(succeeds(skin(baked.asset.mesh(0), frame.palette, {}, plain.output(), frame.simd)));
  EXPECT_TRUE(is_near(plain.positions[0], {-2, 1, 3}));
}

TEST_P(EitherMethod, BoundsHoldEveryMorphedVertex) {
  for (std::uint32_t seed = 0; seed < 72; ++seed) {
    Random random(seed);
    const Baked baked(skinned_character(seed));
    Frame frame = frame_of(baked);
    frame.pose.set(0, {.translation = random.vector(seed % 2 == 0 ? 10 : 10000)});
    std::ranges::generate(frame.pose.channels(), [&] { return random.between(-4, 4); });
    frame.update_matrices();
    for (const std::uint32_t mesh : {0, 1}) {
      EXPECT_TRUE(holds(frame.bounds(mesh), frame.skin(mesh).positions)) << "seed " << seed;
    }
  }
}

// Two vertices make the bones' boxes small, so a bulge cannot hide in a neighbour's box.
TEST_P(EitherMethod, BoundsHoldAFewVerticesInAnyPose) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    RawCharacter character = random_rig(random, {.joints = 2 + seed % 7});
    character.meshes.push_back(random_mesh(
        random, character, {.vertices = 2, .influences = 2 + seed % 5, .morph_targets = seed % 2}));
    const Baked baked(character);
    Frame frame = frame_of(baked);
    for (int pose = 0; pose < 20; ++pose) {
      for (std::size_t joint = 0; joint < character.joints.size(); ++joint) {
        frame.pose.set(static_cast<JointIndex>(joint), random.transform());
      }
      frame.update_matrices();
      ASSERT_TRUE(holds(frame.bounds(), frame.skin().positions)) << "seed " << seed;
    }
  }
}

TEST_P(EitherMethod, BoundsFollowTheSkinClosely) {
  const Baked baked(one_vertex({.translation = {10, 0, 0}}));
  const Box box = frame_of(baked).bounds();
  EXPECT_TRUE(is_near(box.min, {11, 2, 3}, 1e-3));
  EXPECT_TRUE(is_near(box.max, {11, 2, 3}, 1e-3));
}

TEST_P(Skinning, AFailureWritesNothing) {
  RawCharacter character = one_vertex();
  character.channels = {{"unused"}, {"smile"}};
  character.meshes[0].morph_targets = {{"smile", 1, {0}, {kAxisX}}};
  character.meshes[0].uv_sets = {{{0.25F, 0.75F}}};
  character.meshes.push_back({.positions = {kAxisX, kAxisY}, .bones = {RawBone{}}});
  const Baked baked(character);
  const Frame frame(baked.asset);
  const Mesh full = baked.asset.mesh(0);
  const Mesh bare = baked.asset.mesh(1);
  std::vector<Vec3> two(2);
  std::vector<Vec4> tangents(2);
  const std::vector<float> one_channel(1);
  const std::vector<Mat3x4> no_palette;
  const auto attempt = [&](const Mesh& mesh, const SkinOutput& output) {
    return skin(mesh, frame.palette, {}, output, GetParam());
  };

  for (const Status& status :
       {attempt(bare, {std::span(two).first(1)}), skin(full, no_palette, {}, {two}, GetParam()),
        skin(full, frame.palette, one_channel, {two}, GetParam()),
        skinned_bounds(full, no_palette, {}).status(),
        skinned_bounds(full, frame.palette, one_channel).status()}) {
    EXPECT_TRUE(fails_with(Code::kBufferTooSmall, status));
  }
  for (const Status& status :
       {attempt(bare, {two, two}), attempt(full, {two, {}, tangents}),
        attempt(full, {{two.data(), 2, 8}}), attempt(full, {two, {two.data(), 2, 11}}),
        attempt(full, {two, two, {tangents.data(), 2, 12}})}) {
    EXPECT_TRUE(fails_with(Code::kInvalidArgument, status));
  }
  std::vector<Vec2> uvs(2);
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, attempt(bare, {.positions = two, .uvs = uvs})));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                         attempt(full, {.positions = two, .uvs = {uvs.data(), 2, 7}})));
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         attempt(full, {.positions = two, .uvs = std::span(uvs).first(0)})));
  EXPECT_FALSE(attempt(full, {.normals = two}).ok());
  EXPECT_EQ(two, std::vector<Vec3>(2));
  EXPECT_EQ(tangents, std::vector<Vec4>(2));
}

TEST_P(Skinning, APaletteComesFromAnEnginesOwnArrays) {
  const std::vector<Mat3x4> model = {Mat3x4{}, {{{0, -2, 0, 1}, {2, 0, 0, 2}, {0, 0, 2, 3}}}};
  const std::vector<Mat3x4> offsets(3, {{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 1, 1, 0}}});
  const std::vector<JointIndex> joints = {1, 0, 1};
  const Skin own{joints, offsets};
  std::vector<Mat3x4> palette(4);
  ASSERT_TRUE(succeeds(build_palette(own, model, palette, GetParam())));
  const Mat3x4 product{{{0, -2, 0, 1}, {2, 0, 0, 22}, {0, 2, 2, 3}}};
  EXPECT_EQ(palette, (std::vector{product, offsets[0], product, Mat3x4{}}));

  for (const Status& status :
       {build_palette(own, model, std::span(palette).first(2), GetParam()),
        build_palette(own, std::span(model).first(1), palette, GetParam()),
        build_palette({joints, std::span(offsets).first(2)}, model, palette, GetParam())}) {
    EXPECT_TRUE(fails_with(Code::kBufferTooSmall, status));
  }
}

}  // namespace
}  // namespace osteon::test
