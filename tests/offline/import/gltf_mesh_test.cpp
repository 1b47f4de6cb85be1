#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "offline/import/gltf_builder.hpp"
#include "support/reference.hpp"

namespace osteon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(GltfTest, ReadsStridedQuantisedAndSparseAccessors) {
  add_view<std::int16_t>({9, 32767, 0, 0, 9, 0, -32768, 0, 9, 0, 0, 32767}, ",'byteStride':8");
  add_view<std::uint8_t>({2});
  add_view<std::int16_t>({-32767, 0, 32767});
  accessors_.emplace_back(
      "{'bufferView':1,'byteOffset':2,'type':'VEC3','componentType':5122,'count':3,"
      "'normalized':true,'sparse':{'count':1,'indices':{'bufferView':2,'componentType':5121},"
      "'values':{'bufferView':3}}}");
  add<std::int8_t>("VEC3", {-128, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_THAT(read(one_primitive("'attributes':{'POSITION':1}")).meshes.at(0).positions,
              ElementsAre(Vec3{1, 0, 0}, Vec3{0, -1, 0}, Vec3{-1, 0, 1}));
  EXPECT_EQ(read(one_primitive("'attributes':{'POSITION':2}")).meshes.at(0).positions[0],
            (Vec3{-128, 2, 3}));
}

TEST_F(GltfTest, KeepsEverySetUnderItsNumber) {
  add<float>("VEC2", {1, 2, 3, 4, 5, 6});
  add<std::uint8_t>("VEC3", {255, 0, 51, 0, 0, 0, 0, 0, 0}, ",'normalized':true");
  add<std::uint16_t>("VEC4", std::vector<std::uint16_t>(12, 13107), ",'normalized':true");
  add<float>("VEC3", {0, 0, 2, 0, 0, 1, 0, 0, 1});
  add<float>("VEC4", {3, 0, 0, -0.9F, 1, 0, 0, 0, 1, 0, 0, 1});
  const RawMesh mesh =
      read(one_primitive("'attributes':{'POSITION':0,'TEXCOORD_10':1,'TEXCOORD_2':1,"
                         "'COLOR_0':2,'COLOR_1':3,'NORMAL':4,'TANGENT':5,'_HEAT':1}"))
          .meshes.at(0);
  ASSERT_EQ(mesh.uv_sets.size(), 11U);
  EXPECT_EQ(mesh.uv_sets[2][1], (Vec2{3, 4}));
  EXPECT_EQ(mesh.uv_sets[3][1], Vec2{});
  EXPECT_EQ(mesh.uv_sets[10][2], (Vec2{5, 6}));
  EXPECT_EQ(mesh.color_sets.at(0)[0], (Vec4{1, 0, 0.2F, 1}));
  EXPECT_EQ(mesh.color_sets.at(1)[2], (Vec4{0.2F, 0.2F, 0.2F, 0.2F}));
  EXPECT_EQ(mesh.normals.at(0), (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh.tangents.at(0), (Vec4{1, 0, 0, -1}));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("_HEAT")));
}

TEST_F(GltfTest, UnrollsStripsAndFansAndWarnsOfLines) {
  add<float>("VEC3", std::vector<float>(15));
  const auto read_mode = [&](int mode) {
    return read(one_primitive(fmt::format("'attributes':{{'POSITION':1}},'mode':{}", mode))).meshes;
  };
  EXPECT_THAT(read_mode(5).at(0).indices, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
  EXPECT_THAT(read_mode(6).at(0).indices, ElementsAre(1, 2, 0, 2, 3, 0, 3, 4, 0));
  EXPECT_TRUE(read_mode(1).empty());
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("lines")));
}

TEST_F(GltfTest, KeepsOnlyUsedVerticesAndTheirMorphDeltas) {
  std::vector<float> positions(300);
  for (std::size_t i = 0; i < 100; ++i) {
    positions[3 * i] = static_cast<float>(i);
  }
  add("VEC3", positions);
  add<std::uint32_t>("SCALAR", {99, 5, 7});
  add<std::uint8_t>("SCALAR", {9, 5, 7});
  accessors_.push_back(fmt::format(
      "{{'type':'VEC3','componentType':5126,'count':100,'sparse':{{'count':2,"
      "'indices':{{'bufferView':{},'componentType':5123}},'values':{{'bufferView':{}}}}}}}",
      add_view<std::uint16_t>({6, 7}), add_view<float>({1, 1, 1, 4, 5, 6})));
  for (const auto& [indices, last] : {std::pair(2, 99.0F), std::pair(3, 9.0F)}) {
    const RawMesh mesh =
        read(one_primitive(fmt::format(
                 "'attributes':{{'POSITION':1}},'indices':{},'targets':[{{'POSITION':4}}]",
                 indices)))
            .meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3{5, 0, 0}, Vec3{7, 0, 0}, Vec3{last, 0, 0}));
    EXPECT_THAT(mesh.indices, ElementsAre(2, 0, 1));
    EXPECT_THAT(mesh.morph_targets.at(0).vertices, ElementsAre(1));
    EXPECT_THAT(mesh.morph_targets.at(0).position_deltas, ElementsAre(Vec3{4, 5, 6}));
  }
}

