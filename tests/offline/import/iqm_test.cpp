#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "offline/import/importing.hpp"
#include "osteon/combine.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// A post of two joints up z, with one triangle that faces -y. Its tip slides along x and turns.
class IqmFile {
 public:
  /// The header's numbers, after the signature.
  enum Field : std::uint8_t {
    kVersion = 0,
    kFileBytes = 1,
    kText = 3,
    kMeshes = 5,
    kAttributes = 7,
    kVertexCount = 8,
    kAttributeOffset = 9,
    kTriangles = 10,
    kJoints = 13,
    kPoses = 15,
    kClips = 17,
    kFrameCount = 19,
    kCodesPerFrame = 20,
    kFrameOffset = 21,
    kFieldCount = 27,
  };

  explicit IqmFile(bool has_model = true, std::uint32_t clip_flags = 0) {
    bytes.resize(16 + 4 * kFieldCount);
    set(kVersion, 2);
    constexpr char kNames[] = "\0base\0tip\0flag\0red.png\0wave\0\0\0\0";
    start(kText, sizeof kNames);
    bytes.append(kNames, sizeof kNames);
    if (has_model) {
      add_model();
    }
    start(kPoses, 2);
    put<int>({-1, 0});
    put<float>({0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    put<int>({0, 0b100001});  // Translation x and rotation z.
    put<float>({0, 0, 2, 0, 0, 0, 1, 1, 1, 1, 0.25F, 9, 9, 9, 9, 0.5F, 9, 9, 9, 9});
    start(kClips, 1);
    put<std::uint32_t>({23, 1, 2, std::bit_cast<std::uint32_t>(4.0F), clip_flags});
    set(kFrameCount, 3);
    set(kCodesPerFrame, 2);
    set(kFrameOffset, size());
    put<std::uint16_t>({99, 99, 0, 0, 12, 2});
    set(kFileBytes, size());
  }

  void set(int field, std::uint32_t value) {
    poke(16 + 4 * static_cast<std::size_t>(field), value);
  }
  void poke(std::size_t offset, std::uint32_t value) { std::memcpy(&bytes[offset], &value, 4); }

  /// Where a table starts.
  [[nodiscard]] std::size_t table(Field field) const {
    std::uint32_t offset = 0;
    std::memcpy(&offset, &bytes[20 + 4 * std::size_t{field}], 4);
    return offset;
  }

  void start(Field field, std::uint32_t count) {
    set(field, count);
    set(field + 1, size());
  }

  template <class T>
  std::uint32_t put(std::initializer_list<T> values) {
    const std::uint32_t offset = size();
    bytes.append(reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T));
    return offset;
  }

  std::string bytes = "INTERQUAKEMODEL";

 private:
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(bytes.size()); }

  void add_model() {
    // The mesh starts at the second vertex.
    const std::uint32_t positions = put<float>({9, 9, 9, 0, 0, 1, 0, 0, 3, 1, 0, 3});
    const std::uint32_t uvs = put<std::uint16_t>({0, 0, 0, 0x3c00, 0, 0, 0x3800, 0});  // Halves.
    const std::uint32_t bones = put<std::uint8_t>({0, 0, 0, 77, 0, 1, 1, 0});
    const std::uint32_t weights = put<std::uint8_t>({0, 0, 255, 0, 51, 204, 255, 0});
    const std::uint32_t colors = put<std::uint8_t>({0, 0, 0, 255, 51, 0, 0, 0, 0, 0, 0, 0});
    set(kAttributes, 5);
    set(kVertexCount, 4);
    set(kAttributeOffset, put<std::uint32_t>({0, 0, 7, 3, positions, 1, 0, 6, 2, uvs}));
    put<std::uint32_t>({4, 0, 1, 2, bones, 5, 0, 1, 2, weights, 6, 0, 1, 3, colors});
    start(kTriangles, 1);
    put<int>({1, 2, 3});
    start(kMeshes, 1);
    put<int>({10, 15, 1, 3, 0, 1});
    start(kJoints, 2);
    put<int>({1, -1});
    put<float>({0, 0, 1, 0, 0, 0, 1, 1, 1, 1});
    put<int>({6, 0});
    put<float>({0, 0, 2, 0, 0, 0, 1, 1, 1, 1});
  }
};

using Iqm = Importing;

TEST_F(Iqm, IsKnownByItsContentAndStandsUpright) {
  folder_.write("red.png", "\x89PNG....");
  const RawCharacter character = load("download", IqmFile().bytes);
  EXPECT_THAT(warnings_, IsEmpty());
  const RawMesh& mesh = character.meshes.at(0);
  EXPECT_EQ(mesh.name, "flag");
  EXPECT_EQ(mesh.positions, (std::vector<Vec3>{{0, 1, 0}, {0, 3, 0}, {1, 3, 0}}));
  EXPECT_TRUE(is_near(mesh.normals.at(0), {0, 0, 1}));
  EXPECT_EQ(mesh.uv_sets.at(0), (std::vector<Vec2>{{0, 1}, {0, 0}, {0.5F, 0}}));
  EXPECT_EQ(mesh.color_sets.at(0).at(0), (Vec4{1, 0.2F, 0, 1}));
  const RawMaterial& material = character.materials.at(mesh.material);
  EXPECT_EQ(material.name, "red.png");
  EXPECT_EQ(character.images.at(material.surface.base_color_texture.image).bytes.size(), 8);
}

