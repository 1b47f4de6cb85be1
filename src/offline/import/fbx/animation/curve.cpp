#include "offline/import/fbx/animation/curve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

using Mode = Extrapolation::Mode;

double bezier(double a, double b, double c, double d, double u) {
  const double v = 1 - u;
  return v * v * (v * a + 3 * u * b) + u * u * (3 * v * c + u * d);
}

/// The Bezier parameter at which `fraction` of a weighted segment's time has passed.
double parameter_at(const Key& key, double fraction) {
  double low = 0;
  double high = 1;
  double u = fraction;
  const double b = key.start_weight;
  const double c = 1 - key.end_weight;
  // Newton's method, kept inside a bracket because long handles can make time stand still.
  for (int step = 0; step < 50; ++step) {
    const double error = bezier(0, b, c, 1, u) - fraction;
    if (std::abs(error) < 1e-13) {
      break;
    }
    (error < 0 ? low : high) = u;
    const double v = 1 - u;
    const double pace = 3 * (v * v * b + 2 * u * v * (c - b) + u * u * (1 - c));
    const double next = pace > 0 ? u - error / pace : low;
    u = next > low && next < high ? next : (low + high) / 2;
  }
  return u;
}

double between(const Key& key, const Key& next, double time) {
  if (key.shape == Key::Shape::kHold) {
    return key.value;
  }
  if (time == next.time) {
    return next.value;
  }
  const double length = next.time - key.time;
  const double fraction = (time - key.time) / length;
  if (key.shape == Key::Shape::kLinear) {
    return key.value + (next.value - key.value) * fraction;
  }
  const bool is_weighted = key.start_weight != Key::kThird || key.end_weight != Key::kThird;
  return bezier(key.value, key.value + key.start_slope * key.start_weight * length,
                next.value - key.end_slope * key.end_weight * length, next.value,
                is_weighted ? parameter_at(key, fraction) : fraction);
}

double edge_slope(const Key& key, const Key& next, bool at_end) {
  if (key.shape == Key::Shape::kCubic) {
    return at_end ? key.end_slope : key.start_slope;
  }
  const bool slopes = key.shape == Key::Shape::kLinear && next.time > key.time;
  return slopes ? (next.value - key.value) / (next.time - key.time) : 0;
}

}  // namespace

void KeyBudget::spend(double keys) {
  left_ -= keys;
  if (left_ < 0) {
    throw Error("its animation needs more than the limit of a million keys plus 16 a byte of file");
  }
}

Curve::Curve(std::vector<Key> keys, Extrapolation before, Extrapolation after)
    : keys_(std::move(keys)), before_(before), after_(after) {
  for (std::size_t i = 1; i < keys_.size(); ++i) {
    const Key& key = keys_[i - 1];
    const bool moves = keys_[i].value != key.value;
    const bool is_cubic = key.shape == Key::Shape::kCubic;
    is_curved_ = is_curved_ || (is_cubic && (moves || key.start_slope != 0 || key.end_slope != 0));
    is_constant_ = is_constant_ && !moves && !is_curved_;
    may_jump_ =
        may_jump_ || (moves && (key.shape == Key::Shape::kHold || key.time == keys_[i].time));
  }
  may_jump_ = may_jump_ || before.mode == Mode::kRepeat || after.mode == Mode::kRepeat;
}

double Curve::at(double time, Side side) const {
  if (is_constant_) {
    return keys_[0].value;
  }
  // A repeating curve plays its last key before it starts again.
  if (time < keys_.front().time || time > keys_.back().time ||
      (side == Side::kBefore && time == keys_.front().time)) {
    return extrapolate(time, side, time > keys_.back().time);
  }
  if (side == Side::kAfter && time == keys_.back().time) {
    return extrapolate(time, side, true);
  }
  return interpolate(time, side);
}

double Curve::interpolate(double time, Side side) const {
  const auto has_passed = [&](const Key& key) {
    return side == Side::kAfter ? key.time <= time : key.time < time;
  };
  if (!has_passed(keys_.front())) {
    return keys_.front().value;
  }
  if (has_passed(keys_.back())) {
    return keys_.back().value;
  }
  std::size_t i = last_segment_;
  i += has_passed(keys_[i + 1]) ? 1U : 0U;
  if (!has_passed(keys_[i]) || has_passed(keys_[i + 1])) {
    i = static_cast<std::size_t>(std::ranges::partition_point(keys_, has_passed) - keys_.begin()) -
        1;
  }
  last_segment_ = i;
  return between(keys_[i], keys_[i + 1], time);
}

double Curve::cycles(const Extrapolation& rule) const {
  const bool repeats =
      rule.mode == Mode::kRepeat || rule.mode == Mode::kMirror || rule.mode == Mode::kAccumulate;
  return repeats && keys_.back().time > keys_.front().time ? rule.repetitions : 0;
}

double Curve::extrapolate(double time, Side side, bool is_after) const {
  const Extrapolation& rule = is_after ? after_ : before_;
  const Key& first = keys_.front();
  const Key& last = keys_.back();
  if (cycles(rule) == 0) {
    const Key& edge = is_after ? last : first;
    const std::size_t i = is_after ? keys_.size() - 2 : 0;
    const double slope =
        rule.mode == Mode::kKeepSlope ? edge_slope(keys_[i], keys_[i + 1], is_after) : 0;
    return edge.value + slope * (time - edge.time);
  }
  const double period = last.time - first.time;
  const double turns = (time - first.time) / period;
  const double cycle = std::clamp(side == Side::kAfter ? std::floor(turns) : std::ceil(turns) - 1,
                                  -rule.repetitions, rule.repetitions);
  const double into = std::clamp(time - first.time - cycle * period, 0.0, period);
  if (rule.mode == Mode::kMirror && std::fmod(cycle, 2) != 0) {
    return interpolate(last.time - into, side == Side::kAfter ? Side::kBefore : Side::kAfter);
  }
  const double gain = rule.mode == Mode::kAccumulate ? last.value - first.value : 0;
  return interpolate(first.time + into, side) + cycle * gain;
}

void Curve::append_corners(const TimeSpan& span, KeyBudget& budget,
                           std::vector<double>& times) const {
  if (is_constant_) {
    return;
  }
  const double start = keys_.front().time;
  const double period = keys_.back().time - start;
  const auto cycle_at = [&](double time) {
    return period > 0
               ? std::clamp(std::floor((time - start) / period), -cycles(before_), cycles(after_))
               : 0.0;
  };
  const double first = cycle_at(span.begin);
  const double count = cycle_at(span.end) - first + 1;
  budget.spend(count * static_cast<double>(keys_.size()));
  for (std::size_t n = 0; n < static_cast<std::size_t>(count); ++n) {
    const double cycle = first + static_cast<double>(n);
    const bool is_mirrored =
        (cycle < 0 ? before_ : after_).mode == Mode::kMirror && std::fmod(cycle, 2) != 0;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const double into = is_mirrored ? keys_.back().time - keys_[keys_.size() - 1 - i].time
                                      : keys_[i].time - start;
      const double time = start + cycle * period + into;
      if (time > span.begin && time < span.end) {
        times.push_back(time);
      }
    }
  }
}

}  // namespace osteon::fbx
