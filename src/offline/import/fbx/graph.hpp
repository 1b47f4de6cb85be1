// An FBX file's objects, with their properties and connections, alike for versions 6 and 7.
#pragma once

#include <deque>
#include <glm/vec3.hpp>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "offline/import/fbx/syntax/container.hpp"

namespace osteon::fbx {

struct Object;

/// One end of a connection.
struct Link {
  const Object* object = nullptr;
  std::string_view property{};  ///< Of the parent; empty where the object itself is meant.
};

struct Property {
  std::string_view name{};
  const Node* node = nullptr;
  std::size_t first_value = 0;  ///< Where the values start, after the name, types and flags.
};

struct Object {
  std::size_t index = 0;       ///< In `ObjectGraph::objects`.
  std::string_view type{};     ///< "Model", "Geometry", "Deformer", "Material", "Pose"...
  std::string_view subtype{};  ///< "Mesh", "LimbNode", "Skin", "Cluster", "BlendShapeChannel"...
  std::string name{};          ///< Without its "Model::" prefix.
  const Node* node = nullptr;
  std::vector<Link> children{};        ///< What is connected to this object, in the file's order.
  std::vector<Link> parents{};         ///< What this object is connected to. Links may form cycles.
  std::vector<Property> properties{};  ///< Sorted by name.
  const std::vector<Property>* defaults = nullptr;  ///< The template of the type, if any.

  /// The object's own property, or else its template's, or null.
  [[nodiscard]] const Property* find(std::string_view property) const;
  [[nodiscard]] double number(std::string_view property, double fallback) const;
  [[nodiscard]] glm::dvec3 vector(std::string_view property, const glm::dvec3& fallback) const;
  [[nodiscard]] std::string_view text(std::string_view property) const;

  /// The children of a type and, unless it is empty, a subtype.
  [[nodiscard]] std::vector<const Object*> children_of(std::string_view child_type,
                                                       std::string_view child_subtype = {}) const;
  /// The first of those, or null.
  [[nodiscard]] const Object* child_of(std::string_view child_type,
                                       std::string_view child_subtype = {}) const;
};

/// Points into its Document. An FBX 6 Model that holds its own mesh gets a child of type "Geometry"
/// and subtype "Mesh" that shares its node and its deformers. FBX 6 blend shapes stay "Shape" nodes
/// in there, each weighted by the Model's property of the shape's name.
struct ObjectGraph {
  explicit ObjectGraph(const Document& source);
  ObjectGraph(const ObjectGraph&) = delete;
  ObjectGraph& operator=(const ObjectGraph&) = delete;

  /// The object that a value such as a PoseNode's "Node" names, by number or by name; or null.
  [[nodiscard]] const Object* find(const Value& id) const;

  const Document& document;
  std::deque<Object> objects{};
  Object settings{};  ///< GlobalSettings.

 private:
  void read_templates();
  void add_object(const Node& node);
  void connect(const Node& connection);
  void split_geometry(Object& model);

  std::map<std::string_view, std::vector<Property>> templates_;
  std::map<std::int64_t, std::size_t> by_number_;
  std::map<std::string_view, std::size_t> by_name_;
};

/// The name in "Model::name", or in the binary form of that.
std::string object_name(std::string_view full_name);

}  // namespace osteon::fbx
