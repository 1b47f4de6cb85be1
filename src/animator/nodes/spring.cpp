#include "osteon/spring.hpp"

#include <numbers>

#include "animator/nodes/nodes.hpp"
#include "runtime/ik/swing.hpp"

namespace osteon::animation {
namespace {

std::span<const std::uint32_t> collider_nodes(const format::Graph& graph,
                                              const format::GraphNode& spring) noexcept {
  return spring.kind == format::NodeKind::kSpring
             ? graph.settings_of<format::SpringSettings>(spring).colliders.of(graph.settings)
             : std::span<const std::uint32_t>();
}

/// None if the body lacks one of its joints.
std::optional<Collider> collider_of(const format::GraphNode& node,
                                    const Solving& solving) noexcept {
  const auto& own = solving.self.graph->settings_of<format::ColliderSettings>(node);
  Collider collider{.joint = solving.joint(own.joint), .offset = own.offset};
  if (own.joint != kNoIndex && collider.joint == kNoJoint) {
    return std::nullopt;
  }
  if (node.kind == format::NodeKind::kPlane) {
    collider.shape = ColliderShape::kPlane;
    collider.normal = own.normal != Vec3{} ? own.normal : collider.normal;
    return collider;
  }
  collider.radius = own.radius;
  if (node.kind == format::NodeKind::kCapsule) {
    collider.shape = ColliderShape::kCapsule;
    collider.tail = own.tail;
    if (own.to != kNoIndex) {
      const JointIndex to = solving.joint(own.to);
      if (to == kNoJoint) {
        return std::nullopt;
      }
      const std::span<const Mat3x4> model = solving.posed.model;
      collider.tail =
          transform_point(collider.joint != kNoJoint ? inverse(model[collider.joint]) : Mat3x4{},
                          transform_point(model[to], own.tail));
    }
  }
  return collider;
}

}  // namespace

std::size_t SpringNode::memory_floats(const format::Graph& graph,
                                      const format::GraphNode& node) noexcept {
  return (graph.settings_of<format::SpringSettings>(node).joints.count +
          collider_nodes(graph, node).size()) *
         (sizeof(ik::StoredSpringState) / sizeof(float));
}

void SpringNode::solve(const Solving& solving) noexcept {
  const format::Graph& graph = *solving.self.graph;
  const auto& own = solving.settings<format::SpringSettings>();
  std::array<JointIndex, format::kMaxNodeJoints> room{};
  const std::span<const JointIndex> joints = solving.joints(own.joints, room);
  std::array<Collider, format::kMaxNodeColliders> colliders;
  std::size_t collider_count = 0;
  for (const std::uint32_t solver : collider_nodes(graph, solving.node)) {
    if (const auto collider = collider_of(graph.nodes[graph.first_solver() + solver], solving)) {
      colliders[collider_count++] = *collider;
    }
  }
  const std::span memory(reinterpret_cast<ik::StoredSpringState*>(solving.memory.data()),
                         joints.size() + collider_count);
  std::array<SpringState, format::kMaxNodeJoints + format::kMaxNodeColliders> states;
  std::transform(memory.begin(), memory.end(), states.begin(), ik::load_state);
  static_cast<void>(
      update_springs(solving.posed,
                     {.joints = joints,
                      .frequency_hz = own.frequency,
                      .damping = own.damping,
                      .drag = own.drag,
                      .gravity = own.gravity,
                      .max_radians = own.max_degrees / 180 * std::numbers::pi_v<float>,
                      .weight = solving.weight(own.weight),
                      .colliders = {colliders.data(), collider_count},
                      .radius = collider_count > 0 ? own.radius : 0},
                     solving.model_to_world, solving.step_seconds, states));
  std::transform(states.data(), states.data() + memory.size(), memory.begin(), ik::store_state);
}

}  // namespace osteon::animation
