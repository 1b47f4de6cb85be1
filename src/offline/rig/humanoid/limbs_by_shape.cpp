#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "offline/rig/humanoid/body_slots.hpp"
#include "offline/rig/humanoid/find_limbs.hpp"

namespace osteon {
namespace {

// A cost is a sum of squared deviations from human proportions, each in units of its spread.
constexpr double kNoFit = std::numeric_limits<double>::infinity();
constexpr double kWorstCost = 30;
constexpr double kClearLead = 1;
constexpr double kNoEndCost = 6;

/// Lengths are in trunks.
struct Proportions {
  double half_width;
  double lower_to_upper;
  double length;
  BodyPart upper_part;
};
constexpr Proportions kArm{0.38, 0.9, 1.05, BodyPart::kUpperArm};
constexpr Proportions kLeg{0.2, 1, 1.5, BodyPart::kThigh};

/// Two branches from one joint, with the same bone lengths.
using Twins = std::array<JointPath, 2>;

struct PairFit {
  LimbPair pair{};
  double cost = kNoFit;
};

struct BodyFit {
  Limbs limbs;
  double cost = kNoFit;
};

double square(double value) { return value * value; }

double deviation(double value, double usual, double spread) {
  return value > 0 ? square(std::log(value / usual) / spread) : kNoFit;
}

/// Whether the joints between `first` and `last` lie along the bone, as twist joints do.
bool is_straight(const BodyTree& tree, const JointPath& path, std::size_t first, std::size_t last) {
  double length = 0;
  for (std::size_t at = first; at < last; ++at) {
    length += tree.distance(path[at], path[at + 1]);
  }
  return length <= 1.003 * tree.distance(path[first], path[last]);
}

/// The start of a branch, without doubled joints and those that halve both bones of a limb.
JointPath limb_path(const BodyTree& tree, JointIndex top) {
  constexpr std::size_t kLongest = 12;
  JointPath path = tree.longest_path(top);
  const auto doubled = std::ranges::unique(path, [&](JointIndex a, JointIndex b) {
    return tree.distance(a, b) < 1e-3 * tree[top].reach;
  });
  path.erase(doubled.begin(), doubled.end());
  path.resize(std::min(path.size(), kLongest));
  const auto halves = [&](std::size_t at) {
    return glm::distance(tree[path[at]].position, tree.midpoint(path[at - 1], path[at + 1])) <
           0.02 * tree.distance(path[at - 1], path[at + 1]);
  };
  for (std::size_t at = 1; at + 3 < path.size(); ++at) {
    if (halves(at) && halves(at + 2)) {
      path[at] = path[at + 2] = kNoJoint;
      break;
    }
  }
  std::erase(path, kNoJoint);
  return path;
}

/// Cuts both paths to the part in which they agree, since only one hand may hold a prop.
bool trim_to_match(const BodyTree& tree, Twins& twins) {
  const double slack = 0.02 * std::min(tree[twins[0][0]].reach, tree[twins[1][0]].reach);
  std::size_t count = 1;
  for (; count < std::min(twins[0].size(), twins[1].size()); ++count) {
    const double a = tree.distance(twins[0][count - 1], twins[0][count]);
    const double b = tree.distance(twins[1][count - 1], twins[1][count]);
    if (std::abs(a - b) > 0.15 * std::max(a, b) + slack) {
      break;
    }
  }
  twins[0].resize(count);
  twins[1].resize(count);
  return count >= 2;
}

/// The largest mirrored branches, largest first.
std::vector<Twins> find_twins(const BodyTree& tree) {
  constexpr std::size_t kMost = 24;
  const auto keep_largest = [&](auto& items, auto size_of) {
    std::ranges::sort(items, std::greater(), size_of);
    items.resize(std::min(items.size(), kMost));
  };
  std::vector<Twins> found;
  for (const JointIndex joint : tree.live_joints()) {
    JointPath children = tree[joint].children;
    std::erase_if(children, [&](JointIndex child) { return tree[child].meaning.is_helper; });
    keep_largest(children, [&](JointIndex child) { return std::pair(tree[child].reach, child); });
    for (std::size_t second = 1; second < children.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        Twins twins{limb_path(tree, children[first]), limb_path(tree, children[second])};
        if (trim_to_match(tree, twins)) {
          found.push_back(std::move(twins));
        }
      }
    }
  }
  keep_largest(found, [&](const Twins& twins) {
    return std::tuple(tree[twins[1][0]].reach, twins[0][0], twins[1][0]);
  });
  return found;
}

/// The cost of the names that say that a limb's joints are other parts.
double name_cost(const BodyTree& tree, const std::array<JointIndex, 3>& joints, BodyPart upper) {
  double cost = 0;
  auto part = upper;
  for (const JointIndex joint : joints) {
    const BodyPart named = joint == kNoJoint ? BodyPart::kNone : tree[joint].meaning.part;
    if (named != BodyPart::kNone && named != part) {
      cost += 8;
    }
    part = static_cast<BodyPart>(static_cast<int>(part) + 1);
  }
  return cost;
}

/// The best limb that starts at `upper` along the twins.
PairFit fit_pair(const BodyTree& tree, const Twins& twins, std::size_t upper, double trunk,
                 const Proportions& usual) {
  const JointPath& path = twins[0];
  const double half_width = tree.distance(path[upper], twins[1][upper]) / 2;
  PairFit best;
  // An `end` past the path stands for a limb with no hand or foot.
  const auto at = [&](std::size_t side, std::size_t index) {
    return index < path.size() ? twins[side][index] : kNoJoint;
  };
  const auto consider = [&](std::size_t lower, std::size_t end, double second, double extra) {
    const double first = tree.distance(path[upper], path[lower]);
    const double cost = deviation(half_width / trunk, usual.half_width, 0.45) +
                        deviation(second / first, usual.lower_to_upper, 0.35) +
                        deviation((first + second) / trunk, usual.length, 0.45) +
                        name_cost(tree, {path[upper], path[lower], at(0, end)}, usual.upper_part) +
                        static_cast<double>(end - upper - 2) + extra;
    // Muscles may meet in the middle, as elbows and knees do not.
    const bool is_apart = tree.distance(path[lower], twins[1][lower]) > 0.1 * half_width;
    if (cost < best.cost && is_apart && is_straight(tree, path, upper, lower)) {
      best = {{LimbJoints{path[upper], path[lower], at(0, end)},
               LimbJoints{at(1, upper), at(1, lower), at(1, end)}},
              cost};
    }
  };
  for (std::size_t lower = upper + 1; lower < path.size(); ++lower) {
    for (std::size_t end = lower + 1; end < path.size(); ++end) {
      if (is_straight(tree, path, lower, end)) {
        consider(lower, end, tree.distance(path[lower], path[end]), 0);
      }
    }
  }
  const BodyNode& last = tree[path.back()];
  // A limb that ends in a hand or foot after one bone lacks its elbow or knee instead.
  if (!is_limb_end(last.meaning.part) &&
      (last.children.empty() || tree[twins[1].back()].children.empty())) {
    const double second = tree.has_skin()
                              ? 2 * glm::distance(last.position, last.skin_centre)
                              : usual.lower_to_upper * tree.distance(path[upper], path.back());
    consider(path.size() - 1, path.size(), second, kNoEndCost);
  }
  return best;
}

/// The cost of the joints that lead up to a limb: they go outwards, not along the trunk.
double lead_cost(const BodyTree& tree, const Twins& twins, std::size_t upper, double trunk) {
  double cost = 0;
  for (std::size_t at = 0; at < upper; ++at) {
    const double half_width = tree.distance(twins[0][at], twins[1][at]) / 2;
    const double length = tree.distance(twins[0][at], twins[0][at + 1]);
    cost += square(half_width * length / square(trunk) / 0.05);
  }
  return cost;
}

BodyFit fit_body(const BodyTree& tree, const Twins& arms, const Twins& legs, double floor) {
  BodyFit best;
  for (const JointPath& arm : arms) {
    if (tree.contains(legs[0][0], arm[0]) || tree.contains(legs[1][0], arm[0]) ||
        tree.contains(arm[0], legs[0][0])) {
      return best;
    }
  }
  for (std::size_t arm = 0; arm + 1 < arms[0].size(); ++arm) {
    for (std::size_t leg = 0; leg + 1 < legs[0].size(); ++leg) {
      const glm::dvec3 up =
          tree.midpoint(arms[0][arm], arms[1][arm]) - tree.midpoint(legs[0][leg], legs[1][leg]);
      const double trunk = glm::length(up);
      if (up.y <= 0.5 * trunk) {
        continue;
      }
      const PairFit arm_fit = fit_pair(tree, arms, arm, trunk, kArm);
      const PairFit leg_fit = fit_pair(tree, legs, leg, trunk, kLeg);
      // Legs could reach the floor, unlike the strands of a skirt.
      const JointIndex thigh = legs[0][leg];
      const double shortfall = std::max(0.0, tree[thigh].position.y - tree[thigh].reach - floor);
      const double cost = arm_fit.cost + leg_fit.cost + lead_cost(tree, arms, arm, trunk) +
                          lead_cost(tree, legs, leg, trunk) + square(shortfall / trunk / 0.3);
      if (cost < best.cost) {
        best = {{arm_fit.pair, leg_fit.pair}, cost};
      }
    }
  }
  return best;
}

/// Positive if the first limbs are the left ones: knees bend backwards and feet point forwards.
double leftness(const BodyTree& tree, const Limbs& limbs) {
  double named = 0;
  for (const LimbPair& pair : {limbs.arms, limbs.legs}) {
    for (const std::size_t index : {0U, 1U}) {
      const BodySide side = tree[pair[index].upper].meaning.side;
      if (side != BodySide::kCentre) {
        named += (side == BodySide::kLeft) == (index == 0) ? 1 : -1;
      }
    }
  }
  if (named != 0) {
    return named;
  }
  glm::dvec3 left(0);
  for (const LimbJoints& leg : limbs.legs) {
    if (leg.end == kNoJoint) {
      continue;
    }
    const glm::dvec3 shin = direction_of(tree.offset(leg.lower, leg.end));
    const glm::dvec3 foot = tree[tree.longest_path(leg.end).back()].skin_centre;
    left += glm::cross(direction_of(tree.offset(leg.upper, leg.lower)), shin) +
            glm::cross(direction_of(foot - tree[leg.end].position), shin);
  }
  return glm::dot(left, direction_of(tree.offset(limbs.legs[1].upper, limbs.legs[0].upper)));
}

Limbs with_left_first(const BodyTree& tree, Limbs limbs) {
  auto& [arms, legs] = limbs;
  if (glm::dot(tree.offset(arms[0].upper, arms[1].upper),
               tree.offset(legs[0].upper, legs[1].upper)) < 0) {
    std::swap(arms[0], arms[1]);
  }
  const double evidence = leftness(tree, limbs);
  if (std::abs(evidence) < 0.1) {
    if (tree[legs[0].upper].meaning.side != BodySide::kCentre) {
      throw Error(fmt::format("the names of {} disagree on which side they are on",
                              tree.names({arms[0].upper, legs[0].upper})));
    }
    throw Error(fmt::format("neither names, knees nor feet show which of {} is the left leg",
                            tree.names({legs[0].upper, legs[1].upper})));
  }
  if (evidence < 0) {
    std::swap(arms[0], arms[1]);
    std::swap(legs[0], legs[1]);
  }
  return limbs;
}

/// Moves on from a wrist joint with little skin to the hand just beyond it.
void pass_wrists(const BodyTree& tree, LimbPair& arms) {
  const auto is_wrist = [&](const LimbJoints& arm) {
    const BodyNode& node = tree[arm.last()];
    return node.children.size() == 1 && node.meaning.part != BodyPart::kHand &&
           tree[node.children[0]].skin_weight > node.skin_weight &&
           3 * tree.distance(arm.end, node.children[0]) < tree.distance(arm.lower, arm.end);
  };
  if (std::ranges::all_of(arms, is_wrist)) {
    for (LimbJoints& arm : arms) {
      arm.end = tree[arm.end].children[0];
    }
  }
}

JointPath upper_joints(const Limbs& limbs) {
  return {limbs.arms[0].upper, limbs.arms[1].upper, limbs.legs[0].upper, limbs.legs[1].upper};
}

std::string no_limbs_message(const BodyTree& tree, const std::vector<Twins>& twins) {
  JointPath doubtful;
  for (const Twins& each : twins) {
    for (const JointPath& path : each) {
      if (std::ranges::count(doubtful, path[0]) == 0) {
        doubtful.push_back(path[0]);
      }
    }
  }
  return "it has no two arms above two legs; the joints in doubt are " +
         tree.names(twins.empty() ? tree.live_joints() : doubtful);
}

}  // namespace

Limbs limbs_by_shape(const BodyTree& tree) {
  const std::vector<Twins> twins = find_twins(tree);
  double floor = kNoFit;
  for (const Twins& each : twins) {
    floor = std::min({floor, tree[each[0].back()].position.y, tree[each[1].back()].position.y});
  }
  BodyFit best;
  BodyFit second;
  for (const Twins& arms : twins) {
    for (const Twins& legs : twins) {
      const BodyFit fit = fit_body(tree, arms, legs, floor);
      if (fit.cost < second.cost) {
        second = fit;
      }
      if (second.cost < best.cost) {
        std::swap(best, second);
      }
    }
  }
  if (best.cost > kWorstCost) {
    throw Error(no_limbs_message(tree, twins));
  }
  if (second.cost < best.cost + kClearLead) {
    throw Error(fmt::format("its limbs could start at {}, or at {}",
                            tree.names(upper_joints(best.limbs)),
                            tree.names(upper_joints(second.limbs))));
  }
  pass_wrists(tree, best.limbs.arms);
  return with_left_first(tree, best.limbs);
}

}  // namespace osteon
