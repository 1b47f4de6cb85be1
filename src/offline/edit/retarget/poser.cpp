#include "offline/edit/retarget/poser.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "runtime/format/retarget_format.hpp"

namespace osteon {

Poser::Poser(const RetargetPlan& plan, const PosableRig& target, const RigMap& map)
    : plan_(plan), target_(target), twists_(target.size()) {
  const Humanoid from = source_humanoid(map);
  const Humanoid to = target_humanoid(map);
  if (to.hips == kNoJoint) {
    return;
  }
  using Part = JointIndex HumanoidSide::*;
  constexpr std::array<std::array<Part, 2>, 4> kBones{
      {{&HumanoidSide::upper_arm, &HumanoidSide::forearm},
       {&HumanoidSide::forearm, &HumanoidSide::hand},
       {&HumanoidSide::thigh, &HumanoidSide::shin},
       {&HumanoidSide::shin, &HumanoidSide::foot}}};
  for (const auto side : {&Humanoid::left, &Humanoid::right}) {
    const HumanoidSide& own = from.*side;
    const HumanoidSide& other = to.*side;
    for (const auto& [start, end] : kBones) {
      aims_.push_back({own.*start, own.*end, other.*start,
                       glm::conjugate(target.rest[other.*start].rotation) *
                           direction(target.rest, other.*start, other.*end)});
    }
    if (plan.joints[other.hand].first.source != kNoJoint) {
      find_twists(other);
    }
  }
}

void Poser::find_twists(const HumanoidSide& side) {
  const ModelPose& rest = target_.rest;
  const glm::dvec3 axis = direction(rest, side.forearm, side.hand);
  const double length = distance(rest, side.forearm, side.hand);
  for (JointIndex joint = 0; joint < target_.size() && length > 0; ++joint) {
    const glm::dvec3 offset = (rest[joint].translation - rest[side.forearm].translation) / length;
    const double share = glm::dot(offset, axis);
    const JointPlan& own = plan_.joints[joint];
    const bool on_forearm =
        own.carrier == side.forearm || (own.carrier != kNoJoint && twists_[own.carrier].share > 0);
    // Twisting a joint that is off the axis would swing a hand that hangs from it.
    const double slack = target_.is_within(side.hand, joint) ? 0.01 : 0.05;
    if (on_forearm && own.first.source == kNoJoint && share > 0.1 && share < 1 + slack &&
        glm::length(across(offset, axis)) < slack) {
      twists_[joint] = {side.forearm, side.hand, glm::conjugate(rest[side.forearm].rotation) * axis,
                        share};
    }
  }
}

glm::dquat Poser::twisted(const ModelPose& pose, JointIndex joint) const {
  const Twist& twist = twists_[joint];
  const glm::dquat& forearm = pose[twist.forearm].rotation;
  const glm::dquat into_forearm = glm::conjugate(target_.rest[twist.forearm].rotation);
  const glm::dquat wrist = glm::conjugate(forearm) * pose[twist.hand].rotation *
                           glm::conjugate(into_forearm * target_.rest[twist.hand].rotation);
  const double sine = glm::dot(glm::dvec3(wrist.x, wrist.y, wrist.z), twist.axis);
  const double angle = std::remainder(2 * std::atan2(sine, wrist.w), 2 * std::numbers::pi);
  const double fade = format::twist_fade(std::abs(angle) / std::numbers::pi);
  return forearm * glm::angleAxis(angle * twist.share * fade, twist.axis) * into_forearm *
         target_.rest[joint].rotation;
}

ModelPose Poser::pose(const ModelPose& source) const {
  const auto turn = [&](const Driver& driver) {
    return plan_.world * source[driver.source].rotation * driver.after;
  };
  ModelPose result(plan_.joints.size());
  for (std::size_t joint = 0; joint < result.size(); ++joint) {
    const JointPlan& own = plan_.joints[joint];
    if (own.second.source != kNoJoint) {
      result[joint].rotation = slerp(turn(own.first), turn(own.second), own.share);
    } else if (own.first.source != kNoJoint) {
      result[joint].rotation = turn(own.first);
    }
  }
  for (const Aim& aim : aims_) {
    glm::dquat& rotation = result[aim.target].rotation;
    const glm::dvec3 wanted = plan_.world * direction(source, aim.source, aim.source_end);
    rotation = swing(rotation * aim.axis, wanted) * rotation;
  }
  const HipsPlan& hips = plan_.hips;
  const glm::dvec3 pivot = (source[hips.source] * RigidTransform{hips.source_pivot}).translation;
  result[hips.target].translation = hips.shift + plan_.world * pivot * hips.scale -
                                    result[hips.target].rotation * hips.target_pivot;
  settle(result);
  return result;
}

void Poser::settle(ModelPose& pose) const {
  for (const JointIndex joint : plan_.order) {
    if (joint == plan_.hips.target) {
      continue;
    }
    const JointPlan& own = plan_.joints[joint];
    const RigidTransform carried =
        (own.carrier == kNoJoint ? RigidTransform{} : pose[own.carrier]) *
        RigidTransform{own.offset, own.rest_turn};
    pose[joint].translation = carried.translation;
    if (own.first.source == kNoJoint) {
      pose[joint].rotation = twists_[joint].share > 0 ? twisted(pose, joint) : carried.rotation;
    }
  }
}

RigidTransform Poser::local(const ModelPose& pose, JointIndex joint) const {
  const JointIndex parent = target_.parent(joint);
  const RigidTransform relative =
      parent == kNoJoint ? pose[joint] : pose[parent].inverse() * pose[joint];
  const JointPlan& own = plan_.joints[joint];
  const bool slides = own.carrier != parent || joint == plan_.hips.target;
  return {
      slides ? own.to_local * relative.translation : target_.rest_locals.joints[joint].translation,
      glm::normalize(flipped(relative.rotation, plan_.target_flips[joint]))};
}

}  // namespace osteon
