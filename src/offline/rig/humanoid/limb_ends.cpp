#include "offline/rig/humanoid/limb_ends.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "offline/rig/humanoid/body_slots.hpp"
#include "offline/rig/joint_name.hpp"
#include "offline/rig/posable_rig.hpp"

namespace osteon {
namespace {

using Points = std::vector<glm::dvec3>;

class EndFinder {
 public:
  explicit EndFinder(const RawCharacter& character)
      : rig_(character), model_(rest_matrices(character.joints)) {}

  [[nodiscard]] RawJoint end_of(JointIndex upper, JointIndex lower,
                                std::span<const std::vector<JointIndex>> fingers) const {
    const glm::dmat3 axes(model_[lower]);
    RawJoint joint{rig_.character.joints[lower].name + " end", lower};
    if (std::isnormal(glm::determinant(axes))) {
      joint.rest.translation = from_glm(glm::inverse(axes) * bone(upper, lower, fingers));
    }
    return joint;
  }

 private:
  [[nodiscard]] glm::dvec3 offset(JointIndex from, JointIndex to) const {
    return rig_.rest[to].translation - rig_.rest[from].translation;
  }

  /// From `lower` to where its bone ends, in model space.
  [[nodiscard]] glm::dvec3 bone(JointIndex upper, JointIndex lower,
                                std::span<const std::vector<JointIndex>> fingers) const {
    const glm::dvec3 above = offset(upper, lower);
    for (JointIndex child = lower; child < rig_.size(); ++child) {
      const NameMeaning name = meaning_of(rig_.character.joints[child].name);
      if (rig_.parent(child) == lower && (name.is_end || is_limb_end(name.part)) &&
          distance(rig_.rest, lower, child) > 0.2 * glm::length(above)) {
        return offset(lower, child);
      }
    }
    Points knuckles;
    for (const std::vector<JointIndex>& finger : fingers) {
      if (!finger.empty()) {
        knuckles.push_back(offset(lower, finger[0]));
      }
    }
    Points points = skin_offsets(rig_, lower);
    points = points.empty() ? knuckles : points;
    // Most rigs run each bone of a limb along the same axis of its joint.
    const glm::dvec3 usual =
        direction_of(glm::dmat3(model_[lower]) * glm::inverse(glm::dmat3(model_[upper])) * above);
    if (points.empty()) {
      return glm::dot(usual, direction_of(above)) > 0.1 ? usual * glm::length(above) : above;
    }
    const glm::dvec3 centre =
        direction_of(std::accumulate(points.begin(), points.end(), glm::dvec3(0)));
    const glm::dvec3 along = glm::dot(usual, centre) > 0.85 ? usual : centre;
    const auto reach = [&](const glm::dvec3& point) { return glm::dot(point, along); };
    // A wrist lies short of the knuckles, which then show how the hand is turned.
    return along * (knuckles.empty() ? reach(std::ranges::max(points, {}, reach))
                                     : 0.8 * reach(std::ranges::min(knuckles, {}, reach)));
  }

  PosableRig rig_;
  std::vector<glm::dmat4> model_;
};

}  // namespace

std::vector<LimbEnd> missing_limb_ends(const RawCharacter& rig, const Humanoid& body) {
  const EndFinder finder(rig);
  std::vector<LimbEnd> ends;
  for (const BodySide side : {BodySide::kLeft, BodySide::kRight}) {
    const HumanoidSide& half = side == BodySide::kLeft ? body.left : body.right;
    if (half.hand == kNoJoint) {
      ends.push_back(
          {BodyPart::kHand, side, finder.end_of(half.upper_arm, half.forearm, half.fingers)});
    }
    if (half.foot == kNoJoint) {
      ends.push_back({BodyPart::kFoot, side, finder.end_of(half.thigh, half.shin, {})});
    }
  }
  return ends;
}

}  // namespace osteon
