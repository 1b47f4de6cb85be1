// Runs the graph's solvers wherever the pose is evaluated, which may be never or twice in a step.
// So each has its memory twice: an evaluation reads the first and writes the second, and the next
// step keeps that.
#include <cmath>

#include "animator/nodes/nodes.hpp"
#include "osteon/spring.hpp"
#include "osteon/vector_math.hpp"

namespace osteon {
namespace animation {
namespace {

/// The solvers' floats are this, a StoredGoal for each solver, and then all their memory, twice.
/// That of the asset's own springs comes last.
struct Stage {
  Transform model_to_world;
  float step_seconds;  ///< Since the first memory.
  RootMotion motion;   ///< Likewise.
  float is_evaluated;
};

struct StoredGoal {
  Vec3 position;
  Quat rotation;
  float has_position, has_rotation;
};

constexpr std::size_t kStageFloats = sizeof(Stage) / sizeof(float);
constexpr std::size_t kGoalFloats = sizeof(StoredGoal) / sizeof(float);
constexpr Status kBadPlace = {Code::kInvalidArgument,
                              "a place is not finite, or its rotation is not of unit length"};

std::span<const format::GraphNode> solvers_of(const format::Graph& graph) noexcept {
  return graph.nodes.span().subspan(graph.first_solver());
}

std::size_t memory_floats(const format::Graph& graph, const format::GraphNode& node) noexcept {
  return visit_solver(node.kind, [&](auto kind) { return kind.memory_floats(graph, node); });
}

struct SolverFloats {
  explicit SolverFloats(const Instance& self) noexcept
      : stage(*reinterpret_cast<Stage*>(self.solver_floats.data())),
        goals(reinterpret_cast<StoredGoal*>(self.solver_floats.data() + kStageFloats)) {
    const std::span both =
        self.solver_floats.subspan(kStageFloats + solvers_of(*self.graph).size() * kGoalFloats);
    before = both.first(both.size() / 2);
    after = both.last(both.size() / 2);
  }

