#include "offline/import/fbx/animation/tracks.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::fbx {
namespace {

// A segment is probed at these fractions. They are irrational, so whole turns cannot hide there.
constexpr double kEarly = 0.27639320225002106;
constexpr double kLate = 1 - kEarly;
constexpr double kNearEdge = 0.0955;
constexpr int kMaxHalvings = 16;
constexpr double kShortestSeconds = 1e-4;

/// A curve with a key on fewer frames than this share is sparse, even in a take of frames.
constexpr double kDenseShare = 1.0 / 3;

enum class Fit : std::uint8_t { kLines, kFrames, kCubics };

struct FittedKey {
  double time = 0;
  Sample value{};
  Sample in{};  ///< Change per tick.
  Sample out{};
};

class Fitter {
 public:
  Fitter(const Signal& signal, const TimeSpan& span, bool is_rotation, KeyBudget& budget)
      : signal_(signal), span_(span), is_rotation_(is_rotation), budget_(budget) {}

  /// Fails only with kLines, where those do not follow the signal.
  bool fit(Fit kind) {
    keys_.clear();
    keys_.reserve(signal_.corners.size() + 2);
    keys_.push_back({span_.begin, signal_.at(span_.begin, Side::kAfter)});
    if (signal_.is_constant || span_.end == span_.begin) {
      return true;
    }
    for (std::size_t i = 0; i <= signal_.corners.size(); ++i) {
      const double time = i < signal_.corners.size() ? signal_.corners[i] : span_.end;
      const Sample value = signal_.at(time, Side::kBefore);
      if (kind == Fit::kCubics) {
        add_cubic(time, value, 0);
      } else if (kind == Fit::kFrames) {
        add_frames(time, value);
      } else if (!add_line(time, aligned(value))) {
        return false;
      }
      if (signal_.may_jump) {
        if (const Sample after = aligned(signal_.at(time, Side::kAfter));
            after != keys_.back().value) {
          keys_.push_back({time, after});
        }
      }
    }
    return true;
  }

  [[nodiscard]] const std::vector<FittedKey>& keys() const { return keys_; }

 private:
  /// Of the two quaternions of a rotation, the one nearer the last key.
  [[nodiscard]] Sample aligned(const Sample& value) const {
    return is_rotation_ && glm::dot(value, keys_.back().value) < 0 ? -value : value;
  }

  [[nodiscard]] Sample probe(double end, double fraction) const {
    const double start = keys_.back().time;
    return aligned(signal_.at(start + (end - start) * fraction, Side::kAfter));
  }

  [[nodiscard]] bool is_close(const Sample& guess, const Sample& truth) const {
    if (is_rotation_) {
      return glm::distance(glm::normalize(guess), truth) <= 5e-6;
    }
    return glm::distance(guess, truth) <= 2e-6 * std::max(glm::length(truth), 0.1);
  }

  bool add_line(double time, const Sample& value) {
    if (!signal_.is_straight) {
      const Sample& start = keys_.back().value;
      const double angle = is_rotation_ ? std::acos(std::min(glm::dot(start, value), 1.0)) : 0;
      for (const double u : {kEarly, kLate}) {
        const Sample guess = angle > 1e-4
                                 ? start * std::sin((1 - u) * angle) + value * std::sin(u * angle)
                                 : glm::mix(start, value, u);
        // Near half a turn, rounding could send a player the other way round.
        if (angle > 1.5 || !is_close(guess, probe(time, u))) {
          return false;
        }
      }
    }
    keys_.push_back({time, value});
    return true;
  }

  void add_frames(double time, const Sample& value) {
    const double start = keys_.back().time;
    const double frames = std::round((time - start) / span_.frame_ticks);
    if (frames > 1 && add_line(time, aligned(value))) {
      return;
    }
    budget_.spend(std::max(frames - 1, 0.0));
    for (std::int64_t frame = 1; static_cast<double>(frame) < frames; ++frame) {
      const double inner = std::lerp(start, time, static_cast<double>(frame) / frames);
      keys_.push_back({inner, aligned(signal_.at(inner, Side::kAfter))});
    }
    keys_.push_back({time, aligned(value)});
  }

