#pragma once

#include <span>
#include <vector>

#include "osteon/character.hpp"
#include "osteon/spring.hpp"

namespace osteon::viewer {

/// The top joints of the chains that are named like tails or hair.
std::vector<JointIndex> find_spring_roots(const Skeleton& skeleton);

class Springs {
 public:
  /// Swings the asset's own spring bones, and the longest chain below each root. Those start at
  /// rest whenever the roots change.
  /// They do not feel `travel`, since that jumps wherever a clip starts again.
  void swing(const Asset& asset, std::span<const JointIndex> roots, const Vec3& travel,
             float delta_seconds, Character& character);
  void reset() { *this = {}; }

 private:
  struct Chain {
    std::vector<JointIndex> joints;
    std::vector<SpringState> states;
  };

  std::vector<JointIndex> roots_;
  std::vector<Chain> chains_;
  std::vector<float> asset_state_;
};

}  // namespace osteon::viewer
