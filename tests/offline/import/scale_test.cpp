// Mirrored and flattened nodes come in with the matrices that their files mean.
#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "offline/import/decompose.hpp"
#include "offline/import/importing.hpp"
#include "offline/raw/maths.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// Scales, and then turns about z.
struct Key {
  double degrees;
  glm::dvec3 scale;

  /// With the node's fixed turn about x after those.
  [[nodiscard]] glm::dmat4 matrix(double tilt_degrees) const {
    const glm::dmat4 tilt = glm::rotate(glm::dmat4(1), glm::radians(tilt_degrees), {1, 0, 0});
    return glm::scale(glm::rotate(tilt, glm::radians(degrees), {0, 0, 1}), scale);
  }
};

/// A node at rest, and with a key each second.
struct ScaledNode {
  explicit ScaledNode(std::uint32_t seed) {
    Random random(seed);
    const auto part = [&] {
      return random.one_in(4) ? 0 : random.between(0.5F, 2) * (random.one_in(2) ? -1.0 : 1.0);
    };
    // Right angles are common, and leave a choice of the mirrored axis.
    tilt = seed % 2 == 0 ? 90.0 * random.below(4) : random.between(-180, 180);
    double degrees = 90.0 * random.below(4);
    for (Key* key : {&rest, &keys.at(0), &keys.at(1), &keys.at(2)}) {
      *key = {degrees, glm::dvec3{part(), part(), part()} * (random.one_in(5) ? 0.0 : 1.0)};
      degrees += random.between(-60, 60);
    }
  }

  [[nodiscard]] glm::dmat4 at(double time) const {
    const auto key = std::min<std::size_t>(static_cast<std::size_t>(time), 1);
    const double part = time - static_cast<double>(key);
    return Key{glm::mix(keys[key].degrees, keys[key + 1].degrees, part),
               glm::mix(keys[key].scale, keys[key + 1].scale, part)}
        .matrix(tilt);
  }

  double tilt;
  Key rest{};
  std::array<Key, 3> keys{};
};

std::string numbers_of(const glm::dvec3& v, std::string_view gap = " ") {
  return fmt::format("{1}{0}{2}{0}{3} ", gap, v.x, v.y, v.z);
}

std::string numbers_of(const glm::dmat4& m, std::string_view gap = " ") {
  return fmt::to_string(fmt::join(std::span(&m[0][0], 16), gap)) + " ";
}

class OddScales : public Importing {
 protected:
  static constexpr std::uint32_t kSeeds = 200;

  /// Of the last joint. A negative time means the rest pose.
  static void expect_matrix(const RawCharacter& character, double time, const glm::dmat4& wanted) {
    const reference::Matrix actual =
        reference::pose(character, time < 0 ? RawClip{} : character.clips.at(0), time).model.back();
    double worst = 0;
    for (int entry = 0; entry < 12; ++entry) {
      worst =
          std::max(std::abs(actual[entry / 4][entry % 4] - wanted[entry % 4][entry / 4]), worst);
    }
    EXPECT_LT(worst, 1e-5) << "at " << time;
  }

  static void expect_motion(const RawCharacter& character, const ScaledNode& node) {
    expect_matrix(character, -1, node.rest.matrix(node.tilt));
    for (const double time : {0.0, 0.3, 0.5, 1.0, 1.4, 2.0}) {
      expect_matrix(character, time, node.at(time));
    }
  }
};

TEST_F(OddScales, SurviveAGltfMatrix) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const ScaledNode node(seed);
    const glm::dmat4 matrix = node.rest.matrix(node.tilt);
    const RawCharacter character = load(
        "a.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"matrix":[)" +
                      numbers_of(matrix, ",") + "]}]}");
    expect_matrix(character, -1, matrix);
    EXPECT_EQ(glm::equal(to_glm(character.joints.at(0).rest.scale), glm::dvec3(0)),
              glm::equal(node.rest.scale, glm::dvec3(0)));
  }
}

TEST_F(OddScales, RoundingDoesNotChooseTheMirroredAxis) {
  for (const float speck : {-1e-7F, 0.0F, 1e-7F}) {
    const Mat3x4 matrix{{{speck, -1, 0, 0}, {-1, -speck, 0, 0}, {0, 0, 1, 0}}};
    EXPECT_TRUE(is_near(decompose(matrix).transform.scale, {-1, 1, 1}));
  }
}

TEST_F(OddScales, SurviveFbxCurves) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const ScaledNode node(seed);
    std::string curves;
    std::string links;
    for (int curve = 0; curve < 4; ++curve) {
      const auto at = [&](std::size_t key) {
        return curve < 3 ? node.keys[key].scale[curve] : node.keys[key].degrees;
      };
      curves += fmt::format(R"(AnimationCurve: {}, "AnimCurve::", "" {{
KeyTime: *3 {{ a: 0, 46186158000, 92372316000 }}
KeyValueFloat: *3 {{ a: {}, {}, {} }}
}}
)",
                            10 + curve, at(0), at(1), at(2));
      links +=
          fmt::format("C: \"OP\", {}, {}, \"d|{}\"\n", 10 + curve, 4 + curve / 3, "XYZZ"[curve]);
    }
    const std::string text =
        fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{
P: "UnitScaleFactor", "double", "Number", "", 100
}} }}
Objects: {{
Model: 1, "Model::node", "Null" {{ Properties70: {{
P: "PreRotation", "Vector3D", "Vector", "", {}, 0, 0
P: "Lcl Rotation", "Lcl Rotation", "", "A", 0, 0, {}
P: "Lcl Scaling", "Lcl Scaling", "", "A", {}
}} }}
AnimationStack: 2, "AnimStack::take", "" {{ }}
AnimationLayer: 3, "AnimLayer::base", "" {{ }}
AnimationCurveNode: 4, "AnimCurveNode::S", "" {{ }}
AnimationCurveNode: 5, "AnimCurveNode::R", "" {{ }}
{}}}
Connections: {{
C: "OO", 1, 0
C: "OO", 3, 2
C: "OO", 4, 3
C: "OO", 5, 3
C: "OP", 4, 1, "Lcl Scaling"
C: "OP", 5, 1, "Lcl Rotation"
{}}}
)",
                    node.tilt, node.rest.degrees, numbers_of(node.rest.scale, ","), curves, links);
    expect_motion(load("a.fbx", text), node);
  }
}

