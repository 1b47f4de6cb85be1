#include "cli/depfile.hpp"

#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

std::string escaped(const std::filesystem::path& path) {
  std::string text;
  std::size_t backslashes = 0;
  for (const char letter : path.generic_string()) {
    if (letter == '\n' || letter == '\r') {
      throw Error(path.string() + ": a depfile cannot hold a name with a line break");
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
  std::string rule = escaped(output) + ':';
  // CMake reads a relative path from its own folder, and not from where the command ran.
  for (const std::filesystem::path& input : inputs) {
    rule += " \\\n  " + escaped(std::filesystem::absolute(input));
  }
  return rule + '\n';
}

}  // namespace osteon::cli
