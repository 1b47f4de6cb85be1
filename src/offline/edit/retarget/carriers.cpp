#include "offline/edit/retarget/carriers.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "offline/rig/bind_pose.hpp"
#include "offline/rig/joint_name.hpp"

namespace osteon {
namespace {

/// For each body part, the part that it grows from, whatever the hierarchy says.
std::vector<JointIndex> body_parents(const Humanoid& body, JointIndex joint_count) {
  std::vector<JointIndex> parents(joint_count, kNoJoint);
  const auto link = [&](JointIndex above, const std::vector<JointIndex>& chain) {
    for (const JointIndex joint : chain) {
      if (joint != kNoJoint) {
        parents[joint] = above;
        above = joint;
      }
    }
    return above;
  };
  const JointIndex chest = link(body.hips, body.spine);
  link(link(chest, body.neck), {body.head});
  for (const HumanoidSide* side : {&body.left, &body.right}) {
    link(body.hips, {side->thigh, side->shin, side->foot, side->toes});
    link(chest, {side->shoulder, side->upper_arm, side->forearm, side->hand});
    for (const std::vector<JointIndex>& finger : side->fingers) {
      link(side->hand, finger);
    }
  }
  return parents;
}

/// The joints that move a skin, or a prop that hangs in a skin's skeleton.
std::vector<bool> deforming_joints(const PosableRig& rig) {
  std::vector<bool> deforms(rig.size());
  std::vector<bool> in_skeleton(rig.size());
  for (const RawMesh& mesh : rig.character.meshes) {
    for (const Influence& influence : mesh.influences) {
      if (influence.weight > 0 && mesh.bones.size() > 1) {
        deforms[mesh.bones[influence.bone].joint] = true;
      }
    }
    for (const RawBone& bone : mesh.bones) {
      in_skeleton[bone.joint] = in_skeleton[bone.joint] || mesh.bones.size() > 1;
    }
  }
  for (const RawMesh& mesh : rig.character.meshes) {
    const JointIndex holder = rig.parent(mesh.bones[0].joint);
    if (mesh.bones.size() == 1 && holder != kNoJoint && in_skeleton[holder]) {
      deforms[holder] = true;
    }
  }
  return deforms;
}

/// The joints that deform or are named so, and all above them or above a prop.
std::vector<bool> mesh_movers(const PosableRig& rig, std::vector<bool> moves) {
  for (const RawMesh& mesh : rig.character.meshes) {
    const JointIndex holder = rig.parent(mesh.bones[0].joint);
    if (mesh.bones.size() == 1 && holder != kNoJoint) {
      moves[holder] = true;
    }
  }
  for (JointIndex joint = rig.size(); joint-- > 0;) {
    moves[joint] = moves[joint] || meaning_of(rig.character.joints[joint].name).is_deformer;
    if (moves[joint] && rig.parent(joint) != kNoJoint) {
      moves[rig.parent(joint)] = true;
    }
  }
  return moves;
}

double distance_to_segment(const glm::dvec3& point, const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dvec3 along = direction_of(to - from);
  const double reach = std::clamp(glm::dot(point - from, along), 0.0, glm::distance(from, to));
  return glm::distance(point, from + along * reach);
}

class CarrierPlanner {
 public:
  CarrierPlanner(const PosableRig& rig, const Humanoid& body, RetargetPlan& plan)
      : rig_(rig),
        body_(body),
        plan_(plan),
        body_parents_(body_parents(body, rig.size())),
        deforms_(deforming_joints(rig)),
        moves_mesh_(mesh_movers(rig, deforms_)) {}

  void run() {
    for (JointIndex joint = 0; joint < rig_.size(); ++joint) {
      carrier(joint) = joint == plan_.hips.target ? kNoJoint : rig_.parent(joint);
    }
    for (JointIndex joint = 0; joint < rig_.size(); ++joint) {
      if (body_parents_[joint] != kNoJoint) {
        attach_part(joint);
      }
    }
    for (JointIndex joint = 0; joint < rig_.size(); ++joint) {
      if (is_driven(joint) && joint != plan_.hips.target && leader(carrier(joint)) == kNoJoint) {
        attach(joint, plan_.hips.target);
      } else if (body_.hips != kNoJoint && moves_mesh_[joint] && !is_driven(joint)) {
        attach_side_joint(joint);
      }
    }
    finish(strays());
  }

