// Turns a RetargetPlan into formulas of the source's local transforms. Whatever a joint's turn
// shares with its parent's cancels, so most joints need one source rotation and no hierarchy.
#include "offline/bake/retarget/program.hpp"
#include "offline/bake/sections.hpp"
#include "offline/edit/retarget/poser.hpp"
#include "offline/rig/names.hpp"
#include "osteon/bake.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {
namespace {

/// Stands for `plan.world * the turn of the source's joint base * inner`.
struct Turn {
  JointIndex base = kNoJoint;
  Formula inner{};
};

class PlanFormulas {
 public:
  PlanFormulas(const RetargetRigs& rigs, const RetargetPlan& plan, RetargetProgram& program)
      : source_(rigs.source().joints),
        target_(rigs.target().joints),
        plan_(plan),
        rig_(rigs.target()),
        poser_(plan, rig_, rigs.map()),
        program_(program) {}

  Formula local_rotation(JointIndex joint) {
    return relative_turn(target_[joint].parent, joint).scaled(plan_.target_flips[joint]);
  }

  Formula local_translation(JointIndex joint) {
    const JointIndex parent = target_[joint].parent;
    if (joint != plan_.hips.target && plan_.joints[joint].carrier == parent) {
      return Formula::of(to_glm(target_[joint].rest.translation));
    }
    const JointIndex top = common_carrier(joint, parent);
    const Formula own = position(top, joint);
    const Formula gap = program_.add(own, position(top, parent).opposite());
    return program_.rotate(relative_turn(top, parent).opposite(), gap)
        .mapped(plan_.joints[joint].to_local);
  }

 private:
  [[nodiscard]] bool is_carried(JointIndex joint) const {
    return plan_.joints[joint].first.source == kNoJoint && poser_.twist(joint).share == 0;
  }

  [[nodiscard]] JointIndex common_ancestor(JointIndex a, JointIndex b) const {
    while (a != b && a != kNoJoint && b != kNoJoint) {
      JointIndex& lower = a > b ? a : b;
      lower = source_[lower].parent;
    }
    return a == b ? a : kNoJoint;
  }

  /// The source's local rotations from below `top` down to `joint`, and then `inner`.
  Formula descent(JointIndex top, JointIndex joint, Formula inner) {
    for (; joint != top; joint = source_[joint].parent) {
      const Formula local{Formula::Input::kSourceRotation, joint};
      inner = program_.multiply(local.scaled(plan_.source_flips[joint]), inner);
    }
    return inner;
  }

  /// The same turn, as the inner part for another base.
  Formula seen_from(JointIndex base, const Turn& turn) {
    const JointIndex top = common_ancestor(base, turn.base);
    const Formula up = descent(top, base, Formula::of(glm::dquat(1, 0, 0, 0))).opposite();
    return program_.multiply(up, descent(top, turn.base, turn.inner));
  }

  Turn twisted(JointIndex joint) {
    const Poser::Twist& twist = poser_.twist(joint);
    const auto at_rest = [&](JointIndex other) {
      return Formula::of(glm::conjugate(rig_.rest[twist.forearm].rotation) *
                         rig_.rest[other].rotation);
    };
    const Turn forearm = turn(twist.forearm);
    const Formula hand = relative_turn(twist.forearm, twist.hand);
    const Formula share = program_.twist(program_.multiply(hand, at_rest(twist.hand).opposite()),
                                         twist.axis, twist.share);
    return {forearm.base,
            program_.multiply(forearm.inner, program_.multiply(share, at_rest(joint)))};
  }

  Turn turn(JointIndex joint) {
    Formula below = Formula::of(glm::dquat(1, 0, 0, 0));
    for (; joint != kNoJoint && is_carried(joint); joint = plan_.joints[joint].carrier) {
      below = program_.multiply(Formula::of(plan_.joints[joint].rest_turn), below);
    }
    if (joint == kNoJoint) {
      return {kNoJoint, program_.multiply(Formula::of(glm::conjugate(plan_.world)), below)};
    }
    const JointPlan& own = plan_.joints[joint];
    Turn driven = own.first.source == kNoJoint
                      ? twisted(joint)
                      : Turn{own.first.source, Formula::of(own.first.after)};
    if (own.second.source != kNoJoint && own.share != 0) {
      const JointIndex base = common_ancestor(own.first.source, own.second.source);
      const Formula from = seen_from(base, driven);
      const Formula to = seen_from(base, {own.second.source, Formula::of(own.second.after)});
      driven = {base, program_.slerp(from, to, own.share)};
    }
    return {driven.base, program_.multiply(driven.inner, below)};
  }

