// Visibility, levels of detail and VRM, as glTF and FBX files spell them.
#include "offline/import/gltf_builder.hpp"
#include "offline/import/importing.hpp"
#include "osteon/exporters.hpp"
#include "support/baked.hpp"

namespace osteon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kTriangle = "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],";

std::string shown(const RawCharacter& raw, float time = 0, std::uint32_t level = 0) {
  const Baked baked(raw);
  const PoseOp op = raw.clips.empty() ? PoseOp::rest() : PoseOp::sample(baked.asset.clip(0), time);
  std::string names;
  for (std::uint32_t mesh = 0; mesh < raw.meshes.size(); ++mesh) {
    names += is_visible(baked.asset, mesh, {&op, 1}, level) ? raw.meshes[mesh].name + ' ' : "";
  }
  return names;
}

class GltfNodes : public GltfTest {
 protected:
  RawCharacter load(std::string_view members) {
    const std::string file = glb(std::string(kTriangle) + std::string(members));
    return import_model(
        {"a.glb", std::as_bytes(std::span(file))},
        {.on_warning = [&](const std::string& text) { warnings_.push_back(text); }});
  }
};

TEST_F(GltfNodes, HideAndShowWhatIsBelowThemAlsoAfterExport) {
  add<float>("SCALAR", {0, 1});
  add<std::uint8_t>("SCALAR", {0, 1});
  const RawCharacter raw = load(
      "'nodes':[{'name':'body','mesh':0},{'name':'sword','mesh':0},"
      "{'children':[1],'extensions':{'KHR_node_visibility':{'visible':false}}}],"
      "'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'STEP'}],'channels':["
      "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"
      "{'pointer':'/nodes/2/extensions/KHR_node_visibility/visible'}}}}]}]");
  const std::vector<std::byte> exported = export_glb(Baked(raw).asset);
  for (const RawCharacter& each : {raw, import_model({"b.glb", exported})}) {
    EXPECT_EQ(shown(each, 0.9F), "body ");
    EXPECT_EQ(shown(each, 1), "body sword ");
  }
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(GltfNodes, LevelsOfDetailComeFromTheExtensionOrFromNames) {
  const RawCharacter raw = load(
      "'scenes':[{'nodes':[0,3,4,5]}],'nodes':["
      "{'name':'a','mesh':0,'extensions':{'MSFT_lod':{'ids':[2,1]}}},{'name':'c','mesh':0},"
      "{'name':'b','mesh':0},{'name':'Hat_LOD2','mesh':0},{'name':'Hat','mesh':0},"
      "{'name':'Shoe_LOD1','mesh':0}]");
  EXPECT_EQ(shown(raw), "a Hat Shoe_LOD1 ");
  EXPECT_EQ(shown(raw, 0, 1), "b Hat_LOD2 Shoe_LOD1 ");
  EXPECT_EQ(shown(raw, 0, 2), "c Hat_LOD2 Shoe_LOD1 ");
}

TEST_F(GltfNodes, AnUnknownExtensionIsNamed) {
  load("'nodes':[{'mesh':0}],'extensionsUsed':['ACME_bend','KHR_materials_sheen']");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("ACME_bend")));
}

std::string constrained_node(std::string_view constraint) {
  return fmt::format("{{'extensions':{{'VRMC_node_constraint':{{'constraint':{{{}}}}}}}}}",
                     constraint);
}

TEST_F(GltfNodes, ConstraintsComeAfterThoseThatTheyRead) {
  const std::string roll = constrained_node("'roll':{'source':1,'rollAxis':'Y','weight':0.5}");
  const RawCharacter raw = load(fmt::format(
      "'nodes':[{},{},{{}}]", roll, constrained_node("'aim':{'source':2,'aimAxis':'NegativeZ'}")));
  ASSERT_EQ(raw.constraints.size(), 2);
  EXPECT_EQ(raw.constraints[0].kind, RawConstraint::Kind::kAim);
  EXPECT_EQ(raw.constraints[0].axis, (Vec3{0, 0, -1}));
  EXPECT_EQ(raw.constraints[1].axis, (Vec3{0, 1, 0}));
  EXPECT_EQ(raw.constraints[1].weight, 0.5F);
  EXPECT_THAT(
      error_from([&] {
        load(fmt::format("'nodes':[{},{}]", roll, constrained_node("'rotation':{'source':0}")));
      }),
      HasSubstr("depends on itself"));
}

