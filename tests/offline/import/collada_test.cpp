#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numbers>

#include "offline/import/importing.hpp"

namespace osteon::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Collada : public Importing {
 protected:
  static std::string source(std::string_view id, std::string_view values, int stride = 1,
                            std::string_view kind = "float") {
    const auto count = std::ranges::count(values, ' ') + 1;
    const std::map<int, std::string_view> params{
        {1, R"(<param name="VALUE"/>)"},
        {3, R"(<param name="X"/><param name="Y"/><param name="Z"/>)"},
        {16, R"(<param name="TRANSFORM" type="float4x4"/>)"}};
    return fmt::format(R"(<source id="{0}"><{1}_array id="{0}-array" count="{2}">{3}</{1}_array>
        <technique_common><accessor source="#{0}-array" count="{4}" stride="{5}">{6}</accessor>
        </technique_common></source>)",
                       id, kind, count, values, count / stride, stride, params.at(stride));
  }

  struct Keys {
    std::string_view times, values, interpolation = "LINEAR", in = "0", out = "0";
  };

  static std::string animation(const std::string& id, std::string_view target, const Keys& keys) {
    return fmt::format(R"(<animation id="{0}">{2}{3}{4}{5}{6}<sampler id="{0}-s">
        <input semantic="INPUT" source="#{0}-t"/><input semantic="OUTPUT" source="#{0}-v"/>
        <input semantic="INTERPOLATION" source="#{0}-k"/>
        <input semantic="IN_TANGENT" source="#{0}-i"/><input semantic="OUT_TANGENT" source="#{0}-o"/>
        </sampler><channel source="#{0}-s" target="{1}"/></animation>)",
                       id, target, source(id + "-t", keys.times), source(id + "-v", keys.values),
                       source(id + "-k", keys.interpolation, 1, "Name"), source(id + "-i", keys.in),
                       source(id + "-o", keys.out));
  }

  static std::string triangle(const std::string& id, std::string_view positions) {
    return fmt::format(R"(<geometry id="{0}-id" name="{0}"><mesh>{1}
        <vertices id="{0}-v"><input semantic="POSITION" source="#{0}-p"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#{0}-v" offset="0"/><p>0 1 2</p>
        </triangles></mesh></geometry>)",
                       id, source(id + "-p", positions, 3));
  }

  /// Binds three vertices to the joint whose sid is "bone", with weights of 0.98.
  static std::string skin(const std::string& id, std::string_view base) {
    return fmt::format(R"(<controller id="{0}"><skin source="#{1}">{2}{3}{4}
        <joints><input semantic="JOINT" source="#{0}-j"/>
        <input semantic="INV_BIND_MATRIX" source="#{0}-m"/></joints>
        <vertex_weights count="3"><input semantic="JOINT" source="#{0}-j" offset="0"/>
        <input semantic="WEIGHT" source="#{0}-w" offset="1"/>
        <vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin></controller>)",
                       id, base, source(id + "-j", "bone", 1, "Name"),
                       source(id + "-m", "1 0 0 0 0 1 0 0 0 0 1 -100 0 0 0 1", 16),
                       source(id + "-w", "0.98"));
  }

  /// The libraries for a controller of the triangle "body-id".
  static std::string one_skin(std::string_view controller) {
    return fmt::format(
        "<library_geometries>{}</library_geometries><library_controllers>{}</library_controllers>",
        triangle("body", "0 0 0 1 0 0 0 1 0"), controller);
  }

  static std::string document(std::string_view nodes, std::string_view animations,
                              std::string_view libraries = "", std::string_view asset = "") {
    return fmt::format(R"(<COLLADA version="1.4.1"><asset>{}</asset>{}
        <library_animations>{}</library_animations>
        <library_visual_scenes><visual_scene id="scene">{}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                       asset, libraries, animations, nodes);
  }

  static constexpr std::string_view kArm = R"(<node id="a" name="arm">
      <translate sid="move">0 0 0</translate><rotate sid="turn">0 0 1 0</rotate>
      <node id="h" name="hand"><translate>1 0 0</translate></node></node>)";
};

