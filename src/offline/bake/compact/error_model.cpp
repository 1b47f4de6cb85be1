#include "offline/bake/compact/error_model.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/format/compact_format.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon::compact {
namespace {

/// Each correction is charged this share of the error that it would cause alone. A blend undoes
/// the cancelling, and this keeps what then shows small.
constexpr double kDamping = 0.2;
/// The worst error is mostly at a limb's tip, so other joints count for this much.
constexpr double kInnerWeight = 0.1;

/// The space in which a joint's translation and rotation act.
class ParentSpace {
 public:
  ParentSpace(std::span<const glm::dmat4> model, JointIndex parent)
      : axes_(parent == kNoJoint ? glm::dmat3(1) : glm::dmat3(model[parent])) {
    const double size = largest_scale(axes_);
    // An axis of rotation changes sign in a mirror.
    to_unit_ = size > 0 ? (glm::determinant(axes_) < 0 ? -1 : 1) / size : 0;
  }

  /// For a small rotation, by twice the vector part of `change`.
  [[nodiscard]] glm::vec3 turn(const glm::dquat& change) const {
    return axes_ * glm::dvec3(change.x, change.y, change.z) * (2 * to_unit_);
  }
  [[nodiscard]] glm::vec3 shift(const glm::dvec3& change) const { return axes_ * change; }

 private:
  glm::dmat3 axes_;
  double to_unit_;
};

glm::dvec3 unhidden(const glm::dvec3& scale, const glm::dvec3& least) {
  return glm::max(glm::abs(scale), least) * (glm::step(0.0, scale) * 2.0 - 1.0);
}

/// A sum of squared distances, as a function of one joint's turn and shift.
struct Quadratic {
  /// Half its gradient, less the part that does not depend on the drift.
  [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> times(const Drift& drift) const {
    const glm::dvec3 turn(drift.turn);
    const glm::dvec3 shift(drift.shift);
    return {turns * turn + mixed * shift, turn * mixed + shifts * shift};
  }

  [[nodiscard]] double along(const Drift& drift) const {
    const auto [by_turn, by_shift] = times(drift);
    const double stretch = JointError{drift}.stretch();
    // A stretch moves probes about as far as a turn of that size does.
    return glm::dot(by_turn, glm::dvec3(drift.turn)) + glm::dot(by_shift, glm::dvec3(drift.shift)) +
           stretch * stretch * (turns[0][0] + turns[1][1] + turns[2][2]) / 2;
  }

  void add_probes(double weight, double reach) {
    turns += glm::dmat3(weight * reach * reach);
    shifts += glm::dmat3(weight);
  }

  void add_child(const Quadratic& child, const PosedNode& node) {
    const glm::dvec3 o(node.offset);
    const glm::dmat3 lever(0, -o.z, o.y, o.z, 0, -o.x, -o.y, o.x, 0);  // turn -> turn x offset
    const glm::dmat3 back = glm::transpose(lever);
    const glm::dmat3 carried = child.mixed + back * child.shifts;
    turns += child.turns + carried * lever + back * glm::transpose(child.mixed);
    mixed += carried;
    shifts += child.shifts;
    const auto [by_turn, by_shift] = child.times(node.mismatch);
    turn_slope += child.turn_slope + by_turn + back * (child.shift_slope + by_shift);
    shift_slope += child.shift_slope + by_shift;
  }

  /// Lets `move` take its best value for any drift, at a price of `penalty` times its square.
  void minimize_over(double penalty, PosedMove& move) {
    const auto [by_turn, by_shift] = times(move.per_unit);
    const double curvature = std::max(along(move.per_unit), 0.0) + penalty + 1e-30;
    const double slope = glm::dot(turn_slope, glm::dvec3(move.per_unit.turn)) +
                         glm::dot(shift_slope, glm::dvec3(move.per_unit.shift));
    const glm::dvec3 turn_gain = -by_turn / curvature;
    const glm::dvec3 shift_gain = -by_shift / curvature;
    turns += glm::outerProduct(by_turn, turn_gain);
    mixed += glm::outerProduct(by_turn, shift_gain);
    shifts += glm::outerProduct(by_shift, shift_gain);
    turn_slope += turn_gain * slope;
    shift_slope += shift_gain * slope;
    move = {move.per_unit, turn_gain, shift_gain, from_glm(-slope / curvature),
            from_glm(curvature)};
  }

  glm::dmat3 turns{0}, mixed{0}, shifts{0};
  glm::dvec3 turn_slope{0}, shift_slope{0};
};

}  // namespace

float PosedNode::distance(const JointError& error) const {
  const auto& [turn, shift, own_stretch] = error.drift;
  float square = glm::dot(shift, shift) +
                 shell * (2 * glm::length(glm::cross(turn, shift)) + shell * glm::dot(turn, turn));
  if (box_reach > 0) {
    const glm::vec3 centre = shift + glm::cross(turn, box_centre);
    const glm::vec3 x = glm::cross(turn, box_axes[0]);
    const glm::vec3 y = glm::cross(turn, box_axes[1]);
    const glm::vec3 z = glm::cross(turn, box_axes[2]);
    for (const glm::vec3& edge : {x + y + z, x + y - z, x - y + z, x - y - z}) {
      square = std::max(square, glm::dot(centre, centre) + glm::dot(edge, edge) +
                                    2 * std::abs(glm::dot(centre, edge)));
    }
  }
  return std::sqrt(square) + error.creep + error.stretch() * std::max(shell, box_reach);
}

ErrorModel::ErrorModel(const Rig& rig, const RawClip& clip, const Tracks& tracks)
    : rig_(rig), clip_(clip), tracks_(tracks), rest_(rest_pose(rig.character)) {
  // Parents come first, so sizes add up backwards, and places are handed out forwards.
  const std::span<const JointIndex> parents = rig.skeleton.parents();
  std::vector<std::size_t> sizes(parents.size(), 1);
  for (std::size_t joint = parents.size(); joint-- > 0;) {
    if (parents[joint] != kNoJoint) {
      sizes[parents[joint]] += sizes[joint];
    }
  }
  nodes_.resize(parents.size() + 1);
  nodes_[0].end = 1;
  for (std::size_t joint = 0; joint < parents.size(); ++joint) {
    const std::size_t parent = parents[joint] == kNoJoint ? 0 : node_of_joint_[parents[joint]];
    const std::size_t node = nodes_[parent].end;
    nodes_[parent].end += sizes[joint];
    nodes_[node] = {static_cast<JointIndex>(joint), parent, node + 1};
    node_of_joint_.push_back(node);
  }

  std::vector<std::vector<std::size_t>> curves_of_joints(parents.size());
  for (const MovingLinear& linear : tracks.linears) {
    if (linear.joint != kNoJoint) {
      curves_of_joints[linear.joint].push_back(linear.curve);
    }
  }
  for (const MovingRotation& rotation : tracks.rotations) {
    for (std::size_t part = 4; part-- > 0;) {
      if (rotation.scales[part] != 0) {
        curves_of_joints[rotation.joint].push_back(rotation.curves[part]);
      }
    }
  }
  add_moves(curves_of_joints);
  find_scopes();
}

void ErrorModel::add_moves(std::span<const std::vector<std::size_t>> curves_of_joints) {
  owners_.resize(tracks_.curves.size());
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    node.first_move = move_curves_.size();
    for (const bool owns : {false, true}) {
      node.first_owned = move_curves_.size();
      for (const std::size_t curve : curves_of_joints[node.joint]) {
        if ((owning_node(curve) == 0) == owns &&
            std::ranges::count(std::span(move_curves_).subspan(node.first_move), curve) == 0) {
          owners_[curve] = owns ? std::pair(move_curves_.size(), index) : owners_[curve];
          move_curves_.push_back(curve);
        }
      }
    }
    node.end_move = move_curves_.size();
  }
}

