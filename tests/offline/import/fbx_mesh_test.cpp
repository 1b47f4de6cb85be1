#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <random>

#include "offline/import/importing.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;

std::string array(std::string_view name, std::string_view numbers) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1,
                     numbers);
}

std::string block(std::string_view head, std::string_view body) {
  return fmt::format("{} {{\n{}\n}}\n", head, body);
}

std::string layer(std::string_view element, std::string_view mapping, std::string_view body) {
  return block(fmt::format("LayerElement{}", element),
               fmt::format("MappingInformationType: \"{}\"\n{}", mapping, body));
}

std::string properties(std::string_view list) { return block("Properties70:", list); }

/// A file in metres whose Model 1 shows Geometry 2, by default a square of two triangles.
struct Scene {
  std::string points = "0,0,0,1,0,0,1,1,0,0,1,0";
  std::string polygons = "0,1,-3,0,2,-4";
  std::string creator = "test";
  std::string layers{}, model{}, objects{}, links{};

  void add(int id, std::string_view type, std::string_view subtype, std::string_view body,
           int parent, std::string_view property = {}) {
    objects += block(fmt::format(R"({0}: {1}, "{0}::n{1}", "{2}")", type, id, subtype), body);
    links += property.empty() ? fmt::format("C: \"OO\",{},{}\n", id, parent)
                              : fmt::format("C: \"OP\",{},{},\"{}\"\n", id, parent, property);
  }

  /// Channel 11, at `percent`, with a shape for each lift of point 0.
  void add_blend_shape(double percent, std::string_view full_weights,
                       std::initializer_list<int> lifts) {
    add(10, "Deformer", "BlendShape", "", 2);
    add(11, "Deformer", "BlendShapeChannel",
        fmt::format("DeformPercent: {}\n{}", percent, array("FullWeights", full_weights)), 10);
    int id = 12;
    for (const int lift : lifts) {
      add(id++, "Geometry", "Shape",
          array("Indexes", "0") + array("Vertices", fmt::format("0,0,{}", lift)), 11);
    }
  }

  [[nodiscard]] std::string text() const {
    const std::string geometry =
        array("Vertices", points) + array("PolygonVertexIndex", polygons) + layers;
    return "; FBX 7.4.0 project file\n" +
           block("FBXHeaderExtension:", "FBXVersion: 7400\nCreator: \"" + creator + "\"") +
           block("GlobalSettings:", properties(R"(P: "UnitScaleFactor","double","","",100)")) +
           block("Objects:", block(R"(Model: 1, "Model::body", "Mesh")", properties(model)) +
                                 block(R"(Geometry: 2, "Geometry::", "Mesh")", geometry) +
                                 objects) +
           block("Connections:", "C: \"OO\",1,0\nC: \"OO\",2,1\n" + links) + block("Takes:", "");
  }
};

class FbxMesh : public Importing {
 protected:
  RawCharacter imported() { return load("a.fbx", scene_.text()); }
  std::string refused() { return refusal("a.fbx", scene_.text()); }

  static void expect_corner(const RawCharacter& character, std::size_t corner, const Vec3& at,
                            std::size_t mesh = 0) {
    const RawMesh& source = character.meshes.at(mesh);
    const auto positions = reference::skin_positions(source, reference::pose(character));
    EXPECT_LT(reference::distance(positions.at(source.indices.at(corner)), at), 1e-5) << corner;
  }

  void add_skin(std::string_view indices) {
    scene_.add(3, "Deformer", "Skin", "", 2);
    scene_.add(4, "Deformer", "Cluster",
               array("Indexes", indices) + array("Weights", "0.5") +
                   array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,-2,0,1"),
               3);
    scene_.add(5, "Model", "LimbNode", properties(R"(P: "Lcl Translation","","","A",0,7,0)"), 0);
    scene_.links += "C: \"OO\",5,4\n";
  }

  Scene scene_;
};

