#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <type_traits>

#include "offline/raw/names.hpp"
#include "offline/rig/humanoid/body_slots.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kAbsent = "-";
constexpr std::string_view kPartNames[] = {
    "joint", "hips",  "spine",  "neck", "head",   "shoulder", "upper_arm", "forearm", "hand",
    "thumb", "index", "middle", "ring", "little", "thigh",    "shin",      "foot",    "toes"};
constexpr std::string_view kSideNames[] = {"", "left_", "right_"};

std::string part_name(BodyPart part, BodySide side) {
  return fmt::format("{}{}", kSideNames[static_cast<std::size_t>(side)],
                     kPartNames[static_cast<std::size_t>(part)]);
}

/// A different word for each joint: its name, and from the second of that name on, "name@2".
Words joint_labels(const RawCharacter& character) {
  std::map<std::string, int> uses{{std::string(kAbsent), 1}};
  Words labels;
  labels.reserve(character.joints.size());
  for (const RawJoint& joint : character.joints) {
    std::string label = joint.name;
    std::ranges::replace_if(label, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    while (++uses[label] > 1) {
      label += fmt::format("@{}", uses[label]);
    }
    labels.push_back(label);
  }
  return labels;
}

std::string word_for(JointIndex joint, const Words& labels) {
  if (joint == kNoJoint) {
    return std::string(kAbsent);
  }
  if (joint >= labels.size()) {
    throw Error(fmt::format("the map lists joint {} of a rig with {}", joint, labels.size()));
  }
  const std::string& label = labels[joint];
  if (!label.empty() && label.find_first_of(" \"#") == std::string::npos) {
    return label;
  }
  std::ostringstream text;
  text << std::quoted(label);
  return text.str();
}

Words split_line(const std::string& line) {
  std::istringstream text(line);
  Words words;
  for (std::string word; !(text >> std::ws).eof() && text.peek() != '#'; words.push_back(word)) {
    if (!(text >> std::quoted(word))) {
      throw Error("a quotation mark is not closed");
    }
  }
  return words;
}

std::size_t index_of(std::string_view kind, const std::string& word, const Words& known) {
  return require_name(kind, word, std::vector<std::string_view>(known.begin(), known.end()));
}

class MapReader {
 public:
  MapReader(const RawCharacter& source, const RawCharacter& target)
      : sources_(joint_labels(source)), targets_(joint_labels(target)) {
    Humanoid any;
    for_each_slot(any, [&]<class T>(BodyPart part, BodySide side, const T&) {
      part_names_.push_back(part_name(part, side));
      parts_.push_back({part, side, !std::is_same_v<T, JointIndex>});
    });
  }

  void read(const Words& words, int line) {
    if (words.size() != 3) {
      throw Error(fmt::format(
          "expected a part, a source joint and a target joint, but found {} {}; put a name with "
          "spaces in double quotes",
          words.size(), words.size() == 1 ? "word" : "words"));
    }
    const Part& part = parts_[index_of("part", words[0], part_names_)];
    const JointPair pair{joint("source joint", words[1], sources_),
                         joint("target joint", words[2], targets_), part.part, part.side};
    if (pair.source == kNoJoint || pair.target == kNoJoint) {
      if (part.part == BodyPart::kNone || (is_required(part) && !is_limb_end(part.part))) {
        throw Error(fmt::format("'{}' needs a joint of each rig", words[0]));
      }
    }
    if (!part.may_repeat) {
      claim("part", part_name(part.part, part.side), line);
    }
    if (pair.source != kNoJoint && part.part != BodyPart::kNone) {
      claim("source joint", sources_[pair.source], line);
    }
    if (pair.target != kNoJoint) {
      claim("target joint", targets_[pair.target], line);
    }
    map_.pairs.push_back(pair);
  }

  RigMap finish() {
    if (map_.pairs.empty()) {
      throw Error("the map pairs no joints");
    }
    const bool is_humanoid = std::ranges::any_of(
        map_.pairs, [](const JointPair& pair) { return pair.part != BodyPart::kNone; });
    for (std::size_t at = 0; is_humanoid && at < parts_.size(); ++at) {
      if (is_required(parts_[at]) && !claims_.contains({"part", part_names_[at]})) {
        throw Error(fmt::format(
            "the map has no line for '{}'; for a rig that is no humanoid, start every line with "
            "'joint'",
            part_names_[at]));
      }
    }
    return map_;
  }

 private:
  struct Part {
    BodyPart part;
    BodySide side;
    bool may_repeat;
  };

  static bool is_required(const Part& part) {
    return !part.may_repeat && part.part != BodyPart::kShoulder && part.part != BodyPart::kToes;
  }

  static JointIndex joint(std::string_view kind, const std::string& word, const Words& labels) {
    return word == kAbsent ? kNoJoint : static_cast<JointIndex>(index_of(kind, word, labels));
  }

  void claim(const std::string& kind, const std::string& word, int line) {
    const auto [entry, is_new] = claims_.try_emplace({kind, word}, line);
    if (!is_new) {
      throw Error(fmt::format("{} '{}' is already on line {}", kind, word, entry->second));
    }
  }

  Words sources_;
  Words targets_;
  Words part_names_{part_name(BodyPart::kNone, BodySide::kCentre)};
  std::vector<Part> parts_{{BodyPart::kNone, BodySide::kCentre, true}};
  std::map<std::pair<std::string, std::string>, int> claims_;
  RigMap map_;
};

}  // namespace

std::string format_rig_map(const RigMap& map, const RawCharacter& source,
                           const RawCharacter& target) {
  const Words sources = joint_labels(source);
  const Words targets = joint_labels(target);
  std::size_t width = std::string_view("source").size();
  for (const JointPair& pair : map.pairs) {
    width = std::max(width, word_for(pair.source, sources).size());
  }
  const auto line = [&](const std::string& part, const std::string& from, const std::string& to) {
    return fmt::format("{:<17}{:<{}}  {}\n", part, from, width, to);
  };
  std::string text = line("# part", "source", "target");
  for (const JointPair& pair : map.pairs) {
    text += line(part_name(pair.part, pair.side), word_for(pair.source, sources),
                 word_for(pair.target, targets));
  }
  return text;
}

RigMap parse_rig_map(std::string_view text, const RawCharacter& source,
                     const RawCharacter& target) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  MapReader reader(source, target);
  std::istringstream lines{std::string(text)};
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    try {
      if (const Words words = split_line(line); !words.empty()) {
        reader.read(words, number);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return reader.finish();
}

}  // namespace osteon
