#include "osteon/convert.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "osteon/exporters.hpp"
#include "osteon/file.hpp"
#include "support/scratch.hpp"

namespace osteon {
namespace {

using test::error_from;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* kHero = OSTEON_DATA_DIR "/character.glb";
constexpr const char* kHeroGraph = OSTEON_DATA_DIR "/character.graph.json";

/// The hips move 2 m along x in a second.
constexpr std::string_view kSlide = R"(HIERARCHY
ROOT hips { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition End Site { OFFSET 0 1 0 } }
MOTION
Frames: 2
Frame Time: 1
0 1 0
2 1 0
)";

/// A triangle whose positions are in another file.
constexpr std::string_view kTriangle = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"uri": "data/my%20points.bin", "byteLength": 36}]})";
constexpr float kCorners[] = {0, 0, 0, 3, 0, 0, 0, 4, 0};

InputFile in_memory(const std::filesystem::path& name, std::string_view text) {
  return {name, std::as_bytes(std::span(text))};
}

TEST(Convert, MemoryGivesTheBytesThatDiskGives) {
  const Buffer model = read_file(kHero);
  const Buffer graph = read_file(kHeroGraph);
  std::vector<std::filesystem::path> read;
  const ConvertCallbacks callbacks{.on_file_read = [&](const auto& file) { read.push_back(file); }};

  Recipe recipe{.model = kHero, .root_motion = true, .graph_file = kHeroGraph, .quick = true};
  const Conversion from_disk = convert(recipe, callbacks);
  EXPECT_THAT(read, ElementsAre(kHero, kHeroGraph));
  EXPECT_TRUE(from_disk.asset.has_graph());
  EXPECT_NEAR(from_disk.max_error_mm, 0.1, 1e-9);

  read.clear();
  recipe.model = {"hero", model.bytes()};
  recipe.graph_file = InputFile("graph", graph.bytes());
  EXPECT_TRUE(std::ranges::equal(convert(recipe, callbacks).file.bytes(), from_disk.file.bytes()));
  EXPECT_THAT(read, IsEmpty());
}

TEST(Convert, AModelInMemoryReadsItsCompanionsAndNeverTheDisk) {
  const test::ScratchFolder folder;
  const auto corners = std::as_bytes(std::span(kCorners));
  const std::filesystem::path points = folder.write(
      "data/my points.bin", {reinterpret_cast<const char*>(kCorners), sizeof kCorners});
  const std::filesystem::path path = folder.write("triangle.gltf", kTriangle);
  ASSERT_EQ(convert({.model = path}).asset.mesh_count(), 1U);

  Recipe recipe{.model = in_memory(path, kTriangle), .allow_outside_files = true};
  EXPECT_THAT(error_from([&] { convert(recipe); }), HasSubstr("points.bin' is missing"));

  std::filesystem::remove(points);
  recipe.model.companions = {{points, corners}};
  EXPECT_THAT(assemble(recipe).meshes.at(0).positions,
              testing::UnorderedElementsAre(Vec3{0, 0, 0}, Vec3{3, 0, 0}, Vec3{0, 4, 0}));
}

TEST(Convert, AMeshHasItsObjectsNameAndIsDroppedByEither) {
  std::string text(kTriangle);
  text.replace(text.find(R"({"mesh": 0})"), 11,
               R"({"mesh": 0, "name": "left"}, {"mesh": 0, "name": "right"}, {"mesh": 0})");
  text.insert(text.find(R"("primitives")"), R"("name": "Cube.125", )");
  const InputFile model("a.gltf", std::as_bytes(std::span(text)),
                        {{"data/my points.bin", std::as_bytes(std::span(kCorners))}});
  EXPECT_THAT(assemble({.model = model, .dropped_meshes = {"left"}}).meshes,
              ElementsAre(testing::Field(&RawMesh::name, "right"),
                          testing::Field(&RawMesh::name, "Cube.125")));
  EXPECT_THAT(assemble({.model = model, .dropped_meshes = {"Cube.125"}}).meshes, IsEmpty());
}

TEST(Convert, EachStepSeesTheResultOfThoseBeforeIt) {
  const InputFile events = in_memory("events", R"({"dash": {"name": "stop", "time": "end"}})");
  const Conversion result = convert({.model = in_memory("rig.bvh", kSlide),
                                     .clip_files = {in_memory("slide.bvh", kSlide)},
                                     .kept_clips = {"sl*"},
                                     .trims = {{"slide", 0.25, 0.75}},
                                     .renames = {{"slide", "dash"}},
                                     .root_motion = true,
                                     .units_per_metre = 100,
                                     .event_files = {events}});
  ASSERT_EQ(result.asset.clip_count(), 1U);
  const Clip dash = result.asset.clip(0);
  EXPECT_EQ(dash.name(), "dash");
  EXPECT_FLOAT_EQ(dash.duration_seconds(), 0.5F);
  EXPECT_FLOAT_EQ(dash.event(0).time_seconds, 0.5F);
  const TimeSpan whole = Playhead{}.advance(0.5, dash.duration_seconds(), Loop::kOnce);
  EXPECT_NEAR(root_motion(dash, whole).translation.x, 100, 0.01);
}

