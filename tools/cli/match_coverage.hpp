// What a run of a graph made of its motion matching libraries.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/json.hpp"
#include "osteon/animator.hpp"

namespace osteon::cli {

class MatchCoverage {
 public:
  explicit MatchCoverage(const Asset& asset);

  /// Call it after each step.
  void add(const MatchReport& report, std::span<const PlayingClip> playing, double step_seconds);

  /// Adds "never_played" and "speeds_not_covered", if anything was matched.
  void add_to(Json& json) const;
  [[nodiscard]] std::string text() const;

 private:
  struct Take {
    float duration_seconds;
    std::vector<std::pair<float, float>> played;
  };
  /// The steps in which about one speed was wanted.
  struct Speed {
    double steps = 0, wanted = 0, matched = 0;
  };

  [[nodiscard]] static std::vector<std::pair<float, float>> gaps_in(Take take);
  /// As means.
  [[nodiscard]] std::vector<Speed> missed_speeds() const;

  double metre_;
  std::map<std::string, Take, std::less<>> takes_;
  std::map<double, Speed> speeds_;
};

}  // namespace osteon::cli
