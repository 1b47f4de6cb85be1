#include "cli/timeline.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/command.hpp"
#include "common/console.hpp"
#include "osteon/animator.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

constexpr std::uint32_t kEventsPerStep = 4096;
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

Trace play_graph(const Asset& asset, const std::vector<Cue>& cues, double step_seconds,
                 std::uint32_t steps) {
  Result<Animator> created =
      Animator::create(asset, {.pose_work = PoseWork::kNone, .event_capacity = kEventsPerStep});
  throw_if_failed(created.status());
  Animator& animator = created.value();
  std::multimap<double, const Cue*> pending;
  for (const Cue& cue : cues) {
    require_parameter(animator, cue.parameter);
    pending.emplace(cue.time_seconds, &cue);
  }
  std::vector<std::string_view> states(animator.layer_count());
  Trace trace;
  const auto note_states = [&](std::uint32_t step) {
    for (std::uint32_t layer = 0; layer < states.size(); ++layer) {
      if (const std::string_view name = animator.layer_status(layer).name; name != states[layer]) {
        states[layer] = name;
        trace.add_state(step, layer, name);
      }
    }
  };
  note_states(0);
  for (std::uint32_t step = 0; step < steps; ++step) {
    for (; !pending.empty() && pending.begin()->first <= (step + 0.5) * step_seconds;
         pending.erase(pending.begin())) {
      throw_if_failed(
          animator.set(pending.begin()->second->parameter, pending.begin()->second->value));
    }
    throw_if_failed(animator.advance(static_cast<float>(step_seconds)));
    if (animator.dropped_events() > 0) {
      throw Error(fmt::format("more than {} events fire in one step", kEventsPerStep));
    }
    note_states(step);
    for (const AnimatorEvent& fired : animator.events()) {
      trace.add(step, fired.event, fired.weight);
    }
    trace.add(animator.root_motion());
  }
  if (!pending.empty()) {
    print_warning(fmt::format("play ends before --set at {:g} s", pending.begin()->first));
  }
  return trace;
}

}  // namespace osteon::cli
