#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "offline/import/decompose.hpp"
#include "offline/import/gltf/parts.hpp"
#include "offline/raw/limits.hpp"

namespace osteon::gltf {
namespace {

constexpr std::uint32_t kNoNode = std::numeric_limits<std::uint32_t>::max();

struct Hierarchy {
  std::vector<std::uint32_t> parents;
  std::vector<std::uint32_t> order;  ///< Depth first, so parents come before their children.
};

std::vector<std::uint32_t> find_parents(Json nodes) {
  std::vector<std::uint32_t> parents(nodes.size(), kNoNode);
  for (std::uint32_t node = 0; node < parents.size(); ++node) {
    for (const Json reference : nodes.at(node)["children"].elements()) {
      const std::uint32_t child = reference.index(parents.size());
      if (parents[child] != kNoNode && parents[child] != node) {
        nodes.at(child).fail("has two parents, or is part of a cycle");
      }
      parents[child] = node;
    }
  }
  return parents;
}

/// The nodes that stand in for a node at lower levels of detail.
std::vector<Json> lower_levels(Json node) { return node.extension("MSFT_lod")["ids"].elements(); }

/// A node's lower levels of detail become its siblings.
Hierarchy read_hierarchy(Json nodes) {
  Hierarchy hierarchy{.parents = find_parents(nodes), .order = {}};
  std::vector<bool> is_level(nodes.size());
  for (const Json node : nodes.elements()) {
    for (const Json level : lower_levels(node)) {
      is_level[level.index(nodes.size())] = true;
    }
  }
  std::vector<std::uint32_t> pending;
  for (auto node = static_cast<std::uint32_t>(nodes.size()); node-- > 0;) {
    if (hierarchy.parents[node] == kNoNode && !is_level[node]) {
      pending.push_back(node);
    }
  }
  std::vector<bool> visited(nodes.size());
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (visited[node]) {
      continue;
    }
    visited[node] = true;
    hierarchy.order.push_back(node);
    for (const Json level : lower_levels(nodes.at(node))) {
      if (!visited[level.integer()] && hierarchy.parents[level.integer()] == kNoNode) {
        hierarchy.parents[level.integer()] = hierarchy.parents[node];
        pending.push_back(level.integer());
      }
    }
    const Json children = nodes.at(node)["children"];
    for (std::size_t i = children.size(); i-- > 0;) {
      pending.push_back(children.at(i).integer());
    }
  }
  if (hierarchy.order.size() < nodes.size()) {
    nodes.at(std::find(visited.begin(), visited.end(), false) - visited.begin())
        .fail("has no root: its ancestors form a cycle");
  }
  return hierarchy;
}

// A file with no scene, or an empty one, shows every node.
void mark_shown(const Hierarchy& hierarchy, const Document& document, std::vector<Node>& nodes) {
  const Json scenes = document["scenes"];
  const Json scene = scenes.size() > 0 ? scenes.at(document["scene"].index(scenes.size())) : Json();
  const std::vector<Json> roots = scene["nodes"].elements();
  for (const Json root : roots) {
    nodes[root.index(nodes.size())].is_shown = true;
  }
  std::uint16_t groups = 0;
  for (const std::uint32_t node : hierarchy.order) {
    const std::uint32_t parent = hierarchy.parents[node];
    if (roots.empty() || (parent != kNoNode && nodes[parent].is_shown)) {
      nodes[node].is_shown = true;
    }
    if (const std::vector<Json> levels = lower_levels(nodes[node].json);
        nodes[node].is_shown && !levels.empty()) {
      MeshDetail detail{groups++};
      nodes[node].detail = detail;
      for (const Json level : levels) {
        ++detail.level;
        nodes[level.integer()].is_shown = true;
        nodes[level.integer()].detail = detail;
      }
    }
  }
}

/// The shown nodes, the joints of their skins, and the ancestors of both.
std::vector<bool> find_needed(const Hierarchy& hierarchy, const std::vector<Node>& nodes,
                              const Document& document) {
  const Json skins = document["skins"];
  std::vector<bool> needed(nodes.size());
  std::vector<bool> skin_seen(skins.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (!nodes[node].is_shown) {
      continue;
    }
    needed[node] = true;
    const Json skin = nodes[node].json["skin"];
    if (skin && !skin_seen[skin.index(skins.size())]) {
      skin_seen[skin.integer()] = true;
      for (const Json joint : skins.at(skin.integer()).required("joints").elements()) {
        needed[joint.index(nodes.size())] = true;
      }
    }
  }
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const std::uint32_t node = hierarchy.order[i];
    if (needed[node] && hierarchy.parents[node] != kNoNode) {
      needed[hierarchy.parents[node]] = true;
    }
  }
  return needed;
}

JointIndex add_joint(RawJoint joint, RawCharacter& character) {
  if (character.joints.size() == kMaxJoints) {
    throw Error(fmt::format("it has more nodes than the limit of {} joints", kMaxJoints));
  }
  character.joints.push_back(std::move(joint));
  return static_cast<JointIndex>(character.joints.size() - 1);
}