TEST(Convert, ReportsProgressAndCanBeCancelled) {
  const Recipe recipe{.model = in_memory("a.bvh", kSlide),
                      .clip_files = {in_memory("b.bvh", kSlide)}};
  std::vector<std::string> steps;
  convert(recipe, {.on_progress = [&](const Progress& step) {
            steps.push_back((step.stage == Progress::Stage::kReading ? "read " : "bake ") +
                            std::string(step.name) + ' ' + std::to_string(step.done) + '/' +
                            std::to_string(step.total));
          }});
  EXPECT_THAT(steps, ElementsAre("read a.bvh 0/2", "read b.bvh 1/2", "bake a 0/2", "bake b 1/2"));

  struct Cancelled : std::exception {};
  const auto cancel = [](const Progress& step) {
    if (step.stage == Progress::Stage::kBaking) {
      throw Cancelled();
    }
  };
  EXPECT_THROW(convert(recipe, {.on_progress = cancel}), Cancelled);
}

TEST(Convert, ErrorsAndWarningsNameTheirFile) {
  const InputFile model = in_memory("a.bvh", kSlide);
  EXPECT_EQ(error_from([] { convert({}); }), "the recipe has no model");
  EXPECT_EQ(error_from([&] { convert({.model = model, .clip_files = {in_memory("b", "")}}); }),
            "b: the file is empty");
  EXPECT_THAT(error_from([&] { convert({.model = model, .dropped_clips = {"z"}}); }),
              StartsWith("a.bvh: no clip 'z'"));
  EXPECT_THAT(error_from([&] { convert({.model = model, .graph_file = in_memory("g", "{\n,")}); }),
              StartsWith("g: line 2: "));

  std::vector<std::string> warnings;
  convert({.model = model, .foot_plants = true},
          {.on_warning = [&](const std::string& message) { warnings.push_back(message); }});
  EXPECT_THAT(warnings, ElementsAre(StartsWith("a.bvh: ")));
}

TEST(Convert, RefusesAWrongRecipeByItsField) {
  const InputFile model = in_memory("a.bvh", kSlide);
  const std::pair<Recipe, std::string> cases[] = {
      {{.model = model, .source_scale = 0}, "source_scale must be positive"},
      {{.model = model, .units_per_metre = -1}, "units_per_metre must be positive"},
      {{.model = model, .max_error_mm = -1}, "max_error_mm must be positive, not -1"},
      {{.model = model, .renames = {{"a", ""}}}, "renames clip 'a' to nothing"},
      {{.model = model, .graph_file = ""}, "neither a path nor bytes"},
      {{.model = {"a.bvh", *model.bytes, {"a.bin"}}}, "a.bin: a companion must be in memory"},
      {{.model = in_memory("art/a.gltf", kTriangle)}, "'art/data/my%20points.bin' is missing"}};
  for (const auto& each : cases) {
    EXPECT_THAT(error_from([&] { convert(each.first); }), HasSubstr(each.second));
  }
}

TEST(Convert, ValidatesWhatTheImportCallbackReturns) {
  const auto spoil = [](const InputFile& file, const ImportOptions& options) {
    RawCharacter character = import_model(file, options);
    character.joints[1].parent = 9999;
    return character;
  };
  const Recipe recipe{.model = in_memory("a.bvh", kSlide), .foot_plants = true};
  EXPECT_THAT(error_from([&] { convert(recipe, {.import = spoil}); }), StartsWith("a.bvh: joint"));
}

TEST(Convert, RecipesDifferIfTheirBytesInMemoryDo) {
  const std::string copy(kSlide);
  EXPECT_EQ(Recipe{.model = in_memory("a", kSlide)}, Recipe{.model = in_memory("a", copy)});
  EXPECT_NE(Recipe{.model = in_memory("a", kSlide)}, Recipe{.model = in_memory("a", kTriangle)});
  EXPECT_NE(Recipe{.model = in_memory("a", kSlide)}, Recipe{.model = "a"});
}

TEST(Convert, ReadsEventsThatWereSavedAsUtf16) {
  constexpr std::u16string_view kText =
      u"\ufeff{\"a\": {\"name\": \"pas \U0001f463\", \"time\": 0}}";
  const InputFile events("events", std::as_bytes(std::span(kText)));
  const RawCharacter raw = assemble({.model = in_memory("a.bvh", kSlide), .event_files = {events}});
  EXPECT_EQ(raw.clips.at(0).events.at(0).name, "pas \xf0\x9f\x91\xa3");
}

TEST(Export, GlbImportsAgainAndObjRefusesTheWrongMeshes) {
  const Conversion slide = convert({.model = in_memory("a.bvh", kSlide)});
  const std::vector<std::byte> glb = export_glb(slide.asset);
  const Conversion again = convert({.model = {"a.glb", glb}});
  Character character = Character::create(again.asset).value();
  ASSERT_TRUE(character.sample(again.asset.clip(0), 0.75F).ok());
  EXPECT_NEAR(character.model_matrices()[again.asset.skeleton().find_joint("hips")].translation().x,
              1.5, 1e-3);

  EXPECT_THAT(export_obj(again.asset, character, {}), testing::Not(IsEmpty()));
  EXPECT_THROW(export_obj(again.asset, character, std::vector<PosedMesh>(1)), Error);
}

}  // namespace
}  // namespace osteon
