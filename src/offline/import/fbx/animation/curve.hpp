// One animated number. Times are in the file's ticks: whole numbers, so keys compare exactly.
#pragma once

#include <vector>

#include "offline/import/fbx/syntax/container.hpp"

namespace osteon::fbx {

/// A take's stretch of time.
struct TimeSpan {
  double begin = 0;
  double end = 0;
  double ticks_per_second = 0;
  double frame_ticks = 0;  ///< If the take is keyed on every frame, the time between two.
};

/// Counts the keys read and made, so that a small file cannot ask for endless work.
class KeyBudget {
 public:
  explicit KeyBudget(std::size_t file_bytes) : left_(1e6 + 16 * static_cast<double>(file_bytes)) {}
  /// Throws once it is used up.
  void spend(double keys);

 private:
  double left_;
};

/// Which of its two values a curve gives at the time of a jump.
enum class Side : std::uint8_t { kBefore, kAfter };

/// A key, and the way from it to the next.
struct Key {
  enum class Shape : std::uint8_t { kHold, kLinear, kCubic };
  static constexpr double kThird = 1.0 / 3;

  double time = 0;
  double value = 0;
  Shape shape = Shape::kLinear;
  double start_slope = 0;  ///< Change per tick.
  double end_slope = 0;
  double start_weight = kThird;  ///< How much of the way each Bezier handle covers.
  double end_weight = kThird;
};

/// What a curve does beyond its first or last key.
struct Extrapolation {
  enum class Mode : std::uint8_t { kHold, kKeepSlope, kRepeat, kMirror, kAccumulate };
  Mode mode = Mode::kHold;
  double repetitions = 0;
};

class Curve {
 public:
  Curve() = default;
  /// Keys are in order of time.
  Curve(std::vector<Key> keys, Extrapolation before, Extrapolation after);

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] bool is_constant() const { return is_constant_; }
  [[nodiscard]] bool is_curved() const { return is_curved_; }
  [[nodiscard]] bool may_jump() const { return may_jump_; }

  /// Needs a key. Fastest when times come in order; not for two threads at once.
  [[nodiscard]] double at(double time, Side side) const;
  /// Appends the times inside `span` between which the curve is smooth, in order.
  void append_corners(const TimeSpan& span, KeyBudget& budget, std::vector<double>& times) const;

 private:
  [[nodiscard]] double interpolate(double time, Side side) const;
  [[nodiscard]] double extrapolate(double time, Side side, bool is_after) const;
  [[nodiscard]] double cycles(const Extrapolation& rule) const;

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
  bool is_constant_ = true;
  bool is_curved_ = false;
  bool may_jump_ = false;
  mutable std::size_t last_segment_ = 0;
};

/// Reads an AnimationCurve, or an FBX 6 Channel. It is empty if that has no keys.
Curve read_curve(const Document& document, const Node& node, double ticks_per_second);

}  // namespace osteon::fbx
