#include "import/assimp/completeness.hpp"

#include <fmt/core.h>

#include <cmath>

#include "import/text.hpp"

namespace osteon::assimp {
namespace {

std::size_t take_count(std::string_view keyword, std::string_view& text) {
  const double count = parse_number(take_word(text)).value_or(-1);
  if (count < 0 || count > 1e9 || count != std::floor(count)) {
    throw Error(fmt::format("'{}' is not followed by a count", keyword));
  }
  return static_cast<std::size_t>(count);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(text.find_first_not_of("\r\n", line.size()), text.size()));
  return line;
}

}  // namespace

std::size_t check_bvh(std::string_view text, const WarningHandler& warn) {
  std::size_t channels = 0;
  for (std::string_view word = take_word(text); word != "Frames:"; word = take_word(text)) {
    if (word.empty()) {
      throw Error("it has no 'Frames:' line; the file is cut short or is not BVH");
    }
    channels += word == "CHANNELS" ? take_count(word, text) : 0;
  }
  const std::size_t frames = take_count("Frames:", text);
  if (channels == 0) {
    throw Error("its joints have no channels");
  }
  std::size_t words = 0;
  while (!take_word(text).empty()) {
    ++words;
  }
  constexpr std::size_t kFrameTimeWords = 3;
  const std::size_t rows = (words - std::min(words, kFrameTimeWords)) / channels;
  if (rows < frames) {
    throw Error(fmt::format("'Frames:' says {}, but the file ends after {}", frames, rows));
  }
  if (rows > frames) {
    warn(fmt::format("'Frames:' says {}, but there are {}; the rest are left out", frames, rows));
  }
  return frames;
}

std::string prepare_md5(std::string_view text) {
  std::string prepared;
  std::optional<std::size_t> declared;
  std::size_t found = 0;
  bool has_joints = false;
  bool in_block = false;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    prepared.append(line).append("\r\n");
    const std::string_view word = take_word(line);
    if (word == "numMeshes" || word == "numFrames") {
      declared = take_count(word, line);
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

}  // namespace osteon::assimp