TEST_F(FbxMesh, SpreadsEveryMappingOverCorners) {
  scene_.layers =
      layer("UV: 1", "ByVertice", array("UV", "0,0,1,0,2,0.25,3,0")) +
      layer("UV: 0", "ByPolygonVertex", array("UV", "5,0,6,1") + array("UVIndex", "0,0,0,1,1,-1")) +
      layer("Color: 0", "ByPolygon", array("Colors", "1,0,0,1,0,1,0,0.5")) +
      layer("Normal: 0", "AllSame", array("Normals", "0,2,0"));
  const RawMesh mesh = imported().meshes.at(0);
  EXPECT_EQ(mesh.uv_sets.at(0)[mesh.indices[4]], (Vec2{6, 0}));
  EXPECT_EQ(mesh.uv_sets.at(0)[mesh.indices[5]], (Vec2{0, 1}));
  EXPECT_EQ(mesh.uv_sets.at(1)[mesh.indices[4]], (Vec2{2, 0.75F}));
  EXPECT_EQ(mesh.color_sets.at(0)[mesh.indices[3]], (Vec4{0, 1, 0, 0.5F}));
  EXPECT_THAT(mesh.normals, testing::Each(Vec3{0, 1, 0}));
}

TEST_F(FbxMesh, CoversConcavePolygonsExactly) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> radii(0.1, 1);
  for (int count = 4; count < 200; count += 7) {
    const double step = 2 * std::numbers::pi / count;
    scene_.points = scene_.polygons = "";
    for (int i = 0; i < count; ++i) {
      const double radius = radii(random);
      scene_.points += fmt::format("{}{},{},0", i == 0 ? "" : ",", radius * std::cos(i * step),
                                   radius * std::sin(i * step));
      scene_.polygons += i + 1 < count ? fmt::format("{},", i) : std::to_string(~i);
    }
    const RawMesh mesh = imported().meshes.at(0);
    ASSERT_EQ(mesh.indices.size(), 3 * (count - 2));
    // The signed areas always add up to the polygon's, so an overlap shows as a negative one.
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const Vec3 a = mesh.positions[mesh.indices[i]];
      const Vec3 b = mesh.positions[mesh.indices[i + 1]];
      const Vec3 c = mesh.positions[mesh.indices[i + 2]];
      EXPECT_GT((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), -1e-6) << count;
    }
  }
}

TEST_F(FbxMesh, SmoothingDecidesWhichEdgesAreSharp) {
  scene_.points = "0,0,0,1,0,0,1,1,0,0,1,0.1";
  const auto vertices = [&](const std::string& layers) {
    scene_.layers = array("Edges", "2") + layers;
    return imported().meshes.at(0).positions.size();
  };
  EXPECT_EQ(vertices(layer("Smoothing: 0", "ByPolygon", array("Smoothing", "1,2"))), 6);
  EXPECT_EQ(vertices(layer("Smoothing: 0", "ByPolygon", array("Smoothing", "3,2"))), 4);
  EXPECT_EQ(vertices(layer("Smoothing: 0", "ByEdge", array("Smoothing", "0"))), 6);
  EXPECT_EQ(vertices(layer("Smoothing: 0", "ByEdge", array("Smoothing", "1"))), 4);
}

TEST_F(FbxMesh, TheBinormalGivesTheTangentItsSign) {
  scene_.layers = layer("Normal: 0", "AllSame", array("Normals", "0,0,1")) +
                  layer("Tangent: 0", "AllSame", array("Tangents", "2,0,0")) +
                  layer("Binormal: 0", "AllSame", array("Binormals", "0,-1,0"));
  EXPECT_EQ(imported().meshes.at(0).tangents.at(0), (Vec4{1, 0, 0, -1}));
}

TEST_F(FbxMesh, AnInstanceHasItsOwnGeometricTransformAndSharesChannels) {
  scene_.add(3, "Model", "Mesh", properties(R"(P: "GeometricTranslation","","","",5,0,0)"), 0);
  scene_.links += "C: \"OO\",2,3\n";
  scene_.add_blend_shape(100, "100", {1});
  const RawCharacter character = imported();
  expect_corner(character, 0, {0, 0, 1}, 0);
  expect_corner(character, 0, {5, 0, 1}, 1);
  EXPECT_EQ(character.channels.size(), 1);
}

