#include "offline/import/fbx/hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "offline/import/fbx/animation/tracks.hpp"
#include "offline/import/fbx/transform.hpp"
#include "offline/raw/limits.hpp"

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

/// The terms of a joint's model matrix, as docs/internals/architecture.md names them.
struct Placement {
  glm::dmat4 frame{1};
  glm::dvec3 inherited{1};
  glm::dvec3 scale{1};  ///< `inherited` times the joint's own.

  [[nodiscard]] glm::dmat4 matrix() const {
    return {frame[0] * scale.x, frame[1] * scale.y, frame[2] * scale.z, frame[3]};
  }
};

Placement place(const Placement& parent, const TransformChain& chain, Inherit mode) {
  const bool is_normal = mode == Inherit::kNormal;
  glm::dmat4 local = glm::mat4_cast(chain.rotation());
  local[3] = glm::dvec4(chain.translation() * (is_normal ? glm::dvec3(1) : parent.scale), 1);
  Placement result{.frame = (is_normal ? parent.matrix() : parent.frame) * local};
  if (!is_normal) {
    result.inherited = mode == Inherit::kPerAxis ? parent.scale : parent.inherited;
  }
  result.scale = result.inherited * chain.get(TransformChain::kScale);
  return result;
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
  std::vector<Placement> placements;
  while (!pending.empty()) {
    const Object& model = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), children[model.index].begin(), children[model.index].end());
    const Object* parent = parent_of(model);
    const TransformChain chain(model);
    const RawJoint& joint = character.joints.emplace_back(
        RawJoint{.name = model.name,
                 .parent = parent ? hierarchy.joints[parent->index] : kNoJoint,
                 .rest = {narrow<Vec3>(to_sample(chain.translation())),
                          narrow<Quat>(to_sample(chain.rotation())),
                          narrow<Vec3>(to_sample(chain.get(TransformChain::kScale)))},
                 .inherit = inherit_mode(model)});
    placements.push_back(
        place(parent ? placements[joint.parent] : Placement(), chain, joint.inherit));
    hierarchy.joints[model.index] = static_cast<JointIndex>(hierarchy.models.size());
    hierarchy.models.push_back(&model);
    hierarchy.rest_world.push_back(placements.back().matrix());
  }
  if (hierarchy.models.size() < count) {
    throw Error("its hierarchy has a cycle: a node is its own ancestor");
  }
  return hierarchy;
}

}  // namespace osteon::fbx
