#include "import/fbx/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "bake/limits.hpp"
#include "import/fbx/tracks.hpp"
#include "import/fbx/transform.hpp"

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

/// The terms of a joint's model matrix, as docs/architecture.md names them.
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

/// What holds for every scale that a joint takes, up to exporters' rounding.
struct ScaleTraits {
  static constexpr float kRounding = 1e-5F;
  bool is_uniform = true;
  bool is_one = true;

  /// `neutral` is 1 for a scale and 0 for its tangent.
  void include(const Vec3& v, float neutral) {
    const auto [low, high] = std::minmax({v.x, v.y, v.z});
    is_uniform = is_uniform && high - low <= kRounding * std::max(std::abs(high), 1 - neutral);
    is_one = is_one && high - neutral <= kRounding && neutral - low <= kRounding;
  }

  void include(const RawTrack<Vec3>& track) {
    for (std::size_t key = 0; key < track.values.size(); ++key) {
      include(track.values[key], 1);
      if (track.interpolation == Interpolation::kCubic && key > 0) {
        const float reach = (track.times[key] - track.times[key - 1]) / 3;
        for (const Vec3& slope : {track.out_tangents[key - 1], track.in_tangents[key]}) {
          include({slope.x * reach, slope.y * reach, slope.z * reach}, 0);
        }
      }
    }
  }
};

}  // namespace

Hierarchy read_hierarchy(const Graph& graph, RawCharacter& character) {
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

void simplify_inheritance(RawCharacter& character) {
  std::vector<ScaleTraits> scales(character.joints.size());
  for (const RawClip& clip : character.clips) {
    for (const RawJointTracks& tracks : clip.joints) {
      scales[tracks.joint].include(tracks.scale);
    }
  }
  // A uniform scale commutes with rotations, so it may as well be part of the frame.
  std::vector<bool> inherits_uniformly(character.joints.size(), true);
  for (std::size_t i = 0; i < character.joints.size(); ++i) {
    RawJoint& joint = character.joints[i];
    scales[i].include(joint.rest.scale, 1);
    if (joint.parent == kNoJoint || joint.inherit == Inherit::kNormal) {
      joint.inherit = Inherit::kNormal;
      continue;
    }
    const bool is_per_axis = joint.inherit == Inherit::kPerAxis;
    const ScaleTraits& parent = scales[joint.parent];
    if (inherits_uniformly[joint.parent] && (is_per_axis ? parent.is_uniform : parent.is_one)) {
      joint.inherit = Inherit::kNormal;
    } else {
      inherits_uniformly[i] = !is_per_axis && inherits_uniformly[joint.parent];
    }
  }
}

}  // namespace osteon::fbx
