// VRM's spring bones and colliders: `secondaryAnimation` in version 0, VRMC_springBone in 1.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "offline/import/gltf/parts.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/format/spring_format.hpp"

namespace osteon::gltf {
namespace {

/// Version 0 gives a joint with no child a bone of this length.
constexpr float kLeafBoneMetres = 0.07F;
constexpr float kLargestSpringNumber = 1e6F;

/// A bone's settings as VRM has them.
struct VrmSway {
  float stiffness, drag, radius;
  Vec3 gravity;
};

/// VRM defines a step: a bone's end keeps 1 - drag of its last move, and gains stiffness and
/// gravity as speeds. This is the spring that moves as 60 such steps a second do, to second order.
RawSpringBone to_spring_bone(const VrmSway& sway, JointIndex joint, const Vec3& tip, float metres) {
  constexpr float kRate = 60;
  constexpr float kMostHertz = 1000;
  const float pull = sway.stiffness / (kRate * metres);
  const float mass = 1 - sway.drag / 2 + pull / 2;
  const float radians_a_step = std::sqrt(pull / mass);
  return {.joint = joint,
          .tip = tip,
          .gravity = sway.gravity * (kRate / mass),
          .frequency_hz =
              std::min(kRate * radians_a_step / (2 * std::numbers::pi_v<float>), kMostHertz),
          .damping = radians_a_step / 2,
          .drag = kRate * sway.drag / mass,
          .radius = sway.radius};
}

class SpringReader {
 public:
  SpringReader(const std::vector<Node>& nodes, Document& document, RawCharacter& character)
      : nodes_(nodes),
        document_(document),
        character_(character),
        children_(character.joints.size()),
        swings_(character.joints.size()) {
    for (const RawJoint& joint : character.joints) {
      const Mat3x4 local = to_matrix(joint.rest);
      if (joint.parent != kNoJoint) {
        children_[joint.parent].push_back(static_cast<JointIndex>(rest_.size()));
      }
      rest_.push_back(joint.parent != kNoJoint ? rest_[joint.parent] * local : local);
    }
  }

  void read_version_0(Json all) {
    for (const Json group : all["colliderGroups"].elements()) {
      std::vector<std::uint32_t>& members = groups_.emplace_back();
      for (const Json sphere : group["colliders"].elements()) {
        add_collider({.joint = joint_of(group["node"]),
                      .radius = amount(sphere["radius"], 0),
                      .offset = left_handed(sphere["offset"], {})},
                     members);
      }
    }
    for (const Json group : all["boneGroups"].elements()) {
      const VrmSway sway =
          read_sway(group, "stiffiness", left_handed(group["gravityDir"], {0, -1, 0}));
      RawSpring spring = start_spring(group);
      for (const Json root : group["bones"].elements()) {
        add_tree(joint_of(root), sway, spring);
      }
      finish_spring(std::move(spring));
    }
  }

  void read_version_1(Json all) {
    std::vector<std::vector<std::uint32_t>> colliders;  // Each is one, or none if it is left out.
    for (const Json collider : all["colliders"].elements()) {
      add_collider(read_collider(collider), colliders.emplace_back());
    }
    for (const Json group : all["colliderGroups"].elements()) {
      groups_.push_back(gather(group["colliders"], colliders));
    }
    for (const Json chain : all["springs"].elements()) {
      RawSpring spring = start_spring(chain);
      const std::vector<Json> joints = chain["joints"].elements();
      for (std::size_t index = 0; index + 1 < joints.size(); ++index) {
        const Json own = joints[index];
        const JointIndex head = joint_of(own.required("node"));
        const JointIndex tail = joint_of(joints[index + 1].required("node"));
        if (head == kNoJoint || tail == kNoJoint) {
          continue;
        }
        if (!is_below(tail, head)) {
          document_.warn("a spring bone whose end is not below its joint is left out");
          continue;
        }
        add_bone(head, rest_[tail].translation(),
                 read_sway(own, "stiffness", vector(own["gravityDir"], {0, -1, 0})), spring);
      }
      finish_spring(std::move(spring));
    }
  }

