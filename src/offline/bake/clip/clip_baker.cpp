#include "offline/bake/clip/clip_baker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>

#include "offline/bake/clip/clip_writer.hpp"
#include "offline/bake/clip/limb_quantizer.hpp"
#include "offline/bake/clip/redundant_frames.hpp"
#include "offline/bake/clip/root_keys.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

/// One encoding, and each joint's error.
struct Trial {
  std::vector<double> steps;
  Bytes section;
  std::vector<double> errors;  ///< The larger of those as played and unhidden.
  double worst_as_played = 0;
};

/// Chooses each curve's quantisation step, for one set of keys.
class StepSearch {
 public:
  StepSearch(const Rig& rig, const RawClip& clip, KeyedClip keys, const RootKeys& root,
             double max_error)
      : rig_(rig),
        clip_(clip),
        keys_(std::move(keys)),
        root_(root),
        meter_(rig, clip, keys_.corners, root.error, View::kAsPlayed),
        unhidden_meter_(hides_joints(rig, clip)
                            ? std::make_optional<ErrorMeter>(rig, clip, keys_.corners, root.error,
                                                             View::kUnhidden)
                            : std::nullopt),
        quantizer_(rig.character, rig.probes, clip, keys_),
        target_(kMeasuredShare * max_error),
        finest_(try_steps(std::vector<double>(quantizer_.curve_count()))) {}

  /// How much of the room that the overhead leaves is gone before any quantising.
  [[nodiscard]] double keying_load() const {
    double load = 0;
    for (std::size_t joint = 0; joint < finest_.errors.size(); ++joint) {
      const double fixed = overhead(joint);
      load = std::max(load, (finest_.errors[joint] - fixed) / std::max(target_ - fixed, 2 * fixed));
    }
    return load;
  }

  [[nodiscard]] const Trial& finest() const { return finest_; }

  [[nodiscard]] Trial run() const {
    if (quantizer_.curve_count() == 0) {
      return finest_;
    }
    // The whole search takes three times as long for a few percent of the size, which minutes of
    // keys cannot afford.
    constexpr std::size_t kMostWork = 1'000'000;
    return meter_.work() > kMostWork ? balance(3, 0.85) : coarsen(balance(4, 0.9));
  }

 private:
  /// Scales each step by how much room the joints below it have, until all are near the bound.
  /// The last two of `free_passes`, and any more that are needed, only shorten steps, by `shrink`.
  [[nodiscard]] Trial balance(int free_passes, double shrink) const {
    constexpr int kMaxPasses = 30;
    std::vector<double> steps = first_steps();
    Trial best = finest_;
    bool found = false;
    for (int pass = 0; pass < (found ? free_passes : kMaxPasses) && steps != best.steps; ++pass) {
      Trial trial = try_steps(steps);
      const std::vector<double> loads = subtree_loads(trial);
      const double worst = std::ranges::max(loads);
      if (worst <= 1 && trial.section.size() <= best.section.size()) {
        best = std::move(trial);
        found = true;
      }
      for (std::size_t index = 0; index < steps.size(); ++index) {
        const JointIndex joint = quantizer_.curve(index).joint;
        const double load = joint == kNoJoint ? worst : loads[joint];
        if (pass + 2 < free_passes && joint != kNoJoint) {
          steps[index] *= std::sqrt(std::clamp(1 / load, 0.1, 4.0));
        } else if (pass + 2 >= free_passes && load > 1) {
          steps[index] *= std::max(0.5, std::pow(shrink, pass + 3 - free_passes) / std::sqrt(load));
        }
        steps[index] = std::min(steps[index], longest_step(index));
      }
    }
    return best;
  }

  /// Tries a longer step on one curve of each limb at a time, and keeps those that hold.
  [[nodiscard]] Trial coarsen(Trial best) const {
    constexpr int kPasses = 12;
    constexpr double kGrowth = 1.6;
    std::vector<double> steps = best.steps;
    std::vector<int> tries(steps.size());
    for (int pass = 0; pass < kPasses; ++pass) {
      const std::vector<std::size_t> chosen = choose_apart(tries);
      std::vector<double> longer = steps;
      for (const std::size_t index : chosen) {
        longer[index] = std::min(kGrowth * steps[index], longest_step(index));
      }
      Trial trial = try_steps(longer);
      const std::vector<double> new_loads = subtree_loads(trial);
      for (const std::size_t index : chosen) {
        const bool holds = new_loads[quantizer_.curve(index).joint] <= 1;
        steps[index] = holds ? longer[index] : steps[index];
        tries[index] += holds ? 1 : 3;
      }
      if (std::ranges::max(new_loads) <= 1 && trial.section.size() <= best.section.size()) {
        best = std::move(trial);
      }
    }
    if (steps == best.steps) {
      return best;
    }
    Trial last = try_steps(steps);
    const bool holds = std::ranges::max(subtree_loads(last)) <= 1;
    return holds && last.section.size() <= best.section.size() ? last : best;
  }

