// VRM's extensions of glTF, in version 0 and version 1.
#include "offline/import/gltf/parts.hpp"
#include "osteon/edit.hpp"

namespace osteon::gltf {

void read_vrm(const std::vector<Node>& nodes, Document& document, RawCharacter& character) {
  const auto assign = [&](std::string_view role, Json index) {
    // Some exporters list a bone that the model lacks as node -1.
    if (index && index.number() != -1) {
      if (const JointIndex joint = nodes[index.index(nodes.size())].joint; joint != kNoJoint) {
        character.joints[joint].role = document.copy(role);
      }
    }
  };
  const Json extensions = document["extensions"];
  for (const std::string_view name : {"VRMC_vrm", "VRMC_vrm_animation"}) {
    const Json bones = extensions[name]["humanoid"]["humanBones"];
    for (const std::string_view role : bones.keys()) {
      assign(role, bones[role]["node"]);
    }
  }
  if (const Json version_0 = extensions["VRM"]; version_0 && !extensions["VRMC_vrm"]) {
    for (const Json bone : version_0["humanoid"]["humanBones"].elements()) {
      assign(bone["bone"].text(), bone["node"]);
    }
    change_basis({.x = Axis::kNegativeX, .z = Axis::kNegativeZ}, character);  // It faces -Z.
  }
}

}  // namespace osteon::gltf
