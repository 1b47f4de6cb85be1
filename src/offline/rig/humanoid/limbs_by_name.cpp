#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "offline/rig/humanoid/find_limbs.hpp"

namespace osteon {
namespace {

/// Of the joints whose name `fits`, the topmost of those most likely to deform the body.
/// Throws if two have an equal claim.
template <class Fits>
JointIndex best_claim(const BodyTree& tree, BodySide side, Fits fits) {
  JointPath claims;
  for (const JointIndex joint : tree.live_joints()) {
    if (tree[joint].meaning.side == side && fits(tree[joint].meaning)) {
      claims.push_back(joint);
    }
  }
  if (claims.empty()) {
    return kNoJoint;
  }
  const auto rank = [&](JointIndex joint) {
    const BodyNode& node = tree[joint];
    return std::tuple(node.meaning.is_deformer, !node.children.empty(), node.skin_weight > 0);
  };
  const JointIndex best = std::ranges::max(claims, {}, rank);
  for (const JointIndex other : claims) {
    if (rank(other) == rank(best) && !tree.contains(best, other) &&
        tree[other].reach > 0.8 * tree[best].reach) {
      throw Error(fmt::format("{} are named as the same body part", tree.names({best, other})));
    }
  }
  return best;
}

LimbJoints named_limb(const BodyTree& tree, BodyPart upper_part, BodySide side) {
  const auto find = [&](int step) {
    const auto part = static_cast<BodyPart>(static_cast<int>(upper_part) + step);
    const JointIndex joint =
        best_claim(tree, side, [&](const NameMeaning& meaning) { return meaning.part == part; });
    return joint != kNoJoint ? joint : best_claim(tree, side, [&](const NameMeaning& meaning) {
      return meaning.second_guess == part;
    });
  };
  return {find(0), find(1), find(2)};
}

/// Whether the joints exist, in order, with two bones of comparable length between them.
bool is_limb(const BodyTree& tree, const LimbJoints& limb) {
  if (limb.upper == kNoJoint || limb.lower == kNoJoint || limb.end == kNoJoint ||
      tree.contains(limb.lower, limb.upper) || tree.contains(limb.end, limb.lower)) {
    return false;
  }
  const double upper = tree.distance(limb.upper, limb.lower);
  const double lower = tree.distance(limb.lower, limb.end);
  return upper < 5 * lower && lower < 5 * upper;
}

/// Some motion capture has "LHipJoint" and "RHipJoint" at the middle of the pelvis, above "LeftHip"
/// and "RightHip". Legs start where their two sides part.
void start_legs_apart(const BodyTree& tree, LimbJoints& left, LimbJoints& right) {
  while (tree.distance(left.upper, right.upper) < 0.01 * tree.distance(left.upper, left.lower)) {
    const JointPath left_path = tree.path(left.upper, left.lower);
    const JointPath right_path = tree.path(right.upper, right.lower);
    if (left_path.size() < 2 || right_path.size() < 2 ||
        tree[left_path[0]].meaning.second_guess != BodyPart::kThigh ||
        !tree.contains(left.upper, left.lower) || !tree.contains(right.upper, right.lower)) {
      return;
    }
    left.upper = left_path[0];
    right.upper = right_path[0];
  }
}

}  // namespace

std::optional<Limbs> limbs_by_name(const BodyTree& tree) {
  Limbs limbs;
  for (const std::size_t index : {0U, 1U}) {
    const BodySide side = index == 0 ? BodySide::kLeft : BodySide::kRight;
    limbs.arms[index] = named_limb(tree, BodyPart::kUpperArm, side);
    limbs.legs[index] = named_limb(tree, BodyPart::kThigh, side);
    if (!is_limb(tree, limbs.arms[index]) || !is_limb(tree, limbs.legs[index])) {
      return std::nullopt;
    }
  }
  start_legs_apart(tree, limbs.legs[0], limbs.legs[1]);
  return limbs;
}

}  // namespace osteon
