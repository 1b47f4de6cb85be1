// Plays an asset's own spring bones. Each is a chain of one bone, which is drawn to where the bones
// above it have swung, as VRM defines it.
#include <array>

#include "runtime/format/spring_format.hpp"
#include "runtime/ik/swing.hpp"

namespace osteon {
namespace ik {
namespace {

// The state is one of each of these for every spring, bone and collider, as of the last frame.

struct SpringSpaceMemory {
  Mat3x4 from_model;
  float started;
};

struct SpringBoneMemory {
  std::array<StoredSpringState, 2> states;
  Vec3 root;  ///< From the model's origin, in the axes of its spring's space.
};

template <class T>
constexpr std::size_t kFloatsOf = sizeof(T) / sizeof(float);

template <class T>
std::span<T> take_memory(std::size_t count, float*& next) noexcept {
  const std::span taken(reinterpret_cast<T*>(next), count);
  next += count * kFloatsOf<T>;
  return taken;
}

/// The space in which a spring has its inertia, and how directions of the world turn into it.
struct SpringSpace {
  Transform from_model;
  Quat from_world;
};

SpringSpace space_of(const format::Spring& spring, const PosedSkeleton& posed,
                     const Transform& model_to_world) noexcept {
  if (spring.center != kNoJoint) {
    const Transform center = to_transform(posed.model[spring.center]);
    const Quat back = conjugate(center.rotation);
    const float scale = largest_scale(model_to_world);
    if (is_usable(center)) {
      return {{rotate(back, center.translation) * -scale, back, {scale, scale, scale}},
              back * conjugate(model_to_world.rotation)};
    }
  }
  return {model_to_world, {}};
}

/// One frame of one spring.
struct SpringFrame {
  void swing_bone(const format::SpringBone& own, SpringBoneMemory& memory) const noexcept {
    const SpringChain chain{.frequency_hz = own.frequency_hz,
                            .damping = own.damping,
                            .drag = own.drag,
                            .gravity = rotate(from_world, own.gravity) * scale,
                            .max_radians = kPi,
                            .radius = own.radius};
    const auto joint = static_cast<JointIndex>(own.joint);
    const Vec3 bone = transform_vector(posed.model[joint], own.tip);
    const Vec3 root = transform_vector(from_model, position(posed, joint));
    const std::array animated{root + from_model.translation(), transform_vector(from_model, bone)};
    if (!has_valid_settings(chain) || !is_usable(animated[0]) || !is_usable(animated[1])) {
      return;
    }
    std::array states{load_state(memory.states[0]), load_state(memory.states[1])};
    if (!has_started(states[0])) {
      memory.root = root;
    }
    swing(chain, animated, {sweeps, memory.root, root, own.radius * scale}, seconds, states);
    memory = {{store_state(states[0]), store_state(states[1])},
              seconds >= kShortestFrame ? root : memory.root};
    add_turn(posed, joint,
             turn_between(posed, joint, bone, transform_vector(to_model, states[1].offset)));
    update_subtree(posed, joint);
  }

  const PosedSkeleton& posed;
  Mat3x4 from_model, to_model;
  Quat from_world;
  float scale, seconds;
  std::span<const Sweep> sweeps;
};

void swing_all(const format::Springs& all, const PosedSkeleton& posed,
               const Transform& model_to_world, float seconds, float* state) noexcept {
  const std::span spaces = take_memory<SpringSpaceMemory>(all.springs.count, state);
  const std::span bones = take_memory<SpringBoneMemory>(all.bones.count, state);
  const std::span before = take_memory<ColliderPlace>(all.colliders.count, state);
  const std::span now = take_memory<ColliderPlace>(all.colliders.count, state);
  for (std::size_t index = 0; index < now.size(); ++index) {
    now[index] = place_in_model(posed, all.colliders[index]);
  }
  const bool is_new = spaces.empty() || spaces[0].started == 0;
  const bool remembers = is_new || seconds >= kShortestFrame;
  const float scale = largest_scale(model_to_world);
  std::array<Sweep, kMaxSpringColliders> sweeps;
  for (std::size_t index = 0; index < spaces.size(); ++index) {
    const format::Spring& spring = all.springs[index];
    const SpringSpace space = space_of(spring, posed, model_to_world);
    const Mat3x4 from_model = to_matrix(space.from_model);
    std::size_t count = 0;
    for (const std::uint32_t collider : spring.colliders.of(all.collider_lists)) {
      if (const Collider& own = all.colliders[collider]; is_usable(own)) {
        const ColliderPlace to = turn_place(from_model, now[collider], own.shape);
        sweeps[count++] = {
            is_new ? to : turn_place(spaces[index].from_model, before[collider], own.shape), to,
            own.radius * scale, own.shape};
      }
    }
    const SpringFrame frame{posed, from_model, inverse(from_model),   space.from_world,
                            scale, seconds,    {sweeps.data(), count}};
    for (std::uint32_t bone = spring.bones.first; bone < spring.bones.first + spring.bones.count;
         ++bone) {
      frame.swing_bone(all.bones[bone], bones[bone]);
    }
    if (remembers) {
      spaces[index] = {from_model, 1};
    }
  }
  if (remembers) {
    std::copy(now.begin(), now.end(), before.begin());
  }
}

}  // namespace
}  // namespace ik

std::size_t spring_state_floats(const Asset& asset) noexcept {
  const format::Springs* all = format::find_springs(asset);
  return all == nullptr ? 0
                        : all->springs.count * ik::kFloatsOf<ik::SpringSpaceMemory> +
                              all->bones.count * ik::kFloatsOf<ik::SpringBoneMemory> +
                              all->colliders.count * (2 * ik::kFloatsOf<ik::ColliderPlace>);
}

Status update_asset_springs(const PosedSkeleton& posed, const Asset& asset,
                            const Transform& model_to_world, float step_seconds,
                            std::span<float> state) noexcept {
  if (state.size() < spring_state_floats(asset)) {
    return ik::kTooFewSpringStates;
  }
  if (!ik::is_step(model_to_world, step_seconds)) {
    return ik::kOutOfRange;
  }
  const Status status = is_pose_of(asset.skeleton(), posed.pose)
                            ? ik::check(posed, std::span<const JointIndex>())
                            : kOtherSkeleton;
  if (const format::Springs* all = format::find_springs(asset); all != nullptr && status.ok()) {
    ik::swing_all(*all, posed, model_to_world, step_seconds, state.data());
  }
  return status;
}

}  // namespace osteon
