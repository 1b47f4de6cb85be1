// Refuses what would make Assimp crash, exhaust the memory or silently misread a Collada file.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "offline/import/collada/collada.hpp"
#include "offline/raw/limits.hpp"

namespace osteon::assimp {
namespace {

/// Assimp allocates by these counts before it looks at the data.
void check_collada_counts(pugi::xml_node root, std::size_t file_bytes) {
  for (const pugi::xpath_node& found : root.select_nodes(".//*[@count]")) {
    const pugi::xml_attribute count = found.node().attribute("count");
    if (count.as_double() < 0 || count.as_double() > static_cast<double>(file_bytes)) {
      throw Error(fmt::format("a <{}> has a count of {:.20}, more than the file can hold",
                              found.node().name(), count.value()));
    }
  }
}

void check_collada_weights(const ColladaDocument& document, pugi::xml_node weights) {
  const char* const skin = weights.parent().parent().attribute("id").value();
  const std::vector<double> indices = collada_numbers(weights.child("v"));
  double influences = 0;
  for (const double count : collada_numbers(weights.child("vcount"))) {
    influences += std::abs(count);
  }
  if (2 * influences > static_cast<double>(indices.size())) {
    throw Error(fmt::format("skin '{}' has fewer weights than its <vcount> says", skin));
  }
  // Assimp reads only pairs of a joint and a weight. Joint -1 is the bind shape itself.
  const auto size = [&](const char* semantic) {
    return static_cast<double>(collada_words(document.input(weights, semantic)).size());
  };
  const double joint_count = size("JOINT");
  const double weight_count = size("WEIGHT");
  for (std::size_t i = 0; static_cast<double>(i) < 2 * influences; i += 2) {
    if (indices[i] < -1 || indices[i] >= joint_count || indices.at(i + 1) < 0 ||
        indices[i + 1] >= weight_count) {
      throw Error(fmt::format("skin '{}': a joint or weight index is out of range", skin));
    }
  }
}

/// Walks the scene as Assimp will, with each <instance_node> expanded.
void check_collada_instances(const ColladaDocument& document, pugi::xml_node scene) {
  std::vector<std::pair<pugi::xml_node, std::size_t>> pending{{scene, 0}};
  std::vector<pugi::xml_node> ancestors;
  for (std::size_t count = 0; !pending.empty(); ++count) {
    const auto [node, depth] = pending.back();
    pending.pop_back();
    ancestors.resize(depth);
    if (std::ranges::find(ancestors, node) != ancestors.end()) {
      throw Error(fmt::format("the hierarchy has a cycle: node '{}' contains itself",
                              node.attribute("id").value()));
    }
    if (depth > kMaxHierarchyDepth || count + pending.size() > kMaxJoints) {
      throw Error(fmt::format("it is past the limit of {} nodes, nested {} deep", kMaxJoints,
                              kMaxHierarchyDepth));
    }
    ancestors.push_back(node);
    for (const pugi::xml_node child : node.children("node")) {
      pending.emplace_back(child, depth + 1);
    }
    for (const pugi::xml_node instance : node.children("instance_node")) {
      pending.emplace_back(document.find(instance.attribute("url").value()), depth + 1);
    }
  }
}

}  // namespace

void check_collada(const ColladaDocument& document, std::size_t file_bytes) {
  const pugi::xml_node root = document.root();
  check_collada_counts(root, file_bytes);
  for (const pugi::xpath_node& found :
       root.select_nodes("library_controllers/*/skin/vertex_weights")) {
    check_collada_weights(document, found.node());
  }
  for (const pugi::xpath_node& found : root.select_nodes("library_visual_scenes/visual_scene")) {
    check_collada_instances(document, found.node());
  }
}

}  // namespace osteon::assimp