  /// Between two joints of the target; kNoJoint is model space.
  Formula relative_turn(JointIndex from, JointIndex to) {
    if (from == to) {
      return Formula::of(glm::dquat(1, 0, 0, 0));
    }
    if (to != kNoJoint && is_carried(to) && plan_.joints[to].carrier == from) {
      return Formula::of(plan_.joints[to].rest_turn);
    }
    const Turn start = turn(from);
    return program_.multiply(start.inner.opposite(), seen_from(start.base, turn(to)));
  }

  Formula source_position(JointIndex joint) {
    const Formula origin = Formula::of(glm::dvec3(0));
    Formula point = origin;
    for (; joint != kNoJoint; joint = source_[joint].parent) {
      point = program_.carry(joint, point);
      const JointIndex parent = source_[joint].parent;
      if (source_[joint].inherit == Inherit::kIgnoreParentScale && parent != kNoJoint &&
          source_[parent].rest.scale != Vec3{1, 1, 1}) {
        // The parent's scale is about to act on the whole point, but only moves the joint.
        const Formula own = program_.carry(joint, origin);
        const glm::dvec3 undo = 1.0 / to_glm(source_[parent].rest.scale);
        point = program_.add(point.scaled(undo), own.scaled(1.0 - undo));
      }
    }
    return point;
  }

  Formula hips_position() {
    const HipsPlan& hips = plan_.hips;
    // Both pivots turn with the source's hips, so one rotation serves.
    const Turn own = turn(hips.target);
    const bool shared = own.base == hips.source && own.inner.is_constant();
    const glm::dvec3 pivot = hips.scale * hips.source_pivot -
                             (shared ? own.inner.rotation() * hips.target_pivot : glm::dvec3(0));
    const Formula arm =
        program_.rotate(seen_from(kNoJoint, {hips.source, Formula::of(glm::dquat(1, 0, 0, 0))}),
                        Formula::of(pivot));
    Formula position =
        program_.add(source_position(hips.source).scaled(glm::dvec3(hips.scale)), arm)
            .mapped(glm::mat4_cast(plan_.world));
    if (!shared) {
      position = program_.add(position, program_.rotate(relative_turn(kNoJoint, hips.target),
                                                        Formula::of(-hips.target_pivot)));
    }
    return program_.add(position, Formula::of(hips.shift));
  }

  [[nodiscard]] JointIndex common_carrier(JointIndex a, JointIndex b) const {
    for (; a != kNoJoint; a = plan_.joints[a].carrier) {
      for (JointIndex other = b; other != kNoJoint; other = plan_.joints[other].carrier) {
        if (other == a) {
          return a;
        }
      }
    }
    return kNoJoint;
  }

  /// Where the target's `joint` is, from `top`, which carries it, and in its turn.
  Formula position(JointIndex top, JointIndex joint) {
    Formula point = Formula::of(glm::dvec3(0));
    for (; joint != top; joint = plan_.joints[joint].carrier) {
      const JointPlan& own = plan_.joints[joint];
      if (!point.is_zero()) {
        point = program_.rotate(relative_turn(own.carrier, joint), point);
      }
      point = program_.add(point,
                           joint == plan_.hips.target ? hips_position() : Formula::of(own.offset));
    }
    return point;
  }

