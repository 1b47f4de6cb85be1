#include "animator/nodes/nodes.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

/// A FootState, as floats.
struct FootMemory {
  Ground ground;
  float height, has_ground;
};

constexpr std::size_t kMaxLegs = format::kMaxNodeJoints / 3;
constexpr std::size_t kFootFloats = sizeof(FootMemory) / sizeof(float);

}  // namespace

std::size_t FeetNode::memory_floats(const format::Graph& graph,
                                    const format::GraphNode& node) noexcept {
  return graph.settings_of<format::FeetSettings>(node).legs.count / 3 * kFootFloats;
}

void FeetNode::solve(const Solving& solving) noexcept {
  const GroundQuery& query = solving.self.ground;
  if (query.find == nullptr) {
    return;
  }
  const auto& own = solving.settings<format::FeetSettings>();
  const Skeleton& skeleton = solving.posed.skeleton;
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> joints = solving.joints(own.legs, room);
  const std::size_t count = joints.size() / 3;
  auto* memory = reinterpret_cast<FootMemory*>(solving.memory.data());
  std::array<Leg, kMaxLegs> legs;
  std::array<FootState, kMaxLegs> states;
  for (std::size_t leg = 0; leg < count; ++leg) {
    const Limb limb{joints[3 * leg], joints[3 * leg + 1], joints[3 * leg + 2]};
    const float at_rest =
        dot(rest_matrix(skeleton, limb.end).translation(), unit_vector(skeleton.space().up));
    legs[leg] = {limb, own.ankle_height > 0 ? own.ankle_height : std::max(at_rest, 0.0F)};
    if (memory[leg].has_ground != 0) {
      states[leg] = {memory[leg].ground, memory[leg].height};
    }
  }
  static_cast<void>(place_feet(solving.posed,
                               {.pelvis = solving.joint(own.pelvis),
                                .legs = {legs.data(), count},
                                .model_to_world = solving.model_to_world,
                                .find_ground = query.find,
                                .context = query.context,
                                .step_seconds = solving.step_seconds,
                                .weight = solving.weight(own.weight)},
                               states));
  for (std::size_t leg = 0; leg < count; ++leg) {
    memory[leg] = {states[leg].ground.value_or(Ground{}), states[leg].height,
                   states[leg].ground ? 1.0F : 0.0F};
  }
}

}  // namespace osteon::animation
