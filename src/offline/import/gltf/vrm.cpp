// VRM's extensions of glTF, in version 0 and version 1.
#include <algorithm>
#include <map>
#include <set>

#include "offline/import/gltf/parts.hpp"
#include "offline/raw/limits.hpp"
#include "osteon/edit.hpp"

namespace osteon::gltf {
namespace {

/// Version 0's names of the standard expressions, where version 1 has others.
constexpr std::pair<std::string_view, std::string_view> kRenamedPresets[] = {
    {"a", "aa"},
    {"i", "ih"},
    {"u", "ou"},
    {"e", "ee"},
    {"o", "oh"},
    {"joy", "happy"},
    {"sorrow", "sad"},
    {"fun", "relaxed"},
    {"blink_l", "blinkLeft"},
    {"blink_r", "blinkRight"},
    {"lookup", "lookUp"},
    {"lookdown", "lookDown"},
    {"lookleft", "lookLeft"},
    {"lookright", "lookRight"}};

Vec3 read_axis(Json axis) {
  constexpr std::string_view kNames[] = {
      "PositiveX", "PositiveY", "PositiveZ", "NegativeX", "NegativeY", "NegativeZ", "X", "Y", "Z"};
  const auto index = std::ranges::find(kNames, axis.text()) - std::begin(kNames);
  if (index == std::ssize(kNames)) {
    axis.fail("is no axis");
  }
  return unit_vector(static_cast<Axis>(index % 6));
}

class VrmReader {
 public:
  VrmReader(const std::vector<Node>& nodes, Document& document, RawCharacter& character)
      : nodes_(nodes), document_(document), character_(character) {}

  void read_version_0(Json vrm) {
    for (const Json bone : vrm["humanoid"]["humanBones"].elements()) {
      assign(bone["bone"].text(), bone["node"]);
    }
    for (const Json group : vrm["blendShapeMaster"]["blendShapeGroups"].elements()) {
      const std::string_view preset = group["presetName"].text("unknown");
      const auto* renamed =
          std::ranges::find(kRenamedPresets, preset, [](const auto& names) { return names.first; });
      std::string_view name = renamed != std::end(kRenamedPresets) ? renamed->second : preset;
      name = name.empty() || name == "unknown" ? group["name"].text() : name;
      RawExpression& expression = add_expression(name, group);
      for (const Json bind : group["binds"].elements()) {
        document_.spend(nodes_.size());
        for (const Node& node : nodes_) {
          if (node.json["mesh"].number(-2) == bind["mesh"].number(-1)) {
            add_part(node, bind["index"], bind["weight"].number() / 100, expression);
          }
        }
      }
    }
  }

  /// An avatar, or an animation.
  void read_version_1(Json vrm) {
    const Json bones = vrm["humanoid"]["humanBones"];
    for (const std::string_view role : bones.keys()) {
      assign(role, bones[role]["node"]);
    }
    for (const std::string_view kind : {"preset", "custom"}) {
      const Json list = vrm["expressions"][kind];
      for (const std::string_view name : list.keys()) {
        RawExpression& expression = add_expression(name, list[name]);
        for (const Json bind : list[name]["morphTargetBinds"].elements()) {
          add_part(node_of(bind.required("node")), bind["index"], bind["weight"].number(),
                   expression);
        }
        if (const Json driver = list[name]["node"]) {
          key_expression(node_of(driver).joint, expression);
        }
      }
    }
  }

  void read_constraints() {
    using enum RawConstraint::Kind;
    for (const Node& node : nodes_) {
      const Json all = node.json.extension("VRMC_node_constraint")["constraint"];
      for (const auto& [key, kind] :
           {std::pair("rotation", kRotation), std::pair("roll", kRoll), std::pair("aim", kAim)}) {
        const Json own = all[key];
        const JointIndex source = own ? node_of(own.required("source")).joint : kNoJoint;
        if (source != kNoJoint && node.joint != kNoJoint) {
          RawConstraint constraint{.kind = kind,
                                   .joint = node.joint,
                                   .source = source,
                                   .weight = std::clamp(own["weight"].number(1), 0.0F, 1.0F)};
          if (kind != kRotation) {
            constraint.axis = read_axis(own.required(kind == kRoll ? "rollAxis" : "aimAxis"));
          }
          pending_[node.joint] = constraint;
        }
      }
    }
    while (!pending_.empty()) {
      add_in_order(pending_.begin()->first);
    }
  }