TEST_F(GltfTest, GivesEachInstanceItsOwnSkinAndReadsEveryInfluenceSet) {
  add<std::uint8_t>("VEC4", {0, 200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  add<std::uint16_t>("VEC4", std::vector<std::uint16_t>(12, 1));
  add<float>("VEC4", {0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0});
  add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 8, 1,
                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  const std::string scene =
      "'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{'mesh':0,'skin':1},{'mesh':0},"
      "{'translation':[2,0,0]},{'translation':[0,4,0]}],'scenes':[{'nodes':[0,1,2]}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':3,"
      "'JOINTS_1':2,'WEIGHTS_1':3}}]}],";
  const RawCharacter character =
      read(scene + "'skins':[{'joints':[3,4]},{'joints':[4,4],'inverseBindMatrices':4}]");
  const auto first_vertex = [&](std::size_t mesh) {
    return reference::skin(character.meshes.at(mesh), reference::pose(character)).positions[0];
  };
  EXPECT_EQ(character.meshes.at(0).influences_per_vertex, 8U);
  EXPECT_THAT(first_vertex(0), ElementsAre(1, 2, 0));
  EXPECT_THAT(first_vertex(1), ElementsAre(0, 4, 4));
  EXPECT_THAT(first_vertex(2), ElementsAre(0, 0, 0));
  EXPECT_THAT(refusal(scene + "'skins':[{'joints':[3]},{'joints':[4]}]"),
              HasSubstr("skins[0] has 1 joints, but a vertex"));
}

TEST_F(GltfTest, PlacesGpuInstances) {
  const RawCharacter character = read(
      "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}"
      "}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]");
  ASSERT_EQ(character.meshes.size(), 3U);
  EXPECT_EQ(character.meshes[1].bones.at(0).offset.translation(), (Vec3{1, 0, 0}));
  EXPECT_EQ(character.meshes[2].bones.at(0).offset.translation(), (Vec3{0, 1, 0}));
}

TEST_F(GltfTest, RoundsJointNumbersThatWereQuantised) {
  add<float>("VEC4", {1.002F, 0, 0, 0, 0.998F, 0, 0, 0, -0.002F, 0, 0, 0});
  add<float>("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  const RawMesh mesh =
      read(
          "'nodes':[{'mesh':0,'skin':0},{}],'skins':[{'joints':[0,1]}],'meshes':[{'primitives':"
          "[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]")
          .meshes.at(0);
  EXPECT_EQ(mesh.influences.at(0).bone, 1U);
  EXPECT_EQ(mesh.influences.at(4).bone, 1U);
  EXPECT_EQ(mesh.influences.at(8).bone, 0U);
}

TEST_F(GltfTest, AMorphAttributeOfMinusOneIsAbsent) {
  const RawCharacter character = read(one_primitive(
      "'attributes':{'POSITION':0,'NORMAL':0},'targets':[{'POSITION':0,'NORMAL':-1}]"));
  EXPECT_EQ(character.meshes.at(0).morph_targets.at(0).position_deltas.size(), 2U);
  EXPECT_TRUE(character.meshes.at(0).morph_targets.at(0).normal_deltas.empty());
}

TEST_F(GltfTest, APointerKeysOneMorphWeight) {
  add<float>("SCALAR", {0, 1});
  const auto keyed = [&](std::string_view weight) {
    return read(one_primitive(
                    "'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]") +
                ",'animations':[{'samplers':[{'input':1,'output':1}],'channels':[{'sampler':0,'"
                "target':{'path':'pointer',"
                "'extensions':{'KHR_animation_pointer':{'pointer':'/nodes/0/weights/" +
                std::string(weight) + "'}}}}]}]")
        .clips.at(0)
        .channels;
  };
  EXPECT_EQ(keyed("1").at(0).channel, 1);
  EXPECT_TRUE(warnings_.empty());
  EXPECT_TRUE(keyed("2").empty());
  EXPECT_EQ(warnings_.size(), 1U);
}

TEST_F(GltfTest, DecodesMeshoptAndRefusesABadStride) {
  const std::vector<float> positions = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
  const std::size_t offset = binary_.size();
  add_view(packed);
  const auto compress_view = [&](int stride, std::size_t length) {
    views_[0] = fmt::format(
        "{{'buffer':1,'byteLength':36,'extensions':{{'EXT_meshopt_compression':{{'buffer':0,"
        "'byteOffset':{},'byteLength':{},'byteStride':{},'count':3,'mode':'ATTRIBUTES'}}}}}}",
        offset, length, stride);
    return one_primitive("'attributes':{'POSITION':0}");
  };
  EXPECT_EQ(read(compress_view(12, packed.size())).meshes.at(0).positions[2], (Vec3{7, 8, 9}));
  const std::string members = compress_view(12, packed.size());
  views_[0].replace(views_[0].find("EXT"), 3, "KHR");
  EXPECT_EQ(
      read(members + ",'extensionsRequired':['KHR_meshopt_compression']").meshes.at(0).positions[2],
      (Vec3{7, 8, 9}));
  EXPECT_THAT(refusal(compress_view(13, packed.size())), HasSubstr("stride"));
  EXPECT_THAT(refusal(compress_view(12, packed.size() - 1)), HasSubstr("corrupt"));
}

TEST_F(GltfTest, DecodesDracoWith32BitIndices) {
  const std::vector<Vec3> corners = {{1, 2, 3}, {4, 5, 6}, {9, 8, 7}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[1],
                                    &corners[2]);
  const auto source = builder.Finalize();
  source->AddMetadata(std::make_unique<draco::GeometryMetadata>());
  accessors_.emplace_back("{'type':'VEC3','componentType':5126,'count':3}");
  accessors_.emplace_back("{'type':'SCALAR','componentType':5125,'count':3}");
  const auto with_data = [&](const std::vector<char>& data) {
    return one_primitive(fmt::format(
        "'attributes':{{'POSITION':1}},'indices':2,'extensions':{{'KHR_draco_mesh_compression':"
        "{{'bufferView':{},'attributes':{{'POSITION':0}}}}}}",
        add_view(data)));
  };
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(encoder.EncodeMeshToBuffer(*source, &packed).ok());
    const RawMesh mesh = read(with_data(*packed.buffer())).meshes.at(0);
    EXPECT_THAT(mesh.positions, testing::UnorderedElementsAreArray(corners));
    EXPECT_THAT(mesh.indices, testing::UnorderedElementsAre(0, 1, 2));
    packed.buffer()->resize(packed.size() / 2);
    EXPECT_THAT(refusal(with_data(*packed.buffer())), HasSubstr("corrupt"));
  }
  EXPECT_THAT(refusal(with_data(
                  {'D', 'R', 'A', 'C', 'O', 2, 2, 1, 1, 0, 0, 0, 3, '\xff', '\xff', '\xff', 127})),
              HasSubstr("would expand"));
}

TEST_F(GltfTest, ReadsMaterialsTexturesAndImages) {
  add_view<char>({'\x89', 'P', 'N', 'G'});
  const RawCharacter character = read(
      one_primitive("'attributes':{'POSITION':0},'material':1") +
      ",'images':[{'uri':'not%20there.jpg'},{'bufferView':1,'name':'skin'}],"
      "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}],"
      "'textures':[{'sampler':0,'extensions':{'EXT_texture_webp':{'source':1}}}],"
      "'materials':[{},{'alphaMode':'MASK','doubleSided':true,'emissiveFactor':[1,0,0],"
      "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':3}},"
      "'normalTexture':{'index':0,'scale':2,'texCoord':1,'extensions':{'KHR_texture_transform':"
      "{'offset':[1,2],'scale':[3,4],'rotation':5,'texCoord':2}}}}]");
  EXPECT_EQ(character.meshes.at(0).material, 1U);
  EXPECT_EQ(character.materials.at(0).surface.metallic, 1);
  const Surface& surface = character.materials.at(1).surface;
  EXPECT_EQ(surface.alpha_mode, AlphaMode::kMask);
  EXPECT_TRUE(surface.double_sided);
  EXPECT_EQ(surface.emissive, (Vec3{3, 0, 0}));
  EXPECT_EQ(surface.normal_scale, 2);
  EXPECT_THAT(surface.normal_texture,
              testing::FieldsAre(1, 2, Wrap::kClamp, Wrap::kMirror, Filter::kNearest, Vec2{1, 2},
                                 Vec2{3, 4}, 5));
  EXPECT_THAT(character.images.at(0),
              testing::FieldsAre("not there.jpg", "image/jpeg", testing::IsEmpty()));
  EXPECT_THAT(character.images.at(1), testing::FieldsAre("skin", "image/png", testing::SizeIs(4)));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("is missing")));
}

}  // namespace
}  // namespace osteon
