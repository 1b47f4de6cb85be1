#include "cli/timeline.hpp"

#include <fmt/format.h>

#include "osteon/error.hpp"

namespace osteon::cli {

void play_graph(const Asset& asset, const std::vector<Cue>& cues, double step_seconds,
                std::uint32_t steps, bool springs, Trace& trace) {
  constexpr std::uint32_t kEventsPerStep = 4096;
  Animator animator = value_or_throw(Animator::create(
      asset, {.pose_work = trace.follows_joints() ? PoseWork::kOps : PoseWork::kNone,
              .event_capacity = kEventsPerStep,
              .springs = springs}));
  CueSheet sheet(cues, animator);
  for (std::uint32_t layer = 0; layer < animator.layer_count(); ++layer) {
    trace.add(0,
              StateChange{
                  .to = animator.layer_status(layer).name, .layer = layer, .cause = Cause::kCall});
  }
  std::vector<PlayingClip> playing;
  for (std::uint32_t step = 0; step < steps; ++step) {
    while (const Cue* cue = sheet.next(step, step_seconds)) {
      throw_if_failed(animator.set(cue->parameter, cue->value));
    }
    throw_if_failed(animator.advance(static_cast<float>(step_seconds)));
    if (animator.dropped_events() > 0) {
      throw Error(fmt::format("more than {} events fire in one step", kEventsPerStep));
    }
    for (const StateChange& change : animator.changes()) {
      trace.add(step, change);
    }
    for (const AnimatorEvent& fired : animator.events()) {
      trace.add(step, fired);
    }
    playing.resize(animator.playing({}));
    playing.resize(animator.playing(playing));
    for (std::uint32_t layer = 0; layer < animator.layer_count(); ++layer) {
      if (const std::optional<MatchReport> report = animator.match_report(layer)) {
        trace.add(step, *report, playing, step_seconds);
      }
    }
    trace.add(step, playing);
    trace.add(animator.root_motion());
    throw_if_failed(animator.place(trace.placement()));
    trace.follow(animator.ops());
  }
  sheet.warn_of_the_rest();
}

}  // namespace osteon::cli