// Pitfall: a 180 cm character is 1.8 m tall, at rest and while it plays.
TEST_F(Collada, OneConversionReachesSkinMorphAndKeys) {
  const std::string libraries = fmt::format(
      R"(<library_geometries>{}{}</library_geometries><library_controllers>
      <controller id="morph"><morph source="#body-id">{}{}<targets>
      <input semantic="MORPH_TARGET" source="#shapes"/><input semantic="MORPH_WEIGHT" source="#w"/>
      </targets></morph></controller>{}</library_controllers>)",
      triangle("body", "0 0 180 0 0 0 50 0 0"), triangle("lean", "40 0 180 0 0 0 50 0 0"),
      source("shapes", "lean-id", 1, "IDREF"), source("w", "0.25"), skin("skin", "morph"));
  const RawCharacter character =
      load("a.dae",
           document(R"(<node id="hips" sid="bone"><translate sid="move">0 0 100</translate></node>
          <node id="m"><instance_controller url="#skin"/></node>)",
                    animation("walk", "hips/move.Y", {"0 4", "0 400"}) +
                        animation("tilt", "w(0)", {"0 2", "0 1"}),
                    libraries, R"(<unit meter="0.01"/><up_axis>Z_UP</up_axis>)"));
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_TRUE(is_near(character.joints.at(0).rest.translation, {0, 1, 0}));
  EXPECT_EQ(character.joints[0].rest.scale, (Vec3{1, 1, 1}));
  EXPECT_EQ(character.meshes.at(0).name, "m");
  EXPECT_EQ(character.meshes.at(0).geometry_name, "body");
  EXPECT_TRUE(is_near(character.meshes[0].positions.at(0), {0, 1.8, 0}));
  EXPECT_EQ(character.meshes[0].influences.at(0).weight, 1);
  EXPECT_EQ(character.channels.at(0).name, "lean");
  EXPECT_EQ(character.channels[0].rest, 0.25F);
  ASSERT_EQ(character.clips.size(), 1);
  EXPECT_FLOAT_EQ(character.clips[0].duration_seconds, 4);
  EXPECT_TRUE(is_near(corner_at(character, 0, 1), {0.2, 1.8, -1}));
}

TEST_F(Collada, AMorphWithNoSkinMayHoldDeltas) {
  const std::string libraries = fmt::format(
      R"(<library_geometries>{}{}{}</library_geometries><library_controllers>
      <controller id="morph"><morph source="#lips-id" method="RELATIVE">{}{}<targets>
      <input semantic="MORPH_TARGET" source="#shapes"/><input semantic="MORPH_WEIGHT" source="#w"/>
      </targets></morph></controller></library_controllers>)",
      triangle("lips", "1 1 0 0 0 0 1 0 0"), triangle("wide", "2 0 0 0 0 0 0 0 0"),
      triangle("open", "0 4 0 0 0 0 0 0 0"), source("shapes", "wide-id open-id", 1, "IDREF"),
      source("w", "1 0"));
  const RawCharacter character =
      load("a.dae", document(R"(<node id="face"><instance_controller url="#morph"/></node>)",
                             animation("talk", "w(1)", {"0 1", "0 1"}), libraries));
  EXPECT_EQ(character.joints.size(), 1);
  EXPECT_EQ(character.meshes.size(), 1);
  EXPECT_TRUE(is_near(corner_at(character, 0, 0.5), {3, 3, 0}));
}

TEST_F(Collada, EachSkinFollowsItsOwnSkeletonWhateverTheNames) {
  std::string nodes;
  for (const char* side : {"1", "2"}) {
    nodes += fmt::format(R"(<node id="rig{0}" sid="bone" name="hips">
        <translate sid="move">{0} 0 100</translate></node><node><instance_controller url="#skin{0}">
        <skeleton>#rig{0}</skeleton></instance_controller></node>)",
                         side);
  }
  const RawCharacter character =
      load("a.dae", document(nodes, animation("a", "rig2/move.Y", {"0 1", "0 7"}),
                             fmt::format("<library_geometries>{}</library_geometries>"
                                         "<library_controllers>{}{}</library_controllers>",
                                         triangle("body", "0 0 0 1 0 0 0 1 0"),
                                         skin("skin1", "body-id"), skin("skin2", "body-id"))));
  EXPECT_TRUE(is_near(corner_at(character, 0, 1, 0), {1, 0, 0}));
  EXPECT_TRUE(is_near(corner_at(character, 0, 1, 1), {2, 7, 0}));

  const RawCharacter sharing = load("b.dae", document(replaced(nodes, "#skin2", "#skin1"),
                                                      animation("a", "rig2/move.Y", {"0 1", "0 7"}),
                                                      one_skin(skin("skin1", "body-id"))));
  EXPECT_TRUE(is_near(corner_at(sharing, 0, 1, 0), {1, 0, 0}));
  EXPECT_TRUE(is_near(corner_at(sharing, 0, 1, 1), {2, 7, 0}));
}

TEST_F(Collada, AWeightOnJointMinusOneKeepsTheBindShape) {
  const std::string_view nodes =
      R"(<node id="rig" sid="bone"><translate sid="move">0 0 100</translate></node>
      <node><instance_controller url="#skin"><skeleton>#rig</skeleton></instance_controller></node>)";
  const RawCharacter character =
      load("a.dae", document(nodes, animation("a", "rig/move.Y", {"0 1", "0 7"}),
                             one_skin(replaced(skin("skin", "body-id"), "<v>0 0 0", "<v>0 0 -1"))));
  EXPECT_TRUE(is_near(corner_at(character, 0, 1), {0, 7, 0}));
  EXPECT_TRUE(is_near(corner_at(character, 1, 1), {1, 0, 0}));
  EXPECT_TRUE(is_near(corner_at(character, 2, 1), {0, 8, 0}));
}

