#include <fmt/format.h>

#include <cmath>
#include <sstream>
#include <utility>

#include "offline/import/collada/collada.hpp"
#include "offline/import/text.hpp"
#include "offline/raw/limits.hpp"

namespace osteon::assimp {
namespace {

/// Lists every element in document order, without recursion.
class ElementList final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    if (std::cmp_greater(depth(), kMaxHierarchyDepth)) {
      throw Error(fmt::format("its elements are nested more than {} deep", kMaxHierarchyDepth));
    }
    if (node.type() == pugi::node_element) {
      (std::string_view(node.name()) == "node" ? nodes : others).push_back(node);
    }
    return true;
  }

  std::vector<pugi::xml_node> nodes;
  std::vector<pugi::xml_node> others;
};

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  element.remove_attribute(name);
  element.append_attribute(name) = value.c_str();
}

std::string print_for_assimp(pugi::xml_node root) {
  std::ostringstream text;
  text << "<COLLADA version=\"" << root.attribute("version").value() << "\">";
  for (const pugi::xml_node library : root.children()) {
    const std::string_view kind = library.name();
    if (kind == "library_controllers") {
      text << "<library_controllers>";
      for (const pugi::xpath_node& controller : library.select_nodes("controller[skin]")) {
        controller.node().print(text, "", pugi::format_raw);
      }
      text << "</library_controllers>";
    } else if (!kind.starts_with("library_animation")) {
      library.print(text, "", pugi::format_raw);
    }
  }
  text << "</COLLADA>";
  return std::move(text).str();
}

}  // namespace

pugi::xml_node collada_array(pugi::xml_node source) {
  return source.find_child(
      [](pugi::xml_node child) { return std::string_view(child.name()).ends_with("_array"); });
}

std::vector<std::string_view> collada_words(pugi::xml_node element) {
  const bool is_source = std::string_view(element.name()) == "source";
  std::string_view text = (is_source ? collada_array(element) : element).child_value();
  std::vector<std::string_view> words;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    words.push_back(word);
  }
  return words;
}

