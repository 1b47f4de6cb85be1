// The `--set` option of the commands that play a graph.
#pragma once

#include <string>
#include <vector>

#include "osteon/animator.hpp"

namespace osteon::cli {

/// A parameter's new value, and when it takes it.
struct Cue {
  double time_seconds = 0;
  std::string parameter;
  float value = 1;
};

/// Reads "[TIME:]NAME[=VALUE]", or throws a UsageError.
Cue parse_cue(const std::string& text);

/// Hands cues out in order of time.
class CueSheet {
 public:
  /// Throws an Error if one names no parameter.
  CueSheet(std::vector<Cue> cues, const Animator& animator);

  /// The next that is due, or null. Each is due before the step whose start is nearest to its time.
  const Cue* next(std::uint32_t step, double step_seconds);
  void warn_of_the_rest() const;

 private:
  std::vector<Cue> cues_;
  std::size_t next_ = 0;
};

}  // namespace osteon::cli