 private:
  /// Exporters write -1 for a node that is gone, or for none.
  [[nodiscard]] JointIndex joint_of(Json node) const {
    return node.number(-1) == -1 ? kNoJoint : nodes_[node.index(nodes_.size())].joint;
  }

  [[nodiscard]] bool is_below(JointIndex joint, JointIndex top) const {
    JointIndex above = character_.joints[joint].parent;
    for (; above != kNoJoint && above > top; above = character_.joints[above].parent) {
      document_.spend(1);
    }
    return above == top;
  }

  [[nodiscard]] float clamped(float value, float least, float most) const {
    if (value < least || value > most) {
      document_.warn("a setting of its spring bones is out of range, and is clamped");
    }
    return std::clamp(value, least, most);
  }
  [[nodiscard]] float amount(Json json, float fallback, float most = kLargestSpringNumber) const {
    return clamped(json.number(fallback), 0, most);
  }
  [[nodiscard]] float signed_amount(float value) const {
    return clamped(value, -kLargestSpringNumber, kLargestSpringNumber);
  }
  [[nodiscard]] Vec3 clamped(const Vec3& v) const {
    return {signed_amount(v.x), signed_amount(v.y), signed_amount(v.z)};
  }
  [[nodiscard]] Vec3 vector(Json json, const Vec3& fallback) const {
    return clamped(json.numbers(fallback));
  }
  /// Version 0 keeps its vectors in Unity's axes, though its nodes are in glTF's.
  [[nodiscard]] Vec3 left_handed(Json json, const Vec3& fallback) const {
    return json ? clamped({json["x"].number(), json["y"].number(), -json["z"].number()}) : fallback;
  }

  [[nodiscard]] VrmSway read_sway(Json json, std::string_view stiffness_key,
                                  const Vec3& down) const {
    return {amount(json[stiffness_key], 1), amount(json["dragForce"], 0.5F, 1),
            amount(json["hitRadius"], 0),
            clamped(down * signed_amount(json["gravityPower"].number()))};
  }

  /// An extended shape replaces the plain one, which is there for readers that lack it.
  [[nodiscard]] Collider read_collider(Json json) const {
    using enum ColliderShape;
    const Json extended = json.extension("VRMC_springBone_extended_collider")["shape"];
    const Json shapes = extended ? extended : json.required("shape");
    Collider collider{.joint = joint_of(json.required("node"))};
    Json shape = shapes["sphere"];
    if (shape) {
      collider.shape = shape["inside"].flag() ? kInsideSphere : kSphere;
    } else if (shapes["capsule"]) {
      shape = shapes["capsule"];
      collider.shape = shape["inside"].flag() ? kInsideCapsule : kCapsule;
      collider.tail = vector(shape["tail"], {});
    } else if (shapes["plane"]) {
      shape = shapes["plane"];
      collider.shape = kPlane;
      collider.normal = vector(shape["normal"], {0, 0, 1});
      if (collider.normal == Vec3{}) {
        shape["normal"].fail("has no direction");
      }
    } else {
      shapes.fail("is no sphere, capsule or plane");
    }
    collider.offset = vector(shape["offset"], {});
    collider.radius = amount(shape["radius"], 0);
    return collider;
  }

  void add_collider(const Collider& collider, std::vector<std::uint32_t>& list) {
    if (collider.joint != kNoJoint) {
      list.push_back(static_cast<std::uint32_t>(character_.colliders.size()));
      character_.colliders.push_back(collider);
    }
  }