 private:
  JointIndex& carrier(JointIndex joint) { return plan_.joints[joint].carrier; }
  [[nodiscard]] double body_size() const {
    return distance(rig_.rest, body_.left.foot, body_.head);
  }
  [[nodiscard]] bool is_part(JointIndex joint) const {
    return joint == body_.hips || body_parents_[joint] != kNoJoint;
  }
  [[nodiscard]] bool is_driven(JointIndex joint) const {
    return plan_.joints[joint].first.source != kNoJoint || is_part(joint);
  }

  /// The nearest driven joint that carries `joint`, which may be itself.
  JointIndex leader(JointIndex joint) {
    while (joint != kNoJoint && !is_driven(joint)) {
      joint = carrier(joint);
    }
    return joint;
  }

  bool carries(JointIndex above, JointIndex joint) {
    while (joint != kNoJoint && joint != above) {
      joint = carrier(joint);
    }
    return joint != kNoJoint;
  }

  void attach(JointIndex joint, JointIndex to) {
    if (!carries(joint, to)) {
      carrier(joint) = to;
    }
  }

  /// Whether the parts that hang directly in `branch` all grow from `base`.
  bool grows_from(JointIndex branch, JointIndex base) {
    for (JointIndex joint = branch; joint < rig_.size(); ++joint) {
      if (is_part(joint) && rig_.is_within(joint, branch) && body_parents_[joint] != base &&
          (body_parents_[joint] == kNoJoint || !rig_.is_within(body_parents_[joint], branch))) {
        return false;
      }
    }
    return true;
  }

  /// Moves a part that hangs outside the body, together with the controls above it.
  void attach_part(JointIndex joint) {
    const JointIndex base = body_parents_[joint];
    const JointIndex present = leader(carrier(joint));
    // Limbs may hang from a joint next to their base: a Biped's do, from its spine and neck.
    const auto in_trunk = [&](JointIndex part) {
      return std::ranges::count(body_.spine, part) + std::ranges::count(body_.neck, part) > 0;
    };
    if (present != kNoJoint && (carries(base, present) || (in_trunk(present) && in_trunk(base)))) {
      return;
    }
    JointIndex top = joint;
    for (JointIndex above = rig_.parent(top);
         above != kNoJoint && !is_driven(above) && !deforms_[above] &&
         !rig_.is_within(base, above) && grows_from(above, base);
         above = rig_.parent(top)) {
      top = above;
    }
    attach(top, base);
  }

  /// Whether both are named as one body part, as the pieces of a split bone are.
  [[nodiscard]] bool share_a_name(JointIndex a, JointIndex b) const {
    const NameMeaning first = meaning_of(rig_.character.joints[a].name);
    const NameMeaning second = meaning_of(rig_.character.joints[b].name);
    return first.part == second.part && first.second_guess == second.second_guess &&
           first.side == second.side &&
           (first.part != BodyPart::kNone || first.second_guess != BodyPart::kNone);
  }

  /// A deforming joint outside the body follows the nearest bone. So does a piece of that bone, and
  /// a joint that doubles a part: one that has no skin of its own, or whose control it is.
  void attach_side_joint(JointIndex joint) {
    const glm::dvec3 position = rig_.rest[joint].translation;
    const double size = body_size();
    JointIndex nearest = kNoJoint;
    double least = std::numeric_limits<double>::max();
    for (JointIndex end = 0; end < rig_.size(); ++end) {
      if (!is_part(end)) {
        continue;
      }
      const JointIndex start = body_parents_[end] == kNoJoint ? end : body_parents_[end];
      const double to_joint = distance(rig_.rest, joint, end);
      // At a joint, the bone that starts there wins over the one that ends there.
      const double to_bone =
          size / 100 +
          distance_to_segment(position, rig_.rest[start].translation, rig_.rest[end].translation);
      if (std::min(to_joint, to_bone) < least) {
        least = std::min(to_joint, to_bone);
        nearest = to_joint < to_bone ? end : start;
      }
    }
    const JointIndex present = leader(joint);
    const bool is_apart = present == kNoJoint || distance(rig_.rest, joint, present) > size / 100;
    const bool is_double =
        least < size / 100 && is_apart &&
        (deforms_[joint] ? !deforms_[nearest] : present != body_parents_[nearest]);
    const bool is_piece = least < size / 50 && present != nearest && share_a_name(joint, nearest);
    // A prop that waits at the origin is no more a part of the body than the root is.
    const bool is_stage = least > size / 10 &&
                          (rig_.is_within(body_.hips, joint) || glm::length(position) < size / 100);
    if (((is_double || is_piece) && !rig_.is_within(nearest, joint)) ||
        (deforms_[joint] && present == kNoJoint && !is_stage)) {
      attach(joint, nearest);
    }
  }

