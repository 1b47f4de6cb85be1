// What a subcommand is. Only program.cpp sees the argument parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace osteon::cli {

/// A mistake on the command line: exit status 2. Any other exception is bad input: status 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Takes an option's value. Throws a UsageError that says what it expected.
using Store = std::function<void(const std::string& value)>;

enum class Occurs : std::uint8_t { kAtMostOnce, kOnce, kAnyNumber };

struct Option {
  std::string names;       ///< "-o,--output", or "FILE" for a positional argument.
  std::string value_name;  ///< Empty for a positional argument, or a flag without a value.
  std::string help;
  Store store;
  Occurs occurs = Occurs::kAtMostOnce;
};

class Command {
 public:
  virtual ~Command() = default;
  /// The options, which store into this object.
  virtual std::vector<Option> options() = 0;
  virtual void run() = 0;
};

std::unique_ptr<Command> make_convert_command();
std::unique_ptr<Command> make_demo_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_graph_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_play_command();
std::unique_ptr<Command> make_pose_command();
std::unique_ptr<Command> make_retarget_map_command();

/// These read the whole of `text` in any locale, or throw a UsageError.
double parse_number(const std::string& text);
double parse_positive_number(const std::string& text);
std::uint32_t parse_whole_number(const std::string& text);
std::filesystem::path parse_path(const std::string& text);

inline Store store_true(bool& target) {
  return [&target](const std::string& /*value*/) { target = true; };
}

template <class T, class Parse = std::identity>
Store store(T& target, Parse parse = {}) {
  return [&target, parse](const std::string& value) { target = parse(value); };
}

template <class T, class Parse = std::identity>
Store store_each(std::vector<T>& target, Parse parse = {}) {
  return [&target, parse](const std::string& value) { target.push_back(parse(value)); };
}

template <class T>
Store store_choice(T& target, std::initializer_list<std::pair<std::string, T>> choices) {
  return [&target, known = std::vector(choices)](const std::string& value) {
    std::string names;
    for (const auto& [name, choice] : known) {
      if (name == value) {
        target = choice;
        return;
      }
      names += (names.empty() ? "" : ", ") + name;
    }
    throw UsageError("expected one of " + names);
  };
}

}  // namespace osteon::cli
