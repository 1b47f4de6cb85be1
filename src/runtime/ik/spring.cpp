// Each joint is a point on the end of a rigid bone, drawn towards the bone's animated direction.
// Bones are kept as world-space offsets from the joint above, which stay precise far from the
// origin. The first joint has no bone: its `animated` is its position.
#include "osteon/spring.hpp"

#include <array>

#include "runtime/ik/swing.hpp"

namespace osteon {
namespace ik {
namespace {

constexpr float kStepsPerSecond = 240;
constexpr float kLongestFrame = 0.25F;

/// `offset` at the length of `goal`, within an angle of it whose cosine and sine are in `limit`.
Vec3 constrain(const Vec3& offset, const Vec3& goal, const Vec3& limit) noexcept {
  const Vec3 axis = normalize(goal);
  Vec3 direction = normalize_or(offset, axis);
  if (dot(direction, axis) < limit.x) {
    direction = onto_cone(direction, axis, limit.x, limit.y);
  }
  return direction * length(goal);
}

/// A bone that a collider has put past `limit` may stay there, or the two would fling it about.
Vec3 widened(const Vec3& limit, const Vec3& offset, const Vec3& goal) noexcept {
  constexpr float kRounding = 1e-6F;  // Which would let a bone creep past the limit by itself.
  const float cosine = dot(normalize(offset), normalize(goal)) + kRounding;
  return cosine < limit.x ? Vec3{cosine, std::sqrt(1 - cosine * cosine), 0} : limit;
}

/// Short implicit steps, with the animation and the colliders interpolated between frames, give the
/// same motion at any frame rate and cannot blow up.
void simulate(const SpringChain& chain, std::span<const Vec3> animated, const Obstacles& obstacles,
              float frame_seconds, std::span<SpringState> state) noexcept {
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
    const float progress = static_cast<float>(step) / static_cast<float>(steps);
    Vec3 head;
    for (std::size_t index = 1; index < animated.size(); ++index) {
      SpringState& bone = state[index];
      const Vec3 carried = state[index - 1].velocity;
      const Vec3 goal = lerp(bone.animated, animated[index], progress);
      const Vec3 goal_velocity = carried + (animated[index] - bone.animated) * (1 / seconds);
      const Vec3 force = (goal - bone.offset + carried * step_seconds) * (rate * rate) +
                         goal_velocity * friction + push;
      const Vec3 velocity = (bone.velocity + force * step_seconds) * (1 / inertia);
      Vec3 offset = bone.offset + (velocity - carried) * step_seconds;
      if (obstacles.empty()) {
        offset = constrain(offset, goal, limit);
      } else {
        const Vec3 last_goal = lerp(bone.animated, animated[index],
                                    static_cast<float>(step - 1) / static_cast<float>(steps));
        offset = constrain(offset, goal, widened(limit, bone.offset, last_goal));
        offset = obstacles.deflect(head, offset, bone.offset, progress);
        head = head + offset;
      }
      bone.velocity = carried + (offset - bone.offset) * (1 / step_seconds);
      bone.offset = offset;
    }
  }
  for (std::size_t index = 0; index < animated.size(); ++index) {
    state[index].animated = animated[index];
  }
}

/// Colliders count from the chain's first joint. Each remembers its origin as its `offset`, and its
/// extent as `animated`.
void swing_among_colliders(const PosedSkeleton& posed, const SpringChain& chain,
                           std::span<const Vec3> animated, const Transform& model_to_world,
                           float seconds, std::span<SpringState> state) noexcept {
  const float scale = largest_scale(model_to_world);
  std::array<Sweep, kMaxSpringColliders> sweeps;
  const Mat3x4 to_world = to_matrix(model_to_world);
  for (std::size_t index = 0; index < chain.colliders.size(); ++index) {
    const Collider& own = chain.colliders[index];
    const auto [origin, extent] = place_in_model(posed, own);
    const ColliderPlace now =
        turn_place(to_world, {origin - position(posed, chain.joints[0]), extent}, own.shape);
    SpringState& last = state[animated.size() + index];
    const bool is_new = !has_started(last);
    sweeps[index] = {is_new ? now : ColliderPlace{last.offset, last.animated}, now,
                     own.radius * scale, own.shape};
    if (is_new || seconds >= kShortestFrame) {
      last = {.offset = now.origin, .animated = now.extent, .started = true};
    }
  }
  swing(chain, animated,
        {.sweeps = {sweeps.data(), chain.colliders.size()}, .joint_radius = chain.radius * scale},
        seconds, state);
}

Status check_colliders(std::span<const Collider> colliders, const Skeleton& skeleton) noexcept {
  for (const Collider& collider : colliders) {
    if (collider.joint != kNoJoint && collider.joint >= skeleton.joint_count()) {
      return kNoSuchJoint;
    }
    if (!is_usable(collider)) {
      return {Code::kInvalidArgument, "a collider's shape, radius or normal is out of range"};
    }
  }
  return colliders.size() <= kMaxSpringColliders
             ? Status{}
             : Status{Code::kInvalidArgument, "a chain has more than kMaxSpringColliders"};
}

}  // namespace

bool has_valid_settings(const SpringChain& chain) noexcept {
  return within(chain.frequency_hz, 0, 1000) && within(chain.damping, 0, 1000) &&
         within(chain.drag, 0, 1000) && is_usable(chain.gravity) && is_usable(chain.wind) &&
         within(chain.max_radians, 0, kPi) && within(chain.weight, 0, 1) &&
         within(chain.radius, 0, 1e15F);
}

void swing(const SpringChain& chain, std::span<const Vec3> animated, const Surroundings& around,
           float frame_seconds, std::span<SpringState> state) noexcept {
  bool is_new = false;
  float reach = 0;
  for (std::size_t index = 0; index < animated.size(); ++index) {
    if (!has_started(state[index])) {
      state[index] = {.offset = animated[index], .animated = animated[index], .started = true};
      is_new = true;
    }
    if (index > 0 && !around.sweeps.empty()) {
      reach += std::max(length(animated[index]), length(state[index].animated));
    }
  }
  const Obstacles obstacles(around, reach);
  // A chain that starts inside a collider is put outside it, where a step would fling it out.
  Vec3 head;
  for (std::size_t index = 1; is_new && index < animated.size(); ++index) {
    Vec3& offset = state[index].offset;
    offset = obstacles.deflect(head, offset, offset, 0);
    head = head + offset;
  }
  if (frame_seconds >= kShortestFrame) {
    simulate(chain, animated, obstacles, frame_seconds, state);
  }
}

}  // namespace ik

Status update_springs(const PosedSkeleton& posed, const SpringChain& chain,
                      const Transform& model_to_world, float step_seconds,
                      std::span<SpringState> state) noexcept {
  const std::span<const JointIndex> joints = chain.joints;
  if (joints.size() < 2 || joints.size() > kMaxIkJoints) {
    return ik::kBadChainSize;
  }
  if (state.size() < joints.size() + chain.colliders.size()) {
    return ik::kTooFewSpringStates;
  }
  const bool valid = ik::has_valid_settings(chain) && ik::is_step(model_to_world, step_seconds);
  if (const Status status = valid ? ik::check(posed, joints) : ik::kOutOfRange; !status.ok()) {
    return status;
  }
  if (const Status status = ik::check_colliders(chain.colliders, posed.skeleton); !status.ok()) {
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
  }
  const std::span<const Vec3> bones(animated.data(), joints.size());
  if (chain.colliders.empty()) {
    ik::swing(chain, bones, {}, step_seconds, state);
  } else {
    ik::swing_among_colliders(posed, chain, bones, model_to_world, step_seconds, state);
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