TEST_F(FbxMesh, UnweightedVerticesFollowTheModel) {
  scene_.model = R"(P: "Lcl Translation","","","A",0,0,3
                    P: "GeometricScaling","","","",2,2,2)";
  add_skin("1");
  const RawCharacter character = imported();
  expect_corner(character, 1, {2, 5, 0});
  expect_corner(character, 2, {2, 2, 3});
}

TEST_F(FbxMesh, InBetweensBlendWithTheirNeighbours) {
  for (const auto& [percent, lift] :
       {std::pair(-25, -2.0F), {10, 0.8F}, {25, 2.0F}, {50, 4.0F}, {75, 2.5F}, {150, -2.0F}}) {
    scene_ = {};
    scene_.add_blend_shape(percent, "50,100", {4, 1});
    const RawCharacter character = imported();
    expect_corner(character, 0, {0, 0, lift});
    EXPECT_EQ(character.channels.at(0).name, "n11@50");
    EXPECT_EQ(character.channels.at(1).name, "n11");
  }
}

TEST_F(FbxMesh, BlendersFullWeightsAreAMask) {
  scene_.add_blend_shape(100, "25", {4});
  expect_corner(imported(), 0, {0, 0, 16});
  scene_.creator = "Blender (stable FBX IO)";
  expect_corner(imported(), 0, {0, 0, 1});
}

