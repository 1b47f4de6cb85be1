#include <fmt/format.h>
#include <zlib.h>

#include <cmath>
#include <numbers>

#include "offline/import/importing.hpp"
#include "osteon/combine.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;

constexpr std::int64_t kSecond = 46186158000;

std::string property(std::string_view name, std::string_view values) {
  return fmt::format("P: \"{}\", \"\", \"\", \"\", {}\n", name, values);
}

/// An "arm" with a "hand" 1 m along its x, and a take of 2 s. The unit is the metre.
struct Rig {
  std::string arm{};
  std::string hand{};
  std::string objects{};
  std::string connections{};

  /// Animates one component of the arm with keys at 0 and 1 s.
  Rig& animate(std::string_view name, char axis, std::string_view values,
               std::string_view extra = "", int layer = 4) {
    const std::size_t id = 100 + objects.size();
    objects += fmt::format(
        "AnimationCurveNode: {}, \"\", \"\"\nAnimationCurve: {}, \"\", \"\" {{\n"
        "KeyTime: *2 {{ a: 0,{} }}\nKeyValueFloat: *2 {{ a: {} }}\n{}\n}}\n",
        id, id + 1, kSecond, values, extra);
    connections +=
        fmt::format("C: \"OO\",{0},{1}\nC: \"OP\",{0},1,\"{2}\"\nC: \"OP\",{3},{0},\"d|{4}\"\n", id,
                    layer, name, id + 1, axis);
    return *this;
  }

  [[nodiscard]] std::string text() const {
    return "; FBX 7.4.0\nGlobalSettings: { Properties70: {\n" + property("UnitScaleFactor", "100") +
           "} }\nObjects: {\nModel: 1, \"Model::arm\", \"LimbNode\" { Properties70: {\n" + arm +
           "} }\nModel: 2, \"Model::hand\", \"LimbNode\" { Properties70: {\n" +
           property("Lcl Translation", "1,0,0") + hand +
           "} }\nAnimationStack: 3, \"AnimStack::wave\", \"\" { Properties70: {\n" +
           property("LocalStop", std::to_string(2 * kSecond)) +
           "} }\nAnimationLayer: 4, \"\", \"\"\n" + objects +
           "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",4,3\n" + connections + "}\n";
  }
};

std::string key_attributes(std::uint32_t flags, std::string_view data = "0,0,0,0") {
  return fmt::format(
      "KeyAttrFlags: *1 {{ a: {} }}\nKeyAttrDataFloat: *4 {{ a: {} }}\n"
      "KeyAttrRefCount: *1 {{ a: 2 }}",
      flags, data);
}

class FbxMotion : public Importing {
 protected:
  Vec3 hand_at(const Rig& rig, double time) {
    return joint_at(load("a.fbx", rig.text()), "hand", time);
  }
};

// Pitfall: pivots neither become joints nor swallow the motion.
TEST_F(FbxMotion, TurnsAboutAPivotWithoutHelperJoints) {
  Rig rig{.arm = property("RotationPivot", "3,0,0") + property("PreRotation", "0,0,90")};
  const RawCharacter clip = load("a.fbx", rig.animate("Lcl Rotation", 'Z', "0,1440").text());
  ASSERT_EQ(clip.joints.size(), 2);
  for (int step = 0; step <= 37; ++step) {
    const double time = step / 37.0;
    const double angle = std::numbers::pi * (0.5 + 8 * time);
    EXPECT_TRUE(is_near(joint_at(clip, "hand", time),
                        {3 - 2 * std::cos(angle), -2 * std::sin(angle), 0}, 5e-5));
  }
  const RawCharacter mesh =
      load("b.fbx",
           Rig{.arm = rig.arm,
               .objects = "Geometry: 9, \"\", \"Mesh\" {\nVertices: *9 { a: 0,0,0,1,0,0,0,1,0 }\n"
                          "PolygonVertexIndex: *3 { a: 0,1,-3 }\n}\n",
               .connections = "C: \"OO\",9,2\n"}
               .text());
  EXPECT_EQ(mesh.meshes.size(), 1);
  EXPECT_TRUE(std::ranges::equal(mesh.joints, clip.joints, {}, &RawJoint::name, &RawJoint::name));
}

