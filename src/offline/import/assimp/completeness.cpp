#include "offline/import/assimp/completeness.hpp"

#include <fmt/format.h>

#include <cmath>

#include "offline/import/text.hpp"

namespace osteon::assimp {
namespace {

std::size_t take_count(std::string_view keyword, std::string_view& text) {
  const double count = parse_number(take_word(text)).value_or(-1);
  if (count < 0 || count > 4e9 || count != std::floor(count)) {
    throw Error(fmt::format("'{}' is not followed by a count", keyword));
  }
  return static_cast<std::size_t>(count);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(text.find_first_not_of("\r\n", line.size()), text.size()));
  return line;
}

/// `line` is `"name" parent ...`. Assimp silently drops the joints of a cycle.
void check_md5_parent(std::string_view line, std::size_t joint) {
  line.remove_prefix(line.find('"', line.find('"') + 1) + 1);
  if (parse_number(take_word(line)).value_or(-1) >= static_cast<double>(joint)) {
    throw Error(fmt::format("joint {} comes before its parent, or is in a cycle", joint));
  }
}

}  // namespace

std::string prepare_md5(std::string_view text) {
  std::string prepared;
  std::optional<std::size_t> declared;
  std::size_t found = 0;
  bool has_joints = false;
  bool in_block = false;
  std::size_t joints = 0;
  const std::size_t file_bytes = text.size();
  while (!text.empty()) {
    const std::string_view whole_line = take_line(text);
    std::string_view line = whole_line;
    const std::string_view word = take_word(line);
    if (word.empty()) {
      continue;
    }
    prepared.append(whole_line).append("\r\n");
    if (word == "numMeshes" || word == "numFrames") {
      declared = take_count(word, line);
    } else if (word.starts_with("num")) {
      if (take_count(word, line) > file_bytes) {
        throw Error(fmt::format("'{}' is more than the file can hold", word));
      }
    } else if (in_block && word.starts_with('"')) {
      check_md5_parent(whole_line, joints++);
    } else if (word.starts_with('}')) {
      in_block = false;
    } else if (!in_block && !word.starts_with("//") && word != "commandline" &&
               line.find('{') != std::string_view::npos) {
      in_block = true;
      has_joints = has_joints || word == "joints" || word == "hierarchy";
      found += word == "mesh" || word == "frame" ? 1 : 0;
    }
  }
  if (in_block || !has_joints || !declared || found < *declared) {
    throw Error("the file is cut short or is not MD5");
  }
  return prepared;
}

void check_directx_ends(std::string_view file) {
  constexpr std::size_t kHeaderBytes = 16;
  if (file.size() < kHeaderBytes || file.substr(8, 3) != "txt") {
    return;
  }
  std::size_t depth = 0;
  bool in_object = false;  // From its type's name to its closing brace.
  for (std::string_view text = file.substr(kHeaderBytes); !text.empty();) {
    char previous = ' ';
    bool quoted = false;
    for (const char c : take_line(text)) {
      // A name such as Material__#25 starts no comment.
      if (!quoted && (c == '#' || c == '/') &&
          std::string_view(" \t;,{}").find(previous) != std::string_view::npos) {
        break;
      }
      previous = c;
      quoted = quoted != (c == '"');
      if (!quoted && c == '{') {
        ++depth;
      } else if (!quoted && c == '}') {
        depth -= depth > 0 ? 1 : 0;
        in_object = false;
      } else if (c >= 'A' && c <= 'z') {
        in_object = true;
      }
    }
  }
  if (depth > 0 || in_object) {
    throw Error("the file is cut short: its last object does not end");
  }
}

}  // namespace osteon::assimp
