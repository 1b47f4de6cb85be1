#include <numbers>

#include "animator/nodes/nodes.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {

void LookAtNode::solve(const Solving& solving) noexcept {
  if (!solving.goal) {
    return;
  }
  const auto& own = solving.settings<format::LookAtSettings>();
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> joints = solving.joints(own.joints, room);
  std::array<LookAtLink, format::kMaxNodeJoints> links;
  for (std::size_t link = 0; link < joints.size(); ++link) {
    // Each takes an equal part of the whole turn.
    links[link] = {joints[link], 1 / static_cast<float>(joints.size() - link),
                   own.max_degrees / 180 * std::numbers::pi_v<float>};
  }
  const Skeleton& skeleton = solving.posed.skeleton;
  const Vec3 gaze = own.forward == Vec3{} ? unit_vector(skeleton.space().forward()) : own.forward;
  static_cast<void>(solve_look_at(
      solving.posed,
      {.links = {links.data(), joints.size()},
       .target = solving.goal->position,
       .forward = rotate(conjugate(to_rotation(rest_matrix(skeleton, joints.back()))), gaze),
       .weight = solving.weight(own.weight)}));
}

}  // namespace osteon::animation
