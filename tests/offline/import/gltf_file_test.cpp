#include <fstream>
#include <random>

#include "offline/import/gltf_builder.hpp"

namespace osteon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A plain glTF file whose one vertex is the first 3 bytes at `uri`, used three times.
std::string gltf_with_buffer(std::string_view uri) {
  return fmt::format(R"({{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0,"name":"a\"data:\\"}}],
      "buffers":[{{"byteLength":4,"uri":"{}"}}],"bufferViews":[{{"buffer":0,"byteLength":4}}],
      "accessors":[{{"bufferView":0,"type":"VEC3","componentType":5121,"count":1}},
                   {{"type":"SCALAR","componentType":5121,"count":3}}],
      "meshes":[{{"name":"data:x","primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}]}})",
                     uri);
}

TEST_F(GltfTest, ReadsDataUrisAfterAByteOrderMark) {
  for (const char* uri : {"data:application/octet-stream;base64,AQL/BA==",
                          R"(data:;base64,AQ\nL\/BA)", "data:,%01%02%ff%04"}) {
    const RawCharacter character = read_bytes("\xef\xbb\xbf" + gltf_with_buffer(uri));
    EXPECT_THAT(character.meshes.at(0).positions, ElementsAre(Vec3{1, 2, 255})) << uri;
    EXPECT_EQ(character.meshes.at(0).geometry_name, "data:x");
    EXPECT_EQ(character.joints.at(0).name, "a\"data:\\");
  }
  EXPECT_THAT(refusal_of_bytes(gltf_with_buffer("data:;base64,AQ*/BA==")), HasSubstr("base64"));
}

TEST_F(GltfTest, ReadsBuffersBesideTheModelAndOthersOnRequest) {
  const auto folder = path_.parent_path() / fmt::format("osteon-gltf-{}", std::random_device()());
  std::filesystem::create_directories(folder / "inner");
  path_ = folder / "inner" / "model.gltf";
  std::ofstream(folder / "inner" / "a b.bin") << "ABCD";
  std::ofstream(folder / "inner" / "cut.bin") << "AB";
  std::ofstream(folder / "outer.bin") << "ABCD";
  const auto refusal_of_uri = [&](const char* uri) {
    return refusal_of_bytes(gltf_with_buffer(uri));
  };
  EXPECT_EQ(read_bytes(gltf_with_buffer("a%20b.bin")).meshes.at(0).positions[0],
            (Vec3{65, 66, 67}));
  EXPECT_EQ(refusal_of_uri("gone.bin"), "buffers[0] cannot be loaded: 'gone.bin' is missing");
  EXPECT_EQ(refusal_of_uri("cut.bin"), "buffers[0] is cut short: it has 2 of its 4 bytes");
  EXPECT_THAT(refusal_of_uri("../outer.bin"), HasSubstr("outside the model's folder"));
  allow_outside_files_ = true;
  EXPECT_EQ(refusal_of_uri("../outer.bin"), "accepted");
  std::filesystem::remove_all(folder);
}

TEST_F(GltfTest, RefusesUnknownRequiredExtensionsUnlessTheyOnlyChangeTheLook) {
  EXPECT_THAT(refusal("'nodes':[{}],'extensionsRequired':['ACME_warp']"), HasSubstr("ACME_warp"));
  read("'nodes':[{}],'extensionsUsed':['ACME_warp'],'extensionsRequired':['KHR_materials_sheen']");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("KHR_materials_sheen"), HasSubstr("ACME_warp")));
}

TEST_F(GltfTest, SaysWhatIsWrongAndWhere) {
  add<std::uint8_t>("SCALAR", {0, 1, 3});
  accessors_.emplace_back("{'bufferView':0,'type':'VEC3','componentType':5126,'count':4}");
  accessors_.emplace_back("{'type':'VEC3','componentType':5126,'count':4000000000}");
  accessors_.emplace_back(
      "{'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':3,"
      "'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}}");
  const std::pair<std::string, const char*> cases[] = {
      {"'nodes':[]", "no nodes"},
      {"'nodes':[{'children':[0]}]", "nodes[0] has no root: its ancestors form a cycle"},
      {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[2] has two parents"},
      {"'nodes':[{},{'mesh':3}]", "nodes[1].mesh refers to number 3, which does not exist"},
      {"'nodes':[{'children':[-1]}]", "nodes[0].children[0] is not a whole number"},
      {"'nodes':[{'scale':[1,2]}]", "nodes[0].scale has 2 numbers where 3 are needed"},
      {"'nodes':[{'scale':[1,2,1e99]}]", "nodes[0].scale[2] is not a finite number"},
      {"'nodes':[7]", "nodes[0] is not a JSON object"},
      {"'a':'data:\n\n',\n]", "(line 4)"},
      {"'extras':" + std::string(100000, '['), "nested"},
      {one_primitive("'attributes':{'POSITION':0},'indices':1"), "uses vertex 3, but has 3"},
      {one_primitive("'attributes':{'POSITION':1}"), "has 1 numbers an element where 3"},
      {one_primitive("'attributes':{'POSITION':2}"), "accessors[2] runs past the end"},
      {one_primitive("'attributes':{'POSITION':3}"), "would expand"},
      {one_primitive("'attributes':{'POSITION':4}"), "sparse.indices refers to an element past"},
      {one_primitive("'attributes':{'POSITION':0,'NORMAL':3}"), "values for 3 vertices"},
      {one_primitive("'attributes':{'POSITION':0,'WEIGHTS_0':0}"), "has no 'JOINTS_0'"},
  };
  for (const auto& [members, cause] : cases) {
    EXPECT_THAT(refusal(members), HasSubstr(cause));
  }
  EXPECT_THAT(refusal_of_bytes(R"({"asset":{"version":"1.0"}})"), HasSubstr("glTF 1.0"));
  EXPECT_THAT(refusal_of_bytes("{}"), HasSubstr("not glTF"));
}

TEST_F(GltfTest, RefusesEveryTruncation) {
  for (const std::string& file : {glb("'nodes':[{}]"), gltf_with_buffer("data:,abcd")}) {
    ASSERT_EQ(refusal_of_bytes(file), "accepted");
    for (std::size_t size = 4; size < file.size(); ++size) {
      ASSERT_THAT(refusal_of_bytes(file.substr(0, size)), HasSubstr("cut short")) << size;
    }
  }
}

// Changing digits keeps the JSON well formed, so the damage reaches indices, counts and offsets.
TEST_F(GltfTest, DamagedFilesGiveACharacterOrAnError) {
  add<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12, 1));
  add<std::uint8_t>("SCALAR", {0, 1, 2});
  const std::string file = glb(
      "'nodes':[{'mesh':0,'skin':0,'children':[1]},{}],'skins':[{'joints':[0,1]}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1},"
      "'indices':2,'mode':4,'targets':[{'POSITION':0}]}]}],'animations':[{'channels':"
      "[{'sampler':0,'target':{'node':0,'path':'weights'}}],'samplers':[{'input':2,'output':2}]}]");
  std::mt19937 random(7);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = file;
    for (int change = 0; change < 2; ++change) {
      const std::size_t start = random() % file.size();
      const std::size_t digit = std::min(file.find_first_of("0123456789", start), file.size() - 1);
      damaged[digit] = static_cast<char>('0' + random() % 10);
    }
    accepted += refusal_of_bytes(damaged) == "accepted" ? 1 : 0;
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, 1500);
}

}  // namespace
}  // namespace osteon