  /// A rest pose may leave a control, with the skin that hangs from it, away from its limb.
  /// Attaches such joints to the limb itself, and gives their transforms relative to it in the bind
  /// pose.
  std::map<JointIndex, RigidTransform> strays() {
    std::vector<JointIndex> loose;
    std::vector<JointIndex> limbs;
    for (JointIndex joint = 0; joint < rig_.size(); ++joint) {
      JointIndex top = joint;
      while (carrier(top) != kNoJoint && carrier(top) == rig_.parent(top) &&
             !deforms_[carrier(top)] && !is_driven(carrier(top))) {
        top = carrier(top);
      }
      const JointIndex limb = carrier(top);
      if (deforms_[joint] && limb != kNoJoint && limb != rig_.parent(top) && deforms_[limb]) {
        loose.push_back(joint);
        limbs.push_back(limb);
      }
    }
    std::vector<JointIndex> needed = limbs;
    needed.insert(needed.end(), loose.begin(), loose.end());
    const std::optional<BindPose> bound =
        needed.empty() || body_.hips == kNoJoint ? std::nullopt : find_bind_pose(rig_, needed);
    std::map<JointIndex, RigidTransform> result;
    for (std::size_t at = 0; bound && at < loose.size(); ++at) {
      const auto relative = [&](const ModelPose& pose) {
        return pose[limbs[at]].inverse() * pose[loose[at]];
      };
      if (glm::distance(relative(rig_.rest).translation, relative(bound->joints).translation) >
          body_size() / 20) {
        carrier(loose[at]) = limbs[at];
        result[loose[at]] = relative(bound->joints);
      }
    }
    return result;
  }

  void finish(const std::map<JointIndex, RigidTransform>& rebound) {
    const std::vector<glm::dmat4> model = model_matrices(rig_.character.joints, rig_.rest_locals);
    std::vector<bool> is_ordered(rig_.size());
    for (JointIndex joint = 0; joint < rig_.size(); ++joint) {
      const auto start = std::ssize(plan_.order);
      for (JointIndex next = joint; next != kNoJoint && !is_ordered[next]; next = carrier(next)) {
        is_ordered[next] = true;
        plan_.order.insert(plan_.order.begin() + start, next);
      }
      JointPlan& own = plan_.joints[joint];
      const RigidTransform base =
          own.carrier == kNoJoint ? RigidTransform{} : rig_.rest[own.carrier];
      const RigidTransform relative =
          rebound.contains(joint) ? rebound.at(joint) : base.inverse() * rig_.rest[joint];
      own.offset = relative.translation;
      own.rest_turn = relative.rotation;
      const JointIndex parent = rig_.parent(joint);
      if (parent != kNoJoint && glm::determinant(glm::dmat3(model[parent])) != 0) {
        own.to_local =
            glm::inverse(glm::dmat3(model[parent])) * glm::mat3_cast(rig_.rest[parent].rotation);
      }
    }
  }

  const PosableRig& rig_;
  const Humanoid& body_;
  RetargetPlan& plan_;
  std::vector<JointIndex> body_parents_;
  std::vector<bool> deforms_;
  std::vector<bool> moves_mesh_;
};

}  // namespace

void plan_carriers(const PosableRig& rig, const Humanoid& body, RetargetPlan& plan) {
  CarrierPlanner(rig, body, plan).run();
}

}  // namespace osteon
