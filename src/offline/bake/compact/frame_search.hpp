// Finds the codes of one frame.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/compact/error_model.hpp"

namespace osteon::compact {

/// One frame's codes, and the errors that follow from them.
struct Solution {
  std::vector<std::uint16_t> codes;
  std::vector<float> misses;       ///< Of each curve's target.
  std::vector<JointError> errors;  ///< Of each node.
};

struct Frame {
  PosedModel posed;
  std::vector<float> residuals;  ///< What the splines leave of each target.
  std::vector<float> limits;
  Solution solution;
};

struct Quantizer {
  float lowest = 0, step = 0, to_steps = 0;
  int top_code = 0;
};

/// Codes a frame from the root down. Each curve aims to cancel the errors above it, and where a
/// joint still breaks its limit, the search goes back and tries the second nearest codes.
class FrameSearch {
 public:
  FrameSearch(const ErrorModel& model, std::span<const Quantizer> quantizers, const Frame& frame,
              Solution& solution, int dead_ends)
      : model_(model),
        nodes_(model.nodes()),
        quantizers_(quantizers),
        frame_(frame),
        solution_(solution),
        patience_(dead_ends) {}

  /// Codes the curves of a subtree anew.
  bool solve(std::size_t top) {
    return top == 0 ? finish(0, {}) : visit(top, solution_.errors[nodes_[top].parent]);
  }

  /// The first that broke its limit.
  [[nodiscard]] std::size_t failed_node() const { return failed_node_; }

 private:
  /// A second code that adds more squared limits than this seldom leads anywhere.
  static constexpr float kWorthTrying = 3;
  /// In a blend, errors no longer cancel. So those along a limb, each by itself, may add up to only
  /// this many limits. They seldom line up, and are summed as fourth powers.
  static constexpr float kMostExposure = 3;

  bool visit(std::size_t node, const JointError& parent) {
    JointError error = frame_.posed.nodes[node].inherit(parent);
    for (std::size_t move = nodes_[node].first_move; move < nodes_[node].first_owned; ++move) {
      error.drift = error.drift.plus(frame_.posed.moves[move].per_unit,
                                     solution_.misses[model_.curve_of(move)]);
    }
    return choose(node, nodes_[node].first_owned, error);
  }

  bool choose(std::size_t node, std::size_t move, const JointError& error) {
    if (move == nodes_[node].end_move) {
      return finish(node, error);
    }
    const std::size_t curve = model_.curve_of(move);
    const PosedMove& posed = frame_.posed.moves[move];
    const auto [lowest, step, to_steps, top_code] = quantizers_[curve];
    const float offset = lowest - frame_.residuals[curve];
    const float wanted = (posed.aim(error.drift) - offset) * to_steps;
    const auto attempt = [&](int code) {
      const float miss = offset + static_cast<float>(code) * step;
      solution_.codes[curve] = static_cast<std::uint16_t>(code);
      solution_.misses[curve] = miss;
      return choose(node, move + 1,
                    {error.drift.plus(posed.per_unit, miss), error.inherited_stretch, error.creep});
    };
    const int nearest =
        wanted > 0 ? static_cast<int>(std::min(wanted + 0.5F, static_cast<float>(top_code))) : 0;
    if (attempt(nearest)) {
      return true;
    }
    const int second = nearest + (wanted > static_cast<float>(nearest) ? 1 : -1);
    const float worsening = (1 - 2 * std::abs(wanted - static_cast<float>(nearest))) * step * step;
    const float limit = frame_.limits[node];
    return patience_ > 0 && second >= 0 && second <= top_code &&
           worsening * posed.curvature < kWorthTrying * limit * limit && attempt(second);
  }

  bool holds(std::size_t node, JointError& error) const {
    const PosedNode& posed = frame_.posed.nodes[node];
    const JointError& parent = solution_.errors[nodes_[node].parent];
    const float own = posed.own_reach(parent, error.drift) / (kMostExposure * frame_.limits[0]);
    const float square = own * own;
    error.exposure = parent.exposure + square * square;
    return error.exposure <= 1 && posed.distance(error) <= frame_.limits[node];
  }

  bool finish(std::size_t node, JointError error) {
    if (node > 0 && !holds(node, error)) {
      failed_node_ = failed_node_ == 0 ? node : failed_node_;
      --patience_;
      return false;
    }
    solution_.errors[node] = error;
    for (std::size_t child = node + 1; child < nodes_[node].end; child = nodes_[child].end) {
      if (!visit(child, error)) {
        return false;
      }
    }
    failed_node_ = failed_node_ >= node && failed_node_ < nodes_[node].end ? 0 : failed_node_;
    return true;
  }

  const ErrorModel& model_;
  std::span<const ErrorModel::Node> nodes_;
  std::span<const Quantizer> quantizers_;
  const Frame& frame_;
  Solution& solution_;
  int patience_;
  std::size_t failed_node_ = 0;
};

}  // namespace osteon::compact