void ErrorModel::find_scopes() {
  // For each node, the last one that follows a curve which its subtree owns.
  std::vector<std::size_t> last_follower(nodes_.size());
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    for (std::size_t move = nodes_[index].first_move; move < nodes_[index].end_move; ++move) {
      last_follower[owning_node(curve_of(move))] = index;
    }
  }
  for (std::size_t index = nodes_.size(); index-- > 1;) {
    std::size_t& above = last_follower[nodes_[index].parent];
    above = std::max(above, last_follower[index]);
  }
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    node.scope = last_follower[index] < node.end ? index : nodes_[node.parent].scope;
  }
}

SourcePose ErrorModel::source_at(const Knot& knot) const {
  SourcePose pose = rest_;
  apply_clip(clip_, knot.time, knot.side, pose);
  return pose;
}

std::vector<glm::dmat4> ErrorModel::unhidden_matrices(const SourcePose& source) const {
  SourcePose pose = source;
  for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
    pose.joints[joint].scale = unhidden(pose.joints[joint].scale, rig_.probes.least_scales[joint]);
  }
  return model_matrices(rig_.character.joints, pose);
}

std::vector<PosedNode> ErrorModel::pose_nodes(const SourcePose& source,
                                              const SourcePose& decoded) const {
  return pose_nodes(source, decoded, unhidden_matrices(source));
}

