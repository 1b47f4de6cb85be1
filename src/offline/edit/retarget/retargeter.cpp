#include "offline/edit/retarget/retargeter.hpp"

#include <algorithm>

#include "offline/raw/limits.hpp"

namespace osteon {
namespace {

/// Leaves one key of a track that never changes, and none if that is the rest value.
template <class T>
void finish_track(std::span<const KeyTime> keys, const T& rest, RawTrack<T>& track) {
  const auto all_near = [&](const T& value) {
    return std::ranges::all_of(track.values, [&](const T& other) {
      return glm::length(to_glm(other) - to_glm(value)) <= 3e-7 * glm::length(to_glm(value));
    });
  };
  if (all_near(rest)) {
    track = {};
  } else if (all_near(track.values[0])) {
    track = {.times = {0}, .values = {track.values[0]}};
  } else {
    track.times.resize(keys.size());
    std::ranges::transform(keys, track.times.begin(), &KeyTime::time);
  }
}

/// Whether a clip ends with its legs as it starts, wherever it has gone by then.
bool ends_as_it_starts(const FeetKey& first, const FeetKey& last, double leg_length) {
  const auto gap = [&](std::size_t side) {
    return glm::distance(first.target[side].translation - first.thighs[side],
                         last.target[side].translation - last.thighs[side]);
  };
  return last.time > 0 && gap(0) + gap(1) < 0.02 * leg_length;
}

}  // namespace

Retargeter::Retargeter(const RawCharacter& source, const RawCharacter& target, const RigMap& map,
                       bool correct_feet)
    : rigs_(source, target, map),
      plan_(plan_retargeting(rigs_)),
      source_(rigs_.source()),
      target_(rigs_.target()),
      poser_(plan_, target_, rigs_.map()),
      losses_(rigs_, plan_) {
  const Humanoid body = target_humanoid(rigs_.map());
  if (!correct_feet || body.hips == kNoJoint) {
    return;
  }
  legs_ = {measure_anatomy(source_, source_humanoid(rigs_.map())).legs,
           measure_anatomy(target_, body)};
  const double lift = glm::dot(plan_.hips.shift, legs_->target.up());
  for (LegAnatomy& leg : legs_->source) {
    leg.ball *= plan_.hips.scale;
    leg.ankle_level = leg.ankle_level * plan_.hips.scale + lift;
    leg.ball_level = leg.ball_level * plan_.hips.scale + lift;
  }
}

RigidTransform Retargeter::travel(const RawClip& clip, const KeyTime& key) const {
  return world().carry(evaluate(clip.root_motion, key.time, key.side));
}

std::vector<FeetFix> Retargeter::plan_fixes(const RawClip& clip,
                                            std::span<const KeyTime> keys) const {
  std::vector<FeetKey> feet(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const ModelPose source = source_.model_pose(clip, keys[i].time, keys[i].side);
    const ModelPose pose = poser_.pose(source);
    const RigidTransform moved = travel(clip, keys[i]);
    feet[i].time = keys[i].time;
    for (std::size_t side = 0; side < 2; ++side) {
      const RigidTransform& own = source[legs_->source[side].foot];
      const LegAnatomy& leg = legs_->target.legs[side];
      feet[i].source[side] =
          moved * RigidTransform{world().point(own.translation), plan_.world * own.rotation};
      feet[i].target[side] = moved * pose[leg.foot];
      feet[i].thighs[side] = (moved * pose[leg.thigh]).translation;
    }
  }
  return plan_feet(feet, legs_->source, legs_->target,
                   ends_as_it_starts(feet.front(), feet.back(), legs_->target.leg_length));
}

void Retargeter::fix_feet(const FeetFix& fix, const glm::dquat& heading, ModelPose& pose) const {
  const Anatomy& body = legs_->target;
  const glm::dquat back = glm::conjugate(heading);
  const glm::dvec3 drop = back * body.up() * fix.hips_drop;
  for (std::size_t side = 0; side < 2; ++side) {
    const LegAnatomy& leg = body.legs[side];
    reach(body, leg, pose[leg.foot].translation + back * fix.ankles[side] + drop, pose);
  }
  pose[plan_.hips.target].translation -= drop;
  poser_.settle(pose);
}

std::vector<RawJointTracks> Retargeter::tracks(const RawClip& clip) const {
  const std::vector<KeyTime> keys = retargeting_times(clip);
  check_key_count(2.0 * static_cast<double>(keys.size()) * target_.size());
  const std::vector<FeetFix> fixes = legs_ ? plan_fixes(clip, keys) : std::vector<FeetFix>{};
  const JointIndex count = rigs_.target_joint_count();
  std::vector<RawJointTracks> result(count);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    ModelPose pose = poser_.pose(source_.model_pose(clip, keys[i].time, keys[i].side));
    if (legs_) {
      fix_feet(fixes[i], travel(clip, keys[i]).rotation, pose);
    }
    for (JointIndex joint = 0; joint < count; ++joint) {
      const RigidTransform local = poser_.local(pose, joint);
      std::vector<Quat>& rotations = result[joint].rotation.values;
      const Quat& before =
          i == 0 ? target_.character.joints[joint].rest.rotation : rotations.back();
      const bool is_opposed = glm::dot(to_glm(before), local.rotation) < 0;
      rotations.push_back(from_glm(is_opposed ? -local.rotation : local.rotation));
      result[joint].translation.values.push_back(from_glm(local.translation));
    }
  }
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Transform& rest = target_.character.joints[joint].rest;
    result[joint].joint = joint;
    finish_track(keys, rest.translation, result[joint].translation);
    finish_track(keys, rest.rotation, result[joint].rotation);
  }
  std::erase_if(result, [](const RawJointTracks& own) {
    return own.translation.times.empty() && own.rotation.times.empty();
  });
  return result;
}

}  // namespace osteon