  std::span<const RawJoint> source_;
  std::span<const RawJoint> target_;
  const RetargetPlan& plan_;
  PosableRig rig_;
  Poser poser_;
  RetargetProgram& program_;
};

format::PoseKind pose_kind(const RawCharacter& character) {
  const Bytes section = bake_skeleton(character);
  const auto& skeleton = *reinterpret_cast<const format::Skeleton*>(section.data());
  return {skeleton.id, skeleton.parents.count, skeleton.rest_channels.count};
}

std::uint32_t rotation_float(std::size_t joint) {
  return static_cast<std::uint32_t>(layout::joint_float(joint, layout::kRotation));
}

void put_rows(const glm::dvec4& value, int count, std::size_t first, std::vector<float>& pose) {
  for (int row = 0; row < count; ++row) {
    pose[first + static_cast<std::size_t>(row) * layout::kRowFloats] = from_glm(value[row]);
  }
}

std::vector<float> rest_values(const RawCharacter& rig) {
  std::vector<float> pose(layout::value_count(rig.joints.size(), rig.channels.size()));
  const std::size_t lanes = layout::block_count(rig.joints.size()) * layout::kRowFloats;
  for (std::size_t joint = 0; joint < lanes; ++joint) {
    const auto [t, r, s] = to_glm(joint < rig.joints.size() ? rig.joints[joint].rest : Transform{});
    put_rows(Formula::of(r).shift, 4, rotation_float(joint), pose);
    put_rows({t, 0}, 3, layout::joint_float(joint, layout::kTranslation), pose);
    put_rows({s, 0}, 3, layout::joint_float(joint, layout::kScale), pose);
  }
  for (std::size_t channel = 0; channel < rig.channels.size(); ++channel) {
    pose[layout::first_channel(rig.joints.size()) + channel] = rig.channels[channel].rest;
  }
  return pose;
}

std::vector<format::RetargetCopy> channel_copies(const RawCharacter& source,
                                                 const RawCharacter& target) {
  std::vector<format::RetargetCopy> copies;
  const std::vector<ChannelIndex> namesakes = match_channels(target, source);
  for (std::size_t channel = 0; channel < namesakes.size(); ++channel) {
    if (namesakes[channel] != kNoChannel) {
      copies.push_back({namesakes[channel], static_cast<ChannelIndex>(channel)});
    }
  }
  return copies;
}

/// Joints that the map leaves out, such as a tail's, go by their names.
BakedSection bake_fit(const RawCharacter& source, const RawCharacter& target, const RigMap& map,
                      const RetargetPlan& plan) {
  std::vector<JointIndex> twins = match_joints(source.joints, target.joints);
  for (const JointPair& pair : map.pairs) {
    if (pair.source != kNoJoint) {
      twins[pair.source] = pair.target;
    }
  }
  // A wrist that the target lacks stands for its hand.
  std::vector<int> children(twins.size() + 1);
  for (const RawJoint& joint : source.joints) {
    ++children[std::min<std::size_t>(joint.parent, twins.size())];
  }
  for (std::size_t joint = twins.size(); joint-- > 0;) {
    if (const JointIndex parent = source.joints[joint].parent;
        parent != kNoJoint && twins[parent] == kNoJoint && children[parent] == 1) {
      twins[parent] = twins[joint];
    }
  }
  Blob<format::RetargetFit> blob;
  blob.header.turn = from_glm(plan.world);
  blob.header.scale = from_glm(plan.hips.scale);
  blob.put(blob.header.twins, twins);
  return {format::SectionType::kRetargetFit, std::move(blob).finish(), false};
}

}  // namespace

Buffer bake_retarget_map(const RawCharacter& source, const RawCharacter& target,
                         const RigMap& map) {
  validate(source);
  validate(target);
  const RetargetRigs rigs(source, target, map);
  const RetargetPlan plan = plan_retargeting(rigs);
  RetargetProgram program;
  PlanFormulas formulas(rigs, plan, program);
  std::vector<float> constants = rest_values(target);
  std::vector<format::RetargetLink> links;
  std::vector<format::RetargetCopy> rotations;
  std::vector<format::RetargetCopy> translations;
  for (const JointIndex joint : plan.order) {
    if (joint >= rigs.target_joint_count()) {
      continue;
    }
    if (const Formula q = formulas.local_rotation(joint); q.is_constant()) {
      put_rows(q.shift, 4, rotation_float(joint), constants);
    } else if (q.input == Formula::Input::kSourceRotation) {
      const glm::dmat4& m = q.matrix;
      links.push_back({{to_four(m[0]), to_four(m[1]), to_four(m[2]), to_four(m[3])},
                       rotation_float(q.index),
                       rotation_float(joint),
                       {}});
    } else {
      rotations.push_back({program.step_of(q), joint});
    }
    if (const Formula t = formulas.local_translation(joint); t.is_constant()) {
      put_rows(t.shift, 3, layout::joint_float(joint, layout::kTranslation), constants);
    } else {
      translations.push_back({program.step_of(t), joint});
    }
  }

  Blob<format::RetargetMap> blob;
  format::RetargetMap& header = blob.header;
  header.source = pose_kind(source);
  header.target = pose_kind(target);
  blob.put(header.constants, constants, format::kAlignment);
  blob.put(header.links, links);
  blob.put(header.terms, program.terms());
  blob.put(header.steps, program.steps());
  blob.put(header.rotations, rotations);
  blob.put(header.translations, translations);
  blob.put(header.channels, channel_copies(source, target));
  BakedSection section{format::SectionType::kRetargetMap, std::move(blob).finish(), false};
  const std::uint64_t id = format::hash(section.bytes) | 1U;
  std::memcpy(&section.bytes[offsetof(format::RetargetMap, constants_id)], &id, sizeof(id));
  return write_container(std::array{std::move(section), bake_fit(source, target, map, plan)});
}

}  // namespace osteon
