#include "offline/import/importing.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

using ImportModel = Importing;

constexpr std::string_view kQuadObj = R"(mtllib quad.mtl
usemtl paint
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
f 1/1 2/2 3/3 4/4
)";

TEST_F(ImportModel, SaysWhyAFileIsNoModel) {
  EXPECT_THAT(error_from([&] { import_model(folder_.path() / "gone.glb"); }),
              HasSubstr("gone.glb: the file does not exist"));
  EXPECT_THAT(error_from([&] { import_model(folder_.path()); }), HasSubstr("is a folder"));
  EXPECT_THAT(refusal("a.md5mesh", ""), HasSubstr("empty"));
  EXPECT_THAT(refusal("a.fbx", "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("LFS"));
  EXPECT_THAT(refusal("a.bin", "\x89OSTEON\n...."), HasSubstr("baked .osteon file"));
  EXPECT_THAT(refusal("a.blend", "\x28\xb5\x2f\xfd"), HasSubstr("export it as glTF or FBX"));
  EXPECT_THAT(refusal("a.blend1", "BLENDER-v402"), HasSubstr("export it as glTF or FBX"));
  EXPECT_THAT(refusal("a.txt", "Dear diary"), HasSubstr("not a model"));
  EXPECT_THAT(refusal("a.fbx", "Kaydara FBX Binary  "), HasSubstr("cut short"));
}

TEST_F(ImportModel, KnowsGltfByItsContent) {
  const RawCharacter character = load(
      "download", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"name":"a"}]})");
  EXPECT_EQ(character.joints.at(0).name, "a");
}

TEST_F(ImportModel, FinishesAMeshAndCarriesItsMaterial) {
  folder_.write("quad.mtl", "newmtl paint\nKd 1 0 0\nKe 0 0.5 0\nd 0.5\nnorm C:\\art\\dents.png\n");
  folder_.write("textures/dents.png", "\x89PNG....");
  const RawCharacter character = load("quad.OBJ", kQuadObj);
  EXPECT_THAT(warnings_, IsEmpty());
  const RawMesh& mesh = character.meshes.at(0);
  EXPECT_EQ(mesh.indices.size(), 6);
  ASSERT_EQ(mesh.positions.size(), 4);
  for (std::size_t vertex = 0; vertex < 4; ++vertex) {
    const Vec3& position = mesh.positions[vertex];
    EXPECT_EQ(mesh.uv_sets.at(0).at(vertex), (Vec2{position.x, 1 - position.y}));
    EXPECT_EQ(mesh.normals.at(vertex), (Vec3{0, 0, 1}));
    EXPECT_EQ(mesh.tangents.at(vertex), (Vec4{1, 0, 0, 1}));
  }
  const Surface& surface = character.materials.at(mesh.material).surface;
  EXPECT_EQ(surface.base_color, (Vec4{1, 0, 0, 0.5F}));
  EXPECT_EQ(surface.emissive, (Vec3{0, 0.5F, 0}));
  EXPECT_EQ(surface.alpha_mode, AlphaMode::kBlend);
  const RawImage& image = character.images.at(surface.normal_texture.image);
  EXPECT_EQ(image.mime_type, "image/png");
  EXPECT_EQ(image.bytes.size(), 8);
}

TEST_F(ImportModel, ACallbacksOwnExceptionPassesThroughAssimp) {
  struct Cancelled : std::exception {};
  folder_.write("quad.mtl", "newmtl paint\n");
  const auto cancel = [](const std::filesystem::path&) { throw Cancelled(); };
  EXPECT_THROW(load("quad.obj", kQuadObj, {.on_file_read = cancel}), Cancelled);
}

TEST_F(ImportModel, ReadsOutsideTheModelsFolderOnlyIfAllowed) {
  folder_.write("quad.mtl", "newmtl paint\nKd 1 0 0\n");
  const std::string model = replaced(kQuadObj, "quad.mtl", "../quad.mtl");
  const auto colour = [](const RawCharacter& character) {
    return character.materials.at(character.meshes.at(0).material).surface.base_color;
  };
  EXPECT_NE(colour(load("models/a.obj", model)), (Vec4{1, 0, 0, 1}));
  EXPECT_THAT(warnings_, testing::Contains(testing::AllOf(
                             HasSubstr("a.obj: "), HasSubstr("outside the model's folder"))));
  EXPECT_EQ(colour(load("models/a.obj", model, {.allow_outside_files = true})), (Vec4{1, 0, 0, 1}));
}

using Bvh = Importing;

constexpr std::string_view kArmBvh = R"(HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT hand
  {
    OFFSET 1 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 2
0 0 0 0 0 0 0 0 0
0 5 0 90 0 90 0 0 0
0 0 0 0 0 0 90 0 90
)";

TEST_F(Bvh, PosesInTheOrderOfItsChannels) {
  const RawCharacter character = load("wave.txt", "\xef\xbb\xbf" + std::string(kArmBvh));
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(character.meshes, IsEmpty());
  EXPECT_EQ(character.clips.at(0).name, "wave");
  EXPECT_FLOAT_EQ(character.clips[0].duration_seconds, 4);
  EXPECT_TRUE(is_near(joint_at(character, "hand", 2), {0, 5, -1}));
  EXPECT_TRUE(is_near(joint_at(character, character.joints.back().name, 4), {1, 0, 1}));
}

TEST_F(Bvh, NoticesAWrongFrameCount) {
  EXPECT_THAT(refusal("a.bvh", replaced(kArmBvh, "Frames: 3", "Frames: 900000000")),
              HasSubstr("ends after 3"));
  EXPECT_EQ(load("a.bvh", replaced(kArmBvh, "Frames: 3", "Frames: 2")).clips.size(), 1);
  EXPECT_THAT(warnings_, one_warning("says 2, but there are 3"));
  EXPECT_THAT(load("a.bvh", replaced(kArmBvh, "Frames: 3", "Frames: 0")).clips, IsEmpty());
}

