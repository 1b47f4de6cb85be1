// Files whose clips Assimp does not hand over by itself.
#include <zlib.h>

#include <cstdint>
#include <cstring>

#include "offline/import/importing.hpp"
#include "osteon/combine.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

class DirectXClips : public Importing {
 protected:
  static constexpr std::string_view kModel = R"(xof 0303txt 0032
Frame arm {
  FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1;; }
  Frame hand {
    FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1;; }
    Frame finger {
      FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1;; }
    }
  }
}
)";
  static constexpr std::string_view kClip = R"(
AnimTicksPerSecond { 10; }
AnimationSet reach {
  Animation { { finger } AnimationKey { 2; 2; 0;3;1, 0, 0;;, 10;3;1, 0, 2;;; } }
  Animation { { arm } AnimationKey { 0; 1; 0;4;0, 0, 0, 1;;; } }
}
)";

  static std::string binary_clip() {
    const auto name = [](const std::string& text) {
      return bytes_of<std::uint16_t>({1, static_cast<std::uint16_t>(text.size()), 0}) + text;
    };
    const auto list = []<class T>(std::uint16_t token, std::initializer_list<T> values) {
      return bytes_of<std::uint16_t>({token, static_cast<std::uint16_t>(values.size()), 0}) +
             bytes_of(values);
    };
    const auto block = [&](const std::string& head, const std::string& body) {
      return head + bytes_of<std::uint16_t>({10}) + body + bytes_of<std::uint16_t>({11});
    };
    const auto animation = [&](const std::string& joint, const std::string& keys) {
      return block(name("Animation"), block("", name(joint)) + block(name("AnimationKey"), keys));
    };
    return block(name("AnimationSet") + name("reach"),
                 animation("finger", list(6, {2, 1, 0, 3}) + list(7, {1.F, 0.F, 2.F})) +
                     animation("arm", list(6, {0, 1, 0, 4}) + list(7, {0.F, 0.F, 0.F, 1.F})));
  }

  /// One MSZIP block, whose data is a zlib stream without its header and checksum.
  static std::string packed(const std::string& content) {
    std::string stream(1024, '\0');
    uLongf size = stream.size();
    compress(reinterpret_cast<Bytef*>(stream.data()), &size,
             reinterpret_cast<const Bytef*>(content.data()), content.size());
    const auto whole = static_cast<std::uint16_t>(content.size());
    return bytes_of<int>({whole + 16}) +
           bytes_of<std::uint16_t>({whole, static_cast<std::uint16_t>(size - 4)}) + "CK" +
           stream.substr(2, size - 6);
  }

  RawCharacter with_clips(const std::string& text) {
    RawCharacter model = load("model.x", kModel);
    const RawCharacter clips = load("clips.x", text);
    warnings_.clear();
    add_clips(clips, model, [&](const std::string& message) { warnings_.push_back(message); });
    return model;
  }
};

TEST_F(DirectXClips, MoveTheirModelInEveryEncoding) {
  for (const std::string& text :
       {"xof 0303txt 0032" + std::string(kClip), "xof 0303bin 0032" + binary_clip(),
        "xof 0303tzip0032" + packed(std::string(kClip)),
        "xof 0303bzip0032" + packed(binary_clip())}) {
    SCOPED_TRACE(text.substr(0, 16));
    const RawCharacter model = with_clips(text);
    EXPECT_THAT(warnings_, testing::IsEmpty());
    EXPECT_EQ(model.clips.at(0).name, "reach");
    // The arm makes a half turn about z. What is not keyed stays as the model has it.
    EXPECT_TRUE(is_near(joint_at(model, "finger", 1), {-2, 5, -2}));
  }
}

TEST_F(DirectXClips, SayWhatMatchesNothing) {
  const std::string text = replaced("xof 0303txt 0032" + std::string(kClip), "finger", "toe");
  with_clips(text);
  EXPECT_THAT(warnings_, one_warning("'toe'"));
  EXPECT_THAT(error_from([&] { with_clips(replaced(text, "arm", "leg")); }),
              HasSubstr("matches nothing"));
}