  Stage& stage;
  StoredGoal* goals;
  std::span<float> before, after;
};

bool is_place(const Transform& place) noexcept {
  constexpr float kFar = 1e30F;
  return dot(place.translation, place.translation) < kFar && dot(place.scale, place.scale) < kFar &&
         std::abs(dot(place.rotation, place.rotation) - 1) < 0.01F;
}

std::optional<Goal> in_model_space(const StoredGoal& goal,
                                   const Transform& model_to_world) noexcept {
  if (goal.has_position == 0) {
    return std::nullopt;
  }
  return Goal{transform_point(inverse(to_matrix(model_to_world)), goal.position),
              goal.has_rotation != 0
                  ? std::optional(normalize(conjugate(model_to_world.rotation) * goal.rotation))
                  : std::nullopt};
}

void run_solvers(void* context, const PosedSkeleton& posed) noexcept {
  const Instance& self = *static_cast<const Instance*>(context);
  const SolverFloats floats(self);
  Stage& stage = floats.stage;
  std::copy(floats.before.begin(), floats.before.end(), floats.after.begin());
  std::span<float> memory = floats.after;
  const StoredGoal* goal = floats.goals;
  for (const format::GraphNode& node : solvers_of(*self.graph)) {
    const std::size_t size = memory_floats(*self.graph, node);
    const Solving solving{self,
                          node,
                          posed,
                          stage.model_to_world,
                          in_model_space(*goal++, stage.model_to_world),
                          stage.step_seconds,
                          stage.motion,
                          memory.first(size)};
    visit_solver(node.kind, [&](auto kind) { kind.solve(solving); });
    memory = memory.subspan(size);
  }
  if (self.springs && !memory.empty()) {
    static_cast<void>(update_asset_springs(posed, *self.springs, stage.model_to_world,
                                           stage.step_seconds, memory));
  }
  stage.is_evaluated = 1;
}

}  // namespace

JointIndex Solving::joint(std::uint32_t own) const noexcept {
  return own != kNoIndex && self.fit != nullptr ? self.fit->twins[own]
                                                : static_cast<JointIndex>(own);
}

std::span<const JointIndex> Solving::joints(
    const format::Range<JointIndex>& list,
    std::array<JointIndex, format::kMaxNodeJoints>& room) const noexcept {
  const std::span<const JointIndex> own = list.of(self.graph->joint_lists);
  std::transform(own.begin(), own.end(), room.begin(),
                 [this](JointIndex each) { return joint(each); });
  return {room.data(), own.size()};
}

float Solving::weight(const format::NodeWeight& own) const noexcept {
  float weight = own.factor * (own.parameter != kNoIndex ? self.values[own.parameter] : 1);
  if (own.channel != kNoIndex) {
    weight *= (self.retargeting ? self.retargeting->pose : posed.pose).channels()[own.channel];
  }
  return weight > 0 ? std::min(weight, 1.0F) : 0;
}

Mat3x4 rest_matrix(const Skeleton& skeleton, JointIndex joint) noexcept {
  Mat3x4 matrix;
  for (; joint != kNoJoint; joint = skeleton.parents()[joint]) {
    matrix = to_matrix(skeleton.rest_transforms()[joint]) * matrix;
  }
  return matrix;
}

std::size_t solver_float_count(const Instance& self) noexcept {
  const format::Graph& graph = *self.graph;
  std::size_t count = self.springs ? 2 * spring_state_floats(*self.springs) : 0;
  for (const format::GraphNode& node : solvers_of(graph)) {
    count += kGoalFloats + 2 * memory_floats(graph, node);
  }
  return count > 0 ? kStageFloats + count : 0;
}

void set_up_solvers(Instance& self) noexcept {
  for (const format::GraphNode& node : solvers_of(*self.graph)) {
    self.has_warps = self.has_warps || node.kind == format::NodeKind::kStrideWarp ||
                     node.kind == format::NodeKind::kOrientationWarp;
  }
  if (!self.solver_floats.empty()) {
    SolverFloats(self).stage = {};
    self.solver = {run_solvers, &self};
  }
}

OSTEON_OUT_OF_LINE void steer_by_warps(Instance& self) noexcept {
  for (const format::GraphNode& node : solvers_of(*self.graph)) {
    if (node.kind == format::NodeKind::kStrideWarp) {
      StrideWarpNode::steer(node, self);
    } else if (node.kind == format::NodeKind::kOrientationWarp) {
      OrientationWarpNode::steer(node, self);
    }
  }
}

OSTEON_OUT_OF_LINE void advance_solvers(double seconds, Instance& self) noexcept {
  const SolverFloats floats(self);
  Stage& stage = floats.stage;
  if (stage.is_evaluated != 0 && seconds > 0) {
    std::copy(floats.after.begin(), floats.after.end(), floats.before.begin());
    stage.step_seconds = stage.is_evaluated = 0;
    stage.motion = {};
  }
  if (self.motion != RootMotion{}) {
    const RootMotion motion = compose(stage.motion, self.motion);
    stage.motion = is_place({motion.translation, motion.rotation}) ? motion : RootMotion{};
  }
  stage.step_seconds =
      static_cast<float>(std::min(stage.step_seconds + seconds, double{format::kMaxGraphNumber}));
}

}  // namespace animation

Status Animator::place(const Transform& model_to_world) noexcept {
  if (!animation::is_place(model_to_world)) {
    return animation::kBadPlace;
  }
  if (!self_->matchers.empty()) {
    set_heading(model_to_world.rotation, *self_);
  }
  if (!self_->solver_floats.empty()) {
    animation::SolverFloats(*self_).stage.model_to_world = model_to_world;
  }
  return {};
}

Status Animator::set_goal(std::string_view solver, const std::optional<Goal>& goal) noexcept {
  const Goal given = goal.value_or(Goal{});
  const Quat rotation = given.rotation.value_or(Quat{});
  if (!animation::is_place({given.position, rotation})) {
    return animation::kBadPlace;
  }
  const std::span<const format::GraphNode> nodes = animation::solvers_of(*self_->graph);
  const auto node = std::find_if(nodes.begin(), nodes.end(),
                                 [&](const auto& own) { return self_->name_of(&own) == solver; });
  if (node == nodes.end()) {
    return {Code::kNotFound, "the graph has no solver of that name"};
  }
  if (!self_->solver_floats.empty()) {
    animation::SolverFloats(*self_).goals[node - nodes.begin()] = {
        given.position, rotation, goal ? 1.0F : 0.0F, given.rotation ? 1.0F : 0.0F};
  }
  return {};
}

void Animator::set_ground(const GroundQuery& ground) noexcept { self_->ground = ground; }

void Animator::reset_solvers() noexcept {
  if (!self_->solver_floats.empty()) {
    const animation::SolverFloats floats(*self_);
    std::fill(floats.before.begin(), floats.before.end(), 0.0F);
    std::fill(floats.after.begin(), floats.after.end(), 0.0F);
  }
}

}  // namespace osteon
