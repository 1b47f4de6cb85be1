#include "common/program.hpp"
#include "viewer/commands.hpp"

int main(int argc, char** argv) {
  using namespace osteon;
  constexpr cli::Subcommand kSubcommands[] = {
      {"render", cli::kRenderSummary, viewer::make_render_command},
      {"view", cli::kViewSummary, viewer::make_view_command},
  };
  return cli::run_program(kSubcommands, argc, argv);
}