  void add_cubic(double time, const Sample& value, int halvings) {
    const Sample start = keys_.back().value;
    const Sample end = aligned(value);
    const double length = time - keys_.back().time;
    // The cubic through both ends and both probes is the chord plus u (1 - u) mix(lead, trail, u).
    const Sample early = (probe(time, kEarly) - glm::mix(start, end, kEarly)) / (kEarly * kLate);
    const Sample late = (probe(time, kLate) - glm::mix(start, end, kLate)) / (kEarly * kLate);
    Sample lead = (early * kLate - late * kEarly) / (kLate - kEarly);
    Sample trail = early + late - lead;
    const auto follows = [&](double u, const Sample& truth) {
      return is_close(glm::mix(start, end, u) + u * (1 - u) * glm::mix(lead, trail, u), truth);
    };
    const Sample middle = probe(time, 0.5);
    // An error that is antisymmetric, as in a steady turn, does not show in the middle.
    if (!follows(0.5, middle) || !follows(kNearEdge, probe(time, kNearEdge)) ||
        (signal_.is_curved && !follows(1 - kNearEdge, probe(time, 1 - kNearEdge)))) {
      if (halvings < kMaxHalvings && length > kShortestSeconds * span_.ticks_per_second) {
        budget_.spend(1);
        add_cubic(time - length / 2, middle, halvings + 1);
        add_cubic(time, value, halvings + 1);
        return;
      }
      lead = trail = Sample(0);
    }
    keys_.back().out = (end - start + lead) / length;
    keys_.push_back({time, end, (end - start - trail) / length});
  }

  const Signal& signal_;
  const TimeSpan& span_;
  bool is_rotation_;
  KeyBudget& budget_;
  std::vector<FittedKey> keys_;
};

bool is_keyed_on_frames(const Signal& signal, const TimeSpan& span) {
  const std::vector<double>& corners = signal.corners;
  return span.frame_ticks > 0 && corners.size() > 1 &&
         static_cast<double>(corners.size() - 1) * span.frame_ticks >=
             kDenseShare * (corners.back() - corners.front());
}

}  // namespace

void Signal::follow(const Curve& curve, const TimeSpan& span, KeyBudget& budget) {
  if (curve.is_constant()) {
    return;
  }
  curve.append_corners(span, budget, corners);
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  is_constant = false;
  is_curved = is_curved || curve.is_curved();
  is_straight = is_straight && !is_curved;
  may_jump = may_jump || curve.may_jump();
}

template <class T>
RawTrack<T> fit_track(const Signal& signal, const TimeSpan& span, KeyBudget& budget) {
  Fitter fitter(signal, span, std::is_same_v<T, Quat>, budget);
  const bool is_cubic =
      !fitter.fit(is_keyed_on_frames(signal, span) ? Fit::kFrames : Fit::kLines) &&
      fitter.fit(Fit::kCubics);
  const std::size_t count = fitter.keys().size();
  RawTrack<T> track{.interpolation = is_cubic ? Interpolation::kCubic : Interpolation::kLinear};
  track.times.resize(count);
  track.values.resize(count);
  track.in_tangents.resize(is_cubic ? count : 0);
  track.out_tangents.resize(is_cubic ? count : 0);
  for (std::size_t i = 0; i < count; ++i) {
    const FittedKey& key = fitter.keys()[i];
    track.times[i] = static_cast<float>((key.time - span.begin) / span.ticks_per_second);
    track.values[i] = narrow<T>(key.value);
    if (is_cubic) {
      track.in_tangents[i] = narrow<T>(key.in * span.ticks_per_second);
      track.out_tangents[i] = narrow<T>(key.out * span.ticks_per_second);
    }
  }
  return track;
}

template RawTrack<float> fit_track(const Signal&, const TimeSpan&, KeyBudget&);
template RawTrack<Vec3> fit_track(const Signal&, const TimeSpan&, KeyBudget&);
template RawTrack<Quat> fit_track(const Signal&, const TimeSpan&, KeyBudget&);

}  // namespace osteon::fbx
