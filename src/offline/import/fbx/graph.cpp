#include "offline/import/fbx/graph.hpp"

#include <algorithm>
#include <tuple>

namespace osteon::fbx {
namespace {

std::span<const Node> children_of(const Node* node) {
  return node ? std::span<const Node>(node->children) : std::span<const Node>();
}

std::vector<Property> read_properties(const Node& owner) {
  const Node* modern = owner.find("Properties70");
  const std::span<const Node> nodes = children_of(modern ? modern : owner.find("Properties60"));
  std::vector<Property> properties;
  properties.reserve(nodes.size());
  for (const Node& node : nodes) {
    properties.push_back({node.text(), &node, modern ? 4U : 3U});
  }
  // Of two with one name, the later counts, so it goes first.
  std::ranges::sort(properties, [](const Property& a, const Property& b) {
    return std::tie(a.name, b.node) < std::tie(b.name, a.node);
  });
  return properties;
}

const Property* find_in(const std::vector<Property>& properties, std::string_view name) {
  const auto found = std::ranges::lower_bound(properties, name, {}, &Property::name);
  return found != properties.end() && found->name == name ? &*found : nullptr;
}

double component(const Property* property, std::size_t index, double fallback) {
  if (!property || property->first_value + index >= property->node->values.size()) {
    return fallback;
  }
  index += property->first_value;
  return property->node->values[index].is_number() ? property->node->number(index) : fallback;
}

bool matches(const Link& link, std::string_view type, std::string_view subtype) {
  return link.object->type == type && (subtype.empty() || link.object->subtype == subtype);
}

void link(Object& child, Object& parent, std::string_view property) {
  parent.children.push_back({&child, property});
  child.parents.push_back({&parent, property});
}

}  // namespace

std::string object_name(std::string_view full_name) {
  if (const std::size_t end = full_name.find(std::string_view("\0\1", 2));
      end != std::string_view::npos) {
    return std::string(full_name.substr(0, end));
  }
  if (const std::size_t prefix = full_name.find("::"); prefix != std::string_view::npos) {
    full_name.remove_prefix(prefix + 2);
  }
  constexpr std::string_view kQuote = "&quot;";
  std::string name;
  while (!full_name.empty()) {
    const bool is_quote = full_name.starts_with(kQuote);
    name += is_quote ? '"' : full_name[0];
    full_name.remove_prefix(is_quote ? kQuote.size() : 1);
  }
  return name;
}

const Property* Object::find(std::string_view property) const {
  const Property* own = find_in(properties, property);
  return own || !defaults ? own : find_in(*defaults, property);
}

double Object::number(std::string_view property, double fallback) const {
  return component(find(property), 0, fallback);
}

glm::dvec3 Object::vector(std::string_view property, const glm::dvec3& fallback) const {
  const Property* found = find(property);
  return {component(found, 0, fallback.x), component(found, 1, fallback.y),
          component(found, 2, fallback.z)};
}

std::string_view Object::text(std::string_view property) const {
  const Property* found = find(property);
  return found ? found->node->text(found->first_value) : "";
}

std::vector<const Object*> Object::children_of(std::string_view child_type,
                                               std::string_view child_subtype) const {
  std::vector<const Object*> found;
  for (const Link& child : children) {
    if (matches(child, child_type, child_subtype)) {
      found.push_back(child.object);
    }
  }
  return found;
}

const Object* Object::child_of(std::string_view child_type, std::string_view child_subtype) const {
  for (const Link& child : children) {
    if (matches(child, child_type, child_subtype)) {
      return child.object;
    }
  }
  return nullptr;
}

ObjectGraph::ObjectGraph(const Document& source) : document(source) {
  read_templates();
  const Node* listed = document.root.find("Objects");
  for (const Node& node : children_of(listed)) {
    add_object(node);
  }
  for (const Node& connection : children_of(document.root.find("Connections"))) {
    connect(connection);
  }
  const std::size_t count = objects.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (objects[i].type == "Model" && objects[i].node->find("Vertices")) {
      split_geometry(objects[i]);
    }
  }
  for (const Node* owner : {listed, &document.root}) {
    if (const Node* node = owner ? owner->find("GlobalSettings") : nullptr) {
      settings = {.node = node, .properties = read_properties(*node)};
    }
  }
}

const Object* ObjectGraph::find(const Value& id) const {
  if (id.is_text()) {
    const auto found = by_name_.find(id.bytes);
    return found == by_name_.end() ? nullptr : &objects[found->second];
  }
  const auto found = by_number_.find(id.integer);
  return found == by_number_.end() ? nullptr : &objects[found->second];
}

void ObjectGraph::read_templates() {
  for (const Node& definition : children_of(document.root.find("Definitions"))) {
    if (const Node* node = definition.find("PropertyTemplate")) {
      templates_[definition.text()] = read_properties(*node);
    }
  }
}

void ObjectGraph::add_object(const Node& node) {
  if (node.values.empty()) {
    return;
  }
  // FBX 6 has no numbers: an object goes by its full name.
  const Value& id = node.values[0];
  const std::size_t name_at = id.is_text() ? 0 : 1;
  if (id.is_text()) {
    by_name_.emplace(id.bytes, objects.size());
  } else if (id.integer != 0) {
    by_number_.emplace(id.integer, objects.size());
  }
  const auto defaults = templates_.find(node.name);
  objects.push_back({.index = objects.size(),
                     .type = node.name,
                     .subtype = node.text(name_at + 1),
                     .name = object_name(node.text(name_at)),
                     .node = &node,
                     .properties = read_properties(node),
                     .defaults = defaults == templates_.end() ? nullptr : &defaults->second});
}

void ObjectGraph::connect(const Node& connection) {
  const std::string_view kind = connection.text();
  if ((kind != "OO" && kind != "OP") || connection.values.size() < 3) {
    return;
  }
  const Object* child = find(connection.values[1]);
  const Object* parent = find(connection.values[2]);
  if (child && parent) {
    link(objects[child->index], objects[parent->index], kind == "OP" ? connection.text(3) : "");
  }
}

void ObjectGraph::split_geometry(Object& model) {
  Object& geometry = objects.emplace_back(Object{.index = objects.size(),
                                                 .type = "Geometry",
                                                 .subtype = "Mesh",
                                                 .name = model.name,
                                                 .node = model.node});
  for (const Object* deformer : model.children_of("Deformer")) {
    link(objects[deformer->index], geometry, {});
  }
  link(geometry, model, {});
}

}  // namespace osteon::fbx
