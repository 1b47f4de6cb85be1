#include "offline/bake/compact/compact_baker.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "offline/bake/clip/root_keys.hpp"
#include "offline/bake/compact/compact_writer.hpp"
#include "offline/bake/parallel.hpp"
#include "offline/bake/sections.hpp"

namespace osteon::compact {
namespace {

/// The shares of the bound that one simplification may take, such as a dropped frame or a shared
/// curve. Errors add up along a limb, so these shrink until the clip holds the bound.
constexpr double kKeyingShare = 0.2;
constexpr double kTrackShare = 0.6;
constexpr double kChannelShare = 0.25;
/// The search recurses down the skeleton.
constexpr std::size_t kMaxDepth = 256;

Effort choose_effort(const Frames& frames, const Tracks& tracks, bool quick) {
  if (quick) {
    return {.dead_ends = 10};
  }
  // The thorough search takes several times as long for a fiftieth of the size.
  constexpr std::size_t kMostKeys = 50'000;
  return frames.stored_count() * tracks.curves.size() > kMostKeys ? Effort{2, 1, 10, false}
                                                                  : Effort{8, 2, 100, true};
}

std::size_t depth_of(std::span<const JointIndex> parents) {
  std::vector<std::size_t> depths;
  for (const JointIndex parent : parents) {
    depths.push_back(parent == kNoJoint ? 1 : depths[parent] + 1);
  }
  return std::ranges::max(depths);
}

/// Codes the segments, plays the result, and codes again with less room wherever it errs. That is
/// between frames, and wherever the model's first order falls short.
class ClipCoder {
 public:
  ClipCoder(const Rig& rig, const RawClip& clip, const RootKeys& root, const Frames& frames,
            const Tracks& tracks, const ClipOptions& options)
      : rig_(rig),
        clip_(clip),
        root_(root),
        frames_(frames),
        tracks_(tracks),
        options_(options),
        target_(kMeasuredShare * options.max_error),
        model_(rig, clip, tracks),
        skeleton_(bake_skeleton(rig.character)) {
    meters_.emplace_back(rig, clip, frames.corners, root.error, View::kAsPlayed);
    if (hides_joints(rig, clip)) {
      meters_.emplace_back(rig, clip, frames.corners, root.error, View::kUnhidden);
    }
    skeleton_.resize(round_up(skeleton_.size(), format::kAlignment));
  }

