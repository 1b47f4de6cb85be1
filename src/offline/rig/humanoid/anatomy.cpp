// A part's "frame" is the rotation that takes it from the T-pose to where it is.
#include "offline/rig/humanoid/anatomy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "offline/raw/chain.hpp"
#include "offline/rig/bind_pose.hpp"

namespace osteon {
namespace {

constexpr std::size_t kMostSamples = 240;
constexpr double kSampleRateHz = 30;

bool is_within_angle(const glm::dvec3& a, const glm::dvec3& b, double degrees) {
  return glm::dot(direction_of(a), direction_of(b)) > std::cos(glm::radians(degrees));
}

/// The coordinate axis nearest to `v`, or if that is more than `degrees` away, `v` itself.
glm::dvec3 snapped(const glm::dvec3& v, double degrees) {
  const glm::dvec3 axis = nearest_axis(v);
  return is_within_angle(v, axis, degrees) ? axis : direction_of(v);
}

/// Rolls `frame` about its `axis`, until its `side` leans towards `wanted`.
glm::dquat rolled(const glm::dquat& frame, const glm::dvec3& axis, const glm::dvec3& side,
                  const glm::dvec3& wanted) {
  const glm::dvec3 seen = glm::conjugate(frame) * wanted;
  const double angle = std::atan2(glm::dot(seen, glm::cross(axis, side)), glm::dot(seen, side));
  return frame * glm::angleAxis(angle, axis);
}

glm::dquat aimed(const glm::dquat& frame, const glm::dvec3& axis, const glm::dvec3& wanted) {
  return swing(frame * axis, wanted) * frame;
}

glm::dquat upright_frame(const glm::dvec3& up, const glm::dvec3& left) {
  return rolled(swing(kBodyUp, up), kBodyUp, kBodyLeft, left);
}

/// Poses spread evenly over all the clips, with their root motion.
std::vector<ModelPose> sample_clips(const PosableRig& rig) {
  double total = 0;
  for (const RawClip& clip : rig.character.clips) {
    total += clip.duration_seconds;
  }
  const double step = std::max(1 / kSampleRateHz, total / kMostSamples);
  std::vector<ModelPose> samples;
  double time = 0;
  for (const RawClip& clip : rig.character.clips) {
    while (time <= clip.duration_seconds) {
      const RigidTransform travel = evaluate(clip.root_motion, time);
      for (RigidTransform& transform : samples.emplace_back(rig.model_pose(clip, time))) {
        transform = travel * transform;
      }
      time += step;
    }
    time -= clip.duration_seconds;
  }
  return samples;
}

class Anatomist {
 public:
  Anatomist(const PosableRig& rig, const Humanoid& body)
      : rig_(rig), body_(body), rest_(rig.rest), samples_(sample_clips(rig)) {}

  Anatomy measure() && {
    result_.leg_length = leg_length(rest_);
    if (!(result_.leg_length > 0)) {
      throw Error("the legs have no length");
    }
    // A clip that resizes the body says nothing of where it stands at its own size.
    std::erase_if(samples_, [&](const ModelPose& pose) {
      return std::abs(leg_length(pose) / result_.leg_length - 1) > 0.25;
    });
    find_stage();
    prefer_bind_pose();
    allow_for_tilt();
    result_.t_pose.reserve(rest_.size());
    for (const RigidTransform& transform : rest_) {
      result_.t_pose.push_back(glm::conjugate(standing_) * transform.rotation);
    }
    measure_torso();
    measure_arm(body_.left, kBodyLeft);
    measure_arm(body_.right, -kBodyLeft);
    result_.legs = {measure_leg(body_.left), measure_leg(body_.right)};
    return std::move(result_);
  }

 private:
  void set_frame(JointIndex joint, const glm::dquat& frame, const ModelPose& pose) {
    if (joint != kNoJoint) {
      result_.t_pose[joint] = glm::conjugate(frame) * pose[joint].rotation;
    }
  }

  [[nodiscard]] double leg_length(const ModelPose& pose) const {
    double length = 0;
    for (const HumanoidSide* side : {&body_.left, &body_.right}) {
      length +=
          (distance(pose, side->thigh, side->shin) + distance(pose, side->shin, side->foot)) / 2;
    }
    return length;
  }
  [[nodiscard]] glm::dvec3 up_of(const ModelPose& pose) const {
    return direction(pose, body_.left.foot, body_.head) +
           direction(pose, body_.right.foot, body_.head);
  }
  [[nodiscard]] glm::dvec3 left_of(const ModelPose& pose) const {
    return direction(pose, body_.right.thigh, body_.left.thigh) +
           direction(pose, body_.right.upper_arm, body_.left.upper_arm);
  }