  /// Curves of which none is above another, so that one trial judges each. The least tried first.
  [[nodiscard]] std::vector<std::size_t> choose_apart(std::span<const int> tries) const {
    const std::span<const JointIndex> parents = rig_.skeleton.parents();
    std::vector<std::size_t> order(tries.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t index) {
      return std::tuple(tries[index], -quantizer_.leverage(index), index);
    });
    std::vector<bool> is_chosen(parents.size());
    std::vector<bool> leads_to_chosen(parents.size());
    std::vector<std::size_t> chosen;
    for (const std::size_t index : order) {
      const JointIndex joint = quantizer_.curve(index).joint;
      if (joint == kNoJoint || leads_to_chosen[joint]) {
        continue;
      }
      JointIndex above = joint;
      while (above != kNoJoint && !is_chosen[above]) {
        above = parents[above];
      }
      if (above == kNoJoint) {
        chosen.push_back(index);
        is_chosen[joint] = true;
        for (above = joint; above != kNoJoint; above = parents[above]) {
          leads_to_chosen[above] = true;
        }
      }
    }
    return chosen;
  }

  [[nodiscard]] Trial try_steps(const std::vector<double>& steps) const {
    Bytes section = write_clip(rig_.skeleton, clip_, keys_,
                               quantizer_.quantize(steps, rig_.executor), root_.keys);
    std::vector<double> errors = meter_.measure(section);
    const double worst = std::ranges::max(errors);
    if (unhidden_meter_) {
      std::ranges::transform(errors, unhidden_meter_->measure(section), errors.begin(),
                             std::ranges::max);
    }
    return {steps, std::move(section), std::move(errors), worst};
  }

  [[nodiscard]] double overhead(std::size_t joint) const {
    return std::max(meter_.overhead()[joint],
                    unhidden_meter_ ? unhidden_meter_->overhead()[joint] : 0);
  }

  [[nodiscard]] std::vector<double> first_steps() const {
    std::vector<double> steps(quantizer_.curve_count());
    for (std::size_t index = 0; index < steps.size(); ++index) {
      steps[index] = std::min(target_ / quantizer_.leverage(index), longest_step(index));
    }
    return steps;
  }

  /// In a blend, the joints below a curve take up less of its error. So that must stay modest.
  [[nodiscard]] double longest_step(std::size_t index) const {
    constexpr double kMostBounds = 4;
    return kMostBounds * target_ / quantizer_.curve(index).leverage;
  }

  /// For each joint, the largest share of its room that it or a joint below it uses.
  [[nodiscard]] std::vector<double> subtree_loads(const Trial& trial) const {
    const std::span<const JointIndex> parents = rig_.skeleton.parents();
    std::vector<double> loads(parents.size());
    for (std::size_t joint = parents.size(); joint-- > 0;) {
      const double floor = finest_.errors[joint];
      const double limit = floor < target_ ? target_ : 1.05 * floor;
      const double fixed = overhead(joint);
      loads[joint] = std::max(loads[joint], (trial.errors[joint] - fixed) / (limit - fixed));
      if (parents[joint] != kNoJoint) {
        loads[parents[joint]] = std::max(loads[parents[joint]], loads[joint]);
      }
    }
    return loads;
  }

  const Rig& rig_;
  const RawClip& clip_;
  KeyedClip keys_;
  const RootKeys& root_;
  ErrorMeter meter_;
  std::optional<ErrorMeter> unhidden_meter_;
  LimbQuantizer quantizer_;
  double target_;
  Trial finest_;
};

/// Rounds away the noise in constants that are all but -1, 0 or 1, so that equal rows are pooled.
void snap_constants(std::span<const Curve> curves, double tolerance, std::span<float> constants) {
  for (const Curve& curve : curves) {
    for (std::size_t part = 0; curve.width() == 3 && part < 3; ++part) {
      float& value = constants[curve.first_float + part * layout::kRowFloats];
      const float whole = std::clamp(std::round(value), -1.0F, 1.0F) + 0.0F;  // Never -0.
      const double noise = std::abs(value - whole);
      if (noise < 1e-5 && noise * curve.leverage < tolerance) {
        value = whole;
      }
    }
  }
}

Trial find_encoding(const Rig& rig, const RawClip& clip, double max_error, bool quick) {
  constexpr int kMaxRounds = 6;
  const std::vector<Curve> curves = find_curves(rig.character, rig.probes, clip, max_error);
  const std::vector<float> rest = rest_floats(rig.skeleton);
  const RootKeys root = key_root_motion(rig, clip, max_error);
  double tolerance = 0.3 * max_error;
  double last_load = std::numeric_limits<double>::infinity();
  for (int round = 1;; ++round) {
    KeyedClip keys = key_curves(curves, clip.duration_seconds, tolerance, rest, rig.executor);
    snap_constants(curves, 0.1 * tolerance, keys.constants);
    for (KeyedStream& stream : keys.streams) {
      drop_redundant_frames(0.3 * tolerance, stream);
    }
    const StepSearch search(rig, clip, std::move(keys), root, max_error);
    // Errors add up along a limb. Key more finely while that is needed and helps.
    const double load = search.keying_load();
    const bool stalled = round > 3 && load > 0.9 * last_load;
    if (load < 0.7 || stalled || round == kMaxRounds) {
      return quick ? search.finest() : search.run();
    }
    // Cubic curves follow the tolerance closely; a halved turn may need a larger change.
    tolerance *=
        round == 1 ? std::clamp(0.6 / load, 0.05, 0.75) : std::clamp(0.4 / load, 0.05, 0.4);
    last_load = load;
  }
}

}  // namespace

BakedClip bake_fast_clip(const Rig& rig, const RawClip& clip, const ClipOptions& options) {
  Trial best = find_encoding(rig, clip, options.max_error, options.quick);
  return {std::move(best.section), best.worst_as_played};
}

}  // namespace osteon
