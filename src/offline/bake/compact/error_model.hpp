// How small errors of a clip's curves move its probes, to first order. It is quick enough to search
// with, and the ErrorMeter has the last word.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/clip/error_meter.hpp"
#include "offline/bake/compact/tracks.hpp"

namespace osteon::compact {

/// How far a joint is from its source: in model space, but for `stretch`, which is the relative
/// error of its own scale.
struct Drift {
  glm::vec3 turn{0}, shift{0}, stretch{0};

  [[nodiscard]] Drift plus(const Drift& other, float factor = 1) const {
    return {turn + other.turn * factor, shift + other.shift * factor,
            stretch + other.stretch * factor};
  }
};

/// A joint's whole error. Errors of scale are summed by their sizes.
struct JointError {
  Drift drift;
  float inherited_stretch = 0;
  float creep = 0;  ///< How far the stretch above may have moved the joint.
  /// How much of what a blend may show is used by it and the joints above, from 0 to 1.
  float exposure = 0;

  [[nodiscard]] float stretch() const {
    const glm::vec3 size = glm::abs(drift.stretch);
    return inherited_stretch + std::max({size.x, size.y, size.z});
  }
};

/// A joint in one pose of the source.
struct PosedNode {
  /// What the parent's error does to it, and what it has of its own with every curve on target.
  [[nodiscard]] JointError inherit(const JointError& parent) const {
    const float stretch = parent.stretch();
    return {mismatch.plus(
                {parent.drift.turn, parent.drift.shift + glm::cross(parent.drift.turn, offset)}),
            stretch, parent.creep + stretch * length};
  }
  /// How far the part of `error` that is its own could move a probe, in any pose.
  [[nodiscard]] float own_reach(const JointError& parent, const Drift& error) const {
    const Drift& above = parent.drift;
    return lever * glm::distance(error.turn, above.turn) +
           glm::distance(error.shift, above.shift + glm::cross(above.turn, offset));
  }
  /// The farthest that a probe moves.
  [[nodiscard]] float distance(const JointError& error) const;

  glm::vec3 offset{0};  ///< From its parent.
  float length = 0;
  float lever = 0;  ///< To the farthest probe below it, along the bones.
  Drift mismatch;
  float shell = 0;
  float box_reach = 0;  ///< 0 if it has no skin.
  glm::vec3 box_centre{0};
  glm::mat3 box_axes{0};
};

/// What one curve does to one joint, in one pose.
struct PosedMove {
  /// The error that the curve should have, to cancel the most of `error` in the joints below.
  [[nodiscard]] float aim(const Drift& error) const {
    return bias + glm::dot(turn_gain, error.turn) + glm::dot(shift_gain, error.shift);
  }

  Drift per_unit;
  glm::vec3 turn_gain{0}, shift_gain{0};
  float bias = 0;
  /// Missing the aim by `d` adds `curvature * d * d` to the probes' squared errors.
  float curvature = 0;
};

struct PosedModel {
  std::vector<PosedNode> nodes;
  std::vector<PosedMove> moves;
};

class ErrorModel {
 public:
  /// The joints in depth-first order, below a node 0 that never moves.
  struct Node {
    JointIndex joint = kNoJoint;
    std::size_t parent = 0;
    std::size_t end = 0;  ///< Of its subtree.
    /// Its moves: first by curves that an earlier node owns, then by its own.
    std::size_t first_move = 0, first_owned = 0, end_move = 0;
    /// The lowest node, at or above it, whose subtree holds all that its curves affect.
    std::size_t scope = 0;
  };

  /// Keeps its arguments by reference.
  ErrorModel(const Rig& rig, const RawClip& clip, const Tracks& tracks);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::size_t node_of(JointIndex joint) const { return node_of_joint_[joint]; }
  [[nodiscard]] std::size_t curve_of(std::size_t move) const { return move_curves_[move]; }
  /// The first move by a curve, and its node. Channels have neither.
  [[nodiscard]] std::size_t owning_move(std::size_t curve) const { return owners_[curve].first; }
  [[nodiscard]] std::size_t owning_node(std::size_t curve) const { return owners_[curve].second; }

  [[nodiscard]] SourcePose source_at(const Knot& knot) const;
  /// Each node, with the mismatch between `decoded` and `source`.
  [[nodiscard]] std::vector<PosedNode> pose_nodes(const SourcePose& source,
                                                  const SourcePose& decoded) const;
  [[nodiscard]] PosedModel pose_frame(const Knot& knot, std::size_t frame) const;

 private:
  void add_moves(std::span<const std::vector<std::size_t>> curves_of_joints);
  void find_scopes();
  [[nodiscard]] std::vector<glm::dmat4> unhidden_matrices(const SourcePose& source) const;
  [[nodiscard]] std::vector<PosedNode> pose_nodes(const SourcePose& source,
                                                  const SourcePose& decoded,
                                                  std::span<const glm::dmat4> model) const;
  [[nodiscard]] std::size_t find_move(JointIndex joint, std::size_t curve) const;
  void find_gains(PosedModel& posed) const;

  const Rig& rig_;
  const RawClip& clip_;
  const Tracks& tracks_;
  SourcePose rest_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> node_of_joint_;
  std::vector<std::size_t> move_curves_;
  std::vector<std::pair<std::size_t, std::size_t>> owners_;
};

}  // namespace osteon::compact