TEST_F(FbxMotion, FollowsTheRotationOrder) {
  Rig rig{.arm = property("Lcl Rotation", "90,0,0")};
  EXPECT_TRUE(is_near(hand_at(rig.animate("Lcl Rotation", 'Z', "0,90"), 1), {0, 1, 0}));
  rig.arm += property("RotationOrder", "5");
  EXPECT_TRUE(is_near(hand_at(rig, 1), {0, 0, 1}));
}

/// The arm rises by 1 m and falls again from each key to the next, on cubic curves with flat ends.
std::string zigzag(int keys_a_second, std::string_view settings = "") {
  std::string times = "0";
  std::string values = "0";
  for (int key = 1; key <= 2 * keys_a_second; ++key) {
    times += fmt::format(",{}", key * kSecond / keys_a_second);
    values += fmt::format(",{}", key % 2);
  }
  Rig rig{.objects = fmt::format(
              "AnimationCurveNode: 10, \"\", \"\"\nAnimationCurve: 11, \"\", \"\" {{\n"
              "KeyTime: *{0} {{ a: {1} }}\nKeyValueFloat: *{0} {{ a: {2} }}\nKeyAttrFlags: *1 {{ "
              "a: 1032 }}\n"
              "KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}\nKeyAttrRefCount: *1 {{ a: {0} }}\n}}\n",
              2 * keys_a_second + 1, times, values),
          .connections =
              "C: \"OO\",10,4\nC: \"OP\",10,1,\"Lcl Translation\"\nC: \"OP\",11,10,\"d|Y\"\n"};
  // A sparse curve beside it.
  std::string text = rig.animate("Lcl Rotation", 'Y', "0,90", key_attributes(0x408)).text();
  return text.insert(text.find("P: \"UnitScaleFactor"), settings);
}

TEST_F(FbxMotion, ATakeWithAKeyOnEveryFrameIsItsFrames) {
  constexpr double kOnTheCurve = 0.15625;
  const auto a_quarter_up = [&](int rate, const std::string& settings = "", bool exact = false) {
    return joint_at(load("a.fbx", zigzag(rate, settings), {.exact_curves = exact}), "arm",
                    0.25 / rate)
        .y;
  };
  EXPECT_NEAR(a_quarter_up(30), 0.25, 1e-5);
  EXPECT_NEAR(a_quarter_up(60, property("TimeMode", "11")), 0.25, 1e-5);
  EXPECT_NEAR(a_quarter_up(30, "", true), kOnTheCurve, 1e-5);
  EXPECT_NEAR(a_quarter_up(12), kOnTheCurve, 1e-5);
  EXPECT_NEAR(a_quarter_up(12, property("TimeMode", "11")), kOnTheCurve, 1e-5);
  EXPECT_NEAR(a_quarter_up(12, property("TimeMode", "14") + property("CustomFrameRate", "12")),
              0.25, 1e-5);

  const RawCharacter take = load("a.fbx", zigzag(30));
  EXPECT_EQ(take.clips.at(0).joints.at(0).translation.times.size(), 61);
  const double time = 0.05;  // Between two frames, where the sparse curve stays exact.
  const double angle = time * time * (3 - 2 * time) * std::numbers::pi / 2;
  EXPECT_NEAR(joint_at(take, "hand", time).z, -std::sin(angle), 2e-5);
}