  std::optional<BakedClip> run(double fineness) {
    constexpr int kMaxRounds = 16;
    std::vector<float> limits = find_limits();
    if (std::ranges::min(limits) < 0.1 * target_) {
      return std::nullopt;
    }
    Effort effort = choose_effort(frames_, tracks_, options_.quick);
    Codebook book = make_codebook(frames_, tracks_, model_, std::move(limits), fineness);
    book.prediction =
        predict(tracks_.curves, book.likely_steps, effort.spline_sweeps, rig_.executor);
    const std::size_t length = book.prediction.segment_frames();
    std::vector<CodedSegment> segments((frames_.stored_count() + length - 1) / length);
    shares_.resize(segments.size());
    is_stale_.assign(segments.size(), true);
    for (int round = 0; round < kMaxRounds; ++round) {
      // Narrowing changes codes that held, so it must stop for the rounds to end.
      effort.narrowing_passes = round < 3 ? effort.narrowing_passes : 0;
      if (!code_stale_segments(book, effort, segments)) {
        return std::nullopt;
      }
      Bytes section = write_clip(rig_.skeleton, clip_, book, segments, root_.keys);
      Bytes file = skeleton_;
      file.insert(file.end(), section.begin(), section.end());
      const auto played = std::span(file).subspan(skeleton_.size());
      link_clip(skeleton_.size(), played);
      std::vector<ErrorMeter::Excess> excesses;
      for (const ErrorMeter& meter : meters_) {
        std::ranges::copy(meter.find_excesses(played, target_), std::back_inserter(excesses));
      }
      if (excesses.empty()) {
        return BakedClip{std::move(section), std::ranges::max(meters_[0].measure(played))};
      }
      make_room(excesses, round, book);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::vector<float> find_limits() const {
    const bool has_morphs = std::ranges::count(tracks_.linears, kNoJoint, &MovingLinear::joint) > 0;
    std::vector<float> limits;
    for (const ErrorModel::Node& node : model_.nodes()) {
      double limit = 0.995 * target_;
      if (node.joint != kNoJoint) {
        limit -=
            std::max(meters_.front().overhead()[node.joint], meters_.back().overhead()[node.joint]);
        limit -= has_morphs && rig_.probes.joints[node.joint].morphed
                     ? kChannelShare * options_.max_error
                     : 0;
      }
      limits.push_back(from_glm(limit));
    }
    return limits;
  }

  bool code_stale_segments(const Codebook& book, const Effort& effort,
                           std::span<CodedSegment> segments) {
    std::atomic<bool> holds = true;
    for_each_index(rig_.executor, segments.size(), [&](std::size_t index) {
      if (is_stale_[index] && holds) {
        if (auto coded = code_segment(book, index, segments[index], shares_[index], effort)) {
          segments[index] = std::move(*coded);
        } else {
          holds = false;
        }
      }
    });
    is_stale_.assign(segments.size(), false);
    return holds;
  }

  /// Takes from a joint's share of its limit in the two frames around each excess.
  void make_room(std::span<const ErrorMeter::Excess> excesses, int round, const Codebook& book) {
    constexpr float kLeastShare = 0.1F;
    std::map<std::pair<std::size_t, JointIndex>, double> cuts;
    for (const auto& [time, joint, error] : excesses) {
      const auto after = std::ranges::upper_bound(frames_.knots, double{time}, {}, &Knot::time);
      const auto next = std::min(static_cast<std::size_t>(after - frames_.knots.begin()),
                                 frames_.knots.size() - 1);
      for (const std::size_t frame : {next - 1, next % frames_.stored_count()}) {
        double& cut = cuts[{frame, joint}];
        cut = std::max(cut, (error / target_ - 0.98) * (1.5 + 0.5 * round));
      }
    }
    const std::size_t length = book.prediction.segment_frames();
    const std::size_t nodes = model_.nodes().size();
    for (const auto& [where, cut] : cuts) {
      const auto [frame, joint] = where;
      std::vector<float>& shares = shares_[frame / length];
      shares.resize(length * nodes, 1);
      float& share = shares[frame % length * nodes + model_.node_of(joint)];
      share = std::max(share * from_glm(1 / (1 + cut)), kLeastShare);
      is_stale_[frame / length] = true;
    }
  }

  const Rig& rig_;
  const RawClip& clip_;
  const RootKeys& root_;
  const Frames& frames_;
  const Tracks& tracks_;
  const ClipOptions& options_;
  double target_;
  ErrorModel model_;
  Bytes skeleton_;
  std::vector<ErrorMeter> meters_;
  std::vector<std::vector<float>> shares_;  // For each segment. Empty until one is cut.
  std::vector<bool> is_stale_;
};

}  // namespace

std::optional<BakedClip> bake_clip(const Rig& rig, const RawClip& clip,
                                   const ClipOptions& options) {
  const double bound = options.max_error;
  const std::vector<Curve> curves = find_curves(rig.character, rig.probes, clip, bound);
  // A spline would blur the zero of a scale that hides a joint for a while.
  if (std::ranges::any_of(curves, &Curve::vanishes) ||
      depth_of(rig.skeleton.parents()) > kMaxDepth) {
    return std::nullopt;
  }
  const RootKeys root = key_root_motion(rig, clip, bound);
  for (const double fineness : {1.0, 0.6, 0.2}) {
    const std::optional<Frames> frames =
        choose_frames(key_curves(curves, clip.duration_seconds, fineness * kKeyingShare * bound,
                                 rest_floats(rig.skeleton), rig.executor),
                      clip.duration_seconds, fineness * kKeyingShare * bound);
    if (!frames) {
      return std::nullopt;
    }
    const Tracks tracks =
        find_tracks(rig.character, curves, *frames, fineness * kTrackShare * bound,
                    fineness * kChannelShare * bound);
    if (!fits_format(rig.skeleton, tracks)) {
      return std::nullopt;
    }
    if (auto baked = ClipCoder(rig, clip, root, *frames, tracks, options).run(fineness)) {
      return baked;
    }
  }
  return std::nullopt;
}

}  // namespace osteon::compact