#ifdef OSTEON_WITH_ASSIMP

class OddColladaScales : public OddScales {
 protected:
  static std::string channel(std::string_view target, int width, const std::string& values) {
    return fmt::format(R"(<animation>
<source id="{0}-in"><float_array id="{0}-in-a" count="3">0 1 2</float_array><technique_common>
<accessor source="#{0}-in-a" count="3"><param name="TIME" type="float"/></accessor>
</technique_common></source>
<source id="{0}-out"><float_array id="{0}-out-a" count="{2}">{3}</float_array><technique_common>
<accessor source="#{0}-out-a" count="3" stride="{1}"/></technique_common></source>
<sampler id="{0}-s"><input semantic="INPUT" source="#{0}-in"/>
<input semantic="OUTPUT" source="#{0}-out"/></sampler>
<channel source="#{0}-s" target="node/{0}"/></animation>)",
                       target, width, 3 * width, values);
  }

  RawCharacter load_node(const std::string& elements, const std::string& channels) {
    return load("a.dae", fmt::format(R"(<COLLADA version="1.4.1">
<library_animations>{}</library_animations>
<library_visual_scenes><visual_scene id="s"><node id="node" name="node">{}</node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                                     channels, elements));
  }

  RawCharacter load_as_matrices(const ScaledNode& node) {
    const auto rows = [&](const Key& key) { return numbers_of(transpose(key.matrix(node.tilt))); };
    return load_node(
        R"(<matrix sid="m">)" + rows(node.rest) + "</matrix>",
        channel("m", 16, rows(node.keys[0]) + rows(node.keys[1]) + rows(node.keys[2])));
  }

  RawCharacter load_as_elements(const ScaledNode& node) {
    const auto& [a, b, c] = node.keys;
    return load_node(
        fmt::format(R"(<rotate>1 0 0 {}</rotate><rotate sid="r">0 0 1 {}</rotate>)"
                    R"(<scale sid="s">{}</scale><translate>0 0 0</translate>)",
                    node.tilt, node.rest.degrees, numbers_of(node.rest.scale)),
        channel("s", 3, numbers_of(a.scale) + numbers_of(b.scale) + numbers_of(c.scale)) +
            channel("r.ANGLE", 1, numbers_of(glm::dvec3(a.degrees, b.degrees, c.degrees))));
  }
};

TEST_F(OddColladaScales, SurviveScaleElements) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const ScaledNode node(seed);
    expect_motion(load_as_elements(node), node);
  }
}

TEST_F(OddColladaScales, SurviveAtMatrixKeys) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const ScaledNode node(seed);
    const RawCharacter character = load_as_matrices(node);
    for (const double time : {0, 1, 2}) {
      expect_matrix(character, time, node.at(time));
    }
  }
}

TEST_F(OddColladaScales, AMirrorStaysOnOneAxisFromKeyToKeyAndAtRest) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    ScaledNode node(seed);
    glm::dvec3 mirror(1);
    mirror[static_cast<int>(seed % 3)] = -1;
    const bool rests_mirrored = seed % 5 < 3;
    node.rest.scale = rests_mirrored ? mirror : glm::dvec3(1);
    for (Key& key : node.keys) {
      key.scale = mirror * (glm::abs(key.scale) + 0.5);
    }
    for (const RawCharacter& character : {load_as_matrices(node), load_as_elements(node)}) {
      expect_motion(character, node);
      const glm::dvec3 rest = to_glm(character.joints.back().rest.scale);
      const glm::dvec3 key = to_glm(character.clips.at(0).joints.at(0).scale.values.at(0));
      EXPECT_TRUE(!rests_mirrored || glm::sign(rest) == glm::sign(key));
    }
  }
}

TEST_F(OddColladaScales, ANodeDoesNotSpinOnItsWayToAMatrixOfZerosAndBack) {
  ScaledNode node(1);
  node.rest = {0, glm::dvec3(1)};
  node.keys = {{{100, glm::dvec3(2)}, {0, glm::dvec3(0)}, {-70, glm::dvec3(2)}}};
  const RawCharacter character = load_as_matrices(node);
  expect_matrix(character, 0.5, Key{100, glm::dvec3(1)}.matrix(node.tilt));
  expect_matrix(character, 1.5, Key{-70, glm::dvec3(1)}.matrix(node.tilt));
}

#endif

}  // namespace
}  // namespace osteon::test