TEST_F(FbxMotion, FollowsEachKindOfKey) {
  const auto slide = [&](const std::string& extra, double time) {
    return hand_at(Rig().animate("Lcl Translation", 'Y', "0,1", extra), time).y;
  };
  EXPECT_EQ(slide(key_attributes(0x2), 0.9), 0);
  EXPECT_EQ(slide(key_attributes(0x2), 1), 1);
  EXPECT_EQ(slide(key_attributes(0x102), 0.1), 1);
  EXPECT_NEAR(slide(key_attributes(0x408), 0.25), 0.15625, 1e-6);
  // With flat handles of 0.8 and 0.2, the Bezier's middle is at 3/8 (0.8 + 0.8) + 1/8 s.
  const std::string weighted =
      key_attributes(0x3000408, fmt::format("0,0,{},0", 8000 + 2000 * 65536));
  EXPECT_NEAR(slide(weighted, 0.725), 0.5, 1e-5);
  EXPECT_NEAR(slide("Post-Extrapolation: { Type: R }", 1.25), 0.25, 1e-6);
  EXPECT_NEAR(slide("Post-Extrapolation: { Type: M }", 1.25), 0.75, 1e-6);
  EXPECT_NEAR(slide("Post-Extrapolation: { Type: A }", 1.25), 1.25, 1e-6);
}

TEST_F(FbxMotion, AddsAWeightedLayer) {
  Rig rig{.objects = "AnimationLayer: 5, \"\", \"\" { Properties70: {\n" +
                     property("Weight", "50") + "} }\n",
          .connections = "C: \"OO\",5,3\n"};
  rig.animate("Lcl Rotation", 'Z', "0,45").animate("Lcl Rotation", 'Z', "0,90", "", 5);
  EXPECT_TRUE(is_near(hand_at(rig, 1), {0, 1, 0}));
}

TEST_F(FbxMotion, KeepsAnInheritModeOnlyWhereItMatters) {
  const auto mode = [&](const char* type, const char* scale) {
    const Rig rig{.arm = property("Lcl Scaling", scale), .hand = property("InheritType", type)};
    return load("a.fbx", rig.text()).joints.at(1).inherit;
  };
  EXPECT_EQ(mode("0", "2,2,2"), Inherit::kNormal);
  EXPECT_EQ(mode("0", "2,1,1"), Inherit::kPerAxis);
  EXPECT_EQ(mode("2", "1,1,1"), Inherit::kNormal);
  EXPECT_EQ(mode("2", "2,2,2"), Inherit::kIgnoreParentScale);
}

TEST_F(FbxMotion, AClipFileBringsTheInheritModeThatItNeeds) {
  for (const char* type : {"0", "2"}) {
    Rig rig{.hand = property("InheritType", type)};
    RawCharacter model = load("model.fbx", rig.text());
    const RawCharacter clip = load("clip.fbx", rig.animate("Lcl Scaling", 'X', "1,3").text());
    ASSERT_NE(model.joints.at(1).inherit, clip.joints.at(1).inherit);
    add_clips(clip, model);
    EXPECT_EQ(model.joints.at(1).inherit, clip.joints.at(1).inherit);
  }
}

TEST_F(FbxMotion, AClipFileKeepsAnInheritModeThatTheModelsClipsNeed) {
  Rig rig{.arm = property("Lcl Translation", "0,1,0")};
  Rig other{.arm = rig.arm, .hand = property("InheritType", "2")};
  RawCharacter model = load("model.fbx", rig.animate("Lcl Scaling", 'X', "1,3").text());
  const RawCharacter clip = load("clip.fbx", other.animate("Lcl Scaling", 'X', "1,3").text());
  EXPECT_THROW(add_clips(clip, model), Error);
  EXPECT_EQ(model.joints.at(1).inherit, Inherit::kNormal);
}

TEST_F(FbxMotion, ReadsVersion6WithAByteOrderMarkAndCrlf) {
  const RawCharacter character = load(
      "a.fbx",
      "\xef\xbb\xbf; FBX 6.1.0\r\nFBXHeaderExtension: { FBXVersion: 6100 }\r\n"
      "Objects: { Model: \"Model::a\", \"Null\" }\r\nConnections: { }\r\n"
      "Takes: { Take: \"go\" { Model: \"Model::a\" { Channel: \"Transform\" { Channel: \"T\" {\r\n"
      "Channel: \"X\" { Key: 0,0,U,s,0,0,n\r\n,46186158000,100,L } } } } } }\r\n");
  EXPECT_TRUE(is_near(joint_at(character, "a", 0.25), {0.15625, 0, 0}));
}