  /// A pose that leans or twists, as in a stride, still counts as standing along the axes.
  [[nodiscard]] glm::dquat body_frame(const ModelPose& pose) const {
    const glm::dvec3 up = snapped(up_of(pose), 40);
    return upright_frame(up, snapped(across(left_of(pose), up), 35));
  }

  /// Stands the bind pose on the stage, with its soles on the ground, and takes it as the rest.
  void prefer_bind_pose() {
    const HumanoidSide& left = body_.left;
    const HumanoidSide& right = body_.right;
    const std::array needed{left.thigh,  left.shin,  left.foot,  left.upper_arm,  left.forearm,
                            right.thigh, right.shin, right.foot, right.upper_arm, right.forearm};
    const std::optional<BindPose> bound = find_bind_pose(rig_, needed);
    if (!bound || !is_symmetric(bound->joints, body_frame(bound->joints))) {
      return;
    }
    const glm::dvec3 up = result_.up();
    const auto ankle_height = [&](const ModelPose& pose) {
      return std::min(glm::dot(pose[left.foot].translation, up),
                      glm::dot(pose[right.foot].translation, up));
    };
    const double resting = ankle_height(rest_);
    const RigidTransform stand{.rotation =
                                   result_.stage * glm::conjugate(body_frame(bound->joints))};
    std::ranges::transform(bound->joints, rest_.begin(),
                           [&](const RigidTransform& transform) { return stand * transform; });
    double sole = ankle_height(rest_);
    for (const glm::dvec3& vertex : bound->skin) {
      const glm::dvec3 point = stand.rotation * vertex;
      if (glm::length(across(point - rest_[left.foot].translation, up)) < result_.leg_length) {
        sole = std::min(sole, glm::dot(point, up));
      }
    }
    // A model whose origin is above its feet keeps its own ground.
    const bool is_sunk = resting < 0 && standing_ == result_.stage;
    const double lift = is_sunk ? resting - ankle_height(rest_) : -sole;
    for (RigidTransform& transform : rest_) {
      transform.translation += up * lift;
    }
    standing_ = result_.stage;
  }

  /// Some models were skinned leaning to one side as a whole.
  void allow_for_tilt() {
    const glm::dquat tilted = aimed(standing_, kBodyLeft, left_of(rest_));
    if (!is_symmetric(rest_, standing_) && is_symmetric(rest_, tilted)) {
      standing_ = tilted;
    }
  }

  void find_stage() {
    standing_ = body_frame(rest_);
    const glm::dvec3 up = standing_ * kBodyUp;
    result_.stage = standing_;
    // Some files rest on their back, and only their clips stand up.
    glm::dvec3 usual_up(0);
    for (const ModelPose& pose : samples_) {
      usual_up += up_of(pose);
    }
    if (!is_within_angle(up, kBodyUp, 45) && is_within_angle(usual_up, kBodyUp, 45)) {
      result_.stage = aimed(standing_, kBodyUp, kBodyUp);
    }
    // A clip file rests in any frame. One that faces along no axis is in a stance, and not turned.
    const glm::dvec3 forward = glm::cross(left_of(rest_), up);
    const bool is_along_axis =
        is_within_angle(forward, nearest_axis(forward), 10) && is_symmetric(rest_, standing_);
    if (!rig_.character.clips.empty() && is_within_angle(up, kBodyUp, 1) && !is_along_axis &&
        (rig_.character.meshes.empty() ||
         !is_symmetric(rest_, upright_frame(up, left_of(rest_))))) {
      result_.stage = upright_frame(kBodyUp, forward.z > 0 ? kBodyLeft : -kBodyLeft);
    }
  }

  void measure_torso() {
    const glm::dvec3 lean = direction(rest_, body_.left.thigh, body_.left.upper_arm) +
                            direction(rest_, body_.right.thigh, body_.right.upper_arm);
    const glm::dvec3 up = is_symmetric(rest_, standing_) ? standing_ * kBodyUp : lean;
    const auto facing = [&](JointIndex right, JointIndex left) {
      return upright_frame(up, direction(rest_, right, left) + standing_ * kBodyLeft * 1e-6);
    };
    pelvis_ = facing(body_.right.thigh, body_.left.thigh);
    chest_ = facing(body_.right.upper_arm, body_.left.upper_arm);
    set_frame(body_.hips, pelvis_, rest_);
    for (std::size_t i = 0; i < body_.spine.size(); ++i) {
      const double share = static_cast<double>(i + 1) / static_cast<double>(body_.spine.size());
      set_frame(body_.spine[i], slerp(pelvis_, chest_, share), rest_);
    }
    // Collar bones point wherever their rigger liked, so they are not aligned.
    set_frame(body_.left.shoulder, chest_, rest_);
    set_frame(body_.right.shoulder, chest_, rest_);
  }

