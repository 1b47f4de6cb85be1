#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "offline/rig/humanoid/find_limbs.hpp"

namespace osteon {
namespace {

/// Whether `joint` lies well along the bone from `start` to `next`, as its second half does.
bool is_later_piece(const BodyTree& tree, JointIndex joint, JointIndex start, JointIndex next) {
  const double length = tree.distance(start, next);
  const double before = tree.distance(start, joint);
  return (tree[start].skin_weight > 0 || !tree.has_skin()) && before > 0.2 * length &&
         before < 0.8 * length && before + tree.distance(joint, next) < 1.02 * length;
}

/// Of the joints whose name `fits` and that start their bone, the topmost of those most likely to
/// move the limb. `next` is where the bone ends, if known. Throws if two have an equal claim.
template <class Fits>
JointIndex best_claim(const BodyTree& tree, BodySide side, JointIndex next, Fits fits) {
  JointPath named = tree.live_joints();
  std::erase_if(named, [&](JointIndex joint) {
    return tree[joint].meaning.side != side || !fits(tree[joint].meaning);
  });
  JointPath claims = named;
  std::erase_if(claims, [&](JointIndex joint) {
    return std::ranges::any_of(named, [&](JointIndex start) {
      // Without a next joint, a piece is known by the namesake that it hangs from.
      return next != kNoJoint ? is_later_piece(tree, joint, start, next)
                              : start == tree[joint].parent && tree[joint].meaning.is_deformer;
    });
  });
  if (claims.empty()) {
    return kNoJoint;
  }
  const auto rank = [&](JointIndex joint) {
    const BodyNode& node = tree[joint];
    const bool holds_deformer = std::ranges::any_of(named, [&](JointIndex other) {
      return tree[other].meaning.is_deformer && tree.contains(joint, other);
    });
    return std::tuple(holds_deformer, holds_deformer && tree.contains(joint, next),
                      node.meaning.is_deformer, node.has_twin, !node.children.empty(),
                      node.skin_weight > 0);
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
  const auto guess = [&](BodyPart part, JointIndex next) {
    return best_claim(tree, side, next,
                      [&](const NameMeaning& meaning) { return meaning.second_guess == part; });
  };
  const auto find = [&](int step, JointIndex next) {
    const auto part = static_cast<BodyPart>(static_cast<int>(upper_part) + step);
    const JointIndex joint = best_claim(
        tree, side, next, [&](const NameMeaning& meaning) { return meaning.part == part; });
    return joint != kNoJoint ? joint : guess(part, next);
  };
  LimbJoints limb{.end = find(2, kNoJoint)};
  limb.lower = find(1, limb.end);
  limb.upper = find(0, limb.lower);
  if (limb.upper == kNoJoint && limb.lower != kNoJoint &&
      tree[limb.lower].meaning.part == BodyPart::kShin) {
    limb.upper = guess(BodyPart::kShin, limb.lower);  // A "leg" above a "knee".
  }
  return limb;
}

/// Whether the joints are in order, with two bones of comparable length between them.
bool is_limb(const BodyTree& tree, const LimbJoints& limb) {
  if (limb.upper == kNoJoint || limb.lower == kNoJoint || tree.contains(limb.lower, limb.upper)) {
    return false;
  }
  const double upper = tree.distance(limb.upper, limb.lower);
  if (limb.end == kNoJoint) {
    return upper > 0;
  }
  const double lower = tree.distance(limb.lower, limb.end);
  return !tree.contains(limb.end, limb.lower) && upper < 5 * lower && lower < 5 * upper;
}

/// The first joint of no known part that is about a bone's length down the limb.
JointIndex unnamed_end(const BodyTree& tree, const LimbJoints& limb) {
  for (const JointIndex joint : tree.longest_path(limb.lower)) {
    const NameMeaning& name = tree[joint].meaning;
    if (name.part == BodyPart::kNone && !name.is_helper &&
        tree.distance(limb.lower, joint) > 0.55 * tree.distance(limb.upper, limb.lower)) {
      return joint;
    }
  }
  return kNoJoint;
}

/// A hand may be called anything, but unlike a shield it has a twin on the other side.
void find_unnamed_ends(const BodyTree& tree, LimbPair& pair) {
  if (pair[0].end != kNoJoint || pair[1].end != kNoJoint) {
    return;
  }
  const JointIndex left = unnamed_end(tree, pair[0]);
  const JointIndex right = unnamed_end(tree, pair[1]);
  if (left != kNoJoint && right != kNoJoint &&
      std::abs(tree.distance(pair[0].lower, left) / tree.distance(pair[1].lower, right) - 1) <
          0.1) {
    pair[0].end = left;
    pair[1].end = right;
  }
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
  find_unnamed_ends(tree, limbs.arms);
  find_unnamed_ends(tree, limbs.legs);
  start_legs_apart(tree, limbs.legs[0], limbs.legs[1]);
  return limbs;
}

}  // namespace osteon
