#include <array>
#include <cmath>

#include "cli/timeline.hpp"
#include "cli/trace.hpp"
#include "common/clip_choice.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "osteon/playback.hpp"
#include "osteon/spring.hpp"

namespace osteon::cli {
namespace {

/// Swings an asset's own spring bones under a clip, as an animator does under a graph.
struct ClipSprings {
  static void solve(void* context, const PosedSkeleton& posed) {
    ClipSprings& own = *static_cast<ClipSprings*>(context);
    own.status = update_asset_springs(posed, own.asset, own.placement, own.step_seconds, own.state);
  }

  Asset asset;
  float step_seconds;
  std::vector<float> state;
  Transform placement{};
  Status status{};
};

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
        {"--explain", "",
         "Add each transition's cause, each search's cost, and the clips that play",
         store_true(explain_)},
        {"--track", "JOINT", "Add where this joint is after each step",
         [this](const std::string& name) { joints_.push_back(name); }, Occurs::kAnyNumber},
        {"--no-springs", "", "Leave the model's own spring bones still", store_true(no_springs_)},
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
        play_graph(model.asset, cues_, step_seconds_ * speed_, steps_, !no_springs_, trace);
      } else {
        play(model.asset, model.asset.clip(find_clip(model.asset, clip_name_, clip_index_)), trace);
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

  void play(const Asset& asset, const Clip& clip, Trace& trace) const {
    const double step_seconds = step_seconds_ * speed_;
    Playhead playhead{start_seconds_.value_or(step_seconds < 0 ? clip.duration_seconds() : 0)};
    ClipSprings springs{asset, static_cast<float>(std::min(std::abs(step_seconds), 1.0)),
                        std::vector<float>(no_springs_ ? 0 : spring_state_floats(asset))};
    const PoseSolver solver{ClipSprings::solve, &springs};
    for (std::uint32_t step = 0; step < steps_; ++step) {
      const TimeSpan span =
          playhead.advance(step_seconds, clip.duration_seconds(), loop_.value_or(Loop::kOnce));
      for (EventCursor events(clip, span); const auto event = events.next();) {
        trace.add(step, AnimatorEvent{*event, 1, 0, clip.name()});
      }
      trace.add(root_motion(clip, span));
      const auto time = static_cast<float>(playhead.time_seconds);
      trace.add(step, std::array{PlayingClip{clip.name(), {}, time, 1}});
      springs.placement = trace.placement();
      const std::array ops{PoseOp::sample(clip, time), PoseOp::solve(solver)};
      trace.follow(std::span(ops).first(springs.state.empty() ? 1 : 2));
      throw_if_failed(springs.status);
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
  bool no_springs_ = false;
  bool json_ = false;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace osteon::cli
