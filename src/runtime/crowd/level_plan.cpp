#include "runtime/crowd/level_plan.hpp"

#include <algorithm>
#include <cmath>

#include "osteon/vector_math.hpp"

namespace osteon {
namespace {

/// A frozen limb whose rest pose is its bind pose shares one matrix, but for rounding.
bool is_nearly_equal(const Product& a, const Product& b) noexcept {
  for (std::size_t row = 0; row < 3; ++row) {
    const float* cells = a.offset.rows[row];
    const float size = std::abs(cells[0]) + std::abs(cells[1]) + std::abs(cells[2]);
    for (std::size_t column = 0; column < 4; ++column) {
      const float tolerance = 4e-6F * (size + std::abs(cells[column]));
      if (std::abs(cells[column] - b.offset.rows[row][column]) > tolerance) {
        return false;
      }
    }
  }
  return a.joint == b.joint;
}

}  // namespace

void plan_level(const Asset& asset, std::span<const JointIndex> frozen_joints,
                const LevelPlan& plan) noexcept {
  const Skeleton skeleton = asset.skeleton();
  std::fill(plan.moves.begin(), plan.moves.end(), true);
  for (const JointIndex joint : frozen_joints) {
    plan.moves[joint] = false;
  }
  for (std::size_t joint = 0; joint < plan.moves.size(); ++joint) {
    const JointIndex parent = skeleton.parents()[joint];
    if (parent == kNoJoint || (plan.moves[joint] && plan.moves[parent])) {
      plan.model[joint] = {.offset = {}, .joint = static_cast<JointIndex>(joint)};
    } else {
      plan.moves[joint] = false;
      const Product& above = plan.model[parent];
      plan.model[joint] = {above.offset * to_matrix(skeleton.rest_transforms()[joint]),
                           above.joint};
    }
  }
  const Skin skin = asset.skin();
  std::size_t computed = 0;
  for (std::size_t bone = 0; bone < skin.joints.size(); ++bone) {
    const Product& joint = plan.model[skin.joints[bone]];
    Product& product = plan.palette[bone];
    product = {joint.offset * skin.offsets[bone], joint.joint};
    product.repeats = bone > 0 && !plan.moves[skin.joints[bone]] &&
                      is_nearly_equal(product, plan.palette[computed]);
    computed = product.repeats ? computed : bone;
  }
}

}  // namespace osteon
