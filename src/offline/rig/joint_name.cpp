#include "offline/rig/joint_name.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "runtime/core/names.hpp"

namespace osteon {
namespace {

using enum BodyPart;

struct Term {
  std::string_view text;
  BodyPart part;
  BodyPart second_guess = kNone;
};

// The first that fits counts, so "LeftHandThumb1" is a thumb and "ForeArm" no upper arm.
constexpr Term kTerms[] = {
    {"toe", kToes},
    {"toes", kToes},
    {"ball", kToes},
    {"footthumb", kToes},
    {"thumb", kThumb},
    {"palm", kNone},
    {"metacarpal", kNone},
    {"inhand", kNone},
    {"pinky", kLittle},
    {"little", kLittle},
    {"index", kIndex},
    {"middle", kMiddle},
    {"mid", kMiddle},
    {"ring", kRing},
    {"finger", kIndex},
    {"fingers", kIndex},
    {"fingertips", kIndex},
    {"hand", kHand},
    {"fist", kHand},
    {"wrist", kNone, kHand},
    {"forearm", kForearm},
    {"lowerarm", kForearm},
    {"lowarm", kForearm},
    {"armlower", kForearm},
    {"elbow", kForearm},
    {"upperarm", kUpperArm},
    {"loarm", kForearm},
    {"uparm", kUpperArm},
    {"clavicle", kShoulder},
    {"clav", kShoulder},
    {"collar", kShoulder},
    {"collarbone", kShoulder},
    {"scapula", kShoulder},
    {"arm", kUpperArm},
    {"shldr", kShoulder, kUpperArm},
    {"shoulder", kShoulder, kUpperArm},
    {"foot", kFoot},
    {"ankle", kFoot},
    {"upleg", kThigh},
    {"upperleg", kThigh},
    {"legupper", kThigh},
    {"thigh", kThigh},
    {"lowerleg", kShin},
    {"lowleg", kShin},
    {"loleg", kShin},
    {"leglower", kShin},
    {"shin", kShin},
    {"calf", kShin},
    {"knee", kShin},
    {"leg", kNone, kShin},
    {"hip", kHips, kThigh},
    {"hips", kHips},
    {"pelvis", kHips},
    {"spine", kSpine},
    {"neck", kNeck},
    {"head", kHead},
};

constexpr std::string_view kHelperWords[] = {
    "ik",     "fk",     "mch",  "vis",   "pole",  "target", "ctrl",       "ctl",     "control",
    "tweak",  "twist",  "roll", "share", "end",   "nub",    "top",        "slot",    "handslot",
    "socket", "weapon", "prop", "pad",   "armor", "armour", "corrective", "effector"};

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lower_case(std::string_view name) {
  std::string text(name);
  for (char& c : text) {
    c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return text;
}

/// Whether no word goes on across `at`, as in "foot_|left" and "Left|Foot" but not "b|right".
bool is_word_break(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size()) {
    return true;
  }
  const char before = text[at - 1];
  const char c = text[at];
  const bool lower_follows = at + 1 < text.size() && is_lower(text[at + 1]);
  const bool continues = (is_digit(c) && is_digit(before)) ||
                         (is_lower(c) && (is_lower(before) || is_upper(before))) ||
                         (is_upper(c) && is_upper(before) && !lower_follows);
  return !continues;
}

/// "mixamorig:LeftHandIK_01" gives left, hand, ik, 01.
std::vector<std::string> words_of(std::string_view name) {
  name = without_namespace(name);
  const std::string lower = lower_case(name);
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_lower(lower[at]) && !is_digit(lower[at])) {
      continue;
    }
    if (is_word_break(name, at)) {
      words.emplace_back();
    }
    words.back() += lower[at];
    if (words.back() == "left" || words.back() == "right") {
      words.emplace_back();  // As in "Lefthand".
    }
  }
  std::erase(words, "");
  // As in "luparm".
  if (!words.empty() && (words[0][0] == 'l' || words[0][0] == 'r') &&
      std::ranges::count(kTerms, std::string_view(words[0]).substr(1), &Term::text) > 0) {
    words.insert(words.begin() + 1, words[0].substr(1));
    words[0].resize(1);
  }
  return words;
}

