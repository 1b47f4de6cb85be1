#include <fmt/format.h>

#include "offline/import/fbx/animation/clips.hpp"
#include "offline/import/fbx/hierarchy.hpp"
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
  simplify_inheritance(character.clips, character.joints);
  change_basis(declared_basis(graph.settings), character);
  return character;
}

}  // namespace osteon