TEST_F(GltfNodes, BothVersionsOfVrmGiveTheSameExpressions) {
  const std::string face =
      "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
      "'targets':[{'POSITION':0},{'POSITION':0}]}]}],'extensions':";
  for (const std::string vrm :
       {"{'VRM':{'blendShapeMaster':{'blendShapeGroups':[{'name':'Joy','presetName':'joy',"
        "'isBinary':true,'binds':[{'mesh':0,'index':1,'weight':50},{'mesh':0,'index':7}]}]}}}",
        "{'VRMC_vrm':{'expressions':{'preset':{'happy':{'isBinary':true,"
        "'morphTargetBinds':[{'node':0,'index':1,'weight':0.5}]}}}}}"}) {
    const RawExpression happy = read(face + vrm).expressions.at(0);
    EXPECT_EQ(happy.name, "happy");
    EXPECT_TRUE(happy.is_binary);
    EXPECT_THAT(happy.parts, ElementsAre(ExpressionPart{1, 0.5F}));
  }
}

TEST_F(GltfNodes, AVrmAnimationKeysExpressionsAsChannels) {
  add<float>("SCALAR", {0, 1});
  add<float>("VEC3", {0, 9, 9, 0.5F, 9, 9});
  const RawCharacter raw = load(
      "'nodes':[{}],'extensions':{'VRMC_vrm_animation':{'expressions':{'preset':{'aa':{'node':0}}}}"
      "},"
      "'animations':[{'samplers':[{'input':1,'output':2}],"
      "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
  EXPECT_EQ(raw.channels.at(0).name, "aa");
  EXPECT_THAT(raw.clips.at(0).channels.at(0).value.values, ElementsAre(0, 0.5F));
  EXPECT_TRUE(raw.clips[0].joints.empty());
}

/// Two meshes under a group. `more` continues the objects.
RawCharacter fbx_group(std::string_view subtype, std::string_view group, std::string_view b,
                       std::string_view more = "", std::string_view links = "") {
  const std::string text = fmt::format(
      "; FBX 7.4.0\nObjects: {{\nModel: 1, \"Model::group\", \"{}\" {{ Properties70: {{\n{}\n}} "
      "}}\n"
      "Model: 2, \"Model::a\", \"Mesh\"\n"
      "Model: 3, \"Model::b\", \"Mesh\" {{ Properties70: {{\n{}\n}} }}\n"
      "Geometry: 4, \"\", \"Mesh\" {{\nVertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}\n"
      "PolygonVertexIndex: *3 {{ a: 0,1,-3 }}\n}}\n{}}}\nConnections: {{\nC: \"OO\",1,0\n"
      "C: \"OO\",2,1\nC: \"OO\",3,1\nC: \"OO\",4,2\nC: \"OO\",4,3\n{}}}\n",
      subtype, group, b, more, links);
  return import_model({"a.fbx", std::as_bytes(std::span(text))});
}

constexpr std::string_view kHidden = R"(P: "Visibility", "", "", "", 0)";

TEST(FbxNodes, VisibilityIsInheritedUnlessANodeSaysNot) {
  EXPECT_EQ(shown(fbx_group("Null", "", kHidden)), "a ");
  EXPECT_EQ(shown(fbx_group("Null", kHidden, "")), "");
  EXPECT_EQ(shown(fbx_group("Null", kHidden, R"(P: "Visibility Inheritance", "", "", "", 0)")),
            "b ");
}

TEST(FbxNodes, AFadeHidesFromItsMiddle) {
  const RawCharacter raw =
      fbx_group("Null", "", "",
                "AnimationStack: 5, \"AnimStack::fade\", \"\"\nAnimationLayer: 6, \"\", \"\"\n"
                "AnimationCurveNode: 7, \"\", \"\"\nAnimationCurve: 8, \"\", \"\" {\n"
                "KeyTime: *2 { a: 0,46186158000 }\nKeyValueFloat: *2 { a: 1,0 }\n}\n",
                "C: \"OO\",6,5\nC: \"OO\",7,6\nC: \"OP\",7,1,\"Visibility\"\nC: "
                "\"OP\",8,7,\"d|Visibility\"\n");
  EXPECT_EQ(shown(raw, 0.49F), "a b ");
  EXPECT_EQ(shown(raw, 0.51F), "");
}

TEST(FbxNodes, ALodGroupShowsOneLevelWhicheverTheEditorDid) {
  const RawCharacter raw = fbx_group("LodGroup", "", kHidden);
  EXPECT_EQ(shown(raw), "a ");
  EXPECT_EQ(shown(raw, 0, 1), "b ");
}

}  // namespace
}  // namespace osteon::test
