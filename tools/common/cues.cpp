#include "common/cues.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/command.hpp"
#include "common/console.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

constexpr double kLargestCue = 1e9;

void require_parameter(const Animator& animator, std::string_view name) {
  if (animator.find_parameter(name).ok()) {
    return;
  }
  std::string known = animator.parameter_count() == 0 ? "the graph has none" : "choose from";
  for (std::uint32_t index = 0; index < animator.parameter_count(); ++index) {
    known += fmt::format("{} '{}'", index == 0 ? "" : ",",
                         animator.parameter_info(ParameterIndex{index}).name);
  }
  throw Error(fmt::format("no parameter '{}'; {}", name, known));
}

}  // namespace

Cue parse_cue(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string assignment = text.substr(colon + 1);
  const std::size_t equals = assignment.find('=');
  const std::string value = equals == std::string::npos ? "true" : assignment.substr(equals + 1);
  const double time = colon == std::string::npos ? 0 : parse_number(text.substr(0, colon));
  const bool is_flag = value == "true" || value == "false";
  const double number = is_flag ? static_cast<double>(value == "true") : parse_number(value);
  if (time < 0 || std::abs(number) > kLargestCue) {
    throw UsageError("expected a time that is not negative, and a value of at most 1e9");
  }
  return {time, assignment.substr(0, equals), static_cast<float>(number)};
}

CueSheet::CueSheet(std::vector<Cue> cues, const Animator& animator) : cues_(std::move(cues)) {
  for (const Cue& cue : cues_) {
    require_parameter(animator, cue.parameter);
  }
  for (auto cue = cues_.begin(); cue != cues_.end(); ++cue) {
    std::rotate(
        std::ranges::upper_bound(cues_.begin(), cue, cue->time_seconds, {}, &Cue::time_seconds),
        cue, cue + 1);
  }
}

const Cue* CueSheet::next(std::uint32_t step, double step_seconds) {
  return next_ < cues_.size() && cues_[next_].time_seconds <= (step + 0.5) * step_seconds
             ? &cues_[next_++]
             : nullptr;
}

void CueSheet::warn_of_the_rest() const {
  if (next_ < cues_.size()) {
    print_warning(fmt::format("play ends before --set at {:g} s", cues_[next_].time_seconds));
  }
}

}  // namespace osteon::cli
