#include "offline/edit/retarget/plan.hpp"

#include <algorithm>
#include <cmath>

#include "offline/edit/retarget/carriers.hpp"
#include "offline/rig/humanoid/anatomy.hpp"

namespace osteon {
namespace {

std::vector<JointIndex> chain(JointIndex first, std::vector<JointIndex> rest,
                              JointIndex last = kNoJoint) {
  rest.insert(rest.begin(), first);
  if (last != kNoJoint) {
    rest.push_back(last);
  }
  return rest;
}

/// Drives the inner joints of a chain from one of any other length, so that their ends agree.
template <class MakeDriver>
void spread(const std::vector<JointIndex>& from, const std::vector<JointIndex>& to,
            const MakeDriver& driver, RetargetPlan& plan) {
  const std::size_t links = to.size() - 1;
  for (std::size_t i = 1; i <= links; ++i) {
    const std::size_t below = i * (from.size() - 1) / links;
    const std::size_t remainder = i * (from.size() - 1) % links;
    JointPlan& joint = plan.joints[to[i]];
    joint = {.first = driver(from[below], to[i])};
    if (remainder != 0) {
      joint.second = driver(from[below + 1], to[i]);
      joint.share = static_cast<double>(remainder) / static_cast<double>(links);
    }
  }
}

glm::dvec3 between_thighs(const PosableRig& rig, const Humanoid& body) {
  const RigidTransform& hips = rig.rest[body.hips];
  const glm::dvec3 middle =
      (rig.rest[body.left.thigh].translation + rig.rest[body.right.thigh].translation) / 2.0;
  return glm::conjugate(hips.rotation) * (middle - hips.translation);
}

void plan_humanoid(const PosableRig& source, const PosableRig& target, const RigMap& map,
                   RetargetPlan& plan) {
  const Humanoid from = source_humanoid(map);
  const Humanoid to = target_humanoid(map);
  const Anatomy own = measure_anatomy(source, from);
  const Anatomy other = measure_anatomy(target, to);
  plan.world = other.stage * glm::conjugate(own.stage);
  const auto driver = [&](JointIndex a, JointIndex b) {
    return Driver{a, glm::conjugate(own.t_pose[a]) * other.t_pose[b]};
  };
  for (const JointPair& pair : map.pairs) {
    if (is_whole(pair)) {
      plan.joints[pair.target].first = driver(pair.source, pair.target);
    }
  }
  const std::vector<JointIndex> from_spine = chain(from.hips, from.spine);
  const std::vector<JointIndex> to_spine = chain(to.hips, to.spine);
  spread(from_spine, to_spine, driver, plan);
  spread(chain(from_spine.back(), from.neck, from.head), chain(to_spine.back(), to.neck, to.head),
         driver, plan);

  const auto level = [](const Anatomy& anatomy) {
    return (anatomy.legs[0].ankle_level + anatomy.legs[1].ankle_level) / 2;
  };
  const double scale = other.leg_length / own.leg_length;
  plan.hips = {.source = from.hips,
               .target = to.hips,
               .source_pivot = between_thighs(source, from),
               .target_pivot = between_thighs(target, to),
               .shift = other.up() * (level(other) - scale * level(own)),
               .scale = scale};
}

/// Without body parts, the two rest poses are taken to be one pose, and the topmost pair travels.
void plan_creature(const PosableRig& source, const PosableRig& target, const RigMap& map,
                   RetargetPlan& plan) {
  HipsPlan& hips = plan.hips;
  for (const JointPair& pair : map.pairs) {
    if (is_whole(pair)) {
      plan.joints[pair.target].first = {
          pair.source,
          glm::conjugate(source.rest[pair.source].rotation) * target.rest[pair.target].rotation};
      if (hips.target == kNoJoint || pair.target < hips.target) {
        hips = {pair.source, pair.target};
      }
    }
  }
  double own_size = 0;
  double other_size = 0;
  for (const JointPair& pair : map.pairs) {
    if (is_whole(pair)) {
      own_size += distance(source.rest, hips.source, pair.source);
      other_size += distance(target.rest, hips.target, pair.target);
    }
  }
  hips.scale = own_size > 0 && other_size > 0 ? other_size / own_size : 1;
  hips.shift =
      target.rest[hips.target].translation - source.rest[hips.source].translation * hips.scale;
}

}  // namespace

RetargetPlan plan_retargeting(const RetargetRigs& rigs) {
  const RigMap& map = rigs.map();
  const PosableRig from(rigs.source());
  const PosableRig to(rigs.target());
  RetargetPlan plan{.joints = std::vector<JointPlan>(to.size()),
                    .source_flips = from.flips,
                    .target_flips = to.flips};
  const Humanoid body = target_humanoid(map);
  if (body.hips == kNoJoint) {
    plan_creature(from, to, map, plan);
  } else {
    plan_humanoid(from, to, map, plan);
  }
  plan_carriers(to, body, plan);
  return plan;
}

}  // namespace osteon
