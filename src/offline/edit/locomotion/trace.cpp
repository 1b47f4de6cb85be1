#include "offline/edit/locomotion/trace.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "offline/raw/chain.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/root_track.hpp"

namespace osteon {
namespace {

constexpr double kTraceHz = 120;
constexpr std::size_t kMedianRadius = 4;
constexpr double kStrideSeconds = 0.75;
/// In leg lengths a second: 0.25 m/s for a person.
constexpr double kStillSpeed = 0.3;
/// As a share of the swing. A runner's toe is never quite still.
constexpr double kStillShare = 0.1;

std::span<const double> around(std::span<const double> values, std::size_t at, std::size_t radius) {
  const std::size_t first = at - std::min(at, radius);
  return values.subspan(first, std::min(at + radius + 1, values.size()) - first);
}

}  // namespace

Trace::Trace(const RawCharacter& character, const RawClip& clip, JointIndex joint) {
  const double count = std::ceil(clip.duration_seconds * kTraceHz);
  check_key_count(4 * count);
  step_seconds = clip.duration_seconds / count;
  positions.resize(static_cast<std::size_t>(count) + 1);
  const Chain chain(character, clip, joint);
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const double time = static_cast<double>(at) * step_seconds;
    const RigidTransform root = evaluate(clip.root_motion, time);
    positions[at] = root.translation + root.rotation * chain.at(time).position();
  }
}

std::vector<double> Trace::slips(const glm::dvec3& ground_velocity) const {
  std::vector<double> speeds(steps());
  for (std::size_t at = 0; at < steps(); ++at) {
    const double speed = glm::distance(velocity(at), ground_velocity);
    speeds[at] = std::isnan(speed) ? INFINITY : speed;
  }
  std::vector<double> medians(steps());
  std::vector<double> window;
  for (std::size_t at = 0; at < steps(); ++at) {
    const std::span near = around(speeds, at, kMedianRadius);
    window.assign(near.begin(), near.end());
    std::ranges::sort(window);
    medians[at] = window[(window.size() - 1) / 2];
  }
  return medians;
}

std::vector<double> nearby_peaks(const std::vector<double>& slips, double step_seconds) {
  const auto radius = static_cast<std::size_t>(std::min(kStrideSeconds / step_seconds, kTraceHz));
  std::vector<double> peaks(slips.size());
  for (std::size_t at = 0; at < slips.size(); ++at) {
    peaks[at] = std::ranges::max(around(slips, at, radius));
  }
  return peaks;
}

std::vector<std::pair<float, float>> find_contacts(const RawCharacter& character,
                                                   const RawClip& clip, JointIndex toe,
                                                   double leg_length) {
  if (clip.duration_seconds == 0) {
    return {{0.0F, 0.0F}};
  }
  const Trace trace(character, clip, toe);
  const std::vector<double> slips = trace.slips(glm::dvec3(0));
  const std::vector<double> swings = nearby_peaks(slips, trace.step_seconds);
  const auto time = [&](std::size_t at) {
    return at == trace.steps() ? clip.duration_seconds
                               : from_glm(static_cast<double>(at) * trace.step_seconds);
  };
  std::vector<std::pair<float, float>> contacts;
  bool was_still = false;
  for (std::size_t at = 0; at < trace.steps(); ++at) {
    const bool is_still = slips[at] < std::max(kStillSpeed * leg_length, kStillShare * swings[at]);
    if (is_still && !was_still) {
      contacts.emplace_back(time(at), 0.0F);
    }
    if (is_still) {
      contacts.back().second = time(at + 1);
    }
    was_still = is_still;
  }
  return contacts;
}

}  // namespace osteon
