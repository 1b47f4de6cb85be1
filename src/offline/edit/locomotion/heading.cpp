#include "offline/edit/locomotion/heading.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace osteon {
namespace {

constexpr double kScanRateHz = 60;
/// The cosine of a tilt of 110 degrees. One who lies flat still has a heading.
constexpr double kUpsideDown = -0.34;
constexpr double kNever = std::numeric_limits<double>::infinity();

glm::dmat3 axes_of(const Chain::Sample& sample) {
  return glm::dmat3(sample.parent) * glm::mat3_cast(sample.local.rotation);
}

}  // namespace

Heading::Heading(const Chain& chain, float duration)
    : chain_(chain), from_start_(glm::inverse(axes_of(chain.at(0)))) {
  const auto steps = static_cast<int>(std::ceil(duration * kScanRateHz));
  double before = 0;
  for (int step = 1; step <= steps; ++step) {
    const double time = duration * static_cast<double>(step) / steps;
    const bool is_lost = glm::normalize(change_at(time, Side::kAfter)[1]).y < kUpsideDown;
    const bool was_lost = !gaps_.empty() && gaps_.back().end == kNever;
    if (is_lost && !was_lost) {
      gaps_.push_back({before, kNever});
    } else if (was_lost && !is_lost) {
      gaps_.back().end = time;
    }
    before = time;
  }
}

glm::dquat Heading::at(double time, Side side) const {
  const auto gap = std::ranges::upper_bound(gaps_, time, {}, &Gap::end);
  if (gap == gaps_.end() || time <= gap->start) {
    return yaw_at(time, side);
  }
  const glm::dquat lost = yaw_at(gap->start, Side::kAfter);
  return gap->end == kNever ? lost
                            : slerp(lost, yaw_at(gap->end, Side::kAfter),
                                    (time - gap->start) / (gap->end - gap->start));
}

glm::dmat3 Heading::change_at(double time, Side side) const {
  return axes_of(chain_.at(time, side)) * from_start_;
}

glm::dquat Heading::yaw_at(double time, Side side) const {
  const glm::dmat3 change = change_at(time, side);
  const double angle = std::atan2(change[2].x - change[0].z, change[0].x + change[2].z);
  return glm::angleAxis(angle, glm::dvec3(0, 1, 0));
}

}  // namespace osteon
