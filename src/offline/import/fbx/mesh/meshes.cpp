// Puts each Model's geometry, deformers and materials together.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "offline/import/fbx/materials.hpp"
#include "offline/import/fbx/mesh/deformers.hpp"
#include "offline/import/fbx/mesh/geometry.hpp"

namespace osteon::fbx {
namespace {

/// FBX 6 connects textures to the Model, and lists for each polygon which of them it shows. A
/// material slot takes those of its first polygon.
std::vector<TextureSet> textures_by_slot(const MeshInstance& instance, const PolygonMesh& mesh,
                                         std::size_t slot_count) {
  std::vector<TextureSet> sets(slot_count);
  std::vector<const Object*> textures;
  for (const Link& link : instance.model.children) {
    if (link.object->type == "Texture" || link.object->type == "LayeredTexture") {
      textures.push_back(file_texture(*link.object));
    }
  }
  for (const auto& [role, element] : {std::pair(kBaseColor, "LayerElementTexture"),
                                      std::pair(kEmissive, "LayerElementEmissive_Textures"),
                                      std::pair(kNormal, "LayerElementNormalMapTextures")}) {
    const Node* layer = textures.empty() ? nullptr : instance.geometry.node->find(element);
    const auto ids = layer ? layer->integers_of("TextureId") : std::vector<std::int32_t>();
    bool conflict = false;
    for (std::size_t polygon = 0; !ids.empty() && polygon < mesh.polygon_count(); ++polygon) {
      const auto id = static_cast<std::size_t>(ids[std::min(polygon, ids.size() - 1)]);
      const std::uint32_t slot = mesh.material_slots[polygon];
      const Object*& texture = sets[slot < slot_count ? slot : 0][role];
      if (id < textures.size()) {
        texture = texture ? texture : textures[id];
        conflict = conflict || texture != textures[id];
      }
    }
    if (conflict) {
      instance.warn("polygons with one material have different textures; only the first is kept");
    }
  }
  return sets;
}

bool is_curve_or_surface(std::string_view kind) {
  return kind.find("Nurb") != std::string_view::npos || kind == "Line" || kind == "Patch";
}

class MeshReader {
 public:
  MeshReader(const ModelFile& file, const ObjectGraph& graph, const Hierarchy& hierarchy,
             RawCharacter& character)
      : file_(file),
        hierarchy_(hierarchy),
        character_(character),
        budget_(file.bytes.size()),
        materials_(file, graph, character),
        blend_shapes_(graph.document, budget_, character.channels) {}

  std::vector<ChannelDriver> read() {
    for (const Object* model : hierarchy_.models) {
      if (!model) {
        continue;
      }
      const auto named = [&](std::string_view message) {
        return fmt::format("mesh '{}': {}", model->name, message);
      };
      const WarningHandler warn = [&](const std::string& message) { file_.warn(named(message)); };
      if (is_curve_or_surface(model->subtype)) {
        warn("curves and NURBS surfaces are left out; convert them to polygons");
      }
      try {
        for (const Object* geometry : model->children_of("Geometry", "Mesh")) {
          read_instance(*model, *geometry, warn);
        }
      } catch (const Error& error) {
        throw Error(named(error.what()));
      }
    }
    return blend_shapes_.take_drivers();
  }

 private:
  void read_instance(const Object& model, const Object& geometry, const WarningHandler& warn) {
    budget_.spend(geometry.node->children.size() + geometry.children.size() + model.children.size(),
                  sizeof(TextureSet));
    const PolygonMesh mesh = read_geometry(*geometry.node, warn, budget_);
    if (mesh.corner_points.empty()) {
      warn("it has no polygons and is left out");
      return;
    }
    if (geometry.child_of("Deformer", "VertexCacheDeformer")) {
      warn("its vertex cache is left out");
    }
    const MeshInstance instance{model, geometry, mesh.points.size(), warn};
    Deformation deformation = read_skins(instance, hierarchy_, budget_);
    deformation.morph_targets = blend_shapes_.read(instance);
    if (!deformation.influences.empty() && !skinned_.insert(&geometry).second) {
      warn("it is an instance of a skinned mesh, so the bones put both in the same place");
    }

    std::vector<const Object*> slots = model.children_of("Material");
    slots.resize(std::max<std::size_t>(slots.size(), 1));
    const std::vector<TextureSet> textures = textures_by_slot(instance, mesh, slots.size());
    for (RawMesh& part : split_by_material(mesh, deformation, slots.size(), warn, budget_)) {
      budget_.spend(model.name.size(), 1);
      part.name = model.name;
      part.node = hierarchy_.joints[model.index];
      part.material =
          materials_.index_of(slots[part.material], textures[part.material], mesh.uv_set_names);
      // The tangents that were read belong to the first UV set.
      if (part.material != kNoMaterial &&
          character_.materials[part.material].surface.normal_texture.uv_set != 0) {
        part.tangents.clear();
      }
      character_.meshes.push_back(std::move(part));
    }
  }

  const ModelFile& file_;
  const Hierarchy& hierarchy_;
  RawCharacter& character_;
  MeshBudget budget_;
  MaterialReader materials_;
  BlendShapeReader blend_shapes_;
  std::set<const Object*> skinned_;
};

}  // namespace

std::vector<ChannelDriver> read_meshes(const ModelFile& file, const ObjectGraph& graph,
                                       const Hierarchy& hierarchy, RawCharacter& character) {
  return MeshReader(file, graph, hierarchy, character).read();
}

}  // namespace osteon::fbx
