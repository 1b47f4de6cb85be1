#include "offline/bake/compact/splines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "offline/bake/parallel.hpp"
#include "runtime/format/compact_format.hpp"

namespace osteon::compact {
namespace {

using Controls = std::vector<std::int8_t>;

constexpr std::array<std::size_t, 9> kSpacings = {2, 3, 4, 5, 6, 8, 10, 12, 16};
constexpr int kLeastShift = 2;
constexpr int kMostShift = 6;
/// About how much refining will shrink the residuals of a spline.
constexpr float kRefiningGain = 1.2F;

/// The three controls from `first` on, and their weights at one frame.
struct Span {
  Span(std::size_t frame, std::size_t spacing) : first(frame > 0 ? (frame - 1) / spacing : 0) {
    const float t = static_cast<float>(frame - first * spacing) / static_cast<float>(spacing);
    weights = {(1 - t) * (1 - t) / 2, 0.5F + t * (1 - t), t * t / 2};
  }

  [[nodiscard]] float at(const Controls& controls) const {
    return weights[0] * controls[first] + weights[1] * controls[first + 1] +
           weights[2] * controls[first + 2];
  }

  std::size_t first;
  std::array<float, 3> weights{};
};

/// Least squares for curves of one length. Its normal equations are banded, and factored once.
class SplineFitter {
 public:
  SplineFitter(std::size_t frame_count, std::size_t spacing) {
    for (std::size_t frame = 0; frame < frame_count; ++frame) {
      spans_.emplace_back(frame, spacing);
    }
    // Each row holds the diagonal and the two entries after it. The first keeps spare controls at
    // 0.
    bands_.assign(spans_.back().first + 3, {1e-6, 0, 0});
    for (const Span& span : spans_) {
      for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = row; column < 3; ++column) {
          bands_[span.first + row][column - row] += span.weights[row] * span.weights[column];
        }
      }
    }
    for (std::size_t row = 0; row < bands_.size(); ++row) {
      auto& [pivot, next, after] = bands_[row];
      if (row + 1 < bands_.size()) {
        bands_[row + 1][0] -= next * next / pivot;
        bands_[row + 1][1] -= next * after / pivot;
      }
      if (row + 2 < bands_.size()) {
        bands_[row + 2][0] -= after * after / pivot;
      }
    }
  }

  [[nodiscard]] std::span<const Span> spans() const { return spans_; }

  /// Each control is rounded as it is solved for, so that the next ones make up for that.
  [[nodiscard]] Controls fit(std::span<const float> targets) const {
    const std::size_t count = bands_.size();
    std::vector<double> sums(count + 2);
    for (std::size_t frame = 0; frame < spans_.size(); ++frame) {
      for (std::size_t row = 0; row < 3; ++row) {
        sums[spans_[frame].first + row] += spans_[frame].weights[row] * targets[frame];
      }
    }
    for (std::size_t row = 0; row < count; ++row) {
      sums[row + 1] -= sums[row] * bands_[row][1] / bands_[row][0];
      sums[row + 2] -= sums[row] * bands_[row][2] / bands_[row][0];
    }
    Controls controls(count + 2);
    for (std::size_t row = count; row-- > 0;) {
      const auto [pivot, next, after] = bands_[row];
      const double exact =
          (sums[row] - next * controls[row + 1] - after * controls[row + 2]) / pivot;
      controls[row] = static_cast<std::int8_t>(std::round(std::clamp(exact, -128.0, 127.0)));
    }
    controls.resize(count);
    return controls;
  }

 private:
  std::vector<Span> spans_;
  std::vector<std::array<double, 3>> bands_;
};

/// About the width of residuals that reach so many steps from zero. The logarithm is that of a
/// float's bits, which is the same on every processor.
float width_for(float steps) {
  const auto bits = static_cast<float>(std::bit_cast<std::int32_t>(steps));
  const float width = bits / (1 << 23) - 126;
  // A range that no width holds would need longer steps than the error allows.
  if (width > format::kMaxResidualBits - 1) {
    return 100;
  }
  return width > 0 ? std::max(width, 1.0F) : 0;
}

/// The bits that residuals take, in segments of `1 << shift` frames.
float residual_bits(std::span<const float> residuals, float step, int shift) {
  float bits = 0;
  for (std::size_t first = 0; first < residuals.size(); first += std::size_t{1} << shift) {
    const std::size_t count = std::min(residuals.size() - first, std::size_t{1} << shift);
    float largest = 0;
    for (const float residual : residuals.subspan(first, count)) {
      largest = std::max(largest, std::abs(residual));
    }
    bits += static_cast<float>(count) * width_for(largest / step);
  }
  return bits;
}

std::vector<float> residuals_of(std::span<const float> targets, std::span<const Span> spans,
                                const Controls& controls) {
  std::vector<float> residuals(spans.size());
  for (std::size_t frame = 0; frame < spans.size(); ++frame) {
    residuals[frame] = targets[frame] - spans[frame].at(controls);
  }
  return residuals;
}

/// Widths follow a segment's largest residual, not the squares. So this nudges controls while that
/// saves bits, or lowers the other peaks, which may let a later nudge save some.
class SplineRefiner {
 public:
  SplineRefiner(std::span<const Span> spans, const Prediction& layout, float step,
                std::span<float> residuals, Controls& controls)
      : spans_(spans), layout_(layout), step_(step), residuals_(residuals), controls_(controls) {}

