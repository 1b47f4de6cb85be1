#include "cli/depfile.hpp"

#include <algorithm>
#include <vector>

#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& what) {
  throw Error(name + ": a depfile cannot hold a name with " + what + "; rename it");
}

bool has_any(const std::string& name, const char* letters) {
  return name.find_first_of(letters) != std::string::npos;
}

std::string escaped(const std::filesystem::path& path) {
  std::string text;
  std::size_t backslashes = 0;
  for (const char letter : path.generic_string()) {
    if (letter == '\n' || letter == '\r') {
      refuse(path.string(), "a line break");
    }
    // To Make these are syntax, and no escape suits both it and Ninja.
    if (letter == ';' || letter == '|' || letter == '\t') {
      refuse(path.string(), letter == '\t' ? "a tab" : std::string{'\'', letter, '\''});
    }
    if (letter == ' ') {
      // Backslashes are literal, except for those that lead up to a space.
      text.append(backslashes + 1, '\\');
    } else if (letter == '#' || letter == ':') {
      text += '\\';
    } else if (letter == '$') {
      text += '$';
    }
    text += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace

std::string dependency_rule(const std::filesystem::path& output, const FileSet& inputs) {
  std::vector<std::string> names;
  names.reserve(inputs.size());
  // CMake reads a relative path from its own folder, and not from where the command ran.
  for (const std::filesystem::path& input : inputs) {
    names.push_back(escaped(std::filesystem::absolute(input)));
  }
  // Make takes '=' in the target or in the first prerequisite for an assignment.
  const auto is_plain = [](const std::string& name) { return !has_any(name, "="); };
  std::ranges::rotate(names, std::ranges::find_if(names, is_plain));
  std::string rule = escaped(output);
  if (!is_plain(rule) || (!names.empty() && !is_plain(names[0]))) {
    refuse(is_plain(rule) ? names[0] : rule, "'='");
  }
  rule += ':';
  std::string empty_rules;  // So that Make goes on when an input has been renamed.
  for (const std::string& name : names) {
    rule += " \\\n  " + name;
    empty_rules += has_any(name, "=%") ? "" : name + ":\n";
  }
  return rule + '\n' + empty_rules;
}

}  // namespace osteon::cli