TEST_F(Bvh, RefusesEveryCut) {
  for (std::size_t size = 0; size < kArmBvh.rfind(' '); ++size) {
    refusal("a.bvh", kArmBvh.substr(0, size));
  }
}

using DirectX = Importing;

constexpr std::string_view kSliderX = R"(xof 0303txt 0032
AnimTicksPerSecond { 50; }
Frame slider {
  FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1;; }
  Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }
}
AnimationSet slide {
  Animation { { slider } AnimationKey { 2; 2; 0;3;0, 0, 0;;, 200;3;0, 0, 8;;; } }
}
)";

TEST_F(DirectX, BecomesRightHandedAndIsTimedInSeconds) {
  const RawCharacter character = load("a.X", kSliderX);
  EXPECT_EQ(character.clips.at(0).name, "slide");
  EXPECT_FLOAT_EQ(character.clips[0].duration_seconds, 4);
  EXPECT_TRUE(is_near(joint_at(character, "slider", 1), {0, 0, -2}));
  // The triangle faced a viewer, who in a left-handed world looks along +z.
  EXPECT_TRUE(is_near(character.meshes.at(0).normals.at(0), {0, 0, 1}));
}

// Pitfall: a tick rate of 0 means "unstated".
TEST_F(DirectX, AnUnstatedTickRateGetsTheDefaultAndAWarning) {
  const RawCharacter character = load("a.x", replaced(kSliderX, "AnimTicksPerSecond { 50; }", ""));
  EXPECT_FLOAT_EQ(character.clips.at(0).duration_seconds, 8);
  EXPECT_THAT(warnings_, one_warning("25 ticks a second"));
}

using Md5 = Importing;

constexpr std::string_view kPostMesh = R"(MD5Version 10
commandline ""

numJoints 1
numMeshes 1

joints {
	"post" -1 ( 0 0 0 ) ( 0 0 0 )
}

mesh {
	numverts 3
	vert 0 ( 0 0 ) 0 1
	vert 1 ( 1 0 ) 1 1
	vert 2 ( 0 1 ) 2 1
	numtris 1
	tri 0 0 1 2
	numweights 3
	weight 0 0 1 ( 0 0 0 )
	weight 1 0 1 ( 0 0 2 )
	weight 2 0 1 ( 1 0 0 )
}
)";

constexpr std::string_view kPostAnim = R"(MD5Version 10
commandline ""

numFrames 2
numJoints 1
frameRate 2
numAnimatedComponents 1

hierarchy {
	"post" -1 4 0
}

baseframe {
	( 0 0 0 ) ( 0 0 0 )
}

frame 0 {
	0
}

frame 1 {
	3
}
)";

TEST_F(Md5, FindsItsClipAndStandsUpright) {
  folder_.write("post.md5anim", kPostAnim);
  const RawCharacter character = load("post.MD5MESH", kPostMesh);
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_FLOAT_EQ(character.clips.at(0).duration_seconds, 0.5F);
  EXPECT_TRUE(is_near(corner_at(character, 1, 0.5), {0, 5, 0}));
  EXPECT_THAT(load("post.md5anim", kPostAnim).meshes, IsEmpty());
}

TEST_F(Md5, NoticesEveryCut) {
  for (std::size_t size = 0; size < kPostMesh.rfind('}'); ++size) {
    refusal("a.md5mesh", kPostMesh.substr(0, size));
  }
  EXPECT_THAT(load("a.md5mesh", kPostMesh).clips, IsEmpty());
  EXPECT_THAT(warnings_, IsEmpty());
  folder_.write("a.md5anim", kPostAnim.substr(0, kPostAnim.find("frame 1")));
  EXPECT_THAT(load("a.md5mesh", kPostMesh).clips, IsEmpty());
  EXPECT_THAT(warnings_, one_warning("cut short"));
}

using Fbx = Importing;

constexpr std::string_view kSliderFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "", 2
  P: "FrontAxis", "int", "Integer", "", 1
  P: "FrontAxisSign", "int", "Integer", "", -1
  P: "UnitScaleFactor", "double", "Number", "", 1
  P: "TimeMode", "enum", "", "", 6
} }
Objects: {
  Model: 1, "Model::head", "Null" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A", 0, 0, 180
  } }
  AnimationStack: 2, "AnimStack::slide", "" { Properties70: {
    P: "LocalStop", "KTime", "Time", "", 184744632000
  } }
  AnimationLayer: 3, "AnimLayer::base", "" {
  }
  AnimationCurveNode: 4, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 5, "AnimCurve::", "" {
    KeyTime: *2 { a: 0, 184744632000
    }
    KeyValueFloat: *2 { a: 0, 400
    }
  }
}
Connections: {
  C: "OO", 1, 0
  C: "OO", 3, 2
  C: "OO", 4, 3
  C: "OP", 4, 1, "Lcl Translation"
  C: "OP", 5, 4, "d|Y"
}
)";

// Pitfalls: clip length is in seconds, and 180 cm are 1.8 m.
TEST_F(Fbx, IsInSecondsAndMetresWithYUp) {
  const RawCharacter character = load("a.fbx", kSliderFbx);
  ASSERT_EQ(character.joints.size(), 1);
  EXPECT_TRUE(is_near(character.joints[0].rest.translation, {0, 1.8, 0}));
  EXPECT_FLOAT_EQ(character.clips.at(0).duration_seconds, 4);
  EXPECT_TRUE(is_near(joint_at(character, "head", 1), {0, 1.8, -1}));
}

}  // namespace
}  // namespace osteon::test
