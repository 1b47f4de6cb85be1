#include <fmt/format.h>

#include <future>

#include "common/clip_choice.hpp"
#include "osteon/error.hpp"
#include "viewer/commands.hpp"
#include "viewer/window/viewer.hpp"

namespace osteon::viewer {
namespace {

WindowSize parse_window_size(const std::string& text) {
  const std::size_t by = text.find('x');
  const std::uint32_t width = cli::parse_whole_number(text.substr(0, by));
  const std::uint32_t height =
      by == std::string::npos ? width : cli::parse_whole_number(text.substr(by + 1));
  if (std::min(width, height) < kLeastWindowSide || std::max(width, height) > 8192) {
    throw cli::UsageError(fmt::format("expected sides from {} to 8192", kLeastWindowSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Nanoseconds parse_frame_interval(const std::string& text) {
  const double rate = cli::parse_number(text);
  if (rate < 1 || rate > 1000) {
    throw cli::UsageError("expected a number from 1 to 1000");
  }
  return std::chrono::duration_cast<Nanoseconds>(std::chrono::duration<double>(1 / rate));
}

class ViewCommand final : public cli::Command {
 public:
  std::vector<cli::Option> options() override {
    using cli::store;
    return source_.options_around({
        {"--clip", "NAME", "The clip to start with (default: the first)", store(clip_name_)},
        {"--clip-index", "N", "Or its index, from 0", store(clip_index_, cli::parse_whole_number)},
        {"--time", "S", "Start paused at this time", store(time_seconds_, cli::parse_number)},
        {"--size", "WIDTH[xHEIGHT]", "The window's size (default: 1280x720)",
         store(size_, parse_window_size)},
        {"--fps", "HZ", "The most frames a second (default: 60)",
         store(pacing_.interval, parse_frame_interval)},
    });
  }

  void run() override {
    if (clip_name_ && clip_index_) {
      throw cli::UsageError("give only one of --clip and --clip-index");
    }
    Window window(size_);
    // Import options name parts of FILE, so a dropped file goes without them.
    Reloader<Document> reloader([this](const std::filesystem::path& file, FileWatch& watch) {
      return load_document(file == source_.file ? source_ : ModelSource{file, {}}, watch);
    });
    Document first = open_first_file(reloader);

    InputQueue input;
    std::future<void> frames = std::async(std::launch::async, [&] {
      const std::unique_ptr<Window, void (*)(Window*)> closer(&window,
                                                              [](Window* open) { open->close(); });
      Viewer(window, input, reloader, std::move(first)).run(pacing_);
    });
    window.pump_events(input);
    frames.get();
  }

 private:
  Document open_first_file(Reloader<Document>& reloader) const {
    reloader.open(source_.file);
    reloader.wait();
    Reloader<Document>::News news = reloader.take_news();
    if (!news.loaded) {
      throw Error(news.error);
    }
    Scene& scene = *news.loaded->scene;
    if (clip_name_ || clip_index_) {
      choose_clip(cli::find_clip(scene.model().asset, clip_name_, clip_index_), scene.controls);
    }
    scene.controls.paused = time_seconds_.has_value();
    scene.controls.time_seconds =
        std::clamp<double>(time_seconds_.value_or(0), 0, scene.duration_seconds());
    return std::move(*news.loaded);
  }

  ModelSource source_;
  std::optional<std::string> clip_name_;
  std::optional<std::uint32_t> clip_index_;
  std::optional<double> time_seconds_;
  WindowSize size_{1280, 720};
  Pacing pacing_;
};

}  // namespace

std::unique_ptr<cli::Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace osteon::viewer
