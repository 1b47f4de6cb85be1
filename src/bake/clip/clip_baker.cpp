#include "bake/clip/clip_baker.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "bake/clip/clip_writer.hpp"
#include "osteon/pose.hpp"
#include "runtime/access.hpp"
#include "runtime/clip_format.hpp"

namespace osteon {
namespace {

/// The share of the bound that measured errors may take. The rest covers times in between.
constexpr double kMeasuredShare = 0.97;

/// One encoding, and each joint's error.
struct Trial {
  Bytes section;
  std::vector<double> errors;
};

/// Chooses each curve's quantisation step, for one set of keys.
class StepSearch {
 public:
  StepSearch(const Rig& rig, const RawClip& clip, KeyedClip keys, double max_error)
      : rig_(rig),
        clip_(clip),
        keys_(std::move(keys)),
        meter_(rig, clip, keys_.corners),
        target_(kMeasuredShare * max_error) {
    for (const KeyedStream& stream : keys_.streams) {
      for (const KeyedCurve& curve : stream.curves) {
        curves_.push_back(&curve);
      }
    }
    finest_ = try_steps(std::vector<double>(curves_.size()));
  }

  /// How much of the room that rounding leaves is gone before any quantising.
  [[nodiscard]] double keying_load() const {
    double load = 0;
    for (std::size_t joint = 0; joint < finest_.errors.size(); ++joint) {
      const double rounding = meter_.rounding()[joint];
      load = std::max(
          load, (finest_.errors[joint] - rounding) / std::max(target_ - rounding, 2 * rounding));
    }
    return load;
  }

  /// Scales each step by how much room the joints below it have, until all are near the bound.
  [[nodiscard]] Trial run() const {
    constexpr int kFreePasses = 6;
    constexpr int kMaxPasses = 30;
    std::vector<double> steps = first_steps();
    Trial best = finest_;
    bool found = curves_.empty();
    for (int pass = 0; !curves_.empty() && pass < (found ? kFreePasses : kMaxPasses); ++pass) {
      Trial trial = try_steps(steps);
      const std::vector<double> loads = subtree_loads(trial);
      const double worst = std::ranges::max(loads);
      if (worst <= 1 && trial.section.size() <= best.section.size()) {
        best = std::move(trial);
        found = true;
      }
      for (std::size_t index = 0; index < steps.size(); ++index) {
        const JointIndex joint = curves_[index]->curve->joint;
        const double load = joint == kNoJoint ? worst : loads[joint];
        if (pass + 2 < kFreePasses && joint != kNoJoint) {
          steps[index] *= std::pow(std::clamp(1 / load, 0.1, 4.0), 0.7);
        } else if (pass + 2 >= kFreePasses && load > 1) {
          steps[index] *= std::max(0.5, std::pow(0.95, pass + 3 - kFreePasses) / std::sqrt(load));
        }
      }
    }
    return best;
  }

 private:
  [[nodiscard]] Trial try_steps(std::span<const double> steps) const {
    std::vector<QuantizedCurve> quantized;
    quantized.reserve(curves_.size());
    for (std::size_t index = 0; index < curves_.size(); ++index) {
      quantized.push_back(quantize(*curves_[index], steps[index]));
    }
    Bytes section = write_clip(rig_.skeleton, clip_, keys_, quantized);
    std::vector<double> errors = meter_.measure(section);
    return {std::move(section), std::move(errors)};
  }

  /// A joint that many limbs hang from gets finer steps: each bit there buys room in all of them.
  [[nodiscard]] std::vector<double> first_steps() const {
    const std::span<const JointIndex> parents = rig_.skeleton.parents();
    std::vector<double> leaves(parents.size());
    for (std::size_t joint = parents.size(); joint-- > 0;) {
      leaves[joint] = std::max(leaves[joint], 1.0);
      if (parents[joint] != kNoJoint) {
        leaves[parents[joint]] += leaves[joint];
      }
    }
    std::vector<double> steps;
    for (const KeyedCurve* keys : curves_) {
      const JointIndex joint = keys->curve->joint;
      const double sharing = joint == kNoJoint ? 1 : std::pow(leaves[joint], 0.25);
      steps.push_back(target_ / (keys->curve->leverage * sharing));
    }
    return steps;
  }

  /// For each joint, the largest share of its room that it or a joint below it uses.
  [[nodiscard]] std::vector<double> subtree_loads(const Trial& trial) const {
    const std::span<const JointIndex> parents = rig_.skeleton.parents();
    std::vector<double> loads(parents.size());
    for (std::size_t joint = parents.size(); joint-- > 0;) {
      const double floor = finest_.errors[joint];
      const double limit = floor < target_ ? target_ : 1.2 * floor;
      const double rounding = meter_.rounding()[joint];
      loads[joint] = std::max(loads[joint], (trial.errors[joint] - rounding) / (limit - rounding));
      if (parents[joint] != kNoJoint) {
        loads[parents[joint]] = std::max(loads[parents[joint]], loads[joint]);
      }
    }
    return loads;
  }

  const Rig& rig_;
  const RawClip& clip_;
  KeyedClip keys_;
  ErrorMeter meter_;
  double target_;
  std::vector<const KeyedCurve*> curves_;
  Trial finest_;
};

Trial find_encoding(const Rig& rig, const RawClip& clip, double max_error) {
  constexpr int kMaxRounds = 5;
  const std::vector<Curve> curves = find_curves(rig.character, rig.probes, clip, max_error);
  const Pose rest = Pose::create(rig.skeleton).value();
  const std::span<const float> rest_floats(Access::values(rest),
                                           PoseView::size_bytes(rig.skeleton) / sizeof(float));
  double tolerance = 0.3 * max_error;
  double last_load = std::numeric_limits<double>::infinity();
  for (int round = 1;; ++round) {
    const StepSearch search(
        rig, clip, key_curves(curves, clip.duration_seconds, tolerance, rest_floats), max_error);
    // Errors add up along a limb. Key more finely while that is needed and helps.
    const double load = search.keying_load();
    const bool stalled = round > 2 && load > 0.9 * last_load;
    if (load < 0.7 || stalled || round == kMaxRounds) {
      return search.run();
    }
    tolerance *= std::clamp(0.4 / load, 0.05, 0.4);
    last_load = load;
  }
}

}  // namespace

BakedClip bake_clip(const Rig& rig, const RawClip& clip, double max_error) {
  Trial best = find_encoding(rig, clip, max_error);
  const double error = std::ranges::max(best.errors);
  const auto stored = static_cast<float>(error);
  std::memcpy(&best.section[offsetof(format::Clip, measured_error)], &stored, sizeof(stored));
  return {std::move(best.section), error};
}

}  // namespace osteon
