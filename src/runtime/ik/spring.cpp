// Each joint is a point on the end of a rigid bone, drawn towards the bone's animated direction.
// Bones are kept as world-space offsets from the joint above, which stay precise far from the
// origin. The first joint has no bone: its `animated` is its position.
#include "osteon/spring.hpp"

#include <array>

#include "runtime/ik/edit.hpp"

namespace osteon {
namespace ik {
namespace {

constexpr float kStepsPerSecond = 240;
constexpr float kLongestFrame = 0.25F;
/// Below this, a velocity would be mostly rounding error.
constexpr float kShortestFrame = 1e-5F;

bool is_valid(const SpringChain& chain) noexcept {
  return within(chain.frequency_hz, 0, 1000) && within(chain.damping, 0, 1000) &&
         within(chain.drag, 0, 1000) && is_usable(chain.gravity) && is_usable(chain.wind) &&
         within(chain.max_radians, 0, kPi) && within(chain.weight, 0, 1);
}

/// `offset` at the length of `goal`, within an angle of it whose cosine and sine are in `limit`.
Vec3 constrain(const Vec3& offset, const Vec3& goal, const Vec3& limit) noexcept {
  const Vec3 axis = normalize(goal);
  Vec3 direction = normalize_or(offset, axis);
  if (dot(direction, axis) < limit.x) {
    direction =
        axis * limit.x + normalize_or(reject(direction, axis), perpendicular(axis)) * limit.y;
  }
  return direction * length(goal);
}

/// Short implicit steps, with the animation interpolated between frames, give the same motion at
/// any frame rate and cannot blow up.
void simulate(const SpringChain& chain, std::span<const Vec3> animated, float frame_seconds,
              std::span<SpringState> state) noexcept {
  const float seconds = std::min(frame_seconds, kLongestFrame);
  const int steps = std::max(1, static_cast<int>(seconds * kStepsPerSecond + 0.99F));
  const float step_seconds = seconds / static_cast<float>(steps);
  const float rate = 2 * kPi * chain.frequency_hz;
  const float friction = 2 * chain.damping * rate;
  const float inertia = 1 + step_seconds * (friction + chain.drag + step_seconds * rate * rate);
  const Vec3 push = chain.gravity + chain.wind * chain.drag;
  const Vec3 limit = rotate(from_axis_angle({0, 0, 1}, chain.max_radians), {1, 0, 0});
  state[0].velocity = (animated[0] - state[0].animated) * (1 / frame_seconds);
  for (int step = 1; step <= steps; ++step) {
    for (std::size_t index = 1; index < animated.size(); ++index) {
      SpringState& bone = state[index];
      const Vec3 carried = state[index - 1].velocity;
      const Vec3 goal = lerp(bone.animated, animated[index],
                             static_cast<float>(step) / static_cast<float>(steps));
      const Vec3 goal_velocity = carried + (animated[index] - bone.animated) * (1 / seconds);
      const Vec3 force = (goal - bone.offset + carried * step_seconds) * (rate * rate) +
                         goal_velocity * friction + push;
      const Vec3 velocity = (bone.velocity + force * step_seconds) * (1 / inertia);
      const Vec3 offset = constrain(bone.offset + (velocity - carried) * step_seconds, goal, limit);
      bone.velocity = carried + (offset - bone.offset) * (1 / step_seconds);
      bone.offset = offset;
    }
  }
  for (std::size_t index = 0; index < animated.size(); ++index) {
    state[index].animated = animated[index];
  }
}

}  // namespace
}  // namespace ik

Status update_springs(const PosedSkeleton& posed, const SpringChain& chain,
                      const Transform& model_to_world, float step_seconds,
                      std::span<SpringState> state) noexcept {
  const std::span<const JointIndex> joints = chain.joints;
  if (joints.size() < 2 || joints.size() > kMaxIkJoints) {
    return ik::kBadChainSize;
  }
  if (state.size() < joints.size()) {
    return {Code::kBufferTooSmall, "there are fewer spring states than joints"};
  }
  const bool valid = ik::is_valid(chain) && ik::is_usable(model_to_world) && step_seconds >= 0 &&
                     std::isfinite(step_seconds);
  if (const Status status = valid ? ik::check(posed, joints) : ik::kOutOfRange; !status.ok()) {
    return status;
  }

  const Mat3x4 to_world = to_matrix(model_to_world);
  std::array<Vec3, kMaxIkJoints> animated;
  std::array<Quat, kMaxIkJoints> before;
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Vec3 here = ik::position(posed, joints[index]);
    animated[index] =
        index == 0 ? transform_point(to_world, here)
                   : transform_vector(to_world, here - ik::position(posed, joints[index - 1]));
    before[index] = posed.pose.get(joints[index]).rotation;
    if (SpringState& bone = state[index];
        !bone.started || !is_finite(bone.offset + bone.animated + bone.velocity)) {
      bone = {.offset = animated[index], .animated = animated[index], .started = true};
    }
  }
  if (step_seconds >= ik::kShortestFrame) {
    ik::simulate(chain, {animated.data(), joints.size()}, step_seconds, state);
  }
  if (chain.weight == 0) {
    return {};
  }

  const Mat3x4 to_model = inverse(to_world);
  for (std::size_t index = 1; index < joints.size(); ++index) {
    const JointIndex above = joints[index - 1];
    ik::update_path(posed, above, joints[index]);
    const Vec3 bone = ik::position(posed, joints[index]) - ik::position(posed, above);
    ik::add_turn(
        posed, above,
        ik::turn_between(posed, above, bone, transform_vector(to_model, state[index].offset)));
    ik::update_path(posed, above, joints[index]);
  }
  ik::fade_and_update(posed, joints.first(joints.size() - 1), before, chain.weight);
  return {};
}

}  // namespace osteon