  /// The colliders of the `lists` that `indices` names, each once.
  std::vector<std::uint32_t> gather(Json indices,
                                    const std::vector<std::vector<std::uint32_t>>& lists) {
    std::vector<std::uint32_t> all;
    for (const Json index : indices.elements()) {
      if (index.number() < 0 || index.integer() >= lists.size()) {
        document_.warn("its spring bones refer to colliders that it lacks");
        continue;
      }
      const std::vector<std::uint32_t>& list = lists[index.integer()];
      document_.spend(list.size(), kMaxSpringColliders);
      for (const std::uint32_t collider : list) {
        if (std::ranges::count(all, collider) > 0) {
          continue;
        }
        if (all.size() == kMaxSpringColliders) {
          document_.warn(fmt::format("a spring's colliders after the first {} are left out",
                                     kMaxSpringColliders));
          return all;
        }
        all.push_back(collider);
      }
    }
    return all;
  }

  RawSpring start_spring(Json json) {
    return {.colliders = gather(json["colliderGroups"], groups_),
            .center = joint_of(json["center"])};
  }

  /// Keeps them in the order of their joints, so that a spring swings after those that carry it.
  void finish_spring(RawSpring spring) {
    if (!spring.bones.empty()) {
      std::ranges::sort(spring.bones, {}, &RawSpringBone::joint);
      const auto top = [](const RawSpring& own) { return own.bones[0].joint; };
      const auto place = std::ranges::upper_bound(character_.springs, top(spring), {}, top);
      character_.springs.insert(place, std::move(spring));
    }
  }

  /// All below a root swing, each towards its first child.
  void add_tree(JointIndex root, const VrmSway& sway, RawSpring& spring) {
    std::vector<JointIndex> pending(root != kNoJoint ? 1 : 0, root);
    while (!pending.empty()) {
      const JointIndex joint = pending.back();
      pending.pop_back();
      const std::vector<JointIndex>& children = children_[joint];
      const JointIndex parent = character_.joints[joint].parent;
      const Vec3 here = rest_[joint].translation();
      const Vec3 onward = normalize(parent != kNoJoint ? here - rest_[parent].translation() : here);
      document_.spend(sizeof(RawSpringBone));
      add_bone(
          joint,
          children.empty() ? here + onward * kLeafBoneMetres : rest_[children[0]].translation(),
          sway, spring);
      pending.insert(pending.end(), children.begin(), children.end());
    }
  }

  /// `end` is in model space. A bone with no length has no direction to swing.
  void add_bone(JointIndex joint, const Vec3& end, const VrmSway& sway, RawSpring& spring) {
    const Vec3 bone = end - rest_[joint].translation();
    const Vec3 tip = transform_vector(inverse(rest_[joint]), bone);
    if (length(bone) < 1e-5F || tip == Vec3{} || !(length(tip) < kLargestSpringNumber)) {
      return;
    }
    if (swings_[joint]) {
      document_.warn("a joint that is in several springs swings only with the first");
    } else if (bone_count_ == format::kMaxSpringBones) {
      document_.warn(
          fmt::format("its spring bones after the first {} are left out", format::kMaxSpringBones));
    } else {
      swings_[joint] = true;
      ++bone_count_;
      spring.bones.push_back(to_spring_bone(sway, joint, tip, length(bone)));
    }
  }

  const std::vector<Node>& nodes_;
  Document& document_;
  RawCharacter& character_;
  std::vector<Mat3x4> rest_;
  std::vector<std::vector<JointIndex>> children_;
  std::vector<bool> swings_;
  std::size_t bone_count_ = 0;
  std::vector<std::vector<std::uint32_t>> groups_;  ///< Of the character's colliders.
};

}  // namespace

void read_vrm_springs(const std::vector<Node>& nodes, Document& document, RawCharacter& character) {
  const Json extensions = document["extensions"];
  if (const Json version_1 = extensions["VRMC_springBone"]) {
    SpringReader(nodes, document, character).read_version_1(version_1);
  } else if (const Json version_0 = extensions["VRM"]["secondaryAnimation"]) {
    SpringReader(nodes, document, character).read_version_0(version_0);
  }
  if (character.springs.empty()) {
    character.colliders.clear();
  }
}

}  // namespace osteon::gltf