std::vector<PosedNode> ErrorModel::pose_nodes(const SourcePose& source, const SourcePose& decoded,
                                              std::span<const glm::dmat4> model) const {
  const Probes& probes = rig_.probes;
  std::vector<PosedNode> posed(nodes_.size());
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    const JointIndex joint = nodes_[index].joint;
    const JointIndex parent = nodes_[nodes_[index].parent].joint;
    const SourceTransform& wanted = source.joints[joint];
    const SourceTransform& got = decoded.joints[joint];
    const ParentSpace space(model, parent);
    const glm::dquat change = got.rotation * glm::conjugate(wanted.rotation);
    PosedNode& node = posed[index];
    node.offset = parent == kNoJoint ? glm::dvec4(0) : model[joint][3] - model[parent][3];
    node.length = glm::length(node.offset);
    node.mismatch = {
        space.turn(change.w < 0 ? -change : change),
        space.shift(got.translation - wanted.translation),
        (got.scale - wanted.scale) / unhidden(wanted.scale, probes.least_scales[joint])};
    const glm::dmat3 axes(model[joint]);
    const double scale = largest_scale(axes);
    node.shell = from_glm(probes.shell_radius * scale /
                          std::max({probes.rest_scales[joint], scale / 10, 1e-30}));
    if (const SkinBox& box = probes.joints[joint]; !box.empty()) {
      const glm::dvec3 half = (box.max - box.min) / 2.0;
      node.box_reach = from_glm(scale * box.reach());
      node.box_centre = axes * (box.min + half);
      node.box_axes = glm::dmat3(axes[0] * half.x, axes[1] * half.y, axes[2] * half.z);
    }
  }
  for (std::size_t index = nodes_.size(); index-- > 1;) {
    PosedNode& node = posed[index];
    node.lever = std::max({node.lever, node.shell, node.box_reach});
    float& above = posed[nodes_[index].parent].lever;
    above = std::max(above, node.lever + node.length);
  }
  return posed;
}

std::size_t ErrorModel::find_move(JointIndex joint, std::size_t curve) const {
  std::size_t move = nodes_[node_of_joint_[joint]].first_move;
  while (move_curves_[move] != curve) {
    ++move;
  }
  return move;
}

PosedModel ErrorModel::pose_frame(const Knot& knot, std::size_t frame) const {
  std::vector<float> targets;
  targets.reserve(tracks_.curves.size());
  for (const ScalarCurve& curve : tracks_.curves) {
    targets.push_back(curve.targets[frame]);
  }
  SourcePose decoded = tracks_.still;
  tracks_.decode(targets, decoded);
  const SourcePose source = source_at(knot);
  const std::vector<glm::dmat4> model = unhidden_matrices(source);
  const std::span<const JointIndex> parents = rig_.skeleton.parents();
  PosedModel posed{pose_nodes(source, decoded, model), std::vector<PosedMove>(move_curves_.size())};

  for (const MovingRotation& rotation : tracks_.rotations) {
    const ParentSpace space(model, parents[rotation.joint]);
    const glm::dquat reference = to_rotation(rotation.reference);
    const glm::dquat undo = glm::inverse(rotation.unnormalized(targets));
    for (std::size_t part = 0; part < 4; ++part) {
      if (rotation.scales[part] != 0) {
        glm::dvec4 unit(0);
        unit[static_cast<int>(part)] = rotation.scales[part] * double{format::kRotationScaleUnit};
        posed.moves[find_move(rotation.joint, rotation.curves[part])].per_unit.turn +=
            space.turn(reference * glm::dquat(unit.w, unit.x, unit.y, unit.z) * undo);
      }
    }
  }
  for (const MovingLinear& linear : tracks_.linears) {
    if (linear.joint == kNoJoint) {
      continue;
    }
    const auto part = static_cast<int>(row_of(linear.place) - layout::kTranslation);
    glm::dvec3 unit(0);
    unit[part % 3] = linear.scale;
    Drift& per_unit = posed.moves[find_move(linear.joint, linear.curve)].per_unit;
    if (part < 3) {
      per_unit.shift += ParentSpace(model, parents[linear.joint]).shift(unit);
    } else {
      per_unit.stretch += unit / unhidden(source.joints[linear.joint].scale,
                                          rig_.probes.least_scales[linear.joint]);
    }
  }
  find_gains(posed);
  return posed;
}

// From the leaves up, this finds the least error that each subtree can reach for any drift of its
// top, if every curve in it does its best. The gains that reach it fall out on the way.
void ErrorModel::find_gains(PosedModel& posed) const {
  std::vector<Quadratic> best(nodes_.size());
  std::vector<Quadratic> uncorrected(nodes_.size());
  std::vector<double> followers(tracks_.curves.size());
  for (std::size_t index = nodes_.size(); index-- > 1;) {
    const Node& node = nodes_[index];
    const PosedNode& own = posed.nodes[index];
    const double weight = node.end == index + 1 ? 1 : kInnerWeight;
    const double reach = 1.3 * std::max(own.shell, own.box_reach);
    best[index].add_probes(weight, reach);
    uncorrected[index].add_probes(weight, reach);
    for (std::size_t move = node.end_move; move-- > node.first_move;) {
      const Drift& per_unit = posed.moves[move].per_unit;
      if (move >= node.first_owned) {
        const double damping = kDamping * uncorrected[index].along(per_unit);
        best[index].minimize_over(damping + followers[curve_of(move)], posed.moves[move]);
      } else {
        followers[curve_of(move)] += best[index].along(per_unit);
      }
    }
    best[node.parent].add_child(best[index], own);
    uncorrected[node.parent].add_child(uncorrected[index], own);
  }
}

}  // namespace osteon::compact
