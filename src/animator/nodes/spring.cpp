#include "osteon/spring.hpp"

#include <numbers>

#include "animator/nodes/nodes.hpp"

namespace osteon::animation {
namespace {

/// A SpringState, as floats.
struct SpringMemory {
  Vec3 offset, animated, velocity;
  float started;
};

}  // namespace

std::size_t SpringNode::memory_floats(const format::Graph& graph,
                                      const format::GraphNode& node) noexcept {
  return graph.settings_of<format::SpringSettings>(node).joints.count *
         (sizeof(SpringMemory) / sizeof(float));
}

void SpringNode::solve(const Solving& solving) noexcept {
  const auto& own = solving.settings<format::SpringSettings>();
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> joints = solving.joints(own.joints, room);
  auto* memory = reinterpret_cast<SpringMemory*>(solving.memory.data());
  std::array<SpringState, format::kMaxNodeJoints> states;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const auto& [offset, animated, velocity, started] = memory[joint];
    states[joint] = {offset, animated, velocity, started != 0};
  }
  static_cast<void>(
      update_springs(solving.posed,
                     {.joints = joints,
                      .frequency_hz = own.frequency,
                      .damping = own.damping,
                      .drag = own.drag,
                      .gravity = own.gravity,
                      .max_radians = own.max_degrees / 180 * std::numbers::pi_v<float>,
                      .weight = solving.weight(own.weight)},
                     solving.model_to_world, solving.step_seconds, states));
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const auto& [offset, animated, velocity, started] = states[joint];
    memory[joint] = {offset, animated, velocity, started ? 1.0F : 0.0F};
  }
}

}  // namespace osteon::animation