std::vector<double> collada_numbers(pugi::xml_node element) {
  std::vector<double> numbers;
  for (const std::string_view word : collada_words(element)) {
    const std::optional<double> number = parse_number(word);
    if (!number || !std::isfinite(*number)) {
      throw Error(fmt::format("<{}> '{}' holds '{:.40}', which is not a finite number",
                              element.name(), element.attribute("id").value(), word));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

ColladaDocument::ColladaDocument(std::string_view text) {
  // Assimp refuses some numbers that follow a space.
  const pugi::xml_parse_result result = document_.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (result.status != pugi::status_ok) {
    throw Error(fmt::format("the file is cut short or is not XML ({} at byte {})",
                            result.description(), result.offset));
  }
  if (std::string_view(root().name()) != "COLLADA") {
    throw Error("this is not a Collada file");
  }
  index_elements();
  check_collada(*this, text.size());
  if (copy_shared_skins(*this)) {
    for (const pugi::xpath_node& found : root().select_nodes("library_controllers//*[@id]")) {
      elements_.try_emplace(found.node().attribute("id").value(), found.node());
    }
  }
  for (const pugi::xpath_node& instance : root().select_nodes(".//node/instance_controller")) {
    prepare_controller(instance.node());
  }
  add_morph_target_nodes(*this);
  text_for_assimp_ = print_for_assimp(root());
}

pugi::xml_node ColladaDocument::find(std::string_view id) const {
  const auto found = elements_.find(id.substr(id.starts_with('#') ? 1 : 0));
  return found != elements_.end() ? found->second : pugi::xml_node();
}

pugi::xml_node ColladaDocument::input(pugi::xml_node parent, const char* semantic) const {
  return find(
      parent.find_child_by_attribute("input", "semantic", semantic).attribute("source").value());
}

pugi::xml_node ColladaDocument::scene() const {
  return find(root().child("scene").child("instance_visual_scene").attribute("url").value());
}

std::vector<pugi::xml_node> ColladaDocument::morphs() const {
  std::vector<pugi::xml_node> morphs;
  for (const pugi::xpath_node& morph : root().select_nodes("library_controllers/*/morph")) {
    morphs.push_back(morph.node());
  }
  return morphs;
}

void ColladaDocument::index_elements() {
  ElementList list;
  root().traverse(list);
  // Some exporters give a node's id to its material or animation too, so nodes go first.
  std::vector<pugi::xml_node> elements = std::move(list.nodes);
  elements.insert(elements.end(), list.others.begin(), list.others.end());
  for (const pugi::xml_node element : elements) {
    const std::string_view kind = element.name();
    std::string id = element.attribute("id").value();
    const std::string name = element.attribute("name").as_string(
        id.empty() ? element.attribute("sid").value() : id.c_str());
    if (kind == "node" && (id.empty() || elements_.contains(id))) {
      id = fmt::format("osteon-node-{}", elements_.size());
      set_attribute(element, "id", id);
    }
    if (kind == "node" || kind == "geometry") {
      (kind == "node" ? node_names_ : geometry_names_).try_emplace(id, name);
    }
    if (kind == "geometry") {
      set_attribute(element, "name", id);  // Assimp names a mesh by this.
    }
    if (!id.empty()) {
      elements_.try_emplace(id, element);
    }
  }
}

void ColladaDocument::prepare_controller(pugi::xml_node instance) const {
  const pugi::xml_node controller = find(instance.attribute("url").value());
  if (const pugi::xml_node morph = controller.child("morph"); !morph.empty()) {
    instance.set_name("instance_geometry");
    set_attribute(instance, "url", morph.attribute("source").value());
    return;
  }
  pugi::xml_node skin = controller.child("skin");
  if (const pugi::xml_node morph = find(skin.attribute("source").value()).child("morph");
      !morph.empty()) {
    set_attribute(skin, "source", morph.attribute("source").value());
  }
  name_bind_shape(*this, skin);

  // Assimp looks for joints in the whole scene rather than under the instance's <skeleton>, and so
  // would bind two characters to one rig.
  std::map<std::string_view, std::string_view> ids_by_sid;
  for (const pugi::xml_node skeleton : instance.children("skeleton")) {
    for (const pugi::xpath_node& joint :
         find(skeleton.child_value()).select_nodes("descendant-or-self::node[@sid]")) {
      ids_by_sid.try_emplace(joint.node().attribute("sid").value(),
                             joint.node().attribute("id").value());
    }
  }
  const pugi::xml_node names = input(skin.child("joints"), "JOINT").child("Name_array");
  std::string ids;
  for (const std::string_view name : collada_words(names)) {
    const auto found = ids_by_sid.find(name);
    const bool usable =
        found != ids_by_sid.end() && found->second.find(' ') == std::string_view::npos;
    ids.append(ids.empty() ? "" : " ").append(usable ? found->second : name);
  }
  names.text().set(ids.c_str());
}

void ColladaDocument::restore_names(RawCharacter& character) const {
  const auto rename = [](const Names& names, std::string& id) {
    if (const auto found = names.find(id); found != names.end()) {
      id = found->second;
    }
  };
  for (RawJoint& joint : character.joints) {
    rename(node_names_, joint.name);
  }
  for (RawChannel& channel : character.channels) {
    rename(geometry_names_, channel.name);
  }
  for (RawMesh& mesh : character.meshes) {
    rename(node_names_, mesh.name);
    rename(geometry_names_, mesh.geometry_name);
    mesh.name = mesh.name.empty() ? mesh.geometry_name : mesh.name;
    for (RawMorphTarget& target : mesh.morph_targets) {
      rename(geometry_names_, target.name);
    }
  }
}

}  // namespace osteon::assimp
