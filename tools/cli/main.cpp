#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.hpp"
#include "console.hpp"

namespace osteon::cli {
namespace {

enum ExitStatus { kDone = 0, kBadInput = 1, kBadUsage = 2 };

struct Subcommand {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

constexpr Subcommand kSubcommands[] = {
    {"info", "Print a model's joints, clips and meshes", make_info_command},
    {"convert", "Bake a model to an .osteon file", make_convert_command},
    {"pose", "Write a model's joints and skinned vertices at one time", make_pose_command},
    {"graph", "Print a character's animation graph for Graphviz", make_graph_command},
    {"play", "Trace the events and root motion of playing a clip", make_play_command},
    {"export", "Write a character as glTF, in one GLB file", make_export_command},
    {"retarget-map", "Bake a map that lets a model play another rig's poses at run time",
     make_retarget_map_command},
    {"demo", "Import, bake, play and skin the sample character, with timings", make_demo_command},
};

void add_option(const Option& option, CLI::App& parser) {
  const auto store_all = [option](const CLI::results_t& values) {
    for (const std::string& value : values) {
      try {
        option.store(value);
      } catch (const UsageError& error) {
        throw UsageError(option.names + ": " + error.what() + ", not '" + value + "'");
      }
    }
    return true;
  };
  const bool is_named = option.names.starts_with('-');
  if (is_named && option.value_name.empty()) {
    parser.add_flag_callback(option.names, [option] { option.store(""); }, option.help);
    return;
  }
  CLI::Option* added = parser.add_option(option.names, store_all, option.help);
  added->type_name(option.value_name)->required(option.occurs == Occurs::kOnce);
  if (option.occurs == Occurs::kAnyNumber) {
    added->expected(1, -1)->allow_extra_args(!is_named);
  }
}

void add_subcommand(const Subcommand& subcommand, CLI::App& app) {
  const std::shared_ptr<Command> command = subcommand.make();
  CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
  for (const Option& option : command->options()) {
    add_option(option, *parser);
  }
  parser->callback([command] { command->run(); });
}

ExitStatus report_bad_usage(const std::string& mistake, const CLI::App& app) {
  std::string command = app.get_name();
  for (const CLI::App* chosen : app.get_subcommands()) {
    command += " " + chosen->get_name();
  }
  print_error(mistake + "; see '" + command + " --help'");
  return kBadUsage;
}

ExitStatus parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Skeletal animation and skinning: inspect, convert and pose characters.", "osteon");
  app.set_version_flag("--version", "osteon " OSTEON_VERSION, "Print the version and exit");
  app.footer("Exit status: 0 done, 1 bad input, 2 bad usage.");
  app.require_subcommand(0, 1);
  for (const Subcommand& subcommand : kSubcommands) {
    add_subcommand(subcommand, app);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kDone;
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-') {
      return report_bad_usage(std::string("there is no command '") + argv[1] + "'", app);
    }
    return report_bad_usage(error.what(), app);
  } catch (const UsageError& error) {
    return report_bad_usage(error.what(), app);
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kBadUsage;
  }
  return kDone;
}

}  // namespace
}  // namespace osteon::cli

int main(int argc, char** argv) {
  try {
    return osteon::cli::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    osteon::cli::print_error(error.what());
    return osteon::cli::kBadInput;
  }
}
