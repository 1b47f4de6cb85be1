// Assimp 5 refuses every <morph> controller. It is given the targets as hidden meshes instead.
#include <fmt/format.h>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/collada/collada.hpp"

namespace osteon::assimp {
namespace {

std::string holder_name(std::string_view target_id) {
  return fmt::format("{}{}", kHiddenNodePrefix, target_id);
}

/// The shapes for the `part`th of the meshes that Assimp splits a geometry into, by material.
std::vector<Shape> read_shapes(const ColladaDocument& document, pugi::xml_node morph,
                               std::size_t part, const aiScene& scene) {
  const pugi::xml_node targets = morph.child("targets");
  const std::vector<double> weights = collada_numbers(document.input(targets, "MORPH_WEIGHT"));
  std::vector<Shape> shapes;
  for (const std::string_view id : collada_words(document.input(targets, "MORPH_TARGET"))) {
    const aiNode* holder = scene.mRootNode->FindNode(holder_name(id).c_str());
    if (!holder || part >= holder->mNumMeshes) {
      throw Error(fmt::format("morph target '{}' is missing or lacks faces of its base mesh", id));
    }
    const aiMesh& mesh = *scene.mMeshes[holder->mMeshes[part]];
    shapes.push_back(
        {.name = std::string(id),
         .positions = items(mesh.mVertices, mesh.mNumVertices),
         .normals = items(mesh.mNormals, mesh.mNumVertices),
         .rest_weight = shapes.size() < weights.size() ? from_glm(weights[shapes.size()]) : 0,
         .relative = std::string_view(morph.attribute("method").value()) == "RELATIVE"});
  }
  return shapes;
}

}  // namespace

void add_morph_target_nodes(const ColladaDocument& document) {
  pugi::xml_node scene = document.scene();
  for (const pugi::xml_node morph : document.morphs()) {
    for (const std::string_view id :
         collada_words(document.input(morph.child("targets"), "MORPH_TARGET"))) {
      pugi::xml_node holder = scene.append_child("node");
      holder.append_attribute("id") = holder_name(id).c_str();
      holder.append_child("instance_geometry").append_attribute("url") =
          fmt::format("#{}", id).c_str();
    }
  }
}

void find_collada_shapes(const ColladaDocument& document, Job& job) {
  // A morph counts wherever its base is used, since Blender never instances the controller.
  for (const pugi::xml_node morph : document.morphs()) {
    const std::string_view base = morph.attribute("source").value();
    for (const Node& node : job.nodes) {
      std::size_t part = 0;
      for (const unsigned int index : items(node.source->mMeshes, node.source->mNumMeshes)) {
        const aiMesh* mesh = job.scene.mMeshes[index];
        if (base == fmt::format("#{}", mesh->mName.C_Str())) {
          job.shapes[mesh] = read_shapes(document, morph, part++, job.scene);
        }
      }
    }
  }
}

}  // namespace osteon::assimp