 private:
  [[nodiscard]] const Node& node_of(Json index) const { return nodes_[index.index(nodes_.size())]; }

  void assign(std::string_view role, Json index) {
    // Some exporters list a bone that the model lacks as node -1.
    if (index && index.number() != -1 && node_of(index).joint != kNoJoint) {
      character_.joints[node_of(index).joint].role = document_.copy(role);
    }
  }

  RawExpression& add_expression(std::string_view name, Json json) {
    for (const std::string_view key :
         {"materialValues", "materialColorBinds", "textureTransformBinds"}) {
      if (json[key].size() > 0) {
        document_.warn("what its expressions do to materials is left out");
      }
    }
    return character_.expressions.emplace_back(
        RawExpression{.name = document_.copy(name), .is_binary = json["isBinary"].flag()});
  }

  /// Exporters leave binds to targets that are gone.
  void add_part(const Node& node, Json index, float weight, RawExpression& expression) {
    if (index.number(-1) >= 0 && index.integer() < node.channel_count) {
      document_.spend(sizeof(ExpressionPart));
      expression.parts.push_back({node.first_channel + index.integer(), weight});
    }
  }

  /// An animation keys an expression as the x of a node's translation. That becomes a channel.
  void key_expression(JointIndex driver, RawExpression& expression) {
    if (character_.channels.size() == kMaxChannels) {
      throw Error("it has too many expressions");
    }
    const auto channel = static_cast<ChannelIndex>(character_.channels.size());
    character_.channels.push_back({expression.name});
    expression.parts = {{channel, 1}};
    const auto xs = [](const std::vector<Vec3>& vectors) {
      std::vector<float> result(vectors.size());
      std::ranges::transform(vectors, result.begin(), &Vec3::x);
      return result;
    };
    for (RawClip& clip : character_.clips) {
      if (const auto tracks = std::ranges::find(clip.joints, driver, &RawJointTracks::joint);
          tracks != clip.joints.end()) {
        const auto& [interpolation, times, values, in, out] = tracks->translation;
        clip.channels.push_back({channel, {interpolation, times, xs(values), xs(in), xs(out)}});
        clip.joints.erase(tracks);
      }
    }
  }

  /// Adds a joint's constraint after those that it depends on.
  void add_in_order(JointIndex first) {
    std::vector<JointIndex> path{first};
    std::set<JointIndex> on_path{first};
    while (!path.empty()) {
      const RawConstraint constraint = pending_.at(path.back());
      const JointIndex needed = find_pending_input(constraint);
      if (needed == kNoJoint) {
        character_.constraints.push_back(constraint);
        pending_.erase(path.back());
        path.pop_back();
      } else if (on_path.insert(needed).second) {
        path.push_back(needed);
      } else {
        throw Error("the constraint of node '" + character_.joints[needed].name +
                    "' depends on itself");
      }
    }
  }

  /// An aim depends on the joints above both of its ends; the others, on their source's own turn.
  [[nodiscard]] JointIndex find_pending_input(const RawConstraint& constraint) const {
    if (constraint.kind != RawConstraint::Kind::kAim) {
      return pending_.contains(constraint.source) ? constraint.source : kNoJoint;
    }
    for (const JointIndex end : {constraint.source, constraint.joint}) {
      for (JointIndex above = character_.joints[end].parent; above != kNoJoint;
           above = character_.joints[above].parent) {
        if (above != constraint.joint && pending_.contains(above)) {
          return above;
        }
      }
    }
    return kNoJoint;
  }

  const std::vector<Node>& nodes_;
  Document& document_;
  RawCharacter& character_;
  std::map<JointIndex, RawConstraint> pending_;
};

}  // namespace

void read_vrm(const std::vector<Node>& nodes, Document& document, RawCharacter& character) {
  VrmReader reader(nodes, document, character);
  const Json extensions = document["extensions"];
  reader.read_version_1(extensions["VRMC_vrm"]);
  reader.read_version_1(extensions["VRMC_vrm_animation"]);
  reader.read_constraints();
  read_vrm_springs(nodes, document, character);
  if (const Json version_0 = extensions["VRM"]; version_0 && !extensions["VRMC_vrm"]) {
    reader.read_version_0(version_0);
    change_basis({.x = Axis::kNegativeX, .z = Axis::kNegativeZ}, character);  // It faces -Z.
  }
}

}  // namespace osteon::gltf