TEST_F(FbxMesh, EachMaterialGetsItsPolygons) {
  scene_.layers = layer("Material: 0", "ByPolygon", array("Materials", "1,0"));
  scene_.add(3, "Material", "", properties(R"(P: "DiffuseColor","","","A",1,0.5,0
      P: "DiffuseFactor","","","A",0.5
      P: "Opacity","","","",0.25)"),
             1);
  scene_.add(4, "Material", "", properties(R"(P: "Maya|base_color","","","",0,0,1
      P: "Maya|metallic","","","",0.75
      P: "Maya|emissive","","","",0,0,0)"),
             1);
  const RawCharacter character = imported();
  expect_corner(character, 2, {0, 1, 0}, 0);
  expect_corner(character, 2, {1, 1, 0}, 1);
  const Surface lambert = character.materials.at(character.meshes[0].material).surface;
  EXPECT_EQ(lambert.base_color, (Vec4{0.5F, 0.25F, 0, 0.25F}));
  EXPECT_EQ(lambert.alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(character.materials.at(character.meshes[1].material).surface.metallic, 0.75F);
}

TEST_F(FbxMesh, ReadsEmbeddedAndExternalTextures) {
  folder_.write("bumps.png", "outside");
  scene_.layers = layer("UV: 0", "AllSame", array("UV", "0,0")) +
                  layer("UV: 1", "AllSame", "Name: \"detail\"\n" + array("UV", "0,0"));
  scene_.add(3, "Material", "", "", 1);
  scene_.add(4, "Texture", "", "FileName: \"skin.png\"\n" + properties(R"(
      P: "UVSet","KString","","","detail"
      P: "WrapModeV","enum","","",1
      P: "Scaling","","","A",2,3,1)"),
             3, "DiffuseColor");
  scene_.add(5, "Video", "Clip", "Filename: \"skin.png\"\nContent: ,\n\"YQ==\",\n\"YmM=\"", 4);
  scene_.add(6, "Texture", "", R"(FileName: "C:\art\bumps.png")", 3, "NormalMap");
  scene_.add(7, "Texture", "", R"(FileName: "shine.png")", 3, "SpecularColor");
  const RawCharacter character = imported();
  const Surface& surface = character.materials.at(0).surface;
  const Texture& color = surface.base_color_texture;
  EXPECT_EQ(character.images.at(color.image).bytes,
            (std::vector{std::byte{'a'}, std::byte{'b'}, std::byte{'c'}}));
  EXPECT_EQ(color.uv_set, 1);
  EXPECT_EQ(color.wrap_v, Wrap::kClamp);
  EXPECT_EQ(color.offset, (Vec2{0, -2}));
  EXPECT_EQ(character.images.at(surface.normal_texture.image).bytes.size(), 7);
  EXPECT_THAT(warnings_, one_warning("left out: SpecularColor"));
}

TEST_F(FbxMesh, ReadsShapesAndTexturesOfVersion6) {
  const RawCharacter character = load("a.fbx", R"(; FBX 6.1.0 project file
FBXHeaderExtension: {
  FBXVersion: 6100
}
Objects: {
  Model: "Model::body", "Mesh" {
    Properties60: {
      Property: "smile", "Number", "A+N",50
    }
    Vertices: 0,0,0,100,0,0,0,100,0
    PolygonVertexIndex: 0,1,-3
    LayerElementTexture: 0 {
      TextureId: 0
    }
    Shape: "smile" {
      Indexes: 2,0
      Vertices: 0,0,200,0,0,400
    }
  }
  Texture: "Texture::skin", "" {
    FileName: "skin.png"
  }
}
Connections: {
  Connect: "OO", "Model::body", "Model::Scene"
  Connect: "OO", "Texture::skin", "Model::body"
}
Takes: {
}
)");
  expect_corner(character, 0, {0, 0, 2});
  expect_corner(character, 2, {0, 1, 1});
  EXPECT_EQ(character.images.at(character.materials.at(0).surface.base_color_texture.image).name,
            "skin.png");
}

TEST_F(FbxMesh, WarnsOfLines) {
  scene_.polygons = "0,1,-3,0,-4";
  EXPECT_EQ(imported().meshes.at(0).indices.size(), 3);
  EXPECT_THAT(warnings_, one_warning("points and lines are left out"));
}

TEST_F(FbxMesh, RefusesIndicesOutOfRange) {
  scene_.polygons = "0,1,-5";
  EXPECT_THAT(refused(), HasSubstr("mesh 'body': a polygon uses vertex 4, but there are only 4"));
  scene_ = {.layers = layer("UV: 0", "AllSame", array("UV", "0,0") + array("UVIndex", "1"))};
  EXPECT_THAT(refused(), HasSubstr("uses texture coordinate 1"));
  scene_ = {};
  add_skin("-1");
  EXPECT_THAT(refused(), HasSubstr("bone 'n5' moves vertex -1"));
  scene_ = {};
  scene_.add_blend_shape(0, "100", {});
  scene_.add(12, "Geometry", "Shape", array("Indexes", "4") + array("Vertices", "0,0,1"), 11);
  EXPECT_THAT(refused(), HasSubstr("blend shape 'n11' moves vertex 4"));
}

TEST_F(FbxMesh, ASkinKeepsItsMethod) {
  const auto method = [&](std::string_view type, std::string_view shares = "0") {
    Scene scene;
    scene.add(20, "Deformer", "Skin",
              fmt::format("SkinningType: \"{}\"\n{}", type, array("BlendWeights", shares)), 2);
    scene.add(21, "Deformer", "Cluster", array("Indexes", "0,1,2,3") + array("Weights", "1,1,1,1"),
              20);
    scene.add(22, "Model", "LimbNode", "", 21);
    return load("a.fbx", scene.text()).meshes.at(0).method;
  };
  EXPECT_EQ(method("Linear"), SkinMethod::kLinear);
  EXPECT_EQ(method("DualQuaternion"), SkinMethod::kDualQuaternion);
  EXPECT_EQ(method("Blend"), SkinMethod::kLinear);
  EXPECT_TRUE(warnings_.empty());
  EXPECT_EQ(method("Blend", "1,1,1,0"), SkinMethod::kDualQuaternion);
  EXPECT_THAT(warnings_, one_warning("mixes"));
}

}  // namespace
}  // namespace osteon::test