  /// Frames a limb that runs along `axis` in the T-pose and folds towards `fold`, and returns the
  /// frame of its lower bone. A clear bend shows the limb's twist; a straight limb has the least.
  glm::dquat measure_limb(const std::array<JointIndex, 3>& joints, const glm::dquat& base,
                          const glm::dvec3& axis, const glm::dvec3& fold) {
    const glm::dvec3 upper = direction(rest_, joints[0], joints[1]);
    const glm::dvec3 lower = direction(rest_, joints[1], joints[2]);
    glm::dquat frame = aimed(base, axis, upper);
    const double bend = glm::degrees(std::acos(std::clamp(glm::dot(upper, lower), -1.0, 1.0)));
    if (!is_within_angle(across(lower, upper), frame * -fold, 60)) {
      frame = slerp(frame, rolled(frame, axis, fold, lower), glm::smoothstep(15.0, 30.0, bend));
    }
    set_frame(joints[0], frame, rest_);
    frame = aimed(frame, axis, lower);
    set_frame(joints[1], frame, rest_);
    return frame;
  }

  /// From the wrist to the first joint of `finger` that is clear of it, or zero.
  [[nodiscard]] glm::dvec3 knuckle(const HumanoidSide& side, std::size_t finger) const {
    for (const JointIndex joint : side.fingers[finger]) {
      if (distance(rest_, side.hand, joint) > 0.1 * distance(rest_, side.forearm, side.hand)) {
        return rest_[joint].translation - rest_[side.hand].translation;
      }
    }
    return glm::dvec3(0);
  }

  [[nodiscard]] glm::dquat hand_frame(const HumanoidSide& side, const glm::dquat& forearm,
                                      const glm::dvec3& axis) const {
    std::vector<glm::dvec3> knuckles;
    glm::dvec3 along(0);
    for (std::size_t finger = 1; finger < side.fingers.size(); ++finger) {
      if (const glm::dvec3 offset = knuckle(side, finger); offset != glm::dvec3(0)) {
        knuckles.push_back(offset);
        along += offset;
      }
    }
    const glm::dquat frame = aimed(forearm, axis, along);
    if (knuckles.size() > 1) {
      return rolled(frame, axis, kBodyForward, knuckles.front() - knuckles.back());
    }
    // A thumb droops by an unknown angle, so it only tells of a hand that is far from palm down.
    const glm::dvec3 thumb = across(knuckle(side, 0), frame * axis);
    const glm::dvec3 usual = glm::normalize(kBodyForward - kBodyUp * 0.5);
    const bool is_turned = thumb != glm::dvec3(0) && !is_within_angle(thumb, frame * usual, 55);
    return is_turned ? rolled(frame, axis, usual, thumb) : frame;
  }

  /// The way that a finger of one joint points; zero if it has no skin.
  [[nodiscard]] glm::dvec3 towards_skin(JointIndex joint) const {
    const std::vector<glm::dvec3> skin = skin_offsets(rig_, joint);
    return rest_[joint].rotation * glm::conjugate(rig_.rest[joint].rotation) *
           std::accumulate(skin.begin(), skin.end(), glm::dvec3(0));
  }

  void measure_arm(const HumanoidSide& side, const glm::dvec3& axis) {
    const glm::dquat forearm =
        measure_limb({side.upper_arm, side.forearm, side.hand}, chest_, axis, kBodyForward);
    const glm::dquat hand = hand_frame(side, forearm, axis);
    set_frame(side.hand, hand, rest_);
    for (const std::vector<JointIndex>& finger : side.fingers) {
      glm::dquat frame = hand;
      for (std::size_t i = 0; i < finger.size(); ++i) {
        const JointIndex next =
            i + 1 < finger.size() ? finger[i + 1] : first_child(rig_.character.joints, finger[i]);
        if (next != kNoJoint) {
          frame = aimed(frame, axis, direction(rest_, finger[i], next));
        } else if (i == 0) {
          frame = aimed(frame, axis, towards_skin(finger[i]));
        }
        set_frame(finger[i], frame, rest_);
      }
    }
  }

  /// Whether the legs mirror each other, which they do not in a stride.
  [[nodiscard]] bool is_symmetric(const ModelPose& pose, const glm::dquat& frame) const {
    const auto seen = [&](JointIndex from, JointIndex to) {
      return glm::conjugate(frame) * direction(pose, from, to);
    };
    const glm::dvec3 left = seen(body_.left.shin, body_.left.foot);
    const glm::dvec3 right = seen(body_.right.shin, body_.right.foot);
    return is_within_angle(left, right * glm::dvec3(-1, 1, 1), 8) &&
           std::abs(seen(body_.right.foot, body_.left.foot).y) < 0.05;
  }

