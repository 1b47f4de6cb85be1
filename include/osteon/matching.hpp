// Motion matching plays whichever moment of a library of capture best continues the pose and
// follows the stick. It is a kind of state in a graph, which an Animator runs; these types steer it
// from code, and say what it chose. docs/guide/motion-matching.md shows it in use.
#pragma once

#include <array>
#include <string_view>

#include "osteon/math.hpp"

namespace osteon {

/// In the character's model space. Heights are ignored.
struct PathPoint {
  Vec3 position{};
  Vec3 facing{};  ///< A direction. Zero is straight ahead.
};

struct Trajectory {
  /// The game's capsule, which a state with a `tether` keeps the character on.
  PathPoint now{};
  std::array<PathPoint, 3> ahead{};  ///< In a third of a second, two thirds, and a whole.
};

/// Squared distances in weighted standard deviations, by group of features.
struct MatchCost {
  float path = 0, facing = 0, hips = 0, positions = 0, velocities = 0;

  [[nodiscard]] float total() const noexcept {
    return path + facing + hips + positions + velocities;
  }
};

/// What a `match` state is doing.
struct MatchReport {
  Trajectory wanted{};
  Trajectory matched{};   ///< Where the clip that plays would lead.
  bool searched = false;  ///< In the last step. The rest is of that step's last search.
  bool jumped = false;
  std::string_view clip{};  ///< What it chose, which without a jump is what was playing.
  float time_seconds = 0;
  MatchCost cost{};
  MatchCost cost_of_staying{};
};

}  // namespace osteon
