// Rewrites what Assimp would misread in Collada's skins.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "offline/import/collada/collada.hpp"

namespace osteon::assimp {
namespace {

constexpr std::size_t kMaxCopiedBytes = std::size_t{256} << 20;
constexpr const char* kBindShapeJoint = "bind-shape";
constexpr const char* kIdentity = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";

/// Adds `suffix` to every id in `element`, and to the references to them inside it.
void rename_ids(const std::string& suffix, pugi::xml_node element) {
  std::set<std::string> references;
  for (const pugi::xpath_node& found : element.select_nodes(".//@id")) {
    references.insert(fmt::format("#{}", found.attribute().value()));
    found.attribute().set_value((found.attribute().value() + suffix).c_str());
  }
  for (const pugi::xpath_node& found : element.select_nodes("*//*/@source")) {
    if (references.contains(found.attribute().value())) {
      found.attribute().set_value((found.attribute().value() + suffix).c_str());
    }
  }
}

/// Appends one element of `count` words to a <source>.
void append_element(const char* words, unsigned int count, pugi::xml_node source) {
  const pugi::xml_node array = collada_array(source);
  array.text().set(fmt::format("{} {}", array.child_value(), words).c_str());
  array.attribute("count").set_value(array.attribute("count").as_uint() + count);
  pugi::xml_attribute elements =
      source.child("technique_common").child("accessor").attribute("count");
  elements.set_value(elements.as_uint() + 1);
}

}  // namespace

bool copy_shared_skins(const ColladaDocument& document) {
  std::map<std::pair<pugi::xml_node, std::string>, std::string> urls;  // By controller and rig.
  std::set<pugi::xml_node> used;
  std::size_t copied_bytes = 0;
  for (const pugi::xpath_node& found :
       document.root().select_nodes(".//node/instance_controller")) {
    pugi::xml_attribute url = found.node().attribute("url");
    const pugi::xml_node controller = document.find(url.value());
    std::string rig;
    for (const pugi::xml_node skeleton : found.node().children("skeleton")) {
      rig += skeleton.child_value();
    }
    const auto [entry, is_new] = urls.try_emplace({controller, rig}, url.value());
    if (is_new && !controller.child("skin").empty() && !used.insert(controller).second) {
      std::ostringstream text;
      controller.print(text, "", pugi::format_raw);
      copied_bytes += static_cast<std::size_t>(text.tellp());
      if (copied_bytes > kMaxCopiedBytes) {
        throw Error(
            fmt::format("its shared skins expand past the limit of {} MiB", kMaxCopiedBytes >> 20));
      }
      const std::string suffix = fmt::format("-osteon-{}", urls.size());
      rename_ids(suffix, controller.parent().append_copy(controller));
      entry->second += suffix;
    }
    url.set_value(entry->second.c_str());
  }
  return copied_bytes > 0;
}

void name_bind_shape(const ColladaDocument& document, pugi::xml_node skin) {
  // Assimp takes a missing matrix for zero.
  if (skin.child("bind_shape_matrix").empty()) {
    skin.prepend_child("bind_shape_matrix").text() = kIdentity;
  }
  const pugi::xml_node pairs = skin.child("vertex_weights").child("v");
  const std::vector<std::string_view> words = collada_words(pairs);
  if (std::ranges::count(words, "-1") == 0) {
    return;
  }
  const pugi::xml_node joints = document.input(skin.child("joints"), "JOINT");
  const std::string index = std::to_string(collada_words(joints).size());
  std::string text;
  for (const std::string_view word : words) {
    text.append(text.empty() ? "" : " ").append(word == "-1" ? index : word);
  }
  pairs.text().set(text.c_str());
  append_element(kBindShapeJoint, 1, joints);
  append_element(kIdentity, 16, document.input(skin.child("joints"), "INV_BIND_MATRIX"));
  if (pugi::xml_node scene = document.scene();
      scene.find_child_by_attribute("id", kBindShapeJoint).empty()) {
    scene.append_child("node").append_attribute("id") = kBindShapeJoint;
  }
}

}  // namespace osteon::assimp