TEST_F(FbxMotion, RefusesBadFiles) {
  const auto cause = [&](const Rig& rig) { return refusal("a.fbx", rig.text()); };
  EXPECT_THAT(cause({.connections = "C: \"OO\",1,2\n"}), HasSubstr("cycle"));
  EXPECT_THAT(cause(Rig().animate("Lcl Scaling", 'X', "1,nan")), HasSubstr("NaN"));
  EXPECT_THAT(cause(Rig().animate("Lcl Scaling", 'X', "1,2,3")), HasSubstr("differ in length"));
  EXPECT_THAT(cause({.objects = "A: *99999999999 { a: 1 }\n"}), HasSubstr("shorter"));
  std::string deep;
  for (int level = 0; level < 100; ++level) {
    deep += "A: { ";
  }
  EXPECT_THAT(cause({.objects = deep}), HasSubstr("too deeply"));
}

template <class T>
std::string raw(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A binary file whose one joint slides 1 m in 1 s. `Size` is the type of a node's offsets.
template <class Size>
std::string binary_slider(std::uint32_t version) {
  std::string file = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + raw(version);
  const std::string end_of_list(3 * sizeof(Size) + 1, '\0');
  std::vector<std::size_t> starts;
  const auto open = [&](const std::string& name, Size count = 0, const std::string& values = "") {
    starts.push_back(file.size());
    file += raw<Size>(0) + raw(count) + raw(static_cast<Size>(values.size())) +
            static_cast<char>(name.size()) + name + values;
  };
  const auto close = [&] {
    file += end_of_list;
    file.replace(starts.back(), sizeof(Size), raw(static_cast<Size>(file.size())));
    starts.pop_back();
  };
  const auto leaf = [&](const std::string& name, Size count, const std::string& values) {
    open(name, count, values);
    close();
  };
  const auto id = [](std::int64_t number) { return 'L' + raw(number); };
  const auto text = [](const std::string& s) {
    return 'S' + raw(static_cast<std::uint32_t>(s.size())) + s;
  };
  const std::string times = raw<std::int64_t>(0) + raw(kSecond);
  std::string packed(64, '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(times.data()), times.size());
  open("Objects");
  leaf("Model", 2, id(1) + text(std::string("a\0\1Model", 8)));
  leaf("AnimationStack", 1, id(2));
  leaf("AnimationLayer", 1, id(3));
  leaf("AnimationCurveNode", 1, id(4));
  open("AnimationCurve", 1, id(5));
  leaf("KeyTime", 1, 'l' + raw(2) + raw(1) + raw(static_cast<int>(size)) + packed.substr(0, size));
  leaf("KeyValueFloat", 1, 'f' + raw(2) + raw(0) + raw(8) + raw(0.0F) + raw(100.0F));
  close();
  close();
  open("Connections");
  leaf("C", 3, text("OO") + id(3) + id(2));
  leaf("C", 3, text("OO") + id(4) + id(3));
  leaf("C", 4, text("OP") + id(4) + id(1) + text("Lcl Translation"));
  leaf("C", 4, text("OP") + id(5) + id(4) + text("d|Z"));
  close();
  return file + end_of_list;
}

TEST_F(FbxMotion, ReadsBinaryFilesAndRefusesEveryTruncation) {
  for (const std::string& file :
       {binary_slider<std::uint32_t>(7400), binary_slider<std::uint64_t>(7700)}) {
    const RawCharacter character = load("a.fbx", file);
    EXPECT_TRUE(is_near(joint_at(character, "a", 0.25), {0, 0, 0.25}));
    EXPECT_EQ(character.clips.at(0).joints.at(0).translation.times.size(), 2);
    for (std::size_t size = 1; size < file.size(); ++size) {
      EXPECT_THAT(refusal("a.fbx", file.substr(0, size)), HasSubstr("cut short"));
    }
  }
}

}  // namespace
}  // namespace osteon::test
