#include <cmath>

#include "clip_choice.hpp"
#include "command.hpp"
#include "console.hpp"
#include "model.hpp"
#include "osteon/playback.hpp"
#include "trace.hpp"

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
        {"--json", "", "Print JSON", store_true(json_)},
    });
  }

  void run() override {
    if (clip_name_.has_value() == clip_index_.has_value()) {
      throw UsageError("give either --clip or --clip-index");
    }
    if (!std::isfinite(step_seconds_ * speed_)) {
      throw UsageError("--step times --speed is too large");
    }
    const Model model = load_model(file_, settings_);
    const Trace trace = naming_file(file_, [&] {
      return play(model.asset.clip(find_clip(model.asset, clip_name_, clip_index_)));
    });
    print_result(json_ ? trace.json() : trace.text());
  }

 private:
  [[nodiscard]] Trace play(const Clip& clip) const {
    const double step_seconds = step_seconds_ * speed_;
    Playhead playhead{start_seconds_.value_or(step_seconds < 0 ? clip.duration_seconds() : 0)};
    Trace trace;
    for (std::uint32_t step = 0; step < steps_; ++step) {
      const TimeSpan span = playhead.advance(step_seconds, clip.duration_seconds(), loop_);
      for (EventCursor events(clip, span); const auto event = events.next();) {
        trace.add(step, *event);
      }
      trace.add(root_motion(clip, span));
    }
    return trace;
  }

  std::filesystem::path file_;
  std::optional<std::string> clip_name_;
  std::optional<std::uint32_t> clip_index_;
  double step_seconds_ = 1.0 / 60;
  std::uint32_t steps_ = 0;
  Loop loop_ = Loop::kOnce;
  double speed_ = 1;
  std::optional<double> start_seconds_;
  bool json_ = false;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace osteon::cli
