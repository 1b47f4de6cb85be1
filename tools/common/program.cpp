#include "common/program.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "common/console.hpp"
#include "osteon/version.hpp"

namespace osteon::cli {
namespace {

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
  CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
  if (!subcommand.make) {
    return;
  }
  const std::shared_ptr<Command> command = subcommand.make();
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

ExitStatus parse_and_run(std::span<const Subcommand> subcommands, int argc,
                         const char* const* argv) {
  CLI::App app("Skeletal animation and skinning: inspect, convert and pose characters.", "osteon");
  app.set_version_flag("--version", std::string("osteon ") + version(),
                       "Print the version and exit");
  app.footer("Exit status: 0 done, 1 bad input, 2 bad usage.");
  app.require_subcommand(0, 1);
  for (const Subcommand& subcommand : subcommands) {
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

ExitStatus run_program(std::span<const Subcommand> subcommands, int argc, const char* const* argv) {
  try {
    return parse_and_run(subcommands, argc, argv);
  } catch (const std::exception& error) {
    print_error(error.what());
    return kBadInput;
  }
}

}  // namespace osteon::cli
