#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "common/child_process.hpp"
#include "common/console.hpp"
#include "common/program.hpp"

namespace osteon::cli {
namespace {

constexpr Subcommand kSubcommands[] = {
    {"info", "Print a model's joints, clips and meshes", make_info_command},
    {"convert", "Bake a model to an .osteon file", make_convert_command},
    {"pose", "Write a model's joints and skinned vertices at one time", make_pose_command},
    {"graph", "Print a character's animation graph for Graphviz", make_graph_command},
    {"play", "Trace the events and root motion of playing a clip", make_play_command},
    {"export", "Write a character as glTF, in one GLB file", make_export_command},
    {"retarget-map", "Bake a map that lets a model play another rig's poses at run time",
     make_retarget_map_command},
    {"render", kRenderSummary, nullptr},
    {"view", kViewSummary, nullptr},
    {"demo", "Import, bake, play and skin the sample character, with timings", make_demo_command},
};

bool belongs_to_viewer(std::string_view name) {
  const Subcommand* found = std::ranges::find(kSubcommands, name, &Subcommand::name);
  return found != std::end(kSubcommands) && found->make == nullptr;
}

/// The viewer is a program of its own, so that this one runs without its libraries.
ExitStatus hand_over_to_viewer(char** argv) {
  const std::filesystem::path viewer = own_program(argv[0]).replace_filename("osteon-viewer");
  const std::error_code error = replace_process(viewer, argv);
  print_error(fmt::format("'{}' needs {}: {}; build osteon with -DOSTEON_BUILD_VIEWER=ON", argv[1],
                          viewer.string(), error.message()));
  return kBadInput;
}

}  // namespace
}  // namespace osteon::cli

int main(int argc, char** argv) {
  using namespace osteon::cli;
  return argc > 1 && belongs_to_viewer(argv[1]) ? hand_over_to_viewer(argv)
                                                : run_program(kSubcommands, argc, argv);
}