TEST_F(Iqm, SkinsItsMeshByItsClip) {
  const RawCharacter character = load("a.iqm", IqmFile().bytes);
  EXPECT_EQ(character.clips.at(0).name, "wave");
  EXPECT_EQ(character.clips[0].duration_seconds, 0.25F);
  EXPECT_TRUE(is_near(joint_at(character, "tip", 0.125), {1.5, 3, 0}));
  EXPECT_TRUE(is_near(corner_at(character, 0, 0.25), {0, 1, 0}));
  EXPECT_TRUE(is_near(corner_at(character, 1, 0.25), {3, 3, -1}));  // A quarter turn about up.
  EXPECT_TRUE(is_near(corner_at(character, 2, 0.25), {0.8 * 3, 3, 0}));
}

TEST_F(Iqm, ALoopEndsOnItsFirstFrame) {
  const RawCharacter character = load("a.iqm", IqmFile(true, 1).bytes);
  EXPECT_EQ(character.clips.at(0).duration_seconds, 0.5F);
  EXPECT_TRUE(is_near(joint_at(character, "tip", 0.5), {0, 3, 0}));
}

TEST_F(Iqm, AMeshWithNoJointsStaysStill) {
  IqmFile file;
  file.set(IqmFile::kJoints, 0);
  file.set(IqmFile::kPoses, 0);
  const RawCharacter character = load("rock.iqm", file.bytes);
  EXPECT_EQ(character.joints.at(0).name, "rock");
  EXPECT_EQ(character.meshes.at(0).influences_per_vertex, 0);
}

TEST_F(Iqm, AFileOfClipsAloneMovesItsModel) {
  RawCharacter character = load("a.iqm", IqmFile().bytes);
  character.clips.clear();
  const RawCharacter clips = load("b.iqm", IqmFile(false).bytes);
  add_clips(clips, character, [](const std::string& warning) { ADD_FAILURE() << warning; });
  EXPECT_TRUE(is_near(corner_at(character, 1, 0.25), {3, 3, -1}));

  character.joints[1].parent = kNoJoint;
  EXPECT_THAT(error_from([&] { add_clips(clips, character); }), HasSubstr("another skeleton"));
}

TEST_F(Iqm, RefusesEveryCut) {
  const std::string whole = IqmFile().bytes;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(refusal("a.iqm", whole.substr(0, size)), HasSubstr("cut short"));
  }
}

TEST_F(Iqm, SaysWhatIsWrong) {
  const IqmFile good;
  const auto with = [&](std::size_t offset, std::uint32_t value) {
    IqmFile file = good;
    file.poke(offset, value);
    return refusal("a.iqm", file.bytes);
  };
  EXPECT_THAT(with(0, 0), HasSubstr("not an IQM file"));
  EXPECT_THAT(with(16, 1), HasSubstr("version 1"));
  EXPECT_THAT(with(good.table(IqmFile::kJoints), 999), HasSubstr("name"));
  EXPECT_THAT(with(good.table(IqmFile::kJoints) + 4, 1), HasSubstr("before its parent"));
  EXPECT_THAT(with(good.table(IqmFile::kTriangles), 0), HasSubstr("vertex index"));
  EXPECT_THAT(with(good.table(IqmFile::kMeshes) + 12, 4), HasSubstr("vertices past"));
  EXPECT_THAT(with(good.table(IqmFile::kClips) + 4, 0xffffffff), HasSubstr("frames past"));
  EXPECT_THAT(with(good.table(IqmFile::kPoses) + 4, 1), HasSubstr("its poses take 3"));
  EXPECT_THAT(with(16 + 4 * IqmFile::kJoints, 1), HasSubstr("joint 1 is out of range"));
}

TEST_F(Iqm, AnyNumberMayBeWrong) {
  const IqmFile good;
  for (std::size_t offset = 16; offset < good.bytes.size(); offset += 4) {
    for (const std::uint32_t value : {0U, 1U, 0x7fffffffU, 0x80000000U, 0xffffffffU}) {
      IqmFile file = good;
      file.poke(offset, value);
      try {
        validate(import_model({"a.iqm", std::as_bytes(std::span(file.bytes))}));
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::StartsWith("a.iqm: ")) << offset;
        EXPECT_THAT(error.what(), testing::Not(HasSubstr("not enough memory"))) << offset;
      }
    }
  }
}

TEST_F(Iqm, SharedBytesCannotMultiplyWithoutBound) {
  IqmFile file;
  constexpr int kMany = 4000;
  file.start(IqmFile::kText, 100 * kMany + 1);
  file.bytes.append(std::string(100 * kMany, 'a')).push_back('\0');
  file.start(IqmFile::kMeshes, kMany);
  for (int mesh = 0; mesh < kMany; ++mesh) {
    file.put<int>({0, 100 * kMany, 1, 3, 0, 1});
  }
  EXPECT_THAT(refusal("a.iqm", file.bytes), HasSubstr("256 times the file's size"));
}

}  // namespace
}  // namespace osteon::test
