#include "compare/body.hpp"

#include <cmath>

#include "compare/task.hpp"
#include "osteon/blend.hpp"
#include "osteon/rig_map.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::bench {
namespace {

constexpr Vec3 kUp{0, 1, 0};

/// Points that fill a cube from -1 to 1 evenly.
Vec3 scatter(std::size_t index) {
  const auto along = [index](double step) {
    return static_cast<float>(2 * std::fmod(static_cast<double>(index + 1) * step, 1) - 1);
  };
  return {along(0.4142136), along(0.7320508), along(0.2360680)};
}

void require_chain(const Skeleton& skeleton, const std::array<JointIndex, 3>& joints) {
  JointIndex joint = joints[2];
  for (const JointIndex above : {joints[1], joints[0]}) {
    while (joint != kNoJoint && joint != above) {
      joint = skeleton.parents()[joint];
    }
  }
  if (joint == kNoJoint) {
    throw Error("a leg or the spine is no chain of three joints");
  }
}

}  // namespace

Body::Body(const RawCharacter& raw, const Skeleton& skeleton, std::span<const Mat3x4> standing)
    : upper_mask(skeleton.joint_count()), goals(kCrowdSize) {
  const Humanoid parts = find_humanoid(raw);
  std::vector<JointIndex> spine = parts.spine;
  if (!parts.neck.empty()) {
    spine.push_back(parts.neck[0]);
  }
  if (spine.size() < 2) {
    throw Error("the head has no two joints between it and the hips");
  }
  links = {{{spine.end()[-2], 0.3F}, {spine.back(), 0.5F}, {parts.head}}};
  require_chain(skeleton, {links[0].joint, links[1].joint, links[2].joint});
  throw_if_failed(mask_subtree(skeleton, spine[0], 1, upper_mask));

  const auto at = [&](JointIndex joint) { return transform_point(standing[joint], {}); };
  const Vec3 forward = normalize(cross(at(parts.left.thigh) - at(parts.right.thigh), kUp));
  sight = normalize(transform_vector(inverse(standing[parts.head]), forward));
  for (std::size_t side = 0; side < 2; ++side) {
    const HumanoidSide& leg = side == 0 ? parts.left : parts.right;
    require_chain(skeleton, {leg.thigh, leg.shin, leg.foot});
    legs[side] = {leg.thigh, leg.shin, leg.foot};
    const float reach = length(at(leg.shin) - at(leg.thigh)) + length(at(leg.foot) - at(leg.shin));
    const Vec3 axis = cross(at(leg.foot) - at(leg.shin), at(leg.shin) - at(leg.thigh));
    knee_axes[side] = normalize(transform_vector(inverse(standing[leg.shin]), axis));
    poles[side] = at(leg.thigh) + forward * (3 * reach);
    // Well within reach: a straight knee would magnify the two compressions' errors.
    for (std::size_t index = 0; index < kCrowdSize; ++index) {
      goals[index].feet[side] =
          at(leg.thigh) + (scatter(2 * index + side) * 0.1F - kUp * 0.6F) * reach;
    }
  }
  const float height = length(at(parts.head) - at(parts.left.foot));
  for (std::size_t index = 0; index < kCrowdSize; ++index) {
    goals[index].gaze = at(parts.head) + (forward * 2.0F + scatter(index)) * height;
  }
}

}  // namespace osteon::bench
