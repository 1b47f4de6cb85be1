#include <array>
#include <cmath>

#include "cli/timeline.hpp"
#include "cli/trace.hpp"
#include "common/clip_choice.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "osteon/playback.hpp"

namespace osteon::cli {
namespace {

class PlayCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        model_argument(file_),
        {"--clip", "NAME", "The clip to play", store(clip_name_)},
        {"--clip-index", "N", "Or its index, from 0", store(clip_index_, parse_whole_number)},
        {"--step", "DT", "Seconds a step; negative plays backward (default: 1/60)",
         store(step_seconds_, parse_number)},
        {"--steps", "N", "How many steps to take", store(steps_, parse_whole_number),
         Occurs::kOnce},
        {"--loop", "once|repeat|ping-pong", "What happens at the clip's ends (default: once)",
         store_choice(
             loop_,
             {{"once", Loop::kOnce}, {"repeat", Loop::kRepeat}, {"ping-pong", Loop::kPingPong}})},
        {"--speed", "FACTOR", "Multiplies each step (default: 1)", store(speed_, parse_number)},
        {"--start", "S", "Where to start (default: 0, or the end when playing backward)",
         store(start_seconds_, parse_number)},
        {"--set", "[TIME:]NAME[=VALUE]", "Without a clip, the graph plays: set a parameter of it",
         store_each(cues_, parse_cue), Occurs::kAnyNumber},
        {"--explain", "", "Add each transition's cause, and the clips that play in each step",
         store_true(explain_)},
        {"--track", "JOINT", "Add where this joint is after each step",
         [this](const std::string& name) { joints_.push_back(name); }, Occurs::kAnyNumber},
        {"--json", "", "Print JSON", store_true(json_)},
    });
  }

  void run() override {
    if ((clip_name_ && clip_index_) || ((clip_name_ || clip_index_) && !cues_.empty())) {
      throw UsageError("give only one of --clip, --clip-index and --set");
    }
    if (!std::isfinite(step_seconds_ * speed_)) {
      throw UsageError("--step times --speed is too large");
    }
    const Model model = load_model(file_, settings_);
    const bool plays_graph = !clip_name_ && !clip_index_;
    if (plays_graph) {
      check_graph_usage(model.asset);
    }
    print_result(naming_file(file_, [&] {
      Trace trace(model.asset, joints_, explain_);
      if (plays_graph) {
        play_graph(model.asset, cues_, step_seconds_ * speed_, steps_, trace);
      } else {
        play(model.asset.clip(find_clip(model.asset, clip_name_, clip_index_)), trace);
      }
      return json_ ? trace.json() : trace.text();
    }));
  }

 private:
  void check_graph_usage(const Asset& asset) const {
    if (!asset.has_graph()) {
      throw UsageError("the file has no graph, so give --clip, --clip-index or --graph");
    }
    if (loop_ || start_seconds_ || step_seconds_ * speed_ < 0) {
      throw UsageError("--loop, --start and playing backward are for a clip, not a graph");
    }
  }

  void play(const Clip& clip, Trace& trace) const {
    const double step_seconds = step_seconds_ * speed_;
    Playhead playhead{start_seconds_.value_or(step_seconds < 0 ? clip.duration_seconds() : 0)};
    for (std::uint32_t step = 0; step < steps_; ++step) {
      const TimeSpan span =
          playhead.advance(step_seconds, clip.duration_seconds(), loop_.value_or(Loop::kOnce));
      for (EventCursor events(clip, span); const auto event = events.next();) {
        trace.add(step, AnimatorEvent{*event, 1, 0, clip.name()});
      }
      trace.add(root_motion(clip, span));
      const auto time = static_cast<float>(playhead.time_seconds);
      trace.add(step, std::array{PlayingClip{clip.name(), {}, time, 1}});
      trace.follow(std::array{PoseOp::sample(clip, time)});
    }
  }

  std::filesystem::path file_;
  std::optional<std::string> clip_name_;
  std::optional<std::uint32_t> clip_index_;
  double step_seconds_ = 1.0 / 60;
  std::uint32_t steps_ = 0;
  std::optional<Loop> loop_;
  std::vector<Cue> cues_;
  double speed_ = 1;
  std::optional<double> start_seconds_;
  std::vector<std::string> joints_;
  bool explain_ = false;
  bool json_ = false;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace osteon::cli
