#include <fmt/format.h>

#include "offline/import/fbx/animation/clips.hpp"
#include "offline/import/fbx/hierarchy.hpp"
#include "offline/import/nodes.hpp"
#include "offline/raw/inheritance.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace {

Basis declared_basis(const fbx::Object& settings) {
  const auto axis = [&](const std::string& name, double fallback) {
    const double index = settings.number(name, fallback);
    if (index != 0 && index != 1 && index != 2) {
      throw Error(fmt::format("its {} is {}, not 0, 1 or 2", name, index));
    }
    return static_cast<Axis>(static_cast<int>(index) +
                             (settings.number(name + "Sign", 1) < 0 ? 3 : 0));
  };
  const double centimetres = settings.number("UnitScaleFactor", 1);
  if (centimetres <= 0) {
    throw Error(fmt::format("its unit is {} cm, which is no length", centimetres));
  }
  return {axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2), centimetres / 100};
}

/// The children of a LodGroup are its levels, in the order of their connections.
std::vector<MeshDetail> detail_levels(const fbx::Hierarchy& hierarchy) {
  std::vector<MeshDetail> levels(hierarchy.models.size());
  std::uint16_t group = 0;
  for (const fbx::Object* model : hierarchy.models) {
    if (model->subtype != "LodGroup" && !model->child_of("NodeAttribute", "LodGroup")) {
      continue;
    }
    for (std::uint16_t level = 0; const fbx::Object* child : model->children_of("Model")) {
      if (const JointIndex joint = hierarchy.joints[child->index]; joint != kNoJoint) {
        levels[joint] = {group, level++};
      }
    }
    ++group;
  }
  return levels;
}

/// Editors choose a level by hiding the others, which says nothing of the level that a game shows.
void show_every_level(std::span<const MeshDetail> levels, RawCharacter& character) {
  const auto is_level = [&](std::size_t joint) { return levels[joint].group != kNoDetailGroup; };
  for (std::size_t joint = 0; joint < levels.size(); ++joint) {
    character.joints[joint].hidden = character.joints[joint].hidden && !is_level(joint);
  }
  for (RawClip& clip : character.clips) {
    std::erase_if(clip.visibility, [&](const auto& track) { return is_level(track.joint); });
  }
}

}  // namespace

RawCharacter read_fbx(const ModelFile& file) {
  const fbx::Document document = fbx::parse_document(file.bytes);
  const fbx::ObjectGraph graph(document);
  RawCharacter character;
  const fbx::Hierarchy hierarchy = fbx::read_hierarchy(graph, character);
  const std::vector<fbx::ChannelDriver> drivers =
      fbx::read_meshes(file, graph, hierarchy, character);
  fbx::KeyBudget budget(file.bytes.size());
  fbx::for_each_take(graph, file.exact_curves, budget, [&](const fbx::Take& take) {
    character.clips.push_back(fbx::make_clip(take, hierarchy, drivers, budget));
  });
  const std::vector<MeshDetail> levels = detail_levels(hierarchy);
  inherit_detail(levels, character);
  show_every_level(levels, character);
  simplify_inheritance(character.clips, character.joints);
  change_basis(declared_basis(graph.settings), character);
  return character;
}

}  // namespace osteon
