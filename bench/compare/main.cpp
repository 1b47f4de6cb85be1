#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "compare/report.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage =
    R"(usage: osteon-compare MODEL --clips A,B [--only KEY[,KEY]] [--json]

Times osteon beside ozz-animation on one thread, and checks that their outputs agree.

  --clips A,B  The two clips to blend. The sampling tasks play A.
  --only KEYS  Only these of: sample, sample_crowd, blend, palette, crowd_pose, skin,
               skin_exact, crowd_frame.
  --json       Print JSON instead of a table.
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  std::string model;
  std::vector<std::string> clips;
  std::vector<Task> tasks{std::begin(kTasks), std::end(kTasks)};
  bool json = false;
};

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> items(1);
  for (const char letter : text) {
    if (letter == ',') {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  return items;
}

std::vector<Task> find_tasks(std::string_view keys) {
  std::vector<Task> tasks;
  for (const std::string& key : split_at_commas(keys)) {
    const Task* task = std::ranges::find(kTasks, key, &Task::key);
    if (task == std::end(kTasks)) {
      throw UsageError("no task '" + key + "'");
    }
    tasks.push_back(*task);
  }
  return tasks;
}

Options parse(const std::vector<std::string>& arguments) {
  Options options;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    const auto value = [&] {
      if (++index == arguments.size()) {
        throw UsageError(argument + " needs a value");
      }
      return arguments[index];
    };
    if (argument == "--json") {
      options.json = true;
    } else if (argument == "--clips") {
      options.clips = split_at_commas(value());
    } else if (argument == "--only") {
      options.tasks = find_tasks(value());
    } else if (options.model.empty() && !argument.starts_with('-')) {
      options.model = argument;
    } else {
      throw UsageError("unexpected argument '" + argument + "'");
    }
  }
  if (options.model.empty() || options.clips.size() != 2) {
    throw UsageError("give a model and two clips");
  }
  return options;
}

void compare(const Options& options) {
  const Scene scene(options.model, {options.clips[0], options.clips[1]});
  const std::unique_ptr<Side> osteon = make_osteon_side(scene);
  const std::unique_ptr<Side> ozz = make_ozz_side(scene);
  Report report{{},
                {measure_clip(scene, 0, *osteon), measure_clip(scene, 1, *osteon)},
                {measure_clip(scene, 0, *ozz), measure_clip(scene, 1, *ozz)}};
  for (const Task& task : options.tasks) {
    report.timings.push_back(measure(scene, task, *osteon, *ozz));
  }
  if (options.json) {
    print_json(report);
  } else {
    print_table(scene, report);
  }
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  using namespace osteon::bench;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
    fmt::print("{}", kUsage);
    return 0;
  }
  try {
    compare(parse(arguments));
  } catch (const UsageError& error) {
    fmt::print(stderr, "osteon-compare: {}\n{}", error.what(), kUsage);
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "osteon-compare: {}\n", error.what());
    return 1;
  }
}