  /// Returns whether it changed any.
  bool sweep() {
    // Changes to neighbouring controls.
    static constexpr std::array<std::array<int, 3>, 4> kNudges = {
        {{1, 0, 0}, {1, -1, 0}, {1, 1, 0}, {1, -1, 1}}};
    bool has_changed = false;
    for (std::size_t control = 0; control < controls_.size(); ++control) {
      float least = cost_near(control);
      for (const auto& changes : kNudges) {
        for (const int sign : {-1, 1}) {
          while (nudge(control, changes, sign)) {
            const float bits = cost_near(control);
            if (bits >= least) {
              nudge(control, changes, -sign);
              break;
            }
            least = bits;
            has_changed = true;
          }
        }
      }
    }
    return has_changed;
  }

 private:
  /// The frames that a control shapes are from `first_frame` to `end_frame`.
  [[nodiscard]] std::size_t first_frame(std::size_t control) const {
    return control > 2 ? (control - 2) * layout_.control_spacing + 1 : 0;
  }
  [[nodiscard]] std::size_t end_frame(std::size_t control) const {
    return std::min((control + 1) * layout_.control_spacing + 1, spans_.size());
  }

  /// Of the segments that a nudge from `control` on can reach.
  [[nodiscard]] float cost_near(std::size_t control) const {
    const std::size_t length = layout_.segment_frames();
    float bits = 0;
    for (std::size_t first = first_frame(control) / length * length; first < end_frame(control + 2);
         first += length) {
      const auto own = residuals_.subspan(first, std::min(length, residuals_.size() - first));
      float largest = 0;
      float sum = 0;
      for (const float residual : own) {
        largest = std::max(largest, std::abs(residual));
        sum += residual * residual;
      }
      const auto count = static_cast<float>(own.size());
      bits += count * width_for((0.5F * largest + 0.8F * std::sqrt(sum / count)) / step_ + 0.5F);
    }
    return bits;
  }

  /// Fails, changing nothing, if a control would leave its byte.
  bool nudge(std::size_t first, const std::array<int, 3>& changes, int sign) {
    for (std::size_t control = first; const int change : changes) {
      if (change != 0 && (control >= controls_.size() ||
                          !std::in_range<std::int8_t>(controls_[control] + sign * change))) {
        return false;
      }
      ++control;
    }
    for (std::size_t control = first; const int change : changes) {
      if (change != 0) {
        controls_[control] = static_cast<std::int8_t>(controls_[control] + sign * change);
        for (std::size_t frame = first_frame(control); frame < end_frame(control); ++frame) {
          residuals_[frame] -= static_cast<float>(sign * change) *
                               spans_[frame].weights[control - spans_[frame].first];
        }
      }
      ++control;
    }
    return true;
  }

  std::span<const Span> spans_;
  const Prediction& layout_;
  float step_;
  std::span<float> residuals_;
  Controls& controls_;
};

bool can_have_spline(const ScalarCurve& curve) { return curve.channel_step == 0; }

/// A long take is judged by its first frames.
Prediction choose_spacings(std::span<const ScalarCurve> curves, std::span<const float> steps) {
  const std::size_t frame_count = std::min<std::size_t>(curves[0].targets.size(), 4096);
  Prediction best;
  float least = std::numeric_limits<float>::infinity();
  for (const std::size_t spacing : kSpacings) {
    const SplineFitter fitter(frame_count, spacing);
    std::array<float, kMostShift + 1> bits{};
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
      const auto targets = std::span(curves[curve].targets).first(frame_count);
      const Controls controls = fitter.fit(targets);
      const std::vector<float> residuals = residuals_of(targets, fitter.spans(), controls);
      for (int shift = kLeastShift; shift <= kMostShift; ++shift) {
        const float plain = residual_bits(targets, steps[curve], shift);
        const float predicted = residual_bits(residuals, steps[curve] * kRefiningGain, shift) +
                                8 * static_cast<float>(controls.size());
        bits[static_cast<std::size_t>(shift)] +=
            can_have_spline(curves[curve]) ? std::min(plain, predicted) : plain;
      }
    }
    for (int shift = kLeastShift; shift <= kMostShift; ++shift) {
      const std::size_t headers =
          (((frame_count - 1) >> shift) + 1) * (curves.size() + sizeof(format::Segment));
      // A segment's last interval decodes twice, so headers count for a quarter more than they
      // take.
      const float total = bits[static_cast<std::size_t>(shift)] + 10 * static_cast<float>(headers);
      if (total < least) {
        least = total;
        best = {shift, spacing, {}};
      }
    }
  }
  return best;
}

}  // namespace

float Prediction::at(std::size_t curve, std::size_t frame) const {
  return controls[curve].empty() ? 0 : Span(frame, control_spacing).at(controls[curve]);
}

Prediction predict(std::span<const ScalarCurve> curves, std::span<const float> steps, int sweeps,
                   const Executor& executor) {
  if (curves.empty()) {
    return {.segment_shift = format::kMaxSegmentShift, .controls = {}};
  }
  Prediction prediction = choose_spacings(curves, steps);
  const SplineFitter fitter(curves[0].targets.size(), prediction.control_spacing);
  prediction.controls.resize(curves.size());
  for_each_index(executor, curves.size(), [&](std::size_t curve) {
    if (!can_have_spline(curves[curve])) {
      return;
    }
    Controls& controls = prediction.controls[curve];
    const std::span<const float> targets = curves[curve].targets;
    controls = fitter.fit(targets);
    std::vector<float> residuals = residuals_of(targets, fitter.spans(), controls);
    SplineRefiner refiner(fitter.spans(), prediction, steps[curve], residuals, controls);
    for (int sweep = 0; sweep < sweeps && refiner.sweep(); ++sweep) {
    }
    if (residual_bits(targets, steps[curve], prediction.segment_shift) <=
        residual_bits(residuals, steps[curve], prediction.segment_shift) +
            8 * static_cast<float>(controls.size())) {
      controls.clear();
    }
  });
  return prediction;
}

}  // namespace osteon::compact
