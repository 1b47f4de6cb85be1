// Assimp reads a Collada file's nodes, meshes and materials, but not its animation: it would ignore
// step and Bezier keys, lose the clips' names and write morph weights over the nodes' matrices.
#pragma once

#include <functional>
#include <map>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offline/raw/source_pose.hpp"
#include "osteon/raw.hpp"

namespace osteon::assimp {

struct Job;

class ColladaDocument {
 public:
  /// Throws an Error unless `text` is a whole Collada document.
  explicit ColladaDocument(std::string_view text);

  /// The document without animation and morphs. Assimp names what it reads from this by unique ids.
  [[nodiscard]] std::string_view text_for_assimp() const { return text_for_assimp_; }

  /// Replaces those ids with the authored names.
  void restore_names(RawCharacter& character) const;

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// The element with this id or "#id", or a null node.
  [[nodiscard]] pugi::xml_node find(std::string_view id) const;

  /// The <source> of one of `parent`'s <input> elements, or a null node.
  [[nodiscard]] pugi::xml_node input(pugi::xml_node parent, const char* semantic) const;

  /// The <visual_scene> that is shown.
  [[nodiscard]] pugi::xml_node scene() const;

  [[nodiscard]] std::vector<pugi::xml_node> morphs() const;

 private:
  using Names = std::map<std::string, std::string, std::less<>>;

  void index_elements();
  void prepare_controller(pugi::xml_node instance) const;

  pugi::xml_document document_;
  std::map<std::string, pugi::xml_node, std::less<>> elements_;
  Names node_names_;
  Names geometry_names_;
  std::string text_for_assimp_;
};

/// Throws an Error for an impossible count, a skin's index out of range, or a cycle of nodes.
void check_collada(const ColladaDocument& document, std::size_t file_bytes);

/// Gives each skeleton that uses a skin its own copy of it, since Assimp binds a skin only once.
/// Returns whether that added any.
bool copy_shared_skins(const ColladaDocument& document);
/// Spells out the bind shape: its matrix, and a still joint for the weights that call it joint -1.
void name_bind_shape(const ColladaDocument& document, pugi::xml_node skin);

/// The array of a <source>.
pugi::xml_node collada_array(pugi::xml_node source);
/// The words in an element's text, or in a <source>'s array.
std::vector<std::string_view> collada_words(pugi::xml_node element);
/// Throws unless each of those words is a finite number.
std::vector<double> collada_numbers(pugi::xml_node element);

/// The keys of a <sampler>. Each has `width()` values.
class ColladaCurve {
 public:
  ColladaCurve(const ColladaDocument& document, pugi::xml_node sampler);

  [[nodiscard]] std::span<const double> times() const { return times_; }
  [[nodiscard]] std::size_t width() const { return width_; }

  /// The curve must have keys.
  [[nodiscard]] double value(double time, Side side, std::size_t component) const;

 private:
  [[nodiscard]] glm::dvec2 control_point(std::size_t key, bool out, std::size_t component) const;

  std::vector<double> times_;
  std::vector<double> values_;
  std::vector<double> in_tangents_;
  std::vector<double> out_tangents_;
  std::vector<std::string_view> interpolations_;
  std::size_t width_ = 0;
};

/// Whether `element` is a <translate>, <rotate>, <matrix> or the like.
bool is_collada_transform(pugi::xml_node element);

/// A curve that drives numbers of such an element.
struct ColladaDrive {
  const ColladaCurve* curve = nullptr;
  pugi::xml_node element;
  std::size_t first_number = 0;
};

/// Linear keys that follow a node's transform, at times counted from `start_seconds`.
/// Sets `sheared` if they cannot, because it shears.
RawJointTracks sample_collada_node(pugi::xml_node node, std::span<const ColladaDrive> drives,
                                   double start_seconds, bool& sheared);

/// Linear keys that follow one component of a curve.
RawTrack<float> sample_collada_value(const ColladaCurve& curve, std::size_t component,
                                     double start_seconds);

/// Adds a hidden node for each morph target, which `find_collada_shapes` looks up afterwards.
void add_morph_target_nodes(const ColladaDocument& document);
void find_collada_shapes(const ColladaDocument& document, Job& job);

void read_collada_clips(const ColladaDocument& document, Job& job);

}  // namespace osteon::assimp
