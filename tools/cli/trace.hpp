// What `osteon play` collects and prints.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/json.hpp"
#include "cli/match_coverage.hpp"
#include "osteon/animator.hpp"
#include "osteon/character.hpp"

namespace osteon::cli {

/// Steps count from 0 and come in order. It throws an Error past a million entries.
class Trace {
 public:
  /// Throws an Error if one of `joints` is not the asset's.
  Trace(const Asset& asset, const std::vector<std::string>& joints, bool explains);

  void add(std::uint32_t step, const AnimatorEvent& fired);
  void add(std::uint32_t step, const StateChange& change);
  void add(std::uint32_t step, std::span<const PlayingClip> clips);
  void add(std::uint32_t step, const MatchReport& report, std::span<const PlayingClip> clips,
           double step_seconds);
  void add(const RootMotion& motion) { placement_.move(motion); }
  /// Notes where the joints are after a step.
  void follow(std::span<const PoseOp> ops);

  [[nodiscard]] bool follows_joints() const { return !joints_.empty(); }
  [[nodiscard]] Transform placement() const { return placement_.seen_from({}); }
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;

 private:
  void note(std::uint32_t step, const std::string& line);
  [[nodiscard]] RootMotion total() const;

  Character character_;
  std::vector<std::pair<std::string, JointIndex>> joints_;
  bool explains_;
  MatchCoverage coverage_;
  Placement placement_;
  Json json_ = {{"events", Json::array()}};
  std::string text_;
  std::size_t entries_ = 0;
  std::uint32_t steps_followed_ = 0;
};

}  // namespace osteon::cli
