#include "common/program.hpp"
#include "osteon/error.hpp"
#include "viewer/commands.hpp"

#ifndef OSTEON_HAS_WINDOW
namespace osteon::viewer {
namespace {

class MissingViewCommand final : public cli::Command {
 public:
  std::vector<cli::Option> options() override {
    return {{"FILE", "", "A model", [](const std::string& /*file*/) {}}};
  }
  void run() override {
    throw Error("this build has no window, which needs SDL2 and Dear ImGui; try 'osteon render'");
  }
};

}  // namespace

std::unique_ptr<cli::Command> make_view_command() { return std::make_unique<MissingViewCommand>(); }

}  // namespace osteon::viewer
#endif

int main(int argc, char** argv) {
  using namespace osteon;
  constexpr cli::Subcommand kSubcommands[] = {
      {"render", cli::kRenderSummary, viewer::make_render_command},
      {"view", cli::kViewSummary, viewer::make_view_command},
  };
  return cli::run_program(kSubcommands, argc, argv);
}