/// Whether `text` is one of the words, or two in a row.
bool has(const std::vector<std::string>& words, std::string_view text) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == text || (at > 0 && words[at - 1] + words[at] == text)) {
      return true;
    }
  }
  return false;
}

/// A Biped counts its fingers from 0, the thumb: "Finger2", "Finger21" and "Finger22" are one.
BodyPart numbered_finger(const std::vector<std::string>& words) {
  const auto finger = std::ranges::find(words, "finger");
  if (has(words, "index") || words.end() - finger < 2 || finger[1][0] > '4') {
    return kIndex;
  }
  return static_cast<BodyPart>(static_cast<int>(kThumb) + finger[1][0] - '0');
}

/// `name`, with a star for all that could name a side.
std::string without_side(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    key += name[0] == 'l' || name[0] == 'r' ? '*' : name[0];
    std::size_t length = 1;
    for (const std::string_view word : {"left", "right"}) {
      length = name.starts_with(word) ? word.size() : length;
    }
    name.remove_prefix(length);
  }
  return key;
}

}  // namespace

NameMeaning meaning_of(std::string_view joint_name) {
  const std::vector<std::string> words = words_of(joint_name);
  const auto says = [&](std::string_view text) { return has(words, text); };
  const auto contains = [&](std::string_view text) {
    return std::ranges::any_of(words,
                               [&](auto& word) { return word.find(text) != std::string::npos; });
  };
  NameMeaning meaning;
  meaning.mentions_hand = says("hand") || says("wrist") || says("palm");
  // The names of creatures' legs often run together: "hindfoot", "legleft", "lfoot".
  meaning.mentions_foot = contains("foot") || contains("ankle");
  meaning.mentions_leg =
      std::ranges::any_of(words, [](auto& word) { return word.starts_with("leg"); });
  const bool in_leg = meaning.mentions_foot || meaning.mentions_leg;
  if (says("left") || says("l") || says("lfoot")) {
    meaning.side = BodySide::kLeft;
  } else if (says("right") || says("r") || says("rfoot")) {
    meaning.side = BodySide::kRight;
  } else if (in_leg && contains("left") != contains("right")) {
    meaning.side = contains("left") ? BodySide::kLeft : BodySide::kRight;
  }
  meaning.is_control = says("ik") || contains("pole") || contains("target") || contains("ctrl");
  meaning.is_deformer = says("def");
  meaning.is_end = says("end") || says("nub") || says("top") || says("tip");
  meaning.is_helper = std::ranges::any_of(kHelperWords, says);
  const Term* term = std::ranges::find_if(kTerms, says, &Term::text);
  if (!meaning.is_helper && term != std::end(kTerms)) {
    meaning.part = term->part == kIndex ? numbered_finger(words) : term->part;
    meaning.second_guess = term->second_guess;
  }
  return meaning;
}

std::vector<std::size_t> twins_by_name(std::span<const std::string_view> names) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < names.size(); ++index) {
    groups[without_side(lower_case(names[index]))].push_back(index);
  }
  std::vector<std::size_t> twins(names.size());
  std::iota(twins.begin(), twins.end(), std::size_t{0});
  for (const auto& [key, group] : groups) {
    if (group.size() == 2 && lower_case(names[group[0]]) != lower_case(names[group[1]])) {
      std::swap(twins[group[0]], twins[group[1]]);
    }
  }
  return twins;
}

void swap_sides(std::string& text) {
  constexpr std::array<std::string_view, 6> kWords = {"left",  "right", "Left",
                                                      "Right", "LEFT",  "RIGHT"};
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (std::size_t word = 0; word < kWords.size(); ++word) {
      const std::size_t length = kWords[word].size();
      if (text.compare(at, length, kWords[word]) == 0 && is_word_break(text, at) &&
          is_word_break(text, at + length)) {
        text.replace(at, length, kWords[word ^ 1U]);
        break;
      }
    }
  }
}

}  // namespace osteon