TEST_F(Collada, WholeTurnsSurviveBetweenTwoKeys) {
  const RawCharacter character =
      load("a.dae", document(kArm, animation("a", "a/turn.ANGLE", {"0 1", "0 1440"})));
  for (const double time : {0.03, 0.3, 0.55, 0.9}) {
    const double angle = time * 8 * std::numbers::pi;
    EXPECT_TRUE(is_near(joint_at(character, "hand", time), {std::cos(angle), std::sin(angle), 0}));
  }
}

TEST_F(Collada, KeepsStepAndBezierKeys) {
  const Keys bezier{"0 3", "0 0", "BEZIER BEZIER", "0 0 2 0", "1 4 3 0"};
  const RawCharacter character =
      load("a.dae", document(kArm, animation("x", "a/move.X", {"0 2", "1 5", "STEP STEP"}) +
                                       animation("y", "a/move(1)", bezier)));
  for (const double time : {0.4, 1.5, 1.999, 2.0, 2.7}) {
    const double s = time / 3;
    EXPECT_TRUE(is_near(joint_at(character, "arm", time),
                        {time < 2 ? 1.0 : 5.0, 12 * s * (1 - s) * (1 - s), 0}, 2e-4));
  }
}

TEST_F(Collada, AMirroredNodeTurnsWithoutCollapsing) {
  const std::string nodes = replaced(kArm, "</rotate>", "</rotate><scale>-1 1 1</scale>");
  const RawCharacter character =
      load("a.dae", document(nodes, animation("a", "a/turn.ANGLE", {"0 1", "0 180"})));
  for (const double time : {0.25, 0.4999, 0.5001, 0.75}) {
    const double angle = time * std::numbers::pi;
    EXPECT_TRUE(
        is_near(joint_at(character, "hand", time), {-std::cos(angle), -std::sin(angle), 0}));
  }
}

TEST_F(Collada, AShearedNodeKeepsItsMatrix) {
  const RawCharacter character =
      load("a.dae", document(R"(
      <node id="a"><matrix>1 2 0 3 0 1 0 0 0 0 1 0 0 0 0 1</matrix>
      <node id="b"><translate sid="move">0 0 0</translate></node></node>)",
                             animation("y", "b/move.Y", {"0 1", "0 1"})));
  EXPECT_TRUE(is_near(joint_at(character, "b", 1), {5, 1, 0}));
}

TEST_F(Collada, NamedClipsSpanTheirOwnRanges) {
  const RawCharacter character =
      load("a.dae", document(kArm, animation("all", "a/move.X", {"0 4", "0 8"}),
                             R"(<library_animation_clips>
      <animation_clip name="set off" end="1"><instance_animation url="#all"/></animation_clip>
      <animation_clip id="arrive" start="1"><instance_animation url="#all"/></animation_clip>
      </library_animation_clips>)"));
  ASSERT_EQ(character.clips.size(), 2);
  EXPECT_EQ(character.clips[0].name, "set off");
  EXPECT_EQ(character.clips[0].duration_seconds, 1);
  EXPECT_EQ(character.clips[1].name, "arrive");
  EXPECT_EQ(character.clips[1].duration_seconds, 3);
  EXPECT_TRUE(is_near(joint_at(character, "arm", 1, 1), {4, 0, 0}));
}

TEST_F(Collada, ReportsBadChannels) {
  const auto with = [](std::string_view target, const Keys& keys) {
    return document(kArm, animation("k", target, keys));
  };
  EXPECT_THAT(refusal("a.dae", with("a/move.X", {"1 0", "0 1"})), HasSubstr("go backwards"));
  EXPECT_THAT(refusal("a.dae", with("a/move.X", {"0 1", "0 nan"})), HasSubstr("not a finite"));
  EXPECT_THAT(refusal("a.dae", with("a/move.X", {"0 1", "0 1 2"})), HasSubstr("3 values for 2"));
  EXPECT_THAT(refusal("a.dae", with("a/move(3)", {"0 1", "0 1"})), HasSubstr("3 numbers"));
  EXPECT_THAT(refusal("a.dae", with("a/move.X", {"0", "0"}).substr(0, 300)),
              HasSubstr("cut short"));
  EXPECT_THAT(load("a.dae", with("lamp/color", {"0 1", "0 1"})).clips, IsEmpty());
  EXPECT_THAT(warnings_, one_warning("'lamp/color'"));
}

}  // namespace
}  // namespace osteon::test