TEST_F(DirectXClips, LoseAKeyThatIsOutOfOrder) {
  const RawCharacter clips = load("a.x", R"(xof 0303txt 0032
AnimTicksPerSecond { 1; }
AnimationSet { Animation { { arm } AnimationKey { 2; 5;
  0;3;0, 0, 0;;, 52;3;0, 0, 0;;, 4;3;0, 0, 0;;, 8;3;0, 0, 0;;, 2;3;0, 0, 0;;; } } })");
  EXPECT_EQ(clips.clips.at(0).joints.at(0).translation.times, (std::vector<float>{0, 4, 8}));
  EXPECT_THAT(warnings_, one_warning("out of order"));
}

TEST_F(DirectXClips, WarnOfAMirroredMatrixKey) {
  load("a.x", R"(xof 0303txt 0032
AnimTicksPerSecond { 1; }
AnimationSet { Animation { { arm } AnimationKey { 4; 1;
  0;16;-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1;;; } } })");
  EXPECT_THAT(warnings_, one_warning("mirrored or sheared keys of 'arm'"));
}

TEST_F(DirectXClips, AreRefusedWhenCutShort) {
  for (std::size_t size = 0; size < kClip.rfind('}'); ++size) {
    refusal("a.x", "xof 0303txt 0032" + std::string(kClip.substr(0, size)));
  }
}

TEST_F(DirectXClips, MayHaveBracesInCommentsAndHashesInNames) {
  const std::string text = "xof 0303txt 0032 // {\n" + std::string(kClip) + "# the end {";
  EXPECT_EQ(load("a.x", replaced(text, "reach", "reach#2")).clips.at(0).name, "reach#2");
}

using LostMotion = Importing;

/// One triangle, in each frame.
std::string md2_file(int frames) {
  constexpr int kFrameBytes = 52;
  const int end = 84 + frames * kFrameBytes;
  std::string file =
      "IDP2" + bytes_of({8, 4, 4, kFrameBytes, 0, 3, 1, 1, 0, frames, 68, 68, 72, 84, end, end}) +
      bytes_of<std::uint16_t>({0, 0, 0, 1, 2, 0, 0, 0});
  for (int frame = 0; frame < frames; ++frame) {
    file += bytes_of<float>({1, 1, 1, 0, 0, 0, 0, 0, 0, 0}) + bytes_of({0, 0x1, 0x100});
  }
  return file + std::string(4, '\0');
}

TEST_F(LostMotion, VertexAnimationIsRefusedButOneFrameIsAMesh) {
  EXPECT_EQ(load("a.md2", md2_file(1)).meshes.size(), 1);
  EXPECT_THAT(warnings_, testing::Not(testing::Contains(HasSubstr("animation"))));
  EXPECT_THAT(refusal("a.md2", md2_file(2)),
              testing::AllOf(HasSubstr("2 frames of vertex animation"), HasSubstr("glTF")));
  for (const auto& [magic, offset] : {std::pair("IDP3", 76), {"IDPC", 76}, {"IDPO", 68}}) {
    const std::string header = magic + std::string(offset - 4, '\0') + bytes_of({7});
    EXPECT_THAT(refusal("a.bin", header), HasSubstr("7 frames")) << magic;
  }
}

TEST_F(LostMotion, BonesAndClipsThatAssimpSkipsAreRefused) {
  constexpr std::string_view kScene = R"(<?xml version="1.0"?><X3D><Scene><Shape DEF="HAnimJoint">
<Box/></Shape></Scene></X3D>)";
  EXPECT_EQ(load("a.x3d", kScene).meshes.size(), 1);
  EXPECT_THAT(refusal("a.x3d", replaced(kScene, "</Scene>", "<OrientationInterpolator/></Scene>")),
              HasSubstr("bones or clips; export it as glTF or FBX"));
  EXPECT_THAT(refusal("a.ogex", "BoneNode $hips {}"), HasSubstr("bones or clips"));
}

}  // namespace
}  // namespace osteon::test
