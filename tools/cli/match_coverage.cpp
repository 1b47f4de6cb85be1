#include "cli/match_coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/match_states.hpp"
#include "common/text.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::cli {
namespace {

constexpr double kSpeedBandMetres = 0.25;
constexpr float kShortestGapSeconds = 0.1F;

/// Over the last third of a second, by when the stick has had its way.
double final_speed(const Trajectory& path) {
  return 3.0 * distance(path.ahead[1].position, path.ahead[2].position);
}

}  // namespace

MatchCoverage::MatchCoverage(const Asset& asset)
    : metre_(asset.skeleton().space().units_per_metre) {
  for (const std::string& name : matched_names(asset, "clips")) {
    takes_[name] = {value_or_throw(asset.find_clip(name)).duration_seconds(), {}};
  }
}

void MatchCoverage::add(const MatchReport& report, std::span<const PlayingClip> playing,
                        double step_seconds) {
  for (const PlayingClip& own : playing) {
    if (const auto take = takes_.find(own.clip); take != takes_.end()) {
      take->second.played.emplace_back(own.time_seconds - step_seconds, own.time_seconds);
    }
  }
  const double wanted = final_speed(report.wanted);
  Speed& band = speeds_[std::round(wanted / (kSpeedBandMetres * metre_))];
  band = {band.steps + 1, band.wanted + wanted, band.matched + final_speed(report.matched)};
}

std::vector<std::pair<float, float>> MatchCoverage::gaps_in(Take take) {
  std::ranges::sort(take.played);
  take.played.emplace_back(take.duration_seconds, take.duration_seconds);
  std::vector<std::pair<float, float>> gaps;
  float reached = 0;
  for (const auto& [from, to] : take.played) {
    if (from - reached >= kShortestGapSeconds) {
      gaps.emplace_back(reached, from);
    }
    reached = std::max(reached, to);
  }
  return gaps;
}

std::vector<MatchCoverage::Speed> MatchCoverage::missed_speeds() const {
  std::vector<Speed> missed;
  for (const auto& [band, sums] : speeds_) {
    const Speed mean{sums.steps, sums.wanted / sums.steps, sums.matched / sums.steps};
    if (std::abs(mean.matched - mean.wanted) >
        std::max(kSpeedBandMetres * metre_, mean.wanted / 5)) {
      missed.push_back(mean);
    }
  }
  return missed;
}

void MatchCoverage::add_to(Json& json) const {
  if (speeds_.empty()) {
    return;
  }
  for (const auto& [name, take] : takes_) {
    Json& gaps = json["never_played"][name] = Json::array();
    for (const auto& [from, to] : gaps_in(take)) {
      gaps.push_back(Json::array({from, to}));
    }
  }
  Json& list = json["speeds_not_covered"] = Json::array();
  for (const Speed& speed : missed_speeds()) {
    list.push_back({{"wanted", speed.wanted},
                    {"matched", speed.matched},
                    {"steps", static_cast<std::uint64_t>(speed.steps)}});
  }
}

std::string MatchCoverage::text() const {
  std::string text;
  if (speeds_.empty()) {
    return text;
  }
  for (const auto& [name, take] : takes_) {
    std::string spans;
    for (const auto& [from, to] : gaps_in(take)) {
      spans += fmt::format("{}{:.2f} to {:.2f} s", spans.empty() ? "" : ", ", from, to);
    }
    text += spans.empty() ? "" : fmt::format("Never played of {}: {}\n", display_name(name), spans);
  }
  for (const Speed& speed : missed_speeds()) {
    text += fmt::format("Speed not covered: {:.2f} was matched by {:.2f}, in {:g} steps\n",
                        speed.wanted, speed.matched, speed.steps);
  }
  return text;
}

}  // namespace osteon::cli