void add_joints(JointIndex parent, Node& node, RawCharacter& character) {
  const Json json = node.json;
  RawJoint joint{.name = std::string(json["name"].text()), .parent = parent};
  const Json visible = json.extension("KHR_node_visibility")["visible"];
  joint.hidden = visible && !visible.flag();
  const Mat3x4 matrix =
      json["matrix"] ? to_affine(json["matrix"].numbers(ColumnMajor{})) : Mat3x4{};
  bool sheared = false;
  if (matrix == Mat3x4{}) {
    joint.rest = {.translation = json["translation"].numbers(Vec3{}),
                  .rotation = normalized(json["rotation"].numbers(Quat{})),
                  .scale = json["scale"].numbers(Vec3{1, 1, 1})};
  } else {
    const Decomposition parts = decompose(matrix);
    sheared = parts.sheared;
    joint.rest = sheared ? parts.inner : parts.transform;
    if (sheared) {
      joint.parent = add_joint({joint.name + ".shear", parent, parts.outer}, character);
    }
  }
  node.joint = add_joint(std::move(joint), character);
  node.keyed_joint = sheared ? character.joints.back().parent : node.joint;
}

// glTF has no place for the names of targets; exporters agree on this one.
Json target_names(Json mesh) {
  for (const Json owner : {mesh, mesh["primitives"].at(0)}) {
    if (const Json extras = owner["extras"];
        extras.is_object() && extras["targetNames"].is_array()) {
      return extras["targetNames"];
    }
  }
  return {};
}

void add_channels(Node& node, Document& document, RawCharacter& character) {
  const Json mesh = document.follow("meshes", node.json["mesh"]);
  document.spend(mesh["primitives"].size(), sizeof(RawMesh));
  for (const Json primitive : mesh["primitives"].elements()) {
    node.channel_count = std::max(node.channel_count, primitive["targets"].size());
  }
  if (character.channels.size() + node.channel_count > kMaxChannels) {
    throw Error(fmt::format("it has more morph weights than the limit of {}", kMaxChannels));
  }
  node.first_channel = static_cast<ChannelIndex>(character.channels.size());
  const Json names = target_names(mesh);
  const Json weights = node.json["weights"] ? node.json["weights"] : mesh["weights"];
  const std::string_view owner = node.json["name"].text(mesh["name"].text("morph"));
  for (std::size_t target = 0; target < node.channel_count; ++target) {
    const Json name = names.at(target);
    character.channels.push_back(
        {document.copy(name.is_text() ? name.text() : fmt::format("{}.{}", owner, target)),
         weights.at(target).number()});
  }
}

}  // namespace

Mat3x4 to_affine(const ColumnMajor& matrix) {
  Mat3x4 affine;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      affine.rows[row][column] = matrix[column * 4 + row];
    }
  }
  return affine;
}

Quat normalized(const Quat& rotation) {
  const auto square = [](double value) { return value * value; };
  const auto [x, y, z, w] = rotation;
  const double squares = square(x) + square(y) + square(z) + square(w);
  // Most keys are as near to unit length as floats can be.
  if (squares == 0 || std::abs(squares - 1) < std::numeric_limits<float>::epsilon()) {
    return rotation;
  }
  const double scale = 1 / std::sqrt(squares);
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale), static_cast<float>(w * scale)};
}

Json own_extras(Json object) {
  const Json extras = object["extras"];
  return extras.is_object() && extras["osteon"].is_object() ? extras["osteon"] : Json();
}

std::vector<Node> read_scene(Document& document, RawCharacter& character) {
  std::vector<Node> nodes;
  for (const Json json : document["nodes"].elements()) {
    nodes.push_back({.json = json});
  }
  if (nodes.empty()) {
    throw Error("it has no nodes, so there is nothing to import");
  }
  const Hierarchy hierarchy = read_hierarchy(document["nodes"]);
  mark_shown(hierarchy, document, nodes);
  const std::vector<bool> needed = find_needed(hierarchy, nodes, document);
  for (const std::uint32_t index : hierarchy.order) {
    Node& node = nodes[index];
    const std::uint32_t parent = hierarchy.parents[index];
    // With a transform, a mesh or a parent, another tool has made more of it.
    node.is_root_motion = own_extras(node.json)["root_motion"].flag() && parent == kNoNode &&
                          node.json.keys().size() == 3;
    if (needed[index] && !node.is_root_motion) {
      add_joints(parent == kNoNode ? kNoJoint : nodes[parent].joint, node, character);
    }
    if (node.is_shown) {
      add_channels(node, document, character);
    } else if (!needed[index] || node.json["mesh"]) {
      document.warn("nodes and meshes outside the default scene are left out");
    }
  }
  return nodes;
}

}  // namespace osteon::gltf
