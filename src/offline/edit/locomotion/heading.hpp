#pragma once

#include <vector>

#include "offline/raw/chain.hpp"

namespace osteon {

/// How far a joint has turned about Y, in model space, since the start of its clip.
///
/// Upside down, a body has no heading: the least lean swings it right round. So the heading goes
/// evenly from where it was lost to where it is found again.
class Heading {
 public:
  /// `chain` must outlive this.
  Heading(const Chain& chain, float duration);

  [[nodiscard]] glm::dquat at(double time, Side side = Side::kAfter) const;

 private:
  /// A stretch of time in which the joint is upside down. The last may have no end.
  struct Gap {
    double start = 0;
    double end = 0;
  };

  [[nodiscard]] glm::dmat3 change_at(double time, Side side) const;
  [[nodiscard]] glm::dquat yaw_at(double time, Side side) const;

  const Chain& chain_;
  glm::dmat3 from_start_;
  std::vector<Gap> gaps_;
};

}  // namespace osteon
