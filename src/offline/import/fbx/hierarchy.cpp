#include "offline/import/fbx/hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "offline/import/fbx/animation/tracks.hpp"
#include "offline/import/fbx/exporter.hpp"
#include "offline/import/fbx/transform.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon::fbx {
namespace {

const Object* parent_of(const Object& model) {
  for (const Link& link : model.parents) {
    if (link.object->type == "Model" && link.property.empty()) {
      return link.object;
    }
  }
  return nullptr;
}

/// FBX 6 lists the editor's own viewpoints among the models.
bool is_viewpoint(const Object& model) {
  return model.children.empty() &&
         (model.subtype == "CameraSwitcher" ||
          (model.subtype == "Camera" && model.name.starts_with("Producer ")));
}

Inherit inherit_mode(const Object& model) {
  const double type = model.number("InheritType", 1);
  if (type == 0) {
    return Inherit::kPerAxis;
  }
  return type == 2 ? Inherit::kIgnoreParentScale : Inherit::kNormal;
}

}  // namespace

Hierarchy read_hierarchy(const ObjectGraph& graph, RawCharacter& character) {
  std::vector<const Object*> pending;
  std::vector<std::vector<const Object*>> children(graph.objects.size());
  std::size_t count = 0;
  for (const Object& model : std::views::reverse(graph.objects)) {
    if (model.type == "Model" && !is_viewpoint(model)) {
      const Object* parent = parent_of(model);
      (parent ? children[parent->index] : pending).push_back(&model);
      ++count;
    }
  }
  if (count == 0) {
    throw Error("it holds no mesh and no joint");
  }
  if (count > kMaxJoints) {
    throw Error(fmt::format("it has more than the limit of {} nodes", kMaxJoints));
  }
  Hierarchy hierarchy{.joints = std::vector<JointIndex>(graph.objects.size(), kNoJoint)};
  // Blender writes that visibility is inherited, but does not hide the children of an object.
  const bool is_blender = is_from_blender(graph.document);
  SourcePose rest;
  while (!pending.empty()) {
    const Object& model = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), children[model.index].begin(), children[model.index].end());
    const Object* parent = parent_of(model);
    const TransformChain chain(model);
    const SourceTransform& local = rest.joints.emplace_back(
        SourceTransform{chain.translation(), chain.rotation(), chain.get(TransformChain::kScale)});
    character.joints.push_back(
        {.name = model.name,
         .parent = parent ? hierarchy.joints[parent->index] : kNoJoint,
         .rest = {narrow<Vec3>(to_sample(local.translation)),
                  narrow<Quat>(to_sample(local.rotation)), narrow<Vec3>(to_sample(local.scale))},
         .inherit = inherit_mode(model),
         .hidden = model.number("Visibility", 1) < kVisibleFrom || model.number("Show", 1) == 0,
         .ignores_hidden_parent = is_blender || model.number("Visibility Inheritance", 1) == 0});
    hierarchy.joints[model.index] = static_cast<JointIndex>(hierarchy.models.size());
    hierarchy.models.push_back(&model);
  }
  if (hierarchy.models.size() < count) {
    throw Error("its hierarchy has a cycle: a node is its own ancestor");
  }
  hierarchy.rest_world = model_matrices(character.joints, rest);
  return hierarchy;
}

}  // namespace osteon::fbx
