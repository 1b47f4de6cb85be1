#include "offline/edit/retarget/losses.hpp"

#include <algorithm>
#include <cmath>

#include "offline/rig/humanoid/body_slots.hpp"
#include "offline/rig/joint_name.hpp"
#include "offline/rig/size.hpp"

namespace osteon {
namespace {

// Smaller changes are an exporter's noise.
constexpr double kLeastRadians = 0.01;
constexpr double kLeastScaling = 0.01;
constexpr double kLeastSlide = 0.005;  // Of the skeleton's size.

/// The farthest that a track gets from its start, at its keys and midway between them.
template <class T, class Distance>
double range_of(const RawTrack<T>& track, float duration, const Distance& distance) {
  if (track.times.empty()) {
    return 0;
  }
  const auto start = evaluate(track, 0);
  double range = 0;
  float before = 0;
  for (const float key : track.times) {
    const float time = std::clamp(key, 0.0F, duration);
    range = std::max({range, distance(start, evaluate(track, time)),
                      distance(start, evaluate(track, (before + time) / 2))});
    before = time;
  }
  return range;
}

double angle_between(const glm::dquat& a, const glm::dquat& b) {
  return 2 * std::acos(std::min(1.0, std::abs(glm::dot(a, b))));
}

double gap_between(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b); }

double scaling_between(const glm::dvec3& a, const glm::dvec3& b) {
  return a == b ? 0 : glm::distance(a, b) / std::max(glm::length(a), glm::length(b));
}

BodyPart part_of(const RigMap& map, JointIndex source) {
  const auto pair = std::ranges::find(map.pairs, source, &JointPair::source);
  return source == kNoJoint || pair == map.pairs.end() ? BodyPart::kNone : pair->part;
}

/// A part slides just to stay with the body if it hangs from a control, or as a Biped's limbs do.
bool slides_along(BodyPart part, BodyPart above) {
  using enum BodyPart;
  return (part != kNone && above == kNone) || (part == kThigh && above == kSpine) ||
         (part == kShoulder && above == kNeck);
}

}  // namespace

LossFinder::LossFinder(const RetargetRigs& rigs, const RetargetPlan& plan)
    : source_(rigs.source()), joints_(source_.joints.size()) {
  const auto parent = [&](JointIndex joint) { return source_.joints[joint].parent; };
  for (const JointPlan& own : plan.joints) {
    for (JointIndex joint : {own.first.source, own.second.source}) {
      for (; joint != kNoJoint && !joints_[joint].is_carried; joint = parent(joint)) {
        joints_[joint].is_carried = true;
      }
    }
  }
  for (const JointPair& pair : rigs.map().pairs) {
    if (is_whole(pair) && pair.source != plan.hips.source) {
      joints_[pair.source].is_fixed =
          !slides_along(pair.part, part_of(rigs.map(), parent(pair.source)));
    }
  }
  const std::vector<glm::dmat4> model = rest_matrices(source_.joints);
  const double slide = kLeastSlide * skeleton_size(source_);
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    const JointIndex above = source_.joints[joint].parent;
    const double unit = above == kNoJoint ? 1 : std::cbrt(std::abs(glm::determinant(model[above])));
    joints_[joint].least_slide = slide / unit;
  }
  find_markers(rigs.map());
}

/// A marker moves no joint and no vertex, and is named as one or lies beyond a finger or toe.
void LossFinder::find_markers(const RigMap& map) {
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(joints_.size()); ++joint) {
    const RawJoint& own = source_.joints[joint];
    const BodyPart above = part_of(map, own.parent);
    const bool is_beyond =
        part_of(map, joint) == BodyPart::kNone && (is_finger(above) || above == BodyPart::kToes);
    joints_[joint].is_marker = is_beyond || meaning_of(own.name).is_end;
    if (own.parent != kNoJoint) {
      joints_[own.parent].is_marker = false;
    }
  }
  for (const RawMesh& mesh : source_.meshes) {
    if (mesh.influences.empty()) {
      joints_[mesh.bones[0].joint].is_marker = false;
    }
    for (const Influence& influence : mesh.influences) {
      if (influence.weight > 0) {
        joints_[mesh.bones[influence.bone].joint].is_marker = false;
      }
    }
  }
}

Losses LossFinder::of(const RawClip& clip) const {
  const float duration = clip.duration_seconds;
  Losses losses;
  for (const RawJointTracks& tracks : clip.joints) {
    const Joint& joint = joints_[tracks.joint];
    if (joint.is_marker) {
      continue;
    }
    const std::string_view name = source_.joints[tracks.joint].name;
    const bool slides = range_of(tracks.translation, duration, gap_between) > joint.least_slide;
    if (!joint.is_carried &&
        (slides || range_of(tracks.rotation, duration, angle_between) > kLeastRadians)) {
      losses.motions.push_back(name);
      continue;
    }
    if (slides && joint.is_fixed) {
      losses.translations.push_back(name);
    }
    if (range_of(tracks.scale, duration, scaling_between) > kLeastScaling) {
      losses.scales.push_back(name);
    }
  }
  return losses;
}

}  // namespace osteon