  /// Whether the feet rest flat. Those of motion capture may roll outwards with splayed legs.
  [[nodiscard]] bool rests_level() const {
    const glm::dvec3 shin = direction(rest_, body_.left.shin, body_.left.foot);
    const bool is_splayed = std::abs(glm::dot(shin, standing_ * kBodyLeft)) > 0.26;
    return is_symmetric(rest_, standing_) && !(is_splayed && rig_.character.meshes.empty());
  }

  /// The most typical of the samples in which a foot is low and under an upright shin, if any.
  [[nodiscard]] const ModelPose* flat_sample(const HumanoidSide& side) const {
    const glm::dvec3 up = result_.up();
    const auto height = [&](const ModelPose* pose) {
      return glm::dot((*pose)[side.foot].translation, up);
    };
    std::vector<const ModelPose*> low;
    double lowest = std::numeric_limits<double>::max();
    for (const ModelPose& pose : samples_) {
      if (is_within_angle(direction(pose, side.foot, side.shin), up, 30)) {
        low.push_back(&pose);
        lowest = std::min(lowest, height(&pose));
      }
    }
    std::erase_if(low, [&](auto* pose) { return height(pose) > lowest + result_.leg_length / 25; });
    const auto sole = [&](const ModelPose* pose) {
      return glm::conjugate((*pose)[side.foot].rotation) * up;
    };
    const ModelPose* best = nullptr;
    double least = std::numeric_limits<double>::max();
    for (const ModelPose* pose : low) {
      double spread = 0;
      for (const ModelPose* other : low) {
        spread += glm::distance(sole(pose), sole(other));
      }
      if (spread < least) {
        least = spread;
        best = pose;
      }
    }
    return best;
  }

  /// The front of the sole, on which a foot without toes rolls; zero if it has no skin.
  [[nodiscard]] glm::dvec3 tip_of(JointIndex foot) const {
    const glm::dquat to_body = result_.t_pose[foot] * glm::conjugate(rig_.rest[foot].rotation);
    glm::dvec3 tip(0);
    for (const glm::dvec3& offset : skin_offsets(rig_, foot)) {
      const glm::dvec3 point = to_body * offset;
      tip = {0, std::min(tip.y, point.y), std::max(tip.z, point.z)};
    }
    return glm::conjugate(result_.t_pose[foot]) * tip;
  }

  LegAnatomy measure_leg(const HumanoidSide& side) {
    const glm::dquat shin =
        measure_limb({side.thigh, side.shin, side.foot}, pelvis_, -kBodyUp, -kBodyForward);
    const glm::dvec3 up = result_.up();
    const ModelPose* sample = flat_sample(side);
    const ModelPose& flat = sample && !rests_level() ? *sample : rest_;
    // The frame that the foot would have if the ankle were straight.
    glm::dquat frame = flat[side.shin].rotation * glm::conjugate(rest_[side.shin].rotation) * shin;
    if (&flat != &rest_ || rests_level()) {
      frame = aimed(frame, kBodyUp, &flat == &rest_ ? standing_ * kBodyUp : up);
    }
    LegAnatomy leg{side.thigh, side.shin, side.foot};
    if (side.toes != kNoJoint) {
      const glm::dvec3 ball = flat[side.toes].translation - flat[side.foot].translation;
      leg.ball = glm::conjugate(flat[side.foot].rotation) * ball;
      if (is_within_angle(ball, frame * kBodyForward, 80)) {
        frame = rolled(frame, kBodyUp, kBodyForward, ball);
      }
    }
    set_frame(side.foot, frame, flat);
    set_frame(side.toes, frame, flat);
    if (side.toes == kNoJoint) {
      leg.ball = tip_of(side.foot);
    }

    // Motion capture often rests with its hips at the origin, far from the ground of its clips.
    const double drop = -(result_.t_pose[side.foot] * leg.ball).y;
    leg.ankle_level = glm::dot(flat[side.foot].translation, up);
    const double clearance = (leg.ankle_level - drop) / result_.leg_length;
    if (sample && (clearance < -0.1 || clearance > 0.3 || standing_ != result_.stage)) {
      leg.ankle_level = glm::dot((*sample)[side.foot].translation, up);
    }
    leg.ball_level = leg.ankle_level - drop;
    return leg;
  }

  const PosableRig& rig_;
  const Humanoid& body_;
  ModelPose rest_;  // The bind pose, where the file rests in another.
  std::vector<ModelPose> samples_;
  glm::dquat standing_{1, 0, 0, 0};  // The frame of the whole body at rest.
  glm::dquat pelvis_{1, 0, 0, 0};
  glm::dquat chest_{1, 0, 0, 0};
  Anatomy result_;
};

}  // namespace

Anatomy measure_anatomy(const PosableRig& rig, const Humanoid& body) {
  return Anatomist(rig, body).measure();
}

}  // namespace osteon
